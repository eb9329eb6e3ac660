"""Turn an array of numbers into upright grey images, whichever way it stores them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries.framing import spread
from facecore.galleries.gallery import check_room

SMALLEST = 8  # pixels a side
MOST_OBLONG = 2.2
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
CHUNK = 2**22  # numbers converted at a time


def holds_images(array: NDArray[Any]) -> bool:
    sides = [side for side in array.shape if side > 1]
    return array.dtype.kind in "uif" and 2 <= len(sides) <= 4 and array.size >= 2 * SMALLEST**2


def as_images(name: str, array: NDArray[Any], axis: int, *, by_columns: bool) -> Pixels:
    """Return (n, height, width) from an array whose `axis` counts the images.

    `by_columns` says how the file's format would flatten an image, if the faces do not show it.
    """
    items = np.moveaxis(array, axis, 0)
    items = items.reshape(len(items), *(side for side in items.shape[1:] if side > 1))
    if items.ndim == 4 and items.shape[3] not in (3, 4):
        items = np.moveaxis(items, 1, 3)
    shape = items.shape[1:3]
    if (items.ndim == 4 and items.shape[3] not in (3, 4)) or min(shape) < SMALLEST:
        raise FacecoreError(f"{name} has the shape {array.shape}, which is not one of images.")
    check_room(len(items), (math.prod(shape), 1))
    grey = _grey(name, items)
    if grey.ndim == 3:
        return grey
    if _interleaved(grey):
        grey = _grey(name, grey.reshape(len(grey), -1, 1, 3), white=255)[..., 0]
    images = grey.reshape(len(grey), -1, _line_length(name, grey))
    turned = images.transpose(0, 2, 1)
    lead = _uprightness(turned) - _uprightness(images) + (0.2 if by_columns else -0.2)
    return np.ascontiguousarray(turned if lead > 0 else images)


def _grey(name: str, items: NDArray[Any], white: float = 0) -> Pixels:
    """Take the first usual value of white that fits, 1 or 255; otherwise stretch."""
    low, high = min(0.0, float(items.min())), white or float(items.max())
    if not math.isfinite(high - low):
        raise FacecoreError(f"{name} holds values that are not numbers.")
    scale = 255 / (high - low or 1) if low < 0 or high > 255 else 255 if high <= 1 else 1
    grey = np.empty(items.shape[:3], np.uint8)
    step = max(1, CHUNK // items[0].size)
    for start in range(0, len(items), step):
        chunk = (items[start : start + step].astype(np.float64) - low) * scale
        grey[start : start + step] = np.rint(chunk[..., :3] @ LUMA if chunk.ndim == 4 else chunk)
    return grey


def _interleaved(rows: Pixels) -> bool:
    """Whether rows run red, green, blue: the step to the next value then differs by threes."""
    if rows.shape[1] % 3 or rows.shape[1] < 3 * SMALLEST**2:
        return False
    steps = np.abs(np.diff(rows[spread(len(rows))].astype(np.int16)))
    # The median, because the jump at the end of each line may also come by threes.
    by_place = [np.median(steps[:, place::3].mean(axis=0)) for place in range(3)]
    return bool(max(by_place) > 1.4 * min(by_place))


def _line_length(name: str, rows: Pixels) -> int:
    """Find the step at which a row meets itself again: a pixel is like the one in the next line."""
    count, sample = rows.shape[1], rows[spread(len(rows))].astype(np.int16)

    def change(step: int) -> float:
        return float(np.abs(sample[:, step:] - sample[:, :-step]).mean())

    least, most = math.sqrt(count / MOST_OBLONG), math.sqrt(count * MOST_OBLONG)
    lengths = [n for n in range(max(SMALLEST, math.ceil(least)), int(most) + 1) if count % n == 0]
    dips = [n for n in lengths if change(n) < 0.9 * min(change(n - 2), change(n + 2))]
    if dips:
        return min(dips, key=change)
    if math.isqrt(count) ** 2 == count:
        return math.isqrt(count)
    raise FacecoreError(
        f"The rows of {count:,} numbers in {name} are not images of any shape. Save the "
        "images as an array of photos, height and width."
    )


def _uprightness(images: Pixels) -> float:
    """The mean face is its own mirror image from left to right, and seldom wider than tall."""
    mean = images[spread(len(images), 500)].mean(axis=0)
    mean -= mean.mean(axis=1, keepdims=True)
    symmetry = (mean * mean[:, ::-1]).sum() / max(float((mean**2).sum()), 1e-9)
    return float(symmetry + 0.35 * (mean.shape[0] > mean.shape[1]))
