"""Label a probe by the training faces nearest to it."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Floats, Labels
from facecore.matching.distances import Ruler

FLOATS = [np.float64, np.float32]


class NearestFaces(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The `neighbours` nearest faces vote, and the nearest of the tied classes wins."""

    def __init__(self, distance: str = "euclidean", neighbours: int = 1) -> None:
        self.distance = distance
        self.neighbours = neighbours

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=FLOATS)
        if y.dtype.kind not in "Ui":  # scikit-learn would warn of one photo a person
            check_classification_targets(y)
        self.classes_, self.members_ = np.unique(y, return_inverse=True)
        self.ruler_ = Ruler(X, self.distance)
        return self

    def distances(self, X: Any) -> Floats:
        """Return the distance to every training face, shape (n_probes, n_training)."""
        check_is_fitted(self)
        return self.ruler_(validate_data(self, X, dtype=FLOATS, reset=False))

    def class_scores(self, X: Any, distances: Floats) -> Floats:
        """Return how well each class fits, highest best, shape (n_probes, n_classes)."""
        closeness = -self._nearest_by_class(distances)
        if self.neighbours == 1:
            return closeness
        voters = self.members_[np.argsort(distances, axis=1, kind="stable")[:, : self.neighbours]]
        votes = np.sum(voters[:, :, None] == np.arange(len(self.classes_)), axis=1)
        return np.asarray(votes + _tie_break(closeness))

    def predict(self, X: Any) -> Labels:
        scores = self.class_scores(X, self.distances(X))
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def _nearest_by_class(self, distances: Floats) -> Floats:
        order = np.argsort(self.members_, kind="stable")
        starts = np.searchsorted(self.members_[order], np.arange(len(self.classes_)))
        return np.minimum.reduceat(distances[:, order], starts, axis=1)


class RankVote(NearestFaces):
    """Two descriptions, divided at column `split`, each rank the classes; the best total wins."""

    def __init__(self, distance: str = "euclidean", split: int = 1) -> None:
        self.distance = distance
        self.split = split

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        self.voters_ = [Ruler(view, self.distance) for view in np.hsplit(X, [self.split])]
        return self

    def class_scores(self, X: Any, distances: Floats) -> Floats:
        scores = _tie_break(-self._nearest_by_class(distances))
        for ruler, view in zip(self.voters_, np.hsplit(X, [self.split]), strict=True):
            scores -= self._nearest_by_class(ruler(view)).argsort(axis=1).argsort(axis=1)
        return scores


def _tie_break(closeness: Floats) -> Floats:
    """Squeeze each row between 0 and 0.5, so that it cannot outweigh a whole vote."""
    above = closeness - closeness.min(axis=1, keepdims=True)
    return np.asarray(0.5 * above / np.maximum(above.max(axis=1, keepdims=True), 1e-12))
