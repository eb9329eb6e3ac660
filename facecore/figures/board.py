"""The board: the components in two orders, and what a pick of them does to one photo."""

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Indices, Pixels
from facecore.catalogue import Choice
from facecore.figures import pictures
from facecore.figures.charts import GREY, chart, plain
from facecore.figures.colours import looks
from facecore.figures.exhibit import Exhibit, Tile, data_uri
from facecore.figures.orders import USUAL, WEIGHT, Rules, ranked, rule_title
from facecore.figures.pixel_maps import pixel_map
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.model import Model
from facecore.words import counted, listed, ordinal

LEADERS = 5  # the sentence is about so many leading places, or more if those are the same


def eigenface(fold: Fold, component: int, features: Choice = "pixels") -> Pixels:
    """The picture of a component, counted from 0."""
    recipe = Recipe(features=features)
    axis = pictures.eigenfaces(fold, recipe).components_[component]
    return pictures.draw(fold, recipe, axis, is_signed=True)


def what_moved(fold: Fold, rules: Rules = USUAL, features: Choice = "pixels") -> Exhibit:
    """The board's words, without its pictures."""
    before, after = (ranked(fold, rule, features).ranking_ for rule in rules)
    first, second = map(rule_title, rules)
    if fold.class_count == len(fold.train) and any(r in ("dpca", "wdpca") for r in rules):
        notice = (
            "With one training photo a class, every component separates the classes equally "
            "well, so the SVM has no favourite. Add photos to see the order change."
        )
    elif np.array_equal(before, after):
        notice = f"{first} and {second} put all {len(before):,} components in the same order."
    else:
        aim = "naming people" if fold.task.label == PERSON else fold.task.label
        notice = f"For {aim}, {second} {_moves(before, after)}."
    formula = f"▲ and ▼ count the places gained and lost in the second order. {WEIGHT}"
    if fold.class_count == 2:
        formula += " With two classes the two SVMs mirror each other, so one gives every weight."
    return Exhibit(f"{first} against {second}", notice, formula)


def _moves(before: Indices, after: Indices) -> str:
    was, now = np.argsort(before), np.argsort(after)
    for top in range(LEADERS, len(before), LEADERS):
        risen = [f"No. {k + 1}" for k in after[:top] if was[k] >= top]
        if risen:
            fallen = [
                f"No. {k + 1} to {ordinal(now[k] + 1)}" for k in before[:top] if now[k] >= top
            ]
            return f"promotes {listed(risen)} into the first {top}, and drops {listed(fallen)}"
    best = int(np.argmax(was - now))
    return f"lifts No. {best + 1} from {ordinal(was[best] + 1)} to {ordinal(now[best] + 1)}"


def board(fold: Fold, rules: Rules = USUAL, features: Choice = "pixels", most: int = 10) -> Exhibit:
    """Two rows of eigenfaces, and a line between the two places of each."""
    orders = [ranked(fold, rule, features).ranking_ for rule in rules]
    places, titles = [np.argsort(order) for order in orders], [rule_title(rule) for rule in rules]
    count, (falling, rising) = len(orders[0]), (look.colour for look in looks(titles))
    most = min(most, count)

    def across(place: int) -> float:
        """Places beyond the pictures are squeezed into a tail."""
        beyond = np.log((place + 1) / most) / np.log(max(count / most, 1.01))
        return float(place if place < most else most - 0.3 + 2 * beyond)

    lines = []
    for k in np.union1d(orders[0][:most], orders[1][:most]):
        was, now = (place[k] for place in places)
        colour = rising if now < was else falling if now > was else GREY
        ends = {"x": [across(was), across(now)], "y": [0.7, 0.3], "name": f"No. {k + 1}"}
        lines.append(go.Scatter(**ends, mode="lines", line={"color": colour, "width": 2}))
    images, notes = [], []
    for order, title, side in zip(orders, titles, (1, -1), strict=True):
        notes.append({"x": -0.45, "y": 0.5 + 0.66 * side, "text": plain(title), "xanchor": "left"})
        notes.append({"x": most + 0.7, "y": 0.5 + 0.26 * side, "text": f"… {count:,}"})
        for place, k in enumerate(order[:most]):
            centre = {"x": place, "y": 0.5 + 0.33 * side, "xanchor": "center", "yanchor": "middle"}
            size = {"sizex": 0.88, "sizey": 0.25, "xref": "x", "yref": "y"}
            images.append({"source": data_uri(eigenface(fold, k, features)), **centre, **size})
            rise = places[0][k] - places[1][k]
            move = f"{'▲' if rise > 0 else '▼'}{abs(rise)}" if rise else "="
            notes.append({"x": place, "y": 0.5 + 0.53 * side, "text": f"<b>{k + 1}</b><br>{move}"})
    figure = chart(
        lines,
        "",
        "",
        height=400,
        showlegend=False,
        images=images,
        annotations=[{**note, "showarrow": False} for note in notes],
        xaxis={"visible": False, "range": [-0.6, most + 1.9]},
        yaxis={"visible": False, "range": [-0.2, 1.2]},
    )
    words = what_moved(fold, rules, features)
    return Exhibit(words.title, words.notice, words.formula, figure)


def outcome(fold: Fold, model: Model, image: Pixels) -> Exhibit:
    """A photo as a model of chosen components sees it, and the face that it takes it for."""
    recipe, kept = model.recipe, counted(model.space.size, "component")
    nearest = fold.train[model.nearest.distances(model.project(image[None])).argmin()]
    rebuilt, label = pictures.reconstruct(fold, recipe, image), str(fold.task.labels[nearest])
    assert rebuilt is not None
    return Exhibit(
        "What the kept components see",
        f"With {kept}, the nearest training face is labelled {label}.",
        r"$\hat x = \mu + \sum_{k\ \mathrm{kept}} y_k u_k$",
        tiles=[
            Tile(image, "Photo"),
            Tile(pictures.draw(fold, recipe, rebuilt), "Rebuilt"),
            Tile(fold.task.images[nearest], "Nearest", label),
            Tile(pixel_map(fold, recipe), "Weighed"),
        ],
    )
