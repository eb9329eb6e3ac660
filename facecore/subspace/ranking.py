"""What every way of choosing principal components shares: rank them, then keep the first few."""

import copy
from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.ranges import check_ranges
from facecore.subspace.base import Subspace


def heaviest_first(weights: Floats) -> Indices:
    """Order components by weight. Those that are equal but for rounding keep their order."""
    order = np.argsort(-weights, kind="stable")
    ties = np.isclose(weights[order][1:], weights[order][:-1], rtol=1e-9, atol=0)
    return order[np.lexsort((order, np.concatenate([[0], np.cumsum(~ties)])))]


class RankedComponents(Subspace):
    """Learns `variances_` and `weights_` (one for every principal component, in eigenvalue
    order), `ranking_` (all component numbers from 0, best first) and `selected_` (those kept).

    `picked` (component numbers from 1, as the app shows them) or `n_components`, if given,
    replaces the rule's own count.
    """

    cutting: tuple[str, ...]  # the parameters that act only after the ranking
    weighted: bool
    n_components: int | None
    picked: tuple[int, ...]

    def recut(self, **parameters: Any) -> Self:
        """Return a copy that cuts the same ranking by other `cutting` parameters."""
        check_ranges(parameters)
        other = copy.copy(self)
        other.__dict__.update(parameters)
        return other._cut()

    def _rank(self, scores: Floats, weights: Floats) -> Self:
        self.variances_: Floats = scores.var(axis=0, ddof=1)
        self.weights_, self.ranking_ = weights, heaviest_first(weights)
        return self._cut()

    def _count(self) -> int:
        raise NotImplementedError

    def _cut(self) -> Self:
        if len(self.picked):
            self.selected_ = np.array([n - 1 for n in self.picked if n <= len(self.ranking_)], int)
        else:
            allowed = self.ranking_[self.weights_[self.ranking_] > -np.inf]
            self.selected_ = allowed[: self.n_components or self._count()]
        if not len(self.selected_):
            raise DeclinedError(f"None of the {len(self.ranking_)} components that exist is kept.")
        self.explained_variance_ = self.variances_[self.selected_]
        # Weighted, each score is standardised and then scaled by the root of its weight.
        self.scale_: Floats | None = None
        if self.weighted:
            self.scale_ = np.sqrt(self.weights_[self.selected_] / self.explained_variance_)
        return self

    def _kept_scores(self, X: Any) -> Floats:
        scores = self._rows(X)
        if np.array_equal(self.selected_, np.arange(scores.shape[1])):
            return scores
        return scores.take(self.selected_, axis=1)

    def transform(self, X: Any) -> Floats:
        scores = self._kept_scores(X)
        return scores if self.scale_ is None else scores * self.scale_

    @property
    def _n_features_out(self) -> int:
        return len(self.selected_)
