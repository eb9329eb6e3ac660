"""Result tables for the Compare and Published results pages, with their downloads."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from facecore.catalogue import DISTANCES
from facecore.errors import DeclinedError
from facecore.experiments.export import Rows, to_csv, to_latex
from facecore.experiments.scores import Result, paired_test
from facecore.ui import downloads, markup

EXPORTED = ("Method", "Distance", "Accuracy %", "Low %", "High %", "Tests", "Note")
About = Mapping[str, Any]
Grid = Mapping[tuple[str, str], Result | DeclinedError]  # by method's title and distance


def downloadable(
    rows: Rows, name: str, exported: Rows | None = None, about: About | None = None
) -> None:
    """LaTeX gets the rows as shown, and CSV the `exported` ones. Both record `about`."""
    markup.block(markup.table(rows, name))
    data = [{**row, **(about or {})} for row in exported or rows]
    with st.container(horizontal=True, gap="xsmall"):
        downloads.button("CSV", lambda: to_csv(data), f"{name}.csv", f"{name}.csv")
        latex = to_latex(rows, about).encode
        downloads.button("LaTeX", latex, f"{name}.tex", f"{name}.tex")


def accuracy_grid(grid: Grid, about: About) -> None:
    """Methods down, distances across; the CSV has a row for each cell."""
    shown: dict[str, dict[str, object]] = {}
    exported = []
    figures: list[object]
    for (title, distance), result in grid.items():
        row, column = shown.setdefault(title, {"Method": title}), DISTANCES[distance].label
        if isinstance(result, DeclinedError):
            row[column], figures = ("Declines", str(result)), [*[None] * 4, f"Declines: {result}"]
        else:
            shares = (result.accuracy, *result.interval)
            accuracy, low, high = (round(100 * share, 1) for share in shares)
            row[column] = (f"{accuracy}%", " ".join([f"{low} to {high}", *result.notes]))
            figures = [accuracy, low, high, result.n_test, " ".join(result.notes)]
        exported.append(dict(zip(EXPORTED, [title, column, *figures], strict=True)))
    downloadable(list(shown.values()), "accuracy", exported, about)


def by_subset(results: Mapping[str, Result], about: About) -> None:
    st.header(
        "Each lighting subset", help="The higher its number, the harsher its light.", anchor=False
    )
    rows = [
        {"Method": title}
        | {
            f"Subset {name} ({n} photos), %": round(100 * share, 1)
            for name, (share, n) in result.by_subset().items()
        }
        for title, result in results.items()
    ]
    downloadable(rows, "subsets", about=about)


def paired_tests(results: Mapping[str, Result], baseline: str, about: About) -> None:
    rows = []
    for title, result in results.items():
        if title != baseline:
            wins, losses, chance = paired_test(result, results[baseline])
            gain = result.accuracy - results[baseline].accuracy
            verdict = "Better, beyond chance" if gain > 0 else "Worse, beyond chance"
            rows.append(
                {
                    "Method": title,
                    "Distance": result.recipe.part("distance").label,
                    "Points gained": round(100 * gain, 1),
                    "Photos won": wins,
                    "Photos lost": losses,
                    "p": f"{chance:.3f}" if chance >= 0.001 else "below 0.001",
                    "Reading": verdict if chance < 0.05 else "Could be chance",
                }
            )
    if rows:
        downloadable(rows, "paired tests", about={"Against": baseline, **about})


def verification(results: Mapping[str, Result], about: About) -> None:
    rows = [
        {"Method": title, "EER %": round(100 * result.eer, 2), "AUC": round(result.auc, 4)}
        for title, result in results.items()
    ]
    downloadable(rows, "verification", about=about)
