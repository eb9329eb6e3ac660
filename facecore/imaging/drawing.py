"""Draw rows of features as pictures (n, height, width).

Every drawing is linear, so the mean of the drawings is the drawing of the mean.
"""

from functools import cache

import numpy as np

from facecore.arrays import Floats, Shape
from facecore.imaging.features import inverse_dct

CELLS, DIRECTIONS, STROKE = 8, 12, 16  # cells a side, bins a cell, and pixels a drawn cell


def pixels(rows: Floats, shape: Shape) -> Floats:
    return np.asarray(rows, dtype=np.float64).reshape(-1, *shape)


def cosines(rows: Floats, shape: Shape) -> Floats:
    return inverse_dct(rows, shape).reshape(-1, *shape)


def strokes(rows: Floats, shape: Shape) -> Floats:
    """HOG as a stroke along each edge, as bright as the edge is strong."""
    # OpenCV lists blocks, and the cells in a block, column by column.
    blocks = rows.reshape(-1, CELLS - 1, CELLS - 1, 2, 2, DIRECTIONS)
    cells, votes = np.zeros((len(blocks), CELLS, CELLS, DIRECTIONS)), np.zeros((CELLS, CELLS, 1))
    for x, y in np.ndindex(2, 2):
        cells[:, x : x + CELLS - 1, y : y + CELLS - 1] += blocks[:, :, :, x, y]
        votes[x : x + CELLS - 1, y : y + CELLS - 1] += 1
    drawn = ((cells / votes) @ _strokes()).reshape(-1, CELLS, CELLS, STROKE, STROKE)
    return np.asarray(drawn.transpose(0, 2, 3, 1, 4).reshape(-1, CELLS * STROKE, CELLS * STROKE))


@cache
def _strokes() -> Floats:
    """A stroke for each direction of gradient: across it, and a little to its bright side."""
    y, x = np.indices((STROKE, STROKE)) - (STROKE - 1) / 2
    angle = (np.arange(DIRECTIONS)[:, None, None] + 0.5) * 2 * np.pi / DIRECTIONS
    across, along = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    ink = np.clip(1.3 - np.abs(across - 2), 0, 1) * (np.abs(along) < 7)
    return np.asarray(3600 * ink.reshape(DIRECTIONS, -1))  # a strong edge is near white
