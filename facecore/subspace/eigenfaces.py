"""Eigenfaces: principal component analysis of face images (Turk and Pentland, 1991)."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.subspace.base import OrthonormalSubspace, peak_signs, shortest_prefix

AxisMaker = Callable[[slice | Indices], Floats]


def eigenpairs(scatter: Floats) -> tuple[Floats, Floats]:
    """Return a scatter matrix's non-zero eigenvalues, largest first, and eigenvector columns."""
    values, vectors = np.linalg.eigh(scatter)
    # Rounding leaves the zero eigenvalues a little above or below zero.
    rank = np.count_nonzero(values > max(values[-1] * 1e-11, 1e-18))
    if rank == 0:
        raise DeclinedError("All the training images are identical. Add photos that differ.")
    return values[::-1][:rank], np.ascontiguousarray(vectors[:, ::-1][:, :rank])


def principal_components(centred: Floats) -> tuple[Floats, AxisMaker, Floats]:
    """Return variances (k,), a function for the unit axes, and scores (n_samples, k).

    Axes are costly, so the function builds only those asked for, as rows of n_features.
    """
    n_samples, n_features = centred.shape
    if n_samples < n_features:
        # The snapshot method: A A' is small and has the same non-zero eigenvalues as A' A.
        # Its eigenvector v says how much of each image goes into the eigenface A' v.
        values, mixtures = eigenpairs(centred @ centred.T)
        mixtures *= peak_signs(mixtures)
        lengths = np.sqrt(values)
        scores = mixtures * lengths

        def axes(kept: slice | Indices) -> Floats:
            return np.asarray((mixtures[:, kept] / lengths[kept]).T @ centred)
    else:
        values, vectors = eigenpairs(centred.T @ centred)
        scores = centred @ vectors
        signs = peak_signs(scores)
        scores *= signs

        def axes(kept: slice | Indices) -> Floats:
            return (vectors[:, kept] * signs[kept]).T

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
        keep = len(variances) if self.energy is None else shortest_prefix(variances, self.energy)
        keep = min(keep, self.n_components or keep)
        self.components_ = axes(slice(keep))
        self.explained_variance_ = variances[:keep]
        self.explained_variance_ratio_ = variances[:keep] / variances.sum()
        return scores[:, :keep]
