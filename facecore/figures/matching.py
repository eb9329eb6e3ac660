"""Figures of one probe: its way to a match, and why that match."""

from functools import partial

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Pixels
from facecore.figures import pictures
from facecore.figures.charts import BLUE, GREEN, GREY, ORANGE, chart, mark, named_ticks
from facecore.figures.exhibit import Exhibit, Tile, heat
from facecore.figures.rebuild import face_space_distance
from facecore.matching.distances import distance_class
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.threshold import calibrate
from facecore.training.verdict import Verdict
from facecore.words import counted


def number(value: float) -> str:
    """Three or four digits, never an exponent."""
    size = abs(value)
    return f"{value:,.{0 if size >= 100 else 1 if size >= 10 else 2 if size >= 1 else 3}f}"


def steps(fold: Fold, recipe: Recipe, name: str, image: Pixels, verdict: Verdict) -> Exhibit:
    task, shape, best = fold.task, fold.task.shape, verdict.nearest[0]
    size, shown = fold.space(recipe).size, pictures.drawable(recipe)
    draw = partial(pictures.draw, fold, shown)
    source = counted(size, "component") if shown == recipe else "by full PCA"
    if fold.class_count > 1:
        mean, centred = pictures.mean_face(fold, shown), pictures.centred(fold, image, shown)
        rebuilt = pictures.reconstruct(fold, shown, image)
    else:
        mean, centred, rebuilt = pictures.among_one_person(fold, image)
    assert rebuilt is not None
    return Exhibit(
        "From photo to match",
        f"{name} turns the crop's {image.size:,} pixels into {counted(size, 'number')}, then "
        f"finds the nearest of {len(fold.train):,} training faces.",
        r"Centre: $x - \mu$. Project: $y = U (x - \mu)$. Rebuild: $\mu + U^\top y$. Compare: "
        + distance_class(recipe.distance).formula,
        tiles=[
            Tile(image, "Crop", f"{shape[1]}×{shape[0]} pixels"),
            Tile(draw(mean), "Mean face", "of training"),
            Tile(draw(centred, is_signed=True), "Centred", "crop − mean"),
            Tile(draw(rebuilt), "Reconstruction", source),
            Tile(task.images[best], "Nearest match", str(task.labels[best])),
        ],
    )


def threshold(fold: Fold, recipe: Recipe, name: str, image: Pixels, verdict: Verdict) -> Exhibit:
    judge = verdict.judge or recipe
    calibration, distance = calibrate(fold, judge), verdict.judged
    title = f"Known or unknown, by {'Best' if verdict.by_best else name}"
    formula = "The threshold comes from the distances of photos and people held out of training."
    residual = (
        f"Its distance from face space, the error that all eigenfaces leave, is "
        f"{face_space_distance(fold, image):.1f} grey levels a pixel."
        if fold.class_count > 1
        else ""
    )
    if verdict.limit is None or not calibration.attempts:
        limit = "" if verdict.limit is None else f" and the threshold at {number(verdict.limit)}"
        return Exhibit(title, f"The photo is at {number(distance)}{limit}. {residual}", formula)
    edges = np.histogram_bin_edges(np.concatenate([calibration.same, calibration.other]), 36)
    groups = (
        ("Same person", calibration.same, BLUE, ""),
        ("Other people", calibration.other, ORANGE, "/"),
    )
    bars = [
        go.Bar(
            x=(edges[1:] + edges[:-1]) / 2,
            y=np.histogram(values, edges)[0],
            name=label,
            marker={"color": colour, "opacity": 0.7, "pattern": {"shape": pattern}},
        )
        for label, values, colour, pattern in groups
    ]
    figure = chart(
        bars, "Distance to the nearest face", "Held-out photos", barmode="overlay", bargap=0
    )
    mark(figure, (verdict.limit, "threshold", GREY), (distance, "this photo", GREEN))
    passing = [
        f"{np.mean(values <= verdict.limit):.0%} of {who}"
        for who, values in (("known people", calibration.same), ("strangers", calibration.other))
        if len(values)
    ]
    return Exhibit(
        title,
        f"The photo is at {number(distance)} and the threshold at {number(verdict.limit)}. Of "
        f"the training photos, held out in turn, it lets through {' and '.join(passing)}. "
        f"{residual}",
        formula,
        figure,
    )


def shares(fold: Fold, recipe: Recipe, verdict: Verdict, rank: int, most: int = 15) -> Exhibit:
    model = fold.model(recipe)
    row = int(np.flatnonzero(fold.train == verdict.nearest[rank])[0])
    terms = model.nearest.measure_.terms(verdict.scores, row)
    terms = terms / (np.abs(terms).sum() or 1)
    numbers = getattr(model.space.steps.get("selection"), "selected_", np.arange(len(terms))) + 1
    top = np.argsort(-np.abs(terms), kind="stable")[:most]
    bars = go.Bar(
        y=terms[top].tolist(),
        customdata=numbers[top].tolist(),
        marker={"color": BLUE},
        hovertemplate="Component %{customdata}: %{y:.1%}<extra></extra>",
    )
    notice = (
        f"Component {numbers[top[0]]} gives {abs(terms[top[0]]):.0%} of the distance. The "
        f"{len(top)} shown, of {len(terms):,}, give {np.abs(terms[top]).sum():.0%}."
    )
    ticks = {"xaxis": named_ticks(numbers[top], most), "yaxis": {"tickformat": ".1%"}}
    return Exhibit(
        "Each component's share of the distance",
        notice if terms.any() else "The two faces have the same scores, so every share is zero.",
        model.nearest.measure_.formula + " A share is one term of the sum over all terms.",
        chart([bars], "Component, largest share first", "Share", **ticks),
    )


def differences(fold: Fold, recipe: Recipe, image: Pixels, verdict: Verdict, rank: int) -> Exhibit:
    task, at = fold.task, verdict.nearest[rank]
    difference = image.astype(float) - task.images[at]
    tiles = [
        Tile(image, "This photo"),
        Tile(task.images[at], str(task.labels[at]), f"at {number(verdict.distances[rank])}"),
        Tile(heat(difference, task.shape), "Difference", "pixel by pixel"),
    ]
    ours, theirs = (pictures.reconstruct(fold, recipe, face) for face in (image, task.images[at]))
    if ours is not None and theirs is not None:
        seen = pictures.draw(fold, recipe, ours - theirs, is_signed=True) - 127.5
        tiles.append(Tile(heat(seen, seen.shape), "Difference", "as the method sees it"))
    thirds = np.array([np.sum(band**2) for band in np.array_split(difference, 3)])
    return Exhibit(
        "Where the two faces differ",
        f"Bright is different. The {('top', 'middle', 'bottom')[thirds.argmax()]} third of the "
        f"picture holds {thirds.max() / (thirds.sum() or 1):.0%} of the squared difference.",
        r"$\lvert x_a - x_b \rvert$, and the same for the two reconstructions.",
        tiles=tiles,
    )
