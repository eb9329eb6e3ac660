"""Result tables for the Compare and Published results pages, with their downloads."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from facecore.errors import DeclinedError
from facecore.experiments.export import Rows, to_csv, to_latex
from facecore.experiments.scores import Result, paired_test
from facecore.recipe import DISTANCES
from facecore.ui import markup

Grid = Mapping[tuple[str, str], Result | DeclinedError]  # by method's title and distance


def downloadable(rows: Rows, name: str, exported: Rows | None = None) -> None:
    markup.block(markup.table(rows, name))
    data = exported or rows
    with st.container(horizontal=True, gap="xsmall"):
        for label, suffix, content in (
            ("CSV", "csv", to_csv(data)),
            ("LaTeX", "tex", to_latex(data).encode()),
        ):
            # As a callable, the file exists on the server only once it is asked for.
            st.download_button(
                label,
                partial(bytes, content),
                f"{name}.{suffix}",
                key=f"{name}.{suffix}",
                on_click="ignore",
                icon=":material/download:",
                size="small",
            )


def accuracy_grid(grid: Grid) -> None:
    """Methods down, distances across; the download has a row for each cell."""
    shown: dict[str, dict[str, object]] = {}
    exported = []
    for (title, distance), result in grid.items():
        row = shown.setdefault(title, {"Method": title})
        if isinstance(result, DeclinedError):
            row[DISTANCES[distance]] = ("Declines", str(result))
            continue
        low, high = (round(100 * end, 1) for end in result.interval)
        accuracy = round(100 * result.accuracy, 1)
        row[DISTANCES[distance]] = (f"{accuracy}%", " ".join([f"{low} to {high}", *result.notes]))
        exported.append(
            {
                "task": result.task.title,
                "split": result.split,
                "method": title,
                "distance": distance,
                "accuracy %": accuracy,
                "low %": low,
                "high %": high,
                "n_test": result.n_test,
            }
        )
    downloadable(list(shown.values()), "accuracy", exported)


def paired_tests(results: Mapping[str, Result], baseline: str) -> None:
    rows = []
    for title, result in results.items():
        if title != baseline:
            wins, losses, chance = paired_test(result, results[baseline])
            verdict = "Better, beyond chance" if wins > losses else "Worse, beyond chance"
            rows.append(
                {
                    "Method": title,
                    "Points gained": round(100 * (result.accuracy - results[baseline].accuracy), 1),
                    "Photos won": wins,
                    "Photos lost": losses,
                    "p": f"{chance:.3f}" if chance >= 0.001 else "below 0.001",
                    "Reading": verdict if chance < 0.05 else "Could be chance",
                }
            )
    if rows:
        downloadable(rows, "paired tests")
