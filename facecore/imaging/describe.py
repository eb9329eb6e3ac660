"""Light and features together: the first step of every pipeline."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import validate_data

from facecore.arrays import Floats, Pixels, Shape
from facecore.catalogue import Choice, Part, part
from facecore.checked import checked_rows
from facecore.errors import FacecoreError
from facecore.imaging.alter import training_copies
from facecore.imaging.levels import as_images, black_and_white
from facecore.own import call_own
from facecore.work import in_parallel

BATCH = 32  # small enough for the working arrays to stay in the processor's cache
# A larger training set shows enough variation of its own, and copies quadruple its memory.
MOST_PHOTOS_COPIED = 1500
LONGEST_LINE = 64  # a row this short can only be one line of pixels


class Describe(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn each flattened image into one row of features.

    `features` is a name in `catalogue.FEATURES`, or a function from 8-bit images (n, height,
    width) to rows. A `second` description follows it in the row. With `copies`, so do the
    descriptions of the image mirrored and zoomed, unless there are very many training images.

    `shape` is (height, width), and by default square. Grey levels may run from 0 to 255 or from
    0 to 1; any other range of the training images is stretched to those.
    """

    def __init__(
        self,
        light: str = "none",
        features: Choice = "pixels",
        shape: Shape | None = None,
        second: Choice | None = None,
        copies: bool = False,
    ) -> None:
        self.light = light
        self.features = features
        self.shape = shape
        self.second = second
        self.copies = copies

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = validate_data(self, flattened(X))
        self.shape_ = image_shape(X, rows.shape[1], self.shape)
        self.range_ = black_and_white(rows)
        self.copies_ = self.copies and len(rows) <= MOST_PHOTOS_COPIED
        return self

    def transform(self, X: Any) -> Floats:
        rows = checked_rows(self, flattened(X), [np.float64, np.float32, np.uint8])
        return self.describe(as_images(rows, self.shape_, *self.range_))

    def describe(self, images: Pixels) -> Floats:
        """`transform`, for images that are already 8-bit and (n, height, width)."""
        light = part("light", self.light).load()
        parts = [part("features", name) for name in (self.features, self.second) if name]

        def batch(start: int) -> Floats:
            plain = images[start : start + BATCH]
            versions = [
                light(v) for v in (plain, *(training_copies(plain) if self.copies_ else ()))
            ]
            return np.hstack([features_of(lit, record) for lit in versions for record in parts])

        starts = range(0, len(images), BATCH)
        if any(record.is_users for record in parts):  # it may not be safe in threads
            return np.vstack([batch(start) for start in starts])
        return np.vstack(in_parallel(batch, starts))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


def features_of(images: Pixels, record: Part) -> Floats:
    if record.is_users:
        return call_own(record, (len(images), None), images)
    return np.asarray(record.load()(images))


def flattened(X: Any) -> Any:
    """Accept a stack of images wherever rows of pixels are wanted."""
    return X.reshape(len(X), -1) if getattr(X, "ndim", 2) == 3 else X


def image_shape(X: Any, pixels: int, shape: Shape | None) -> Shape:
    """The `shape` given, or else that of the images in X, or else a square."""
    side = math.isqrt(pixels)
    if shape is None and getattr(X, "ndim", 2) == 3:
        return X.shape[1], X.shape[2]
    if shape is None and side**2 != pixels and pixels <= LONGEST_LINE:
        return 1, pixels
    height, width = shape or (side, side)
    if height * width != pixels:
        raise FacecoreError(
            f"Rows of {pixels:,} pixels are not images of {height} by {width}. "
            "Give shape=(height, width)."
        )
    return height, width
