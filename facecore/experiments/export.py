"""Results as CSV, as LaTeX, and as Python that computes them again."""

import csv
import html
import io
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import count
from typing import Any

from facecore import plugins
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
    "ranks": "result.cmc(), result.roc(), result.auc, result.eer",
    "curves": "accuracy_by_components(task, result.recipe, result.split))\n"
    "    print(accuracy_by_photos(task, [result.recipe])[0]",
}
Rows = Sequence[Mapping[str, Any]]


def provenance(data: str, task: str, split: str, seed: int = 0) -> dict[str, Any]:
    """What an export must record for its figures to be computed again."""
    return {
        "Data": data,
        "Task": task,
        "Split": split,
        "Seed": seed,
        "facecore": version("facecore"),
    }


def curve_rows(chart: Any, about: Mapping[str, Any]) -> Rows:
    """A row for each point of a Plotly figure's lines, bars and markers."""
    x, y = (
        (axis.title.text or name).removesuffix(" (log scale)")
        for axis, name in ((chart.layout.xaxis, "x"), (chart.layout.yaxis, "y"))
    )
    drawn = [t for t in chart.data if t.type in ("scatter", "scattergl", "bar") and t.y is not None]
    return [
        {"Curve": html.unescape(trace.name or y), x: across, y: up, **about}
        for trace in drawn
        for across, up in zip(count(1) if trace.x is None else trace.x, trace.y, strict=False)
    ]


def to_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe."""

    def safe(value: Any) -> Any:
        risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{value}" if risky else value

    text = io.StringIO()
    csv.writer(text).writerows([map(safe, cells) for cells in _cells(rows)])
    return text.getvalue().encode("utf-8-sig")


def to_latex(rows: Rows, about: Mapping[str, Any] | None = None) -> str:
    """A plain tabular, which needs no package, below a comment for each fact `about` it."""
    comments = [" ".join(f"% {name}: {fact}".split()) for name, fact in (about or {}).items()]
    table = str.maketrans(LATEX)
    head, *body = (
        " & ".join(str(c).translate(table) for c in row) + r" \\" for row in _cells(rows)
    )
    begin = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    lines = [*comments, begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def _cells(rows: Rows) -> list[list[Any]]:
    """A cell that is a pair, as pages show them, gets its second part in brackets."""

    def cell(value: Any) -> Any:
        if isinstance(value, tuple):
            return f"{value[0]} ({value[1]})" if value[1] else value[0]
        return "" if value is None else value

    return [list(rows[0]), *([cell(value) for value in row.values()] for row in rows)]


def to_python(source: str, label: str, recipes: Sequence[Recipe], split: str, shows: str) -> str:
    """A script that prints what `SHOWS[shows]` names for each recipe."""
    listed = "".join(f"    {recipe!r},\n" for recipe in recipes)
    curves = "from facecore.experiments.curves import accuracy_by_components, accuracy_by_photos\n"
    loads = "".join(f"load_plugin({path.name!r})\n" for path in plugins.loaded)
    return (
        f"from facecore import Recipe, compare, load_gallery{', load_plugin' * bool(loads)}\n"
        f"{curves * (shows == 'curves')}\n{loads}"
        f"task = load_gallery({source!r}).task({label!r})\n"
        f"recipes = [\n{listed}]\n"
        f"for result in compare(task, recipes, {split!r}):\n"
        f"    print(result.recipe, {SHOWS[shows]})\n"
    )
