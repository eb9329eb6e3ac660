"""Eigenfaces: principal component analysis of face images (Turk and Pentland, 1991)."""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats
from facecore.errors import DeclinedError
from facecore.subspace.base import OrthonormalSubspace, peak_signs, shortest_prefix


def eigenpairs(scatter: Floats) -> tuple[Floats, Floats]:
    """Return a scatter matrix's non-zero eigenvalues, largest first, and eigenvector columns."""
    values, vectors = np.linalg.eigh(scatter)
    # Rounding leaves the zero eigenvalues a little above or below zero.
    rank = np.count_nonzero(values > max(values[-1] * 1e-11, 1e-18))
    if rank == 0:
        raise DeclinedError("All the training images are identical. Add photos that differ.")
    return values[::-1][:rank], np.ascontiguousarray(vectors[:, ::-1][:, :rank])


def principal_components(centred: Floats) -> tuple[Floats, Floats, Floats]:
    """Return variances (k,), unit axes (k, n_features) and scores (n_samples, k)."""
    n_samples, n_features = centred.shape
    if n_samples < n_features:
        # The snapshot method: A A' is small and has the same non-zero eigenvalues as A' A.
        # Its eigenvector v says how much of each image goes into the eigenface A' v.
        values, mixtures = eigenpairs(centred @ centred.T)
        mixtures *= peak_signs(mixtures)
        axes = (mixtures / np.sqrt(values)).T @ centred
        scores = mixtures * np.sqrt(values)
    else:
        values, vectors = eigenpairs(centred.T @ centred)
        scores = centred @ vectors
        signs = peak_signs(scores)
        scores *= signs
        axes = (vectors * signs).T
    return values / (n_samples - 1), axes, scores


class Eigenfaces(OrthonormalSubspace):
    """The directions in which the training images vary most.

    `energy` keeps the fewest leading components whose share of the variance passes it (0.9
    gives "90% PCA"); None keeps all with a non-zero eigenvalue. `n_components` caps the count.

    Learns `mean_` (n_pixels,), `components_` (k, n_pixels), `explained_variance_` (k,) and
    `explained_variance_ratio_` (k,). Each sign follows `peak_signs`.
    """

    def __init__(self, energy: float | None = None, n_components: int | None = None) -> None:
        self.energy = energy
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        rows = self._training_rows(X)
        self.mean_ = rows.mean(axis=0)
        variances, axes, scores = principal_components(rows - self.mean_)
        keep = len(axes) if self.energy is None else shortest_prefix(variances, self.energy)
        keep = min(keep, self.n_components or keep)
        self.components_ = axes[:keep]
        self.explained_variance_ = variances[:keep]
        self.explained_variance_ratio_ = variances[:keep] / variances.sum()
        return scores[:, :keep]
