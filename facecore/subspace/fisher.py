"""Fisherfaces: linear discriminant analysis after PCA (Belhumeur et al., 1997)."""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.subspace.base import EXACT, Subspace, class_means, peak_signs
from facecore.subspace.eigenfaces import decompose


def scatter_matrices(rows: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """Return the within-class scatter, and a factor B of the between-class scatter B' B.

    Both are scaled as in the textbook two-class case: with classes of equal size, the
    first is the sum of their covariances and the second is (m1 - m2)(m1 - m2)'.
    """
    means, counts = class_means(rows, classes), np.bincount(classes)
    within = rows - means[classes]
    between = (means - rows.mean(axis=0)) * np.sqrt(counts / len(rows))[:, None] * len(means)
    return within.T @ within / counts.mean(), between


def fisher_axes(rows: Floats, classes: Indices, shrinkage: float) -> tuple[Floats, Floats]:
    """Return unit axes w that maximise w' Sb w / w' Sw w, best first, and those ratios."""
    within, between = scatter_matrices(rows, classes)
    spread = np.trace(within) / len(within)
    if spread <= 1e-12 * np.sum(between**2):
        raise DeclinedError(
            "LDA learns from how photos of one class differ, and no class has two different "
            "photos. Add a second photo."
        )
    # With few photos Sw is singular. Shrinking it towards a sphere keeps the axes off noise.
    within = (1 - shrinkage) * within + (shrinkage + 1e-10) * spread * np.eye(len(within))
    # Every axis is a mixture of the columns of Sw^-1 B', so the eigenproblem is small.
    directions = np.linalg.solve(within, between.T)
    ratios, mixtures = np.linalg.eigh(between @ directions)
    count = min(np.count_nonzero(ratios > max(ratios[-1] * 1e-12, 1e-18)), len(between) - 1)
    if count == 0:
        raise DeclinedError("The classes have the same mean, so LDA finds no axis between them.")
    axes = (directions @ mixtures[:, ::-1][:, :count]).T
    return axes / np.linalg.norm(axes, axis=1, keepdims=True), ratios[::-1][:count]


class Fisherfaces(Subspace):
    """At most classes - 1 unit axes that push classes apart and pull each one together.

    `shrinkage`, from 0 to 1, blends the within-class scatter with a sphere. At 0 this is the
    original method, which first cuts PCA to N - classes components.

    Learns `mean_`, `components_` and `fisher_ratios_`.
    """

    needs_labels = True

    def __init__(self, n_components: int | None = None, shrinkage: float = 0.5) -> None:
        self.n_components = n_components
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._labelled_rows(X, y, EXACT)
        self.mean_ = rows.mean(axis=0)
        pca = decompose(rows - self.mean_)
        keep = slice(max(1, len(rows) - len(self.classes_)) if self.shrinkage == 0 else None)
        scores = pca.scores[:, keep]
        axes, ratios = fisher_axes(scores, classes, self.shrinkage)
        axes *= peak_signs(scores @ axes.T)[:, None]
        self.components_ = axes[: self.n_components] @ pca.axes(keep)
        self.fisher_ratios_ = ratios[: self.n_components]
        return self
