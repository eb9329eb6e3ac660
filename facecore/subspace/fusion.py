"""Fuse two descriptions of a face by canonical correlation (Hotelling, 1936)."""

from typing import Any, Self

import numpy as np
from scipy.linalg import block_diag

from facecore.arrays import Floats
from facecore.subspace.base import Subspace, peak_signs
from facecore.subspace.eigenfaces import decompose

VIEW_COMPONENTS = (40, 60)


class CCAFusion(Subspace):
    """Find paired axes on which two descriptions agree most, and combine the scores.

    Columns before `split` (default: half) are the first description and the rest the second.
    PCA cuts them to 40 and 60 scores. CCA then maximises

        a' Sxy b / sqrt(a' (Sxx + r I) a * b' (Syy + r I) b)

    where r is `ridge` times the description's mean variance. Without it, few images give
    perfect correlations in noise. `combine` is "join", "sum", or "concatenate" for the
    baseline without CCA, in which each description gets the same total variance.

    Learns `mean_`, `components_`, and each description's own `first_` and `second_` axes.
    """

    def __init__(
        self,
        split: int | None = None,
        combine: str = "join",
        ridge: float = 1.0,
        n_components: int | None = None,
    ) -> None:
        self.split = split
        self.combine = combine
        self.ridge = ridge
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = self._training_rows(X)
        self.split_ = self.split or rows.shape[1] // 2
        if not 0 < self.split_ < rows.shape[1]:
            raise ValueError(f"Cannot split n_features={rows.shape[1]} at column {self.split_}.")
        if self.combine not in ("join", "sum", "concatenate"):
            raise ValueError(f"combine is join, sum or concatenate, not {self.combine!r}.")
        if self.combine == "concatenate" and (self.n_components, self.ridge) != (None, 1.0):
            raise ValueError("Concatenation does no CCA, so it takes no n_components or ridge.")
        self.mean_ = rows.mean(axis=0)
        views = np.hsplit(rows - self.mean_, [self.split_])
        (first, x), (second, z) = map(self._whiten, views, VIEW_COMPONENTS)
        if self.combine != "concatenate":
            # Between whitened descriptions, CCA is the SVD of the cross-covariance.
            left, _, right = np.linalg.svd(x.T @ z, full_matrices=False)
            signs = peak_signs(x @ left)[:, None]
            first = (signs * left.T)[: self.n_components] @ first
            second = (signs * right)[: self.n_components] @ second
        self.first_, self.second_ = first, second
        summed = self.combine == "sum"
        self.components_ = np.hstack([first, second]) if summed else block_diag(first, second)
        return self

    def _whiten(self, view: Floats, keep: int) -> tuple[Floats, Floats]:
        """Return one description's scaled principal axes, and its scores on them."""
        pca = decompose(view)
        variances = pca.variances[:keep]
        if self.combine == "concatenate":
            scale = np.full_like(variances, variances.sum() ** -0.5)
        else:
            scale = (variances + self.ridge * variances.mean()) ** -0.5
        return pca.axes(slice(keep)) * scale[:, None], pca.scores[:, :keep] * scale

    def correlations(self, X: Any) -> Floats:
        """Return the correlation of each canonical pair on these rows, seen or unseen."""
        rows = self._rows(X)
        first, second = np.hsplit(rows - rows.mean(axis=0), [self.split_])
        a, b = first @ self.first_.T, second @ self.second_.T
        lengths = np.linalg.norm(a, axis=0) * np.linalg.norm(b, axis=0)
        return np.asarray(np.sum(a * b, axis=0) / np.maximum(lengths, 1e-12))
