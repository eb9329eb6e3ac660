"""Maps of face space: the training faces on each rule's leading components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.catalogue import Choice
from facecore.figures import charts, pictures
from facecore.figures.exhibit import Exhibit, fitted
from facecore.figures.orders import BETWEEN, USUAL, Rules, between_shares, ranked, rule_title
from facecore.figures.saving import Savable
from facecore.galleries.framing import spread
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.words import listed

MOST_MAPPED = 800


@dataclass(frozen=True, eq=False)
class View:
    title: str
    components: list[int]  # from 0
    points: Floats


@dataclass(frozen=True, eq=False)
class FaceMap(Savable):
    """The `labels` are of the training faces. A probe is one more thumbnail, and the last point."""

    exhibit: Exhibit
    views: list[View]
    labels: list[str]
    thumbnails: Pixels
    neighbours: Sequence[int] = ()

    def still(self) -> Exhibit:
        """The same map, with a marker for each face."""
        traces, axes, labels = [], {}, np.array(self.labels)
        for number, view in enumerate(self.views, start=1):
            suffix, width = str(number) * (number > 1), 1 / len(self.views)
            points = charts.class_points(view.points[: len(labels)], labels)
            place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": number == 1}
            traces += [trace.update(place) for trace in points]
            across, up = (f"Component {k + 1}" for k in view.components[:2])
            axes[f"xaxis{suffix}"] = {
                "title": {"text": f"{across}, by {charts.plain(view.title)}"},
                "domain": [(number - 1) * width + 0.05, number * width - 0.05],
                "anchor": f"y{suffix}",
                "tickvals": [0],
            }
            axes[f"yaxis{suffix}"] = {
                "title": {"text": up},
                "anchor": f"x{suffix}",
                "tickvals": [0],
            }
        return replace(self.exhibit, chart=charts.chart(traces, "", "", height=400, **axes))


def face_map(
    fold: Fold,
    image: Pixels | None = None,
    nearest: Indices | None = None,
    rules: Rules = USUAL,
    features: Choice = "pixels",
    axes: int = 2,
) -> FaceMap:
    """A view for each rule. Lines join the probe `image` to the task's photos at `nearest`."""
    recipe = Recipe(features=features)
    near = np.flatnonzero(np.isin(fold.train, [] if nearest is None else nearest))
    shown = np.union1d(spread(len(fold.train), MOST_MAPPED), near)
    probes = [] if image is None else [image]
    scores = [pictures.scores_of(fold, probe, recipe) for probe in probes]
    views, shares = [], []
    for rule in rules:
        top = np.resize(ranked(fold, rule, features).ranking_, axes)
        points = [fold.eigenspace(recipe).train[:, top][shown], *(row[top] for row in scores)]
        views.append(View(rule_title(rule), top.tolist(), np.vstack(points)))
        share = between_shares(fold, features)[top].mean()
        shares.append(f"{share:.0%} for {rule_title(rule)}")
    notice = f"{len(shown):,} training faces, each placed at its scores."
    if fold.class_count < len(fold.train):
        notice += f" The share of the spread that lies between classes is {listed(shares)}."
    else:
        notice += " With one photo a class, no map can show classes gathering."
    if len(views) > 1 and len({frozenset(view.components) for view in views}) == 1:
        notice += " Here the rules lead with the same components; try another task."
    formula = rf"A face's place on axis $k$ is $y_k = u_k^\top (x - \mu)$. {BETWEEN}"
    return FaceMap(
        Exhibit("Map of the gallery", notice, formula),
        views,
        fold.labels[shown].tolist(),
        np.array([fitted(face, 40) for face in (*fold.task.images[fold.train[shown]], *probes)]),
        np.searchsorted(shown, near).tolist(),
    )
