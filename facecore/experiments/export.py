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
SHOWS = {
    "accuracy": "result.accuracy, result.interval",
    "mistakes": "result.confusion(), result.ranks",
    "ranks": "result.cmc(), result.roc()",
    "curves": "accuracy_by_components(task, result.recipe, result.split))\n"
    "    print(accuracy_by_photos(task, [result.recipe])[0]",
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
    head, *body = (
        " & ".join(str(c).translate(table) for c in row) + r" \\" for row in _cells(rows)
    )
    begin = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _cells(rows: Rows) -> list[list[Any]]:
    return [list(rows[0]), *(["" if v is None else v for v in row.values()] for row in rows)]


def to_python(source: str, label: str, recipes: Sequence[Recipe], split: str, shows: str) -> str:
    """A script that prints what `SHOWS[shows]` names for each recipe."""
    listed = "".join(f"    {recipe!r},\n" for recipe in recipes)
    curves = "from facecore.experiments.curves import accuracy_by_components, accuracy_by_photos\n"
    return (
        f"from facecore import Recipe, compare, load_gallery\n{curves * (shows == 'curves')}\n"
        f"task = load_gallery({source!r}).task({label!r})\n"
        f"recipes = [\n{listed}]\n"
        f"for result in compare(task, recipes, {split!r}):\n"
        f"    print(result.recipe, {SHOWS[shows]})\n"
    )
