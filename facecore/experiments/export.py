"""Results as CSV, as LaTeX, and as Python that computes them again."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from facecore.recipe import Recipe

LATEX = {
    **{special: f"\\{special}" for special in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",  # after a row's closing \\, a bracket would start an option
}
Rows = Sequence[Mapping[str, Any]]


def to_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe."""

    def safe(value: Any) -> Any:
        risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{value}" if risky else value

    text = io.StringIO()
    csv.writer(text).writerows([map(safe, cells) for cells in _cells(rows)])
    return text.getvalue().encode("utf-8-sig")


def to_latex(rows: Rows) -> str:
    """A plain tabular, which needs no package."""
    table = str.maketrans(LATEX)
    head, *body = (" & ".join(str(c).translate(table) for c in row) + r" \\" for row in _cells(rows))
    begin = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _cells(rows: Rows) -> list[list[Any]]:
    return [list(rows[0]), *(["" if v is None else v for v in row.values()] for row in rows)]


def to_python(source: str, label: str, recipes: Sequence[Recipe], split: str) -> str:
    """A script that prints the accuracy and interval of each recipe."""
    listed = "".join(f"    {recipe!r},\n" for recipe in recipes)
    return (
        "from facecore import Recipe, compare, load_gallery\n\n"
        f"task = load_gallery({source!r}).task({label!r})\n"
        f"recipes = [\n{listed}]\n"
        f"for result in compare(task, recipes, {split!r}):\n"
        "    print(result.recipe, result.accuracy, result.interval)\n"
    )
