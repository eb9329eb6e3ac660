"""The arithmetic of whitening, through whichever is smaller: the rows or the columns."""

import numpy as np

from facecore.arrays import Floats


class Muting:
    """Given rows W, maps rows so that their dot products become a' (W' W + I)^-1 b."""

    def __init__(self, unwanted: Floats) -> None:
        # The way through the rows takes more products, so it pays only while they are far fewer.
        self.snapshots = unwanted if len(unwanted) < 0.6 * unwanted.shape[1] else None
        gram = unwanted.T @ unwanted if self.snapshots is None else unwanted @ unwanted.T
        diagonal = np.diag_indices_from(gram)
        gram[diagonal] += 1
        factor = np.linalg.cholesky(gram)
        self.inverse = _invert_lower(factor).T
        if self.snapshots is not None:
            # With L L' = W W' + I, the matrix I - W' L'^-1 (L + I)^-1 W is a square root of
            # (W' W + I)^-1. As in the snapshot method, only N x N matrices are inverted.
            factor[diagonal] += 1
            self.inverse = self.inverse @ _invert_lower(factor)

    def __call__(self, rows: Floats) -> Floats:
        if self.snapshots is None:
            return np.asarray(rows @ self.inverse, dtype=rows.dtype)
        mixtures = rows @ self.snapshots.T @ self.inverse
        return np.asarray(rows - mixtures @ self.snapshots, dtype=rows.dtype)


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
