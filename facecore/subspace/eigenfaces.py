"""Eigenfaces: principal component analysis of face images (Turk and Pentland, 1991).

A holds the training images as rows, each minus the mean. The eigenfaces u are the eigenvectors
of the scatter A' A, and an image x has the scores u' (x - mean).
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.subspace.base import Subspace, peak_signs, shortest_prefix


def eigenpairs(scatter: Floats) -> tuple[Floats, Floats]:
    """Return a scatter matrix's non-zero eigenvalues, largest first, and eigenvector columns."""
    values, vectors = np.linalg.eigh(scatter)
    # Rounding leaves the zero eigenvalues a little above or below zero.
    rank = np.count_nonzero(values > max(values[-1] * 1e-11, 1e-18))
    if rank == 0:
        raise DeclinedError("All the training images are identical. Add photos that differ.")
    return values[::-1][:rank], np.ascontiguousarray(vectors[:, ::-1][:, :rank])


def snapshot_scores(products: Floats) -> tuple[Floats, Floats]:
    """The snapshot method: return the eigenvalues and the scores, given only A A'.

    With few images A A' is small, and it has the same non-zero eigenvalues as A' A. Its
    eigenvectors, each times the root of its eigenvalue, are the scores.
    """
    values, vectors = eigenpairs(products)
    return values, vectors * (peak_signs(vectors) * np.sqrt(values))


@dataclass(frozen=True)
class Decomposition:
    """PCA of the `centred` rows A, with the `scores` Y and the `eigenvalues` of A' A."""

    centred: Floats
    eigenvalues: Floats
    scores: Floats
    eigenvectors: Floats | None = None  # the snapshot method has none yet

    @property
    def variances(self) -> Floats:
        return self.eigenvalues / (len(self.centred) - 1)

    def axes(self, kept: slice | Indices) -> Floats:
        """Return these eigenfaces as rows. Each mixes the images: u = A' y / eigenvalue."""
        if self.eigenvectors is not None:
            return self.eigenvectors[:, kept].T
        return np.asarray((self.scores[:, kept] / self.eigenvalues[kept]).T @ self.centred)


def decompose(centred: Floats) -> Decomposition:
    """Solve whichever eigenproblem is smaller: over the images, or over the pixels."""
    n_images, n_pixels = centred.shape
    if n_images < n_pixels:
        return Decomposition(centred, *snapshot_scores(centred @ centred.T))
    values, vectors = eigenpairs(centred.T @ centred)
    scores = centred @ vectors
    signs = peak_signs(scores)
    scores *= signs
    return Decomposition(centred, values, scores, vectors * signs)


class Eigenfaces(Subspace):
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
        pca = decompose(rows - self.mean_)
        variances = pca.variances
        count = len(variances) if self.energy is None else shortest_prefix(variances, self.energy)
        kept = slice(min(count, self.n_components or count))
        self.components_ = pca.axes(kept)
        self.explained_variance_ = variances[kept]
        self.explained_variance_ratio_ = variances[kept] / variances.sum()
        return pca.scores[:, kept]

    def inverse_transform(self, X: Any) -> Floats:
        """Rebuild images as the mean plus each eigenface times its score."""
        return np.asarray(self.mean_ + np.asarray(X) @ self.components_)
