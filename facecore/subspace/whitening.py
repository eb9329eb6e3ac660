"""Within-class whitening: mute the directions in which one class varies.

It is the first half of LDA. Keeping every direction afterwards, where LDA keeps
classes - 1, leaves a stranger far from everyone instead of near the likeliest class.
"""

from typing import Any, Self

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.subspace.base import Subspace, class_means
from facecore.subspace.muting import Muting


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
        self.muting_ = Muting(within)
        return self

    def transform(self, X: Any) -> Floats:
        rows = self._rows(X, [np.float64, np.float32])[:, : self.split]
        return self.muting_(rows - self.mean_.astype(rows.dtype))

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
