"""Where a face is, and how to cut it out straight."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Shape

FACE_SHAPE: Shape = (64, 64)


@dataclass(frozen=True)
class Face:
    """A square in a photo: its centre, its side and its clockwise tilt in degrees."""

    x: float
    y: float
    size: float
    tilt: float = 0.0

    @property
    def quarter_turns(self) -> int:
        """How often `np.rot90` must turn the photo to bring this face upright."""
        return round(self.tilt / 90) % 4

    def corners(self) -> Floats:
        """Return the four corners, shape (4, 2)."""
        return np.asarray(cv2.boxPoints(((self.x, self.y), (self.size, self.size), self.tilt)))


def centred_face(shape: tuple[int, ...]) -> Face:
    """Return the largest square in the middle of an image."""
    return Face(shape[1] / 2, shape[0] / 2, float(min(shape)))


def resize(image: Pixels, shape: Shape) -> Pixels:
    """Stretch a whole image to `shape`."""
    how = cv2.INTER_AREA if image.shape[0] >= shape[0] else cv2.INTER_CUBIC
    return cast(Pixels, cv2.resize(image, shape[::-1], interpolation=how))


def placement(face: Face, target: Face) -> Floats:
    """Return the 2x3 matrix that turns, scales and moves `face` onto `target`."""
    # OpenCV counts from the middle of the first pixel, and a Face from its corner.
    centre = (face.x - 0.5, face.y - 0.5)
    matrix = cv2.getRotationMatrix2D(centre, face.tilt - target.tilt, target.size / face.size)
    return np.asarray(matrix + np.array([[0, 0, target.x - face.x], [0, 0, target.y - face.y]]))


def crop(
    photo: Pixels, face: Face, shape: Shape = FACE_SHAPE, target: Face | None = None
) -> Pixels:
    """Cut out an image of `shape` in which the face lies on `target` (default: fills it)."""
    target = target or centred_face(shape)
    # Warping skips pixels when it shrinks, so warp large and then average down.
    zoom = int(np.clip(np.ceil(face.size / target.size), 1, 8))
    large = Face(target.x * zoom, target.y * zoom, target.size * zoom, target.tilt)
    size = (shape[1] * zoom, shape[0] * zoom)
    warped = cv2.warpAffine(photo, placement(face, large), size, borderMode=cv2.BORDER_REPLICATE)
    return resize(cast(Pixels, warped), shape)
