"""Within-class whitening: mute the directions in which one class varies.

It is the first half of LDA. Keeping every direction afterwards, where LDA keeps
classes - 1, leaves a stranger far from everyone instead of near the likeliest class.
"""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.subspace.base import Subspace, class_means


class WithinClassWhitening(Subspace):
    """Map rows so that dot products become a' (W' W / r + I)^-1 b.

    W holds each training row minus its class mean, and r is `ridge` times the mean squared
    length of those rows. With `split`, a photo's own description has that many columns, and any
    further ones describe altered copies of it, which show more of what does not change a class.
    """

    needs_labels = True

    def __init__(self, ridge: float = 0.05, split: int | None = None) -> None:
        self.ridge = ridge
        self.split = split

    def fit(self, X: Any, y: Any) -> Self:
        rows, classes = self._labelled_rows(X, y, [np.float64, np.float32])
        if self.ridge == 0:
            raise ValueError("Whitening divides by its ridge, so the ridge must be above 0.")
        rows, *copies = np.hsplit(rows, rows.shape[1] // (self.split or rows.shape[1]))
        if copies:
            rows, classes = _with_copies(rows, classes, copies)
        self.mean_ = rows.mean(axis=0)
        within = rows - class_means(rows, classes)[classes]
        spread = float(np.vdot(within, within)) / len(within)
        if spread < 1e-10:
            raise DeclinedError("No class has two different photos. Add a second photo.")
        within /= (self.ridge * spread) ** 0.5
        self.snapshots_ = within if len(within) < within.shape[1] else None
        gram = within.T @ within if self.snapshots_ is None else within @ within.T
        diagonal = np.diag_indices_from(gram)
        gram[diagonal] += 1
        factor = np.linalg.cholesky(gram)
        self.inverse_ = _invert_lower(factor)
        if self.snapshots_ is not None:
            factor[diagonal] += 1
            self.shifted_inverse_ = _invert_lower(factor)
        return self

    def transform(self, X: Any) -> Floats:
        rows = self._rows(X, [np.float64, np.float32])[:, : self.split]
        rows = rows - self.mean_.astype(rows.dtype)
        if self.snapshots_ is None:
            return np.asarray(rows @ self.inverse_.T, dtype=rows.dtype)
        # With L L' = W W' + I, the matrix I - W' L'^-1 (L + I)^-1 W is a square root of
        # (W' W + I)^-1. As in the snapshot method, only N x N matrices are inverted.
        mixtures = rows @ self.snapshots_.T @ self.inverse_.T @ self.shifted_inverse_
        return np.asarray(rows - mixtures @ self.snapshots_, dtype=rows.dtype)

    @property
    def _n_features_out(self) -> int:
        return len(self.mean_)


def _with_copies(rows: Floats, classes: Indices, copies: list[Floats]) -> tuple[Floats, Indices]:
    """Add the copies, except where they swap two classes, as a mirror swaps left and right."""
    means = class_means(rows, classes)
    all_rows, all_classes = [rows], [classes]
    for altered in copies:
        lands_on = np.argmax(
            class_means(altered, classes) @ means.T - np.sum(means**2, axis=1) / 2, axis=1
        )
        own = np.arange(len(means))
        swapped = (lands_on != own) & (lands_on[lands_on] == own)
        all_rows.append(altered[~swapped[classes]])
        all_classes.append(classes[~swapped[classes]])
    return np.vstack(all_rows), np.concatenate(all_classes)


def _invert_lower(factor: Floats) -> Floats:
    """Invert a triangular matrix by halves.

    SciPy's own routine runs on a second pool of threads that fights NumPy's, and halves
    the speed of the whole fit.
    """
    half = len(factor) // 2
    if half < 48:
        return np.linalg.inv(factor)
    inverse = np.zeros_like(factor)
    inverse[:half, :half] = top = _invert_lower(factor[:half, :half])
    inverse[half:, half:] = bottom = _invert_lower(factor[half:, half:])
    inverse[half:, :half] = -bottom @ factor[half:, :half] @ top
    return inverse
