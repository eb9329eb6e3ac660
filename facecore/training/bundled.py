"""The bundled faces, as a background that shows any gallery how faces differ."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facecore.arrays import Floats, Indices, Pixels, Shape
from facecore.catalogue import Choice
from facecore.galleries.orl import orl_crops
from facecore.imaging.crop import FACE_SHAPE, resize
from facecore.imaging.describe import Describe
from facecore.memo import Memo

PHOTOS_EACH = 10
_described = Memo()


@dataclass(frozen=True)
class BundledFaces:
    """Called, returns ORL's rows as a recipe describes them, and each row's person."""

    light: str
    features: Choice
    shape: Shape

    def __call__(self) -> tuple[Floats, Indices]:
        rows = _described.get(self, lambda: self._describe(_crops(self.shape)))
        return rows, np.arange(len(rows)) // PHOTOS_EACH

    def describe(self, images: Pixels) -> Floats:
        """Describe any images. Bundled ones, as in a copy of ORL, take the rows already made."""
        numbers = {image.tobytes(): at for at, image in enumerate(_crops(self.shape))}
        bundled = np.array([numbers.get(image.tobytes(), -1) for image in images])
        if (bundled < 0).all():
            return self._describe(images)
        rows: Floats = self()[0][bundled]
        if (bundled < 0).any():
            rows[bundled < 0] = self._describe(images[bundled < 0])
        return rows

    def _describe(self, images: Pixels) -> Floats:
        return Describe(self.light, self.features).fit(images[:1]).describe(images)


@lru_cache(2)
def _crops(shape: Shape) -> Pixels:
    return np.array([resize(image, shape) for image in orl_crops(FACE_SHAPE)])
