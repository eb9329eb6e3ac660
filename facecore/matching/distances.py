"""Six distances between a probe and the training faces. Smaller is always nearer."""

import numpy as np
from scipy.spatial.distance import cdist

from facecore.arrays import Floats
from facecore.recipe import DISTANCES


class Ruler:
    """Measures from any probes to fixed `points` (n_points, n_axes), prepared once.

    Mahalanobis and the weighted dot product scale each axis by the points' variance along it,
    which for PCA scores is the eigenvalue.
    """

    def __init__(self, points: Floats, distance: str) -> None:
        if distance not in DISTANCES:
            raise ValueError(f"The distance is one of {', '.join(DISTANCES)}, not {distance!r}.")
        self.distance = distance
        self._scale = None
        if distance in ("mahalanobis", "weighted-dot"):
            variances = points.var(axis=0, ddof=min(1, len(points) - 1))
            power = -0.5 if distance == "mahalanobis" else -0.25
            self._scale = np.where(variances > 0, variances, np.inf) ** power
        self._points = self._prepare(points)
        self._squares = np.einsum("ij,ij->i", self._points, self._points)

    def _prepare(self, rows: Floats) -> Floats:
        if self._scale is not None:
            return np.asarray(rows * self._scale)
        if self.distance == "correlation":
            rows = rows - rows.mean(axis=1, keepdims=True)
        if self.distance in ("correlation", "cosine"):
            # A row with no direction stays zero, and so is unrelated to everything.
            rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
        return rows

    def __call__(self, probes: Floats) -> Floats:
        """Return the distances, shape (n_probes, n_points)."""
        probes = self._prepare(probes)
        if self.distance == "manhattan":
            return np.asarray(cdist(probes, self._points, "cityblock"))
        products = probes @ self._points.T
        if self.distance == "weighted-dot":
            return -products
        # Matrix products are fast but leave rounding error where the answer is zero.
        noise = 64 * np.finfo(products.dtype).eps
        if self.distance in ("correlation", "cosine"):
            return np.where(products > 1 - noise, 0, 1 - products)
        lengths = np.einsum("ij,ij->i", probes, probes)[:, None] + self._squares
        squares = lengths - 2 * products
        return np.sqrt(np.where(squares < noise * lengths, 0, squares))

    def terms(self, probe: Floats, index: int) -> Floats:
        """Split one distance into a term for each axis.

        The terms add up to the distance, or to its square for Euclidean and Mahalanobis.
        """
        a, b = self._prepare(probe[None])[0], self._points[index]
        if self.distance == "manhattan":
            return np.asarray(np.abs(a - b))
        if self.distance == "weighted-dot":
            return np.asarray(-a * b)
        half = 0.5 if self.distance in ("correlation", "cosine") else 1.0
        return np.asarray(half * (a - b) ** 2)
