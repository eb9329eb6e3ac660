"""DPCA: principal components ranked by how much a linear SVM relies on them.

Thomaz and Giraldi (2010) for two classes; Kavvadias (2014) for many.
"""

from typing import Any, Self

import numpy as np
from sklearn import config_context

from facecore.arrays import Floats, Indices
from facecore.subspace.base import OrthonormalSubspace, shortest_prefix
from facecore.subspace.eigenfaces import principal_components
from facecore.threads import in_parallel


def svm_hyperplanes(scores: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """Fit one linear SVM a class, against the rest, with C = 1, on standardised PCA scores.

    Returns the coefficients (n_classes, n_components) and the intercepts (n_classes,).
    """
    standard = scores / scores.std(axis=0, ddof=1)
    sides = np.where(classes == np.arange(classes.max() + 1)[:, None], 1.0, -1.0)
    # N images in N - 1 standardised components are the corners of a regular simplex. Every
    # image then lies exactly on the margin, and the SVM has this closed form.
    coefficients = sides @ standard / (len(standard) - 1)
    intercepts = sides.mean(axis=1)
    # Lying on the margin also proves the answer optimal, so only the classes that fail it
    # (with more images than pixels, or one image in two classes) need the solver.
    outputs = coefficients @ standard.T + intercepts[:, None]
    unsolved = np.abs(outputs - sides).max(axis=1) > 1e-4
    if unsolved.any():
        coefficients[unsolved], intercepts[unsolved] = _solve(standard, sides[unsolved])
    return coefficients, intercepts


def _solve(standard: Floats, sides: Floats) -> tuple[Floats, Floats]:
    from sklearn.svm import SVC  # rarely needed, and slow to import

    kernel = standard @ standard.T  # shared by every class

    def solve(side: Floats) -> tuple[Floats, float]:
        with config_context(assume_finite=True):
            svm = SVC(kernel="precomputed", C=1).fit(kernel, side)
        multipliers = np.zeros(len(side))
        multipliers[svm.support_] = svm.dual_coef_[0]
        return multipliers, svm.intercept_[0]

    multipliers, intercepts = zip(*in_parallel(solve, sides), strict=True)
    return np.array(multipliers) @ standard, np.array(intercepts)


def rank_by_weight(coefficients: Floats) -> tuple[Floats, Indices]:
    """Return each component's mean squared coefficient, and the components heaviest first."""
    weights = np.mean(coefficients**2, axis=0)
    # Rounding lets weights that are equal in theory keep their eigenvalue order.
    return weights, np.argsort(-np.round(weights / (weights.max() or 1), 9), kind="stable")


class DPCA(OrthonormalSubspace):
    """Keep the principal components that best separate the classes.

    `energy` keeps the fewest top-ranked components whose share of the weight passes it.

    Learns `weights_` (one for every principal component, in eigenvalue order), `ranking_` (all
    component numbers from 0, best first) and `selected_` (the kept start of the ranking).
    `components_`, `explained_variance_` and the unscaled scores follow `selected_`.
    """

    needs_labels = True

    def __init__(self, energy: float = 0.9) -> None:
        self.energy = energy

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._labelled_rows(X, y)
        self.mean_ = rows.mean(axis=0)
        variances, axes, scores = principal_components(rows - self.mean_)
        self.coef_, self.intercept_ = svm_hyperplanes(scores, classes)
        self.weights_, self.ranking_ = rank_by_weight(self.coef_)
        self.selected_ = self.ranking_[: shortest_prefix(self.weights_[self.ranking_], self.energy)]
        self.components_ = axes(self.selected_)
        self.explained_variance_ = variances[self.selected_]
        return self
