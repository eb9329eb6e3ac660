"""Random projection: axes drawn by chance, which still nearly keep every distance."""

from typing import Any, Self

import numpy as np
from sklearn.random_projection import GaussianRandomProjection

from facecore.subspace.base import Subspace


class RandomProjection(Subspace):
    """`n_components` seeded Gaussian axes, or as many as there are columns if that is fewer."""

    def __init__(self, n_components: int = 500, random_state: int = 0) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = self._training_rows(X)
        count = min(self.n_components, rows.shape[1])
        drawn = GaussianRandomProjection(count, random_state=self.random_state).fit(rows[:1] * 1.0)
        self.mean_, self.components_ = np.zeros(rows.shape[1]), drawn.components_
        return self
