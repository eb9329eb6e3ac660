"""No subspace at all: the baseline that every method should beat."""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats
from facecore.subspace.base import EXACT, Subspace


class Centring(Subspace):
    """Subtract the training mean, as every subspace does, and keep all the columns."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.mean_ = self._training_rows(X).mean(axis=0)
        return self

    def transform(self, X: Any) -> Floats:
        return np.asarray(self._rows(X, EXACT) - self.mean_)

    @property
    def _n_features_out(self) -> int:
        return len(self.mean_)
