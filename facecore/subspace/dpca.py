"""DPCA: principal components ranked by how much a linear SVM relies on them.

Thomaz and Giraldi (2010) for two classes; Kavvadias (2014) for many.
"""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats
from facecore.subspace.base import EXACT, Subspace, shortest_prefix
from facecore.subspace.eigenfaces import decompose
from facecore.subspace.hyperplanes import one_against_all
from facecore.subspace.ranking import RankedComponents


class DPCA(RankedComponents):
    """Keep the principal components that best separate the classes.

    `energy` keeps the fewest top-ranked components whose share of the weight passes it.
    `weighted` is this project's extension: it scales each standardised score by the root of its
    weight, and with `energy=1` is "weighted DPCA". With `precomputed`, the rows are already the
    scores of `Eigenfaces()`, so that one PCA can serve many rules.

    Learns what `RankedComponents` does, and each class's `coef_` and `intercept_`. From images,
    it also learns `mean_` and the kept `components_`.
    """

    needs_labels = True
    cutting = ("energy", "n_components", "picked", "weighted")

    def __init__(
        self,
        energy: float = 0.9,
        n_components: int | None = None,
        picked: tuple[int, ...] = (),
        weighted: bool = False,
        precomputed: bool = False,
    ) -> None:
        self.energy = energy
        self.n_components = n_components
        self.picked = picked
        self.weighted = weighted
        self.precomputed = precomputed

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._labelled_rows(X, y, EXACT)
        self.mean_ = rows.mean(axis=0)
        pca = None if self.precomputed else decompose(rows - self.mean_)
        scores = pca.scores if pca else rows

        standardised = scores / scores.std(axis=0, ddof=1)
        self.coef_, self.intercept_ = one_against_all(standardised, classes)
        self._rank(scores, weights=np.mean(self.coef_**2, axis=0))

        if pca:
            self.components_ = pca.axes(self.selected_)
        return self

    def _count(self) -> int:
        return shortest_prefix(self.weights_[self.ranking_], self.energy or 1)

    def _kept_scores(self, X: Any) -> Floats:
        return super()._kept_scores(X) if self.precomputed else Subspace.transform(self, X)

    def inverse_transform(self, X: Any) -> Floats:
        """Rebuild the input as the mean plus each kept component times its score."""
        scores = np.asarray(X) if self.scale_ is None else X / self.scale_
        axes = np.eye(len(self.mean_))[self.selected_] if self.precomputed else self.components_
        return np.asarray(self.mean_ + scores @ axes)
