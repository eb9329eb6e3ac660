"""Independent component analysis of faces (Bartlett, Movellan and Sejnowski, 2002)."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from facecore.arrays import Floats
from facecore.subspace.base import Subspace, peak_signs
from facecore.subspace.eigenfaces import decompose


class ICAFaces(Subspace):
    """FastICA on the leading `n_components` principal components.

    Architecture 1 makes the basis images independent over pixels, which gives local parts.
    Architecture 2 makes the scores independent over faces, which gives whole faces.

    Learns `mean_`, `components_` (the filters that give the scores) and `basis_` (the images
    that the scores mix).
    """

    def __init__(self, n_components: int = 40, architecture: int = 1, random_state: int = 0):
        self.n_components = n_components
        self.architecture = architecture
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.architecture not in (1, 2):
            raise ValueError(f"The architecture is 1 or 2, not {self.architecture!r}.")
        rows = self._training_rows(X)
        self.mean_ = rows.mean(axis=0)
        pca, keep = decompose(rows - self.mean_), slice(self.n_components)
        eigenfaces, scores = pca.axes(keep), pca.scores[:, keep]
        deviations = pca.variances[keep] ** 0.5
        filters: Floats
        basis: Floats
        if len(eigenfaces) == 1:
            filters = basis = np.ones((1, 1))
        elif self.architecture == 1:
            rotation = self._rotation(eigenfaces.T * np.sqrt(rows.shape[1]))
            filters = basis = rotation
        else:
            rotation = self._rotation(scores / deviations)
            filters, basis = rotation / deviations, rotation * deviations
        signs = peak_signs(scores @ filters.T)[:, None]
        self.components_ = signs * filters @ eigenfaces
        self.basis_ = signs * basis @ eigenfaces
        return self

    def _rotation(self, white: Floats) -> Floats:
        """The input is already white, so FastICA has only a rotation left to find."""
        ica = FastICA(whiten=False, random_state=self.random_state, tol=1e-5)
        # Face data rarely meets the tolerance; the last rotation is still a valid basis.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.asarray(ica.fit(white).components_)
