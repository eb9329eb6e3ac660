"""Kernel SVMs on points in a plane, where their decisions can be drawn."""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import load_iris, make_circles
from sklearn.svm import SVC

from facecore.arrays import Floats, Indices, Labels
from facecore.matching.svm import KernelSVM
from facecore.recipe import PRESETS
from facecore.training.fold import Fold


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


def lift() -> tuple[Floats, Labels, tuple[float, float], Floats]:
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
