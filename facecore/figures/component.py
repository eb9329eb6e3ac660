"""One component, close up. Components are counted from 0 here, and from 1 on the page."""

import numpy as np
import plotly.graph_objects as go

from facecore.catalogue import Choice
from facecore.figures import charts, pictures
from facecore.figures.board import eigenface
from facecore.figures.exhibit import Exhibit, Tile
from facecore.figures.orders import BETWEEN, USUAL, Rules, between_shares, ranked, rule_title
from facecore.galleries.framing import spread
from facecore.recipe import Recipe
from facecore.subspace.base import class_means
from facecore.training.fold import Fold
from facecore.words import listed, ordinal

PUSH = 3  # standard deviations
MOST_POINTS = 1500


def faces(fold: Fold, component: int, rules: Rules = USUAL, features: Choice = "pixels") -> Exhibit:
    """The eigenface, the mean face pushed both ways, and the two faces at each end."""
    recipe, task = Recipe(features=features), fold.task
    pca, scores = pictures.eigenfaces(fold, recipe), fold.eigenspace(recipe).train[:, component]
    step = np.sqrt(pca.explained_variance_[component]) * pca.components_[component]
    pushed = [
        Tile(pictures.draw(fold, recipe, pca.mean_ + n * step), caption)
        for n, caption in ((-PUSH, f"−{PUSH}σ"), (0, "Mean"), (PUSH, f"+{PUSH}σ"))
    ]
    order, each = fold.train[np.argsort(scores)], min(2, len(scores) // 2)
    ends = [
        Tile(task.images[at], caption, str(task.labels[at]))
        for caption, end in (("Low", order[:each]), ("High", order[-each:]))
        for at in end
    ]
    places = dict.fromkeys(
        f"{ordinal(np.argsort(ranked(fold, rule, features).ranking_)[component] + 1)} by "
        f"{rule_title(rule)}"
        for rule in rules
    )
    return Exhibit(
        f"Component {component + 1}",
        f"It holds {pca.explained_variance_ratio_[component]:.1%} of the variance, and is "
        f"{listed(list(places))}.",
        rf"The mean face is pushed {PUSH} standard deviations (σ) each way: "
        rf"$\mu \pm {PUSH} \sqrt{{\lambda_k}}\, u_k$. Below are the faces that score lowest and "
        "highest.",
        tiles=[Tile(eigenface(fold, component, features), "Eigenface"), *pushed, *ends],
        columns=4,
    )


def class_scores(fold: Fold, component: int, features: Choice = "pixels") -> Exhibit:
    """Each class's scores along the component, the classes in the order of their means."""
    scores = fold.eigenspace(Recipe(features=features)).train[:, component]
    names, classes = np.unique(fold.labels, return_inverse=True)
    means = class_means(scores[:, None], classes)[:, 0]
    order, shown = np.argsort(means), spread(len(scores), MOST_POINTS)
    place, few = np.argsort(order), len(names) <= len(charts.COLOURS)
    points = go.Scatter(
        x=scores[shown],
        y=place[classes[shown]] + np.random.default_rng(0).uniform(-0.3, 0.3, len(shown)),
        name="Photos",
        text=[charts.plain(label) for label in fold.labels[shown]],
        hoverinfo="text",
        mode="markers",
        marker={"color": charts.BLUE, "size": 6 if few else 4, "opacity": 0.55},
    )
    centres = go.Scatter(
        x=means,
        y=place,
        name="Class means",
        hoverinfo="skip",
        mode="markers",
        marker={"color": charts.ORANGE, "symbol": "diamond", "size": 13 if few else 5},
    )
    notice = (
        f"{between_shares(fold, features)[component]:.0%} of its variance lies between classes."
    )
    if fold.class_count == len(fold.train):
        notice = "With one photo a class, every component separates them all."
    ticks = charts.named_ticks(names[order], 6)
    layout = {"yaxis": ticks, "showlegend": False, "height": 200, "margin": {"t": 4}}
    return Exhibit(
        "Each class along it",
        notice,
        f"A dot is a training photo, and a diamond a class's mean. {BETWEEN}",
        charts.chart([points, centres], "Score", "", **layout),
    )
