"""Kernel SVMs on points in a plane, where their decisions can be drawn."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from sklearn.datasets import load_iris, make_circles
from sklearn.svm import SVC

from facecore.arrays import Floats, Indices, Labels
from facecore.catalogue import CLASSIFIERS
from facecore.figures.charts import BLUE, COLOURS, GREY, ORANGE, chart, class_points
from facecore.figures.exhibit import Exhibit
from facecore.matching.svm import KernelSVM
from facecore.recipe import PRESETS
from facecore.training.fold import Fold

KERNELS = {
    "linear": r"$K(a, b) = a^\top b$",
    "poly": r"$K(a, b) = (\gamma\, a^\top b + 1)^3$",
    "rbf": r"$K(a, b) = e^{-\gamma \lVert a - b \rVert^2}$",
    "sigmoid": r"$K(a, b) = \tanh(\gamma\, a^\top b)$",
}


@dataclass(frozen=True)
class Plane:
    points: Floats
    labels: Labels
    axes: tuple[str, str]


@dataclass(frozen=True)
class Regions:
    """The class that an SVM gives at each place of a grid."""

    xs: Floats
    ys: Floats
    classes: Indices  # (len(ys), len(xs))
    support: Indices
    accuracy: float  # on its own training points


def iris() -> Plane:
    data = load_iris()
    return Plane(data.data[:, :2], data.target_names[data.target], tuple(data.feature_names[:2]))


def face_plane(fold: Fold, most_classes: int = 4) -> Plane:
    """The first few classes on the two components that DPCA ranks highest."""
    top = np.resize(fold.selector(PRESETS["dpca"]).ranking_, 2)
    shown = np.flatnonzero(np.isin(fold.labels, list(dict.fromkeys(fold.labels))[:most_classes]))
    points = fold.eigenspace(PRESETS["pca"]).train[np.ix_(shown, top)]
    return Plane(points, fold.labels[shown], (f"Component {top[0] + 1}", f"Component {top[1] + 1}"))


def regions(plane: Plane, kernel: str, penalty: float) -> Regions:
    svm = KernelSVM(kernel, penalty, probabilities=False).fit(plane.points, plane.labels)
    margin = 0.08 * np.ptp(plane.points, axis=0) + 1e-6
    xs, ys = np.linspace(plane.points.min(axis=0) - margin, plane.points.max(axis=0) + margin, 90).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    classes = svm.class_scores(grid.reshape(-1, 2)).argmax(axis=1).reshape(grid.shape[:2])
    return Regions(
        xs, ys, classes, svm.pipeline_[-1].support_, svm.score(plane.points, plane.labels)
    )


def lifted_rings() -> tuple[Floats, Labels, tuple[float, float], Floats]:
    """Two rings lifted by z = x^2 + y^2.

    Returns the points, their rings, a linear SVM's accuracy before and after the lift, and
    its plane as (a, b, c) in z = a x + b y + c.
    """
    flat, ring = make_circles(120, noise=0.07, factor=0.45, random_state=0)
    lifted = np.column_stack([flat, np.sum(flat**2, axis=1)])
    before, after = (SVC(kernel="linear", C=100).fit(points, ring) for points in (flat, lifted))
    plane = -np.append(after.coef_[0, :2], after.intercept_) / after.coef_[0, 2]
    accuracies = (before.score(flat, ring), after.score(lifted, ring))
    return lifted, np.array(["outer", "inner"])[ring], accuracies, plane


def kernel_regions(plane: Plane, kernel: str, penalty: float) -> Exhibit:
    found, names = regions(plane, kernel, penalty), np.unique(plane.labels).tolist()
    # Regions are numbered alphabetically and points are coloured in order of appearance.
    appearance = list(dict.fromkeys(plane.labels))
    scale = [
        [n / (len(names) - 1), COLOURS[appearance.index(name)]] for n, name in enumerate(names)
    ]
    background = go.Heatmap(
        x=found.xs,
        y=found.ys,
        z=found.classes,
        zmin=0,
        zmax=len(names) - 1,
        colorscale=scale,
        opacity=0.22,
        showscale=False,
        hoverinfo="skip",
    )
    x, y = plane.points[found.support].T
    ring = {"symbol": "circle-open", "size": 14, "color": GREY}
    rings = go.Scatter(x=x, y=y, mode="markers", marker=ring, name="support", hoverinfo="skip")
    return Exhibit(
        CLASSIFIERS[f"svm-{kernel}"].label,
        f"{len(found.support)} of {len(plane.points)} points are support vectors (ringed). It fits "
        f"{found.accuracy:.0%} of these training points.",
        KERNELS[kernel],
        chart(
            [background, rings, *class_points(plane.points, plane.labels)], *plane.axes, height=320
        ),
    )


def lift() -> Exhibit:
    points, rings, (before, after), (a, b, c) = lifted_rings()
    traces = [
        go.Scatter3d(
            **dict(zip("xyz", points[rings == ring].T, strict=True)),
            name=f"{ring} ring",
            mode="markers",
            marker={"color": colour, "size": 4, "symbol": symbol},
        )
        for ring, colour, symbol in (("inner", ORANGE, "diamond"), ("outer", BLUE, "circle"))
    ]
    x, y = np.meshgrid([-1.2, 1.2], [-1.2, 1.2])
    flat = [[0, GREY], [1, GREY]]
    traces.append(
        go.Surface(x=x, y=y, z=a * x + b * y + c, colorscale=flat, opacity=0.4, showscale=False)
    )
    scene = {"camera": {"eye": {"x": 1.35, "y": 1.15, "z": 0.45}}, "dragmode": "turntable"}
    return Exhibit(
        "The lift",
        f"On the floor a linear SVM sorts {before:.0%} of two rings. Lifted to z = x² + y², a flat "
        f"plane sorts {after:.0%}. Drag to turn it.",
        r"$(x, y) \mapsto (x, y, x^2 + y^2)$. A kernel does such a lift without computing it.",
        chart(traces, "x", "y", height=480, scene=scene, dragmode="turntable"),
    )
