"""Figures of an experiment's results."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from natsort import index_natsorted

from facecore.arrays import Indices
from facecore.experiments.scores import Result
from facecore.figures import charts
from facecore.figures.charts import BLUE, ORANGE, accuracy_lines, chart, lines, plain
from facecore.figures.exhibit import Exhibit, Tile
from facecore.galleries.framing import spread
from facecore.recipe import DISTANCES
from facecore.words import counted

MOST_FACES = 18


def summary(results: Mapping[str, Result]) -> str:
    name = max(results, key=lambda name: results[name].accuracy)
    best = results[name]
    overlapping = sum(other.interval[1] >= best.interval[0] for other in results.values()) - 1
    return (
        f"{best.n_test:,} tests under {best.split}, with a 95% interval below each figure. At "
        f"{DISTANCES[best.recipe.distance]} distance nothing beats {name}, with "
        f"{best.accuracy:.1%}; {overlapping} of the {len(results) - 1} other intervals overlap it."
    )


def confusion(result: Result, name: str) -> Exhibit:
    counts, names = result.confusion(), result.classes
    truth, answer = np.nonzero(counts)
    order = index_natsorted(names.tolist())
    place = np.argsort(order)
    # Square markers, not a heat map: only markers can be clicked.
    side = float(np.clip(330 / len(names), 4, 64))
    cells = go.Scatter(
        x=place[answer].tolist(),
        y=place[truth].tolist(),
        customdata=[f"{t}_{a}" for t, a in zip(truth, answer, strict=True)],
        text=counts[truth, answer].tolist(),
        hovertext=[
            f"{plain(names[t])} taken for {plain(names[a])}: {counts[t, a]}"
            for t, a in zip(truth, answer, strict=True)
        ],
        hoverinfo="text",
        mode="markers+text" if side > 22 else "markers",
        marker={
            "symbol": "square",
            "size": side,
            "color": np.where(truth == answer, BLUE, ORANGE).tolist(),
            "opacity": 0.35 + 0.5 * counts[truth, answer] / max(counts.max(), 1),
        },
    )
    ticks, span = charts.named_ticks(names[order]), [-0.7, len(names) - 0.3]
    axes = {"xaxis": {**ticks, "range": span}, "yaxis": {**ticks, "range": span[::-1]}}
    row, column = worst_cell(result)
    times = counted(counts[row, column], "time")
    notice = f"{names[row]} is taken for {names[column]} most often: {times}."
    return Exhibit(
        f"Confusion matrix of {name}",
        f"The diagonal is right. {notice if row != column else 'Nothing lies off it.'} "
        f"Click a cell.",
        "Cell $(i, j)$ counts the test photos of class $i$ that were given class $j$.",
        chart([cells], "Answer", "True class", height=460, **axes),
    )


def worst_cell(result: Result) -> tuple[int, int]:
    counts = result.confusion()
    np.fill_diagonal(counts, 0)
    row, column = np.unravel_index(counts.argmax(), counts.shape)
    return int(row), int(column)


def _pairs(result: Result, rows: Indices) -> list[Tile]:
    task, tiles = result.task, []
    for row in rows[np.sort(np.unique(result.tested[rows], return_index=True)[1])][:MOST_FACES]:
        probe, match, rank = result.tested[row], result.nearest[row], result.ranks[row]
        place = f"rank {rank:.0f}" if np.isfinite(rank) else "not in training"
        tiles += [
            Tile(task.images[probe], str(task.labels[probe]), place),
            Tile(task.images[match], f"→ {result.classes[result.answers[row]]}", "nearest face"),
        ]
    return tiles


def cell_faces(result: Result, truth: int, answer: int) -> Exhibit:
    rows = np.flatnonzero((result.truth == truth) & (result.answers == answer))
    return Exhibit(
        "The faces behind a cell",
        f"{counted(len(rows), 'test')} of {result.classes[truth]} got the answer "
        f"{result.classes[answer]}. Each photo is beside its nearest training face.",
        "Rank is where the right class came among the answers.",
        tiles=_pairs(result, rows),
    )


def mistakes(result: Result) -> Exhibit:
    faceless = np.sum(result.answers < 0)
    missed = f" In {faceless} more, no face was found." if faceless else ""
    wrong = np.flatnonzero(~result.correct & (result.answers >= 0))
    return Exhibit(
        "Wrong matches",
        f"{len(wrong)} of {result.n_test} tests got a wrong class. The right class came second in "
        f"{np.sum(result.ranks == 2)}.{missed}",
        f"Rank is where the right class came among the answers. Up to {MOST_FACES} are shown.",
        tiles=_pairs(result, wrong),
    )


def cmc(results: Mapping[str, Result]) -> Exhibit:
    curves = {name: result.cmc()[:20] for name, result in results.items()}
    rank = min(5, len(next(iter(curves.values()))) - 1)
    shares = [curve[rank - 1] for curve in curves.values()]
    points = {name: (range(1, len(curve) + 1), curve) for name, curve in curves.items()}
    return Exhibit(
        "Cumulative match (CMC)",
        f"How often the right class is among the first few answers. At rank {rank} the methods "
        f"run from {min(shares):.1%} to {max(shares):.1%}.",
        r"$\mathrm{CMC}(r)$ is the share of tests whose right class has rank $\le r$.",
        lines(points, "Rank", "Right class found", height=360, yaxis={"tickformat": ".0%"}),
    )


def roc(results: Mapping[str, Result]) -> Exhibit:
    curves = {name: result.roc() for name, result in results.items()}
    at_one = [true[false <= 0.01].max() for false, true in curves.values()]
    thinned = {n: (f[spread(len(f), 400)], t[spread(len(t), 400)]) for n, (f, t) in curves.items()}
    axes = {
        "xaxis": {"type": "log", "dtick": 1, "tickformat": ".2~%"},
        "yaxis": {"tickformat": ".0%"},
    }
    return Exhibit(
        "Verification (ROC)",
        f"Each test photo claims each class. When 1% of false claims pass, {min(at_one):.0%} to "
        f"{max(at_one):.0%} of true claims do, by method.",
        "A claim passes if the class's score is above a threshold, which the curve sweeps.",
        lines(thinned, "False claims passed (log scale)", "True claims passed", height=360, **axes),
    )


def learning_curves(curves: Mapping[str, dict[int, float]], unit: str, formula: str) -> Exhibit:
    ends = [
        f"{name} {curve[min(curve)]:.0%} to {curve[max(curve)]:.0%}"
        for name, curve in curves.items()
        if curve
    ]
    points = {name: (list(curve), list(curve.values())) for name, curve in curves.items()}
    return Exhibit(
        f"Accuracy against {unit}",
        f"From the fewest to the most: {'; '.join(ends)}."
        if ends
        else "No chosen method has this.",
        formula,
        accuracy_lines(
            points, f"{unit.capitalize()} (log scale)", height=360, xaxis=charts.LOG_COUNTS
        ),
    )
