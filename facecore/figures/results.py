"""Figures of an experiment's results."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from natsort import index_natsorted

from facecore.arrays import Floats, Indices
from facecore.catalogue import DISTANCES
from facecore.experiments.scores import Result, paired_test
from facecore.figures import charts
from facecore.figures.charts import BLUE, GREY, ORANGE, accuracy_lines, chart, lines, plain
from facecore.figures.exhibit import Exhibit, Tile
from facecore.galleries.framing import spread
from facecore.words import counted, shortened

MOST_FACES = 18


def summary(cells: Mapping[tuple[str, str], Result]) -> str:
    """The headline over a table whose cells are by method's title and distance."""
    best = max(cells.values(), key=lambda result: result.accuracy)
    leaders = [cell for cell, result in cells.items() if result.accuracy == best.accuracy]
    (title, distance), others = leaders[0], [r for r in cells.values() if r is not best]
    tie = f", tied with {counted(len(leaders) - 1, 'other cell')}" if len(leaders) > 1 else ""
    behind = sum(paired_test(best, other)[2] < 0.05 for other in others)
    lead = f" It is ahead of {behind} of the other {len(others)} beyond chance." if others else ""
    return (
        f"{title} at {DISTANCES[distance].label} distance is highest, with {best.accuracy:.1%} of "
        f"{best.n_test:,} tests{tie}.{lead}"
    )


def confusion(result: Result, name: str, chosen: tuple[int, int] | None = None) -> Exhibit:
    """`chosen` is a cell to ring, as a true class and an answer."""
    counts, names = result.confusion(), shortened(result.classes, 40)
    truth, answer = np.nonzero(counts)
    order = index_natsorted(result.classes.tolist())
    place = np.argsort(order)
    # Square markers, not a heat map: only markers can be clicked.
    side = float(np.clip(280 / len(names), 4, 64))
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
            "opacity": 0.45 + 0.4 * counts[truth, answer] / max(counts.max(), 1),
        },
    )
    ring = {"symbol": "square-open", "size": side + 8, "color": GREY, "line": {"width": 2}}
    marked = [
        go.Scatter(x=[place[a]], y=[place[t]], mode="markers", marker=ring, hoverinfo="skip")
        for t, a in ([chosen] if chosen else [])
    ]
    ticks, span = charts.named_ticks(result.classes[order], 20), [-0.7, len(names) - 0.3]
    axes = {"xaxis": {**ticks, "range": span}, "yaxis": {**ticks, "range": span[::-1]}}
    row, column = worst_cell(result)
    times = counted(counts[row, column], "time")
    notice = f"{names[row]} is taken for {names[column]} most often: {times}."
    return Exhibit(
        f"Confusion matrix of {name}",
        f"The diagonal is right. {notice if row != column else 'Nothing lies off it.'} "
        f"Choose a cell to see its faces.",
        "Cell $(i, j)$ counts the test photos of class $i$ that were given class $j$.",
        chart([*marked, cells], "Answer", "True class", height=460, showlegend=False, **axes),
    )


def worst_cell(result: Result) -> tuple[int, int]:
    counts = result.confusion()
    np.fill_diagonal(counts, 0)
    row, column = np.unravel_index(counts.argmax(), counts.shape)
    return int(row), int(column)


def _pairs(result: Result, rows: Indices) -> list[Tile]:
    task, tiles, names = result.task, [], shortened(result.classes)
    for row in rows[np.sort(np.unique(result.tested[rows], return_index=True)[1])][:MOST_FACES]:
        probe, match, rank = result.tested[row], result.nearest[row], result.ranks[row]
        place = f"rank {rank:.0f}" if np.isfinite(rank) else "not in training"
        tiles += [
            Tile(task.images[probe], names[result.truth[row]], place),
            Tile(task.images[match], f"→ {names[result.answers[row]]}", "nearest face"),
        ]
    return tiles


def cell_faces(result: Result, truth: int, answer: int) -> Exhibit:
    rows = np.flatnonzero((result.truth == truth) & (result.answers == answer))
    names = shortened(result.classes, 40)
    return Exhibit(
        "The faces behind a cell",
        f"{counted(len(rows), 'test')} of {names[truth]} got the answer "
        f"{names[answer]}. Each photo is beside its nearest training face.",
        "Rank is where the right class came among the answers.",
        tiles=_pairs(result, rows),
        columns=6,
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
        columns=6,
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
    axes = {
        "xaxis": {"type": "log", "dtick": 1, "tickformat": ".2~%"},
        "yaxis": {"tickformat": ".0%"},
    }
    return Exhibit(
        "Verification (ROC)",
        f"Each test photo claims each class. When 1% of false claims pass, {min(at_one):.0%} to "
        f"{max(at_one):.0%} of true claims do, by method.",
        "A claim passes if the class's score is above a threshold, which the curve sweeps.",
        lines(
            _thinned(curves),
            "False claims passed (log scale)",
            "True claims passed",
            height=360,
            **axes,
        ),
    )


def det(results: Mapping[str, Result]) -> Exhibit:
    curves = {name: result.det() for name, result in results.items()}
    lowest = min(results, key=lambda name: results[name].eer)
    axis = {"type": "log", "dtick": 1, "tickformat": ".2~%"}
    return Exhibit(
        "The two errors (DET)",
        "A stricter threshold trades one error for the other. They are equal lowest for "
        f"{lowest}, at {results[lowest].eer:.1%}.",
        "The equal error rate (EER) is where a curve crosses the diagonal.",
        lines(
            _thinned(curves),
            "False claims passed (log scale)",
            "True claims refused (log scale)",
            height=360,
            xaxis=axis,
            yaxis=axis,
        ),
    )


def _thinned(curves: Mapping[str, tuple[Floats, Floats]]) -> dict[str, tuple[Floats, Floats]]:
    kept = {name: spread(len(xs), 1000) for name, (xs, _) in curves.items()}
    return {name: (xs[kept[name]], ys[kept[name]]) for name, (xs, ys) in curves.items()}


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
