"""Figures of DPCA: how the SVM's ranking of components differs from the eigenvalues'."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Floats, Indices
from facecore.catalogue import Choice
from facecore.experiments.curves import counts_up_to
from facecore.figures import charts
from facecore.figures.charts import BLUE, GREEN, GREY, ORANGE, chart, mark, plain
from facecore.figures.exhibit import Exhibit, Tile, grey, signed
from facecore.figures.pictures import PCA, eigenfaces
from facecore.galleries.framing import spread
from facecore.recipe import PRESETS
from facecore.subspace.base import class_means
from facecore.subspace.ranking import RankedComponents
from facecore.training.fold import Fold

WEIGHT = (
    r"$w_k = \frac{1}{C}\sum_c \beta_{ck}^2$, where $\beta_c$ is class $c$'s linear SVM "
    "(against the rest) on standardised scores."
)
BETWEEN = (
    r"Share between classes $= \sum_c n_c (\bar y_c - \bar y)^2 \,/\, \sum_i (y_i - \bar y)^2$"
)


def _selector(fold: Fold, method: str, cutoff: float = 0.9) -> RankedComponents:
    return fold.selector(replace(PRESETS[method], cutoff=cutoff))


def _between_share(fold: Fold, components: Indices) -> float:
    scores: Floats = fold.eigenspace(PCA).train[:, components]
    classes = np.unique(fold.labels, return_inverse=True)[1]
    return float(np.mean(class_means(scores, classes)[classes].var(axis=0) / scores.var(axis=0)))


def weights(
    fold: Fold, cutoff: float, chosen: int | None = None, features: Choice = "pixels"
) -> Exhibit:
    dpca = fold.selector(PRESETS["dpca"].tuned(cutoff=cutoff, features=features))
    ranking, kept = dpca.ranking_, len(dpca.selected_)
    places = np.arange(len(ranking))
    bars = go.Bar(
        x=places + 1,
        y=dpca.weights_[ranking] / (dpca.weights_.sum() or 1),
        customdata=(ranking + 1).tolist(),
        marker={"color": np.where(places < kept, ORANGE, GREY).tolist(), "line": {"width": 0}},
        unselected={"marker": {"opacity": 1}},
        hovertemplate="Rank %{x}: component %{customdata}, %{y:.2%}<extra></extra>",
    )
    figure = chart([bars], "SVM rank", "Share of weight", bargap=0, yaxis={"tickformat": ".1%"})
    marks = [(kept + 0.5, f"{cutoff:.0%} at {kept}", GREY)]
    if chosen is not None:
        marks.append((int(np.argsort(ranking)[chosen]) + 1, f"No. {chosen + 1}", GREEN))
    return Exhibit(
        "SVM weight ranking",
        f"DPCA sorts components by how much the SVMs rely on them. No. {ranking[0] + 1} leads, "
        f"and {kept} of {len(ranking):,} pass {cutoff:.0%} of the weight.",
        WEIGHT,
        mark(figure, *marks),
    )


def rank_against_rank(fold: Fold, cutoff: float, chosen: int) -> Exhibit:
    dpca, pca = _selector(fold, "dpca", cutoff), _selector(fold, "pca90", cutoff)
    numbers, place = np.arange(len(dpca.ranking_)), np.argsort(dpca.ranking_)
    by_svm, by_energy = np.isin(numbers, dpca.selected_), np.isin(numbers, pca.selected_)
    groups = {
        "Kept by both": (by_svm & by_energy, GREY, "circle"),
        "Promoted": (by_svm & ~by_energy, ORANGE, "diamond"),
        "Dropped": (~by_svm & by_energy, BLUE, "square"),
        "Neither": (~by_svm & ~by_energy, GREY, "circle-open"),
        f"No. {chosen + 1}": (numbers == chosen, GREEN, "star"),
    }
    traces = [
        go.Scatter(
            x=(numbers[inside] + 1).tolist(),
            y=(place[inside] + 1).tolist(),
            customdata=(numbers[inside] + 1).tolist(),
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 18 if symbol == "star" else 7},
            unselected={"marker": {"opacity": 1}},
            hovertemplate="Component %{x}, SVM rank %{y}<extra></extra>",
        )
        for name, (inside, colour, symbol) in groups.items()
    ]
    return Exhibit(
        "Eigenvalue rank against SVM rank",
        f"DPCA promotes {groups['Promoted'][0].sum()} components that {cutoff:.0%} PCA discards, "
        f"and drops {groups['Dropped'][0].sum()} that it keeps. Click any point or bar.",
        WEIGHT,
        chart(traces, "Eigenvalue rank", "SVM rank"),
    )


def component_faces(fold: Fold, chosen: int) -> Exhibit:
    pca, shape = eigenfaces(fold), fold.task.shape
    axis, deviation = pca.components_[chosen], np.sqrt(pca.explained_variance_[chosen])
    place = np.argsort(_selector(fold, "dpca").ranking_)[chosen] + 1
    pushed = [
        Tile(grey(pca.mean_ + n * deviation * axis, shape), f"{n:+g}σ" if n else "Mean")
        for n in (-3, -1.5, 0, 1.5, 3)
    ]
    return Exhibit(
        f"Component {chosen + 1}",
        f"It holds {pca.explained_variance_ratio_[chosen]:.1%} of the variance and has SVM rank "
        f"{place}. Here the mean face is pushed along it, three deviations (σ) each way.",
        r"$\mu + t \sqrt{\lambda_k}\, u_k$ for $t$ from $-3$ to $3$",
        tiles=[Tile(signed(axis, shape), "Eigenface"), *pushed],
    )


def separation(fold: Fold, chosen: int) -> Exhibit:
    scores = fold.eigenspace(PCA).train[:, chosen]
    names, classes = np.unique(fold.labels, return_inverse=True)
    order = np.argsort(class_means(scores[:, None], classes)[:, 0])
    shown = spread(len(scores), 1500)
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(shown))
    points = go.Scatter(
        x=np.argsort(order)[classes[shown]] + jitter,
        y=scores[shown],
        text=[plain(label) for label in fold.labels[shown]],
        hoverinfo="text",
        mode="markers",
        marker={"color": BLUE, "size": 6, "opacity": 0.7},
    )
    return Exhibit(
        "How it separates the classes",
        f"{_between_share(fold, np.array([chosen])):.0%} of this component's variance lies between "
        "classes. The rest is variation within them.",
        BETWEEN,
        chart([points], "Class, by mean score", "Score", xaxis=charts.named_ticks(names[order])),
    )


def class_weights(fold: Fold, most: int = 40) -> Exhibit:
    dpca, names = _selector(fold, "dpca"), np.unique(fold.labels)[:100]
    top = dpca.ranking_[:most]
    squares = dpca.coef_[: len(names), top] ** 2
    row, column = np.unravel_index(squares.argmax(), squares.shape)
    cells = go.Heatmap(
        z=squares,
        text=[[f"{plain(name)}, component {k + 1}" for k in top] for name in names],
        hoverinfo="text+z",
        colorscale=charts.BLUES,
        colorbar={"thickness": 10},
    )
    ticks = {"xaxis": charts.named_ticks(top + 1, 20), "yaxis": charts.named_ticks(names, 10)}
    notice = f"Each class has its own SVM. The strongest reliance is of {names[row]} on"
    if len(names) == 2:
        notice = "With two classes the SVMs mirror each other, so the rows match. Both rely most on"
    return Exhibit(
        "Weights per class",
        f"{notice} component {top[column] + 1}.",
        r"Each cell is $\beta_{ck}^2$. " + WEIGHT,
        chart([cells], "Component, in SVM order", "Class", **ticks),
    )


def top_two(fold: Fold, method: str) -> Exhibit:
    top = np.resize(_selector(fold, method).ranking_, 2)
    shown = spread(len(fold.train), 1500)
    points = fold.eigenspace(PCA).train[:, top][shown]
    return Exhibit(
        f"Top two by {'SVM weight' if method == 'dpca' else 'eigenvalue'}",
        f"On components {top[0] + 1} and {top[1] + 1}, {_between_share(fold, top):.0%} of the "
        "variance lies between classes. More means tidier clusters.",
        BETWEEN,
        chart(
            charts.class_points(points, fold.labels[shown]), *(f"Component {k + 1}" for k in top)
        ),
    )


def accuracy_against_k(fold: Fold, distance: str) -> Exhibit:
    title, formula = (
        "Accuracy against components kept",
        "Nearest neighbour on the first $k$ of each.",
    )
    if not len(fold.test):
        return Exhibit(title, "No photo is held out. Add a second photo of each class.", formula)
    counts, curves = counts_up_to(fold.eigenspace(PCA).size, 16), {}
    for name, method in (("Eigenvalue order", "pca"), ("DPCA order", "dpca")):
        recipes = (replace(PRESETS[method], distance=distance, components=k) for k in counts)
        curves[name] = (counts, [fold.correct(recipe, keep=False).mean() for recipe in recipes])
    lead = np.subtract(curves["DPCA order"][1], curves["Eigenvalue order"][1])
    return Exhibit(
        title,
        f"On {len(fold.test)} held-out photos, DPCA order is ahead at {np.sum(lead > 0)} of these "
        f"{len(counts)} sizes and behind at {np.sum(lead < 0)}. One photo is "
        f"{100 / len(fold.test):.1f} points.",
        formula,
        charts.accuracy_lines(curves, "Components kept (log scale)", xaxis=charts.LOG_COUNTS),
    )
