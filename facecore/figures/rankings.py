"""Figures of DPCA: what its weights are, and where ranking by them wins."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Progress
from facecore.catalogue import Choice
from facecore.errors import DeclinedError
from facecore.experiments.evaluate import compare
from facecore.experiments.picking import commonest_share
from facecore.experiments.scores import Result, paired_test
from facecore.experiments.splits import default_split, make_splits
from facecore.figures import charts, cuts
from facecore.figures.charts import GREY, ORANGE, chart, mark
from facecore.figures.exhibit import Exhibit
from facecore.figures.orders import (
    BETWEEN,
    USUAL,
    WEIGHT,
    Rules,
    between_shares,
    ranked,
    rule_title,
)
from facecore.galleries.task import Task
from facecore.imaging.describe import Describe
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.words import counted

COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000)
FEW = 3


def weights(fold: Fold, cutoff: float, features: Choice = "pixels") -> Exhibit:
    cut = cuts.weights(fold, cutoff, features)
    places = np.arange(len(cut.shares))
    colours = np.where(places < cut.kept, cut.colour, GREY).tolist()
    bars = go.Bar(x=places + 1, y=cut.shares, marker={"color": colours, "line": {"width": 0}})
    figure = chart([bars], cut.x, cut.y, bargap=0, yaxis={"tickformat": ".1%"})
    return replace(cut.words, chart=mark(figure, (cut.kept + 0.5, cut.mark, GREY)))


def weight_against_separation(fold: Fold, features: Choice = "pixels") -> Exhibit:
    """Each component's SVM weight, against the share of its variance between classes."""
    svm, shares = ranked(fold, "dpca", features), between_shares(fold, features)
    weight = svm.weights_ / (svm.weights_.sum() or 1)
    sizes = np.unique(fold.labels, return_counts=True)[1]
    apart = shares[0] < 0.8 * shares.max()  # or their labels would overlap
    named = np.isin(np.arange(len(shares)), [svm.ranking_[0], *[0] * int(apart)])
    if sizes.max() == 1:
        notice = "With one photo a class, all variance is between classes: every weight is equal."
    elif np.allclose(weight, shares / (shares.sum() or 1), rtol=1e-4, atol=1e-9):
        notice = (
            "Every component lies on one line: its SVM weight is proportional to the share of its "
            "variance that lies between classes. How large that variance is does not count."
        )
    else:
        cause = (
            "classes differ in size, and the SVMs favour the larger"
            if len(shares) == len(fold.train) - 1
            else "the photos span too few directions for the SVM's closed form"
        )
        notice = (
            "The weight follows the share of a component's variance that lies between classes. "
            f"Here it is not exactly proportional, because {cause}."
        )
    line = go.Scatter(
        x=[0, shares.max()],
        y=[0, shares.max() / (shares.sum() or 1)],
        name="Proportional",
        mode="lines",
        line={"color": GREY, "width": 1},
        hoverinfo="skip",
    )
    points = go.Scatter(
        x=shares,
        y=weight,
        name="Components",
        text=[f"No. {k + 1}" * int(shown) for k, shown in enumerate(named)],
        textposition="top center",
        cliponaxis=False,
        customdata=np.arange(len(shares)) + 1,
        mode="markers+text",
        marker={"color": ORANGE, "symbol": "diamond", "size": 8, "opacity": 0.75},
        hovertemplate="No. %{customdata}: %{x:.1%} between, weight %{y:.2%}<extra></extra>",
    )
    percent = {"tickformat": "~%"}
    layout = {"xaxis": percent, "yaxis": percent, "showlegend": False}
    return Exhibit(
        "What the SVM weight is",
        notice,
        rf"{WEIGHT} In closed form $\beta_{{ck}} = 2 n_c \bar z_{{ck}} / (N - 1)$, so $w_k "
        r"\propto \sum_c n_c^2 \bar z_{ck}^2$. For two classes, or classes of one size, that is "
        f"proportional to the share between classes.\n\n{BETWEEN}",
        chart([line, points], "Variance between classes", "Share of weight", **layout),
    )


