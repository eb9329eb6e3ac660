"""The bundled faces, as a background that shows any gallery how faces differ."""

from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Indices, Shape
from facecore.catalogue import Choice
from facecore.galleries.orl import orl_frames
from facecore.imaging.crop import crop, resize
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
        rows = _described.get(self, self._describe)
        return rows, np.arange(len(rows)) // PHOTOS_EACH

    def _describe(self) -> Floats:
        images = np.array([resize(image, self.shape) for image in map(crop, *orl_frames())])
        return Describe(self.light, self.features).fit(images).describe(images)
