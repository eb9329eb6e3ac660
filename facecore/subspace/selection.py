"""Choose among principal components by any rule, the user's own included."""

from functools import partial
from typing import Any, Self

import numpy as np

from facecore.catalogue import Choice, part
from facecore.own import call_own
from facecore.subspace.ranking import RankedComponents
from facecore.subspace.rules import Rule


class ComponentSelector(RankedComponents):
    """Keep some columns of the scores that `Eigenfaces()` gives.

    `rule` is a name in `catalogue.RULES`, or a function of the scores and their labels that
    returns a weight for each component, heaviest best. `cutoff` is the share of the weight to
    pass, or for energy and like-image, of the variance. `skip` is how many drop-first drops;
    their weight is minus infinity.
    """

    cutting = ("cutoff", "n_components", "picked")

    def __init__(
        self,
        rule: Choice = "energy",
        cutoff: float = 0.9,
        n_components: int | None = None,
        skip: int = 3,
        picked: tuple[int, ...] = (),
    ) -> None:
        self.rule = rule
        self.cutoff = cutoff
        self.n_components = n_components
        self.skip = skip
        self.picked = picked

    @property
    def needs_labels(self) -> bool:  # type: ignore[override]
        return self._rule().needs_labels

    @property
    def weighted(self) -> bool:  # type: ignore[override]
        return self._rule().scales

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.needs_labels:
            scores, classes = self._labelled_rows(X, y)
            y = self.classes_[classes]
        else:
            scores = self._training_rows(X)
        weights = self._rule().weigh(scores, y)
        if "skip" in part("selection", self.rule).options:
            weights[: min(self.skip, len(weights) - 1)] = -np.inf
        return self._rank(scores, weights)

    def _count(self) -> int:
        ranked = self.weights_[self.ranking_], self.variances_[self.ranking_]
        return self._rule().count(*ranked, self.cutoff)

    def _rule(self) -> Rule:
        record = part("selection", self.rule)
        if not record.is_users:
            rule: Rule = record.load()
            return rule
        own = partial(call_own, record, finite=False)
        return Rule(lambda scores, labels: own(scores.shape[1:], scores, labels))
