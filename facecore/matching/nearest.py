"""Label a probe by the training faces nearest to it."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from facecore.arrays import Floats, Labels
from facecore.catalogue import Choice, part
from facecore.checked import checked_rows
from facecore.matching.distances import distance_class, distances_to
from facecore.ranges import check_ranges
from facecore.subspace.base import class_means

FLOATS = [np.float64, np.float32]


class NearestFaces(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The `neighbours` nearest faces vote, and the nearest of the tied classes wins.

    `distance` is a name in `catalogue.DISTANCES`, or a function of two sets of rows that returns
    their matrix of distances. `notes_` says what the training faces made it do differently.
    """

    def __init__(self, distance: Choice = "euclidean", neighbours: int = 1) -> None:
        self.distance = distance
        self.neighbours = neighbours

    def fit(self, X: Any, y: Any) -> Self:
        check_ranges(vars(self))
        X, y = validate_data(self, X, y, dtype=FLOATS)
        if y.dtype.kind not in "Ui":  # scikit-learn would warn of one photo a person
            check_classification_targets(y)
        self.classes_, self.members_ = np.unique(y, return_inverse=True)
        self.distance_, self.notes_ = self.distance, []
        if X.shape[1] < distance_class(self.distance).fewest_axes:
            label, self.distance_ = part("distance", self.distance).label, "euclidean"
            self.notes_.append(f"{label} needs more than one component, so Euclidean is used.")
        if self.neighbours > len(X):
            self.notes_.append(f"Only {len(X)} neighbours exist.")
        self.measure_ = distances_to(X, self.distance_)
        return self

    def distances(self, X: Any) -> Floats:
        """Return the distance to every training face, shape (n_probes, n_training)."""
        rows = checked_rows(self, X, FLOATS)
        return self.measure_(rows)

    def class_distances(self, X: Any, distances: Floats | None = None) -> Floats:
        """Return the distance to each class, (n_probes, n_classes), reusing any `distances(X)`."""
        return self._nearest_by_class(self.distances(X) if distances is None else distances)

    def class_scores(self, X: Any, distances: Floats) -> Floats:
        """Return how well each class fits, highest best, shape (n_probes, n_classes)."""
        closeness = -self.class_distances(X, distances)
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


class NearestMean(NearestFaces):
    """The class with the nearest mean wins. A mean keeps what a person's photos share."""

    neighbours = 1

    def __init__(self, distance: Choice = "euclidean") -> None:
        self.distance = distance

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        rows = checked_rows(self, X, FLOATS)
        self.to_means_ = distances_to(class_means(rows, self.members_), self.distance_)
        return self

    def class_distances(self, X: Any, distances: Floats | None = None) -> Floats:
        return self.to_means_(checked_rows(self, X, FLOATS))


class RankVote(NearestFaces):
    """Two descriptions, divided at column `split`, each rank the classes; the best total wins.

    By default they are divided where half of the variance ends, which is where `CCAFusion`
    concatenated them.
    """

    neighbours = 1

    def __init__(self, distance: Choice = "euclidean", split: int | None = None) -> None:
        self.distance = distance
        self.split = split

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        running = np.cumsum(np.var(X, axis=0))
        self.split_ = self.split or int(np.argmin(np.abs(running - running[-1] / 2))) + 1
        self.voters_ = [distances_to(view, self.distance_) for view in np.hsplit(X, [self.split_])]
        return self

    def class_scores(self, X: Any, distances: Floats) -> Floats:
        scores = _tie_break(-self._nearest_by_class(distances))
        for voter, view in zip(self.voters_, np.hsplit(X, [self.split_]), strict=True):
            scores -= self._nearest_by_class(voter(view)).argsort(axis=1).argsort(axis=1)
        return scores


def _tie_break(closeness: Floats) -> Floats:
    """Squeeze each row between 0 and 0.5, so that it cannot outweigh a whole vote."""
    above = closeness - closeness.min(axis=1, keepdims=True)
    return np.asarray(0.5 * above / np.maximum(above.max(axis=1, keepdims=True), 1e-12))
