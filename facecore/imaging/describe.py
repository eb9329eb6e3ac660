"""Light and features together: the first step of every recipe."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from facecore.arrays import Floats, Pixels, Shape
from facecore.imaging.crop import FACE_SHAPE
from facecore.imaging.features import FEATURES
from facecore.imaging.light import LIGHTS
from facecore.threads import in_parallel

BATCH = 32  # small enough for the working arrays to stay in the processor's cache


def describe(images: Pixels, light: str, features: tuple[str, ...]) -> Floats:
    """Return one row an image: its descriptions, side by side."""

    def batch(start: int) -> Floats:
        lit = LIGHTS[light](images[start : start + BATCH])
        return np.hstack([FEATURES[name](lit) for name in features])

    return np.vstack(in_parallel(batch, range(0, len(images), BATCH)))


def as_images(rows: Any, shape: Shape) -> Pixels:
    """Turn rows of grey levels from 0 to 255 into 8-bit images, clipping any overshoot."""
    return np.asarray(np.rint(np.clip(rows, 0, 255)), dtype=np.uint8).reshape(-1, *shape)


class Describe(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`describe` as a scikit-learn step, over rows of grey levels from 0 to 255."""

    def __init__(
        self, light: str = "none", features: str = "pixels", shape: Shape = FACE_SHAPE
    ) -> None:
        self.light = light
        self.features = features
        self.shape = shape

    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_features_in_ = self.shape[0] * self.shape[1]
        return self

    def transform(self, X: Any) -> Floats:
        return describe(as_images(X, self.shape), self.light, (self.features,))
