"""What the methods share: checked input, and projection onto a set of axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from facecore.arrays import Floats, Indices
from facecore.checked import checked_rows
from facecore.errors import DeclinedError
from facecore.ranges import check_ranges

EXACT = [np.float64, np.uint8]


class Subspace(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Subtract `mean_` (n_features,) and project on `components_` (n_axes, n_features)."""

    needs_labels = False
    mean_: Floats
    components_: Floats

    def transform(self, X: Any) -> Floats:
        """Return the scores, shape (n_samples, n_axes)."""
        return (self._rows(X, EXACT) - self.mean_) @ self.components_.T

    def _rows(self, X: Any, dtypes: Sequence[Any] = (np.float64,)) -> Floats:
        return checked_rows(self, X, dtypes)

    def _training_rows(self, X: Any) -> Floats:
        """8-bit rows stay so, since centring them makes the one large copy that is needed."""
        check_ranges(vars(self))
        return np.asarray(validate_data(self, X, dtype=EXACT, ensure_min_samples=2))

    def _labelled_rows(self, X: Any, y: Any, dtype: Any = np.float64) -> tuple[Floats, Indices]:
        """Return the rows and each row's class number; set `classes_`."""
        check_ranges(vars(self))
        X, y = validate_data(self, X, y, dtype=dtype, ensure_min_samples=2)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise DeclinedError("Training has only one class. Add photos of a second class.")
        return X, classes

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.needs_labels
        return tags


def class_means(rows: Floats, classes: Indices) -> Floats:
    """Return the mean row of each class, shape (n_classes, n_features)."""
    return np.array([rows[classes == c].mean(axis=0) for c in range(classes.max() + 1)])


def peak_signs(scores: Floats) -> Floats:
    """The sign rule: on each axis, the training image furthest from the mean scores positive."""
    size = np.abs(scores)
    # Of images equally far (two always are, in a set of two), the first decides.
    furthest = np.argmax(size >= size.max(axis=0) * (1 - 1e-9), axis=0)
    return np.where(scores[furthest, np.arange(scores.shape[1])] < 0, -1.0, 1.0)


def shortest_prefix(shares: Floats, cutoff: float) -> int:
    """Count the leading values needed for their share of the total to pass `cutoff`."""
    running = np.cumsum(shares)
    return min(int(np.searchsorted(running, cutoff * running[-1], side="right")) + 1, len(shares))
