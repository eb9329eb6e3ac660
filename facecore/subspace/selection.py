"""Eight ways to choose among principal components (Kavvadias, 2014)."""

import copy
from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.recipe import SELECTIONS
from facecore.subspace.base import Subspace, shortest_prefix
from facecore.subspace.dpca import rank_by_weight, svm_hyperplanes
from facecore.subspace.fisher import fisher_axes

STRETCH = 0.01
LABELLED_RULES = ("like-image", "dpca", "dpca-lda")


def like_image_difference(scores: Floats, classes: Indices) -> Floats:
    """Sum |a - b| over the pairs within each class, over the eigenvalue. Small is good."""
    if np.bincount(classes).max() < 2:
        raise DeclinedError("Like-image difference needs two photos of a class. Add more photos.")
    total = np.zeros(scores.shape[1])
    for c in range(classes.max() + 1):
        ordered = np.sort(scores[classes == c], axis=0)
        # Sorted, the i-th of n values is the larger in i pairs and the smaller in n - 1 - i.
        total += (2 * np.arange(len(ordered)) - len(ordered) + 1) @ ordered
    return np.asarray(total / scores.var(axis=0, ddof=1))


class ComponentSelector(Subspace):
    """Keep some columns of the scores that `Eigenfaces()` gives.

    `rule` is one of `SELECTIONS`. `cutoff` is the share of the variance to pass (energy and
    like-image) or of the weight (the two DPCAs). `skip` is how many drop-first drops.
    `n_components`, if given, replaces the rule's own count.

    Learns `variances_`, `weights_`, `ranking_` (best first) and `selected_`.
    """

    def __init__(
        self,
        rule: str = "energy",
        cutoff: float = 0.9,
        n_components: int | None = None,
        skip: int = 3,
    ) -> None:
        self.rule = rule
        self.cutoff = cutoff
        self.n_components = n_components
        self.skip = skip

    @property
    def needs_labels(self) -> bool:  # type: ignore[override]
        return self.rule in LABELLED_RULES

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.rule not in SELECTIONS:
            raise ValueError(f"The rule is one of {', '.join(SELECTIONS)}, not {self.rule!r}.")
        if self.needs_labels:
            scores, classes = self._labelled_rows(X, y)
        else:
            scores = self._training_rows(X)
        self.variances_ = self.weights_ = scores.var(axis=0, ddof=1)
        self.ranking_: Indices = np.arange(scores.shape[1])
        if self.rule == "drop-first":
            self.ranking_ = self.ranking_[min(self.skip, scores.shape[1] - 1) :]
        elif self.rule == "like-image":
            self.ranking_ = np.argsort(like_image_difference(scores, classes), kind="stable")
        elif self.rule == "dpca":
            self.coef_, self.intercept_ = svm_hyperplanes(scores, classes)
            self.weights_, self.ranking_ = rank_by_weight(self.coef_)
        elif self.rule == "dpca-lda":
            self.coef_, _ = fisher_axes(scores / np.sqrt(self.variances_), classes, shrinkage=0.1)
            self.weights_, self.ranking_ = rank_by_weight(self.coef_)
        return self._cut()

    def recut(self, cutoff: float, n_components: int | None = None) -> Self:
        """Return a copy that cuts the same ranking elsewhere, without fitting again."""
        other = copy.copy(self)
        other.cutoff, other.n_components = cutoff, n_components
        return other._cut()

    def _cut(self) -> Self:
        if self.n_components is not None:
            keep = self.n_components
        elif self.rule in ("all", "drop-first"):
            keep = len(self.ranking_)
        elif self.rule == "drop-last":
            keep = round(0.6 * len(self.ranking_))
        elif self.rule == "stretch":
            keep = int(np.sum(self.variances_ / self.variances_[0] > STRETCH))
        else:
            keep = shortest_prefix(self.weights_[self.ranking_], self.cutoff)
        self.selected_ = self.ranking_[:keep]
        return self

    def transform(self, X: Any) -> Floats:
        return self._rows(X).take(self.selected_, axis=1)

    @property
    def _n_features_out(self) -> int:
        return len(self.selected_)
