"""Rows of numbers as 8-bit images."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Pixels, Shape


def as_images(rows: Any, shape: Shape, black: float = 0, white: float = 255) -> Pixels:
    """Turn rows of grey levels into images, clipping any overshoot."""
    rows = np.asarray(rows)
    if (black, white) != (0, 255):
        rows = (rows.astype(np.float64) - black) * (255 / (white - black))
    if rows.dtype != np.uint8:
        rows = np.rint(np.clip(rows, 0, 255)).astype(np.uint8)
    return np.asarray(rows.reshape(-1, *shape))


def black_and_white(rows: NDArray[Any]) -> tuple[float, float]:
    """The values that stand for black and white, so that rounding to 8 bits loses no picture."""
    if rows.dtype == np.uint8:
        return 0, 255
    low, high = float(rows.min()), float(rows.max())
    if low >= 0 and high <= 1:
        return 0, 1
    if low >= 0 and high <= 255 and (high >= 64 or np.array_equal(rows, np.rint(rows))):
        return 0, 255
    return low, max(high, low + 1e-9)
