"""Make the students' notebook from the solved one: python -m scripts.blank_homework"""

import json
import re
from pathlib import Path

COURSE = Path(__file__).parents[1] / "docs" / "course"
# From the mark to the end of the function's body.
SOLUTION = re.compile(r"^    # Solution\n(?:    .*\n?)+", re.MULTILINE)


def blanked() -> str:
    notebook = json.loads((COURSE / "solved.ipynb").read_text("utf-8"))
    notebook["cells"] = [
        c for c in notebook["cells"] if "solution" not in c["metadata"].get("tags", [])
    ]
    for cell in notebook["cells"]:
        source = SOLUTION.sub("    ...  # your code here\n", "".join(cell["source"]))
        cell["source"] = source.splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    (COURSE / "homework.ipynb").write_text(blanked(), "utf-8")
