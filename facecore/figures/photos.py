"""A photo as it is shown: in colour, the right way up, with its face outlined."""

import cv2
import numpy as np

from facecore.arrays import Pixels
from facecore.figures.exhibit import fitted
from facecore.imaging.crop import Face

OUTLINE = (255, 176, 32)


def upright(photo: Pixels, face: Face | None) -> Pixels:
    return np.rot90(photo, face.quarter_turns if face else 0)


def after_turning(face: Face, shape: tuple[int, ...], turns: int) -> Face:
    """Return where a face lies once `np.rot90` has turned its photo."""
    height, width = shape[:2]
    for _ in range(turns):
        face = Face(face.y, width - face.x, face.size, face.tilt - 90)
        height, width = width, height
    return face


def outlined(photo: Pixels, face: Face | None, shape: tuple[int, ...], side: int = 320) -> Pixels:
    """Draw a face that was found in a copy of the photo of size `shape`. Return RGB."""
    canvas = fitted(photo, side)
    canvas = np.dstack([canvas] * 3) if canvas.ndim == 2 else canvas
    if face:
        corners = np.rint(face.corners() * side / max(shape)).astype(np.int32)
        cv2.polylines(canvas, [corners], True, OUTLINE, 4, cv2.LINE_AA)
    return upright(canvas, face)