def accuracy_by_count(
    task: Task, rules: Rules, recipe: Recipe, split: str, progress: Progress | None = None
) -> dict[str, dict[int, Result]]:
    """Each rule's results with its first 1, 2, 3, 5... components, all on the same splits."""
    width = Describe(recipe.light, recipe.features).fit_transform(task.images[:1]).shape[1]
    most = min(width, *(len(train) - 1 for train, _ in make_splits(task, split)))
    counts = [*(k for k in COUNTS if k < most), max(most, 1)]
    cells = [(rule, k) for rule in rules for k in counts]
    recipes = [recipe.tuned(selection=rule, components=k) for rule, k in cells]
    curves: dict[str, dict[int, Result]] = {}
    for (rule, k), result in zip(cells, compare(task, recipes, split, progress), strict=True):
        if isinstance(result, DeclinedError):
            raise result
        curves.setdefault(rule_title(rule), {})[k] = result
    return curves


def accuracy_against_k(
    task: Task,
    rules: Rules = USUAL,
    features: Choice = "pixels",
    distance: Choice = "euclidean",
    split: str | None = None,
    progress: Progress | None = None,
) -> Exhibit:
    """The first two rules have their intervals by person, and are the ones that are judged."""
    split, recipe = split or default_split(task), Recipe(features=features, distance=distance)
    results = accuracy_by_count(task, tuple(dict.fromkeys(rules)), recipe, split, progress)
    curves = {t: (list(by), [r.accuracy for r in by.values()]) for t, by in results.items()}
    figure = charts.accuracy_lines(curves, "Components kept (log scale)", xaxis=charts.LOG_COUNTS)
    judged = list(dict.fromkeys(map(rule_title, rules[:2])))
    for title, line in zip(judged, figure.data, strict=False):
        figure.add_trace(_band(title, results[title], line.line.color))
    one = results[judged[0]][1]
    guess = commonest_share(task.labels[one.tested])
    figure.add_shape(
        type="line", x0=0, x1=1, xref="paper", y0=guess, y1=guess, line={"color": GREY, "width": 1}
    )
    place = {"x": 1, "xref": "paper", "y": guess, "xanchor": "right"}
    place["yanchor"] = "bottom" if guess < 0.15 else "top"
    figure.add_annotation(text="always the commonest class", showarrow=False, **place)
    counts = list(results[judged[0]])
    sizes = dict.fromkeys([min(FEW, counts[-1]), counts[-1]])
    notice = " ".join(_standing(k, {t: results[t][k] for t in judged}) for k in sizes)
    if "wdpca" in rules[2:]:
        reached = results[rule_title("wdpca")][counts[-1]].accuracy
        notice += f" Weighted DPCA, facecore's own extension, reaches {reached:.1%}."
    return Exhibit(
        "Accuracy against components kept",
        notice,
        f"Nearest neighbour on the first $k$ of each order, over {counted(one.n_test, 'test')} of "
        f"the split `{split}`. Each split ranks on its own training photos. Bands are 95% "
        "intervals by person. Weighted DPCA also scales each "
        r"standardised score by $\sqrt{w_k}$.",
        figure,
    )


def _band(title: str, results: dict[int, Result], colour: str) -> go.Scatter:
    low, high = zip(*(result.interval for result in results.values()), strict=True)
    red, green, blue = bytes.fromhex(colour[1:])
    return go.Scatter(
        x=[*results, *reversed(results)],
        y=[*low, *reversed(high)],
        name=f"{charts.plain(title)}, 95% interval",
        mode="none",
        fill="toself",
        fillcolor=f"rgba({red},{green},{blue},0.15)",
        showlegend=False,
        hoverinfo="skip",
    )


def _standing(count: int, results: dict[str, Result]) -> str:
    (behind, worse), (ahead, better) = (
        sorted(results.items(), key=lambda item: item[1].accuracy)[end] for end in (0, -1)
    )
    start = f"With {counted(count, 'component')}"
    if better.accuracy == worse.accuracy:
        return f"{start} {'they tie at' if len(results) > 1 else 'it scores'} {worse.accuracy:.1%}."
    chance = "more than chance" if paired_test(better, worse)[2] < 0.05 else "which may be chance"
    return (
        f"{start}, {ahead} leads {behind} by {better.accuracy:.1%} to {worse.accuracy:.1%}, "
        f"{chance}."
    )
