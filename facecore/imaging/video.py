"""Frames of a video: follow one face through them, and pick the few that are worth keeping."""

from collections.abc import Sequence

import cv2
import numpy as np

from facecore.arrays import Floats, Mask, Pixels
from facecore.imaging.crop import Face, resize
from facecore.imaging.detect import find_faces, follow_face

# Sharp snapshots of one person differ by less than this; a blur of one pixel in 64 exceeds it.
BLURRED = 0.45
# The correlation above which two crops show nothing new: just over ORL's two most alike.
REPEATED = 0.998


class Tracker:
    """Looks near the last box first, which is quicker and keeps to one person in a crowd."""

    def __init__(self) -> None:
        self.face: Face | None = None

    def find(self, frame: Pixels) -> Face | None:
        followed = follow_face(frame, self.face) if self.face else None
        self.face = followed or next(iter(find_faces(frame, upright=True)), None)
        return self.face


def sharpness(crop: Pixels) -> float:
    """Fine detail over contrast, away from the edges, where the background shows."""
    height, width = crop.shape
    inner = crop[height // 8 : height - height // 8, width // 8 : width - width // 8]
    return float(cv2.Laplacian(inner, cv2.CV_32F).std() / max(inner.std(), 1.0))


def sharp(crops: Sequence[Pixels]) -> Mask:
    """Judge each crop against the better of the others: cameras differ too much for a constant."""
    values = np.array([sharpness(crop) for crop in crops])
    return np.asarray(values >= BLURRED * np.quantile(values, 0.75) if len(values) else [], bool)


def outlines(crops: Sequence[Pixels] | Pixels) -> Floats:
    """Return a short row for each crop. The dot product of two rows is their correlation."""
    rows = np.array([resize(crop, (16, 16)) for crop in crops], float).reshape(-1, 256)
    rows -= rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def varied(crops: Sequence[Pixels], most: int) -> list[int]:
    """Start from the most typical crop, and keep adding the one least like any that is kept."""
    rows = outlines(crops)
    alike = rows @ rows.T
    kept = [int(alike.sum(axis=1).argmax())]
    while len(kept) < min(most, len(crops)):
        nearest = alike[kept].max(axis=0)
        if nearest.min() > REPEATED:
            break
        kept.append(int(nearest.argmin()))
    return sorted(kept)
