"""Fine patterns: how much of each of 64 small patterns of light and dark lies where in a face.

It is HOG with more than gradients to count. Every 3x3 patch is compared with each pattern, and
the matches are averaged round the points of a grid, as by Coates, Lee and Ng (2011). The
patterns are not learnt: they are directions spread evenly over all possible patches.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facecore.arrays import Floats, Pixels
from facecore.imaging.features import SIDE, standard_size

CHANNELS = 64  # 16 patterns, their mirror images, and the negatives of both
GRID_ROWS, GRID_COLUMNS = np.linspace(7, 56, 10), np.linspace(12, 51, 8)  # brow to chin
REACH = 2.8  # pixels, round each point of the grid
WEAKEST_MATCH = 0.15
SIGNS: tuple[tuple[Any, int], ...] = ((cv2.max, 1), (cv2.min, -1))  # quicker than NumPy's


def patterns(images: Pixels) -> Floats:
    """For each pattern, its amount at 40 places on either half of the face, then 4 asymmetries."""
    amounts = np.array([_amounts(image) for image in standard_size(images)])
    count, half = len(amounts), len(GRID_COLUMNS) // 2
    totals = np.linalg.norm(amounts.reshape(count, CHANNELS, -1), axis=1, keepdims=True)
    totals += 0.1 * totals.mean(axis=2, keepdims=True) + 1e-6
    shares = np.sqrt(amounts / totals.reshape(count, 1, 1, 1, *amounts.shape[-2:]))
    # Faces are nearly symmetric, so the two halves are two looks at the same thing.
    left, right = shares[..., :half], shares[:, :, ::-1, :, :, ::-1][..., :half]
    lopsided = (left - right).mean(axis=-2, keepdims=True)  # tells left light from right
    return np.concatenate([left + right, lopsided], axis=-2).reshape(count, -1)


def filters() -> Floats:
    """The patterns as 3x3 pictures, without their negatives."""
    detail, directions = _bank()
    return np.asarray(directions @ detail).reshape(-1, 3, 3)


def _amounts(image: Pixels) -> Floats:
    """Return shape (sign, mirrored or not, pattern, grid row, grid column)."""
    detail, directions = _bank()
    # In logarithms, a patch looks the same in shadow and in light.
    logs = np.log(np.pad(image, 1, mode="edge") + np.float32(1 + 0.07 * image.mean()))
    logs -= logs[0, 0]  # so that a flat picture has no patterns, not even of rounding errors
    patches = detail @ sliding_window_view(logs, (SIDE, SIDE)).reshape(9, -1)
    contrast = np.sqrt(np.einsum("ij,ij->j", patches, patches))
    patches /= contrast + 0.3 * contrast.mean() + 1e-6
    down, across = _averages()
    matches = (directions @ patches).reshape(-1, SIDE)
    by_line = [clip(matches, sign * WEAKEST_MATCH) @ across.T for clip, sign in SIGNS]
    amounts = down @ np.reshape(by_line, (-1, SIDE, len(across)))
    excess = np.maximum(np.abs(amounts) - WEAKEST_MATCH - 1e-6, 0)
    return np.asarray(excess.reshape(2, 2, -1, len(down), len(across)))


@cache
def _averages() -> tuple[Floats, ...]:
    """Gaussian weights of the pixels, for each row and each column of the grid."""
    bells = (
        np.exp(-0.5 * ((np.arange(SIDE) - centres[:, None]) / REACH) ** 2)
        for centres in (GRID_ROWS, GRID_COLUMNS)
    )
    # Rounding clears the far tails, which are too small for a processor to multiply quickly.
    weights = (bell.round(7) for bell in bells)
    return tuple((w / w.sum(axis=1, keepdims=True)).astype(np.float32) for w in weights)


@cache
def _bank() -> tuple[Floats, Floats]:
    """Return a patch's 8 cosine waves (8, 9), and the patterns as mixtures of them (32, 8)."""
    waves = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])
    down, across = np.indices((3, 3)).reshape(2, -1)[:, 1:]
    # Photos hold far more coarse detail than fine, so fine waves are turned up.
    detail = np.kron(waves, waves)[1:] * np.hypot(down, across)[:, None] ** 1.5
    mirror = np.where(across == 1, -1, 1)
    half = np.sin(np.arange(1, 8 * CHANNELS // 4 + 1) ** 2).reshape(-1, 8)  # any scattered start
    for _ in range(200):  # the directions repel one another
        half /= np.linalg.norm(half, axis=1, keepdims=True)
        directions = np.vstack([half, half * mirror])
        half = half - 0.2 * (half @ directions.T) ** 3 @ directions
    return detail.astype(np.float32), directions.astype(np.float32)
