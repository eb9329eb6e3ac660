"""Find faces with a Haar cascade (Viola and Jones, 2001).

A quick sweep proposes places. Each is then cut out at a standard size and examined at
several tilts. The mean of all the windows that fire there is a far steadier box than
any one of them, and their number says whether it is a face at all.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.imaging.crop import Face, centred_face, crop, placement

CASCADE = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
# Tilt of each sweep, and the most pixels that it gives to the photo's longer side.
SWEEPS = ((0, 720), (-25, 260), (25, 260))
# OpenCV tests every position only for windows over twice the cascade's 20 pixels.
PATCH, PATCH_FACE, PATCH_WINDOWS = (78, 78), Face(39, 39, 54), (41, 72)
TILTS = (0, -10, 10, -20, 20)
MIN_VOTES, SURE_VOTES = 15, 60

_idle_cascades: SimpleQueue[cv2.CascadeClassifier] = SimpleQueue()


def find_faces(photo: Pixels) -> list[Face]:
    """Return every face in a grey photo, the most prominent first."""
    votes: dict[Face, int] = {}
    for guess in _guesses(photo):
        if not any(n >= SURE_VOTES and _overlap(guess, face) for face, n in votes.items()):
            face, count = _examine(photo, guess)
            if count >= MIN_VOTES:
                votes[face] = count
    faces: list[Face] = []
    for face in sorted(votes, key=lambda face: -votes[face]):
        if not any(_overlap(face, clearer) for clearer in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: -_prominence(face, votes[face], photo))


def follow_face(frame: Pixels, before: Face) -> Face | None:
    """Return the face near where it was in a video's last frame, or None if it has left."""
    face, votes = _examine(frame, before)
    return face if votes >= MIN_VOTES else None


def _guesses(photo: Pixels) -> Iterator[Face]:
    """Propose places: upright faces down to small ones, then larger tilted ones."""
    height, width = photo.shape
    longer = max(height, width)
    for tilt, most in SWEEPS:
        scale = float(np.clip(0.7 * longer, 48, most)) / longer
        # The margin lets a face that fills the picture, or touches its edge, be seen.
        margin = 1 + 0.2 * min(height, width) * scale
        shape = (round(height * scale + margin), round(width * scale + margin))
        region = Face(width / 2, height / 2, longer, tilt)
        target = Face(shape[1] / 2, shape[0] / 2, longer * scale)
        rows = _windows(photo, region, target, shape, (20, max(shape)), step=1.2, neighbours=1)
        # OpenCV's threads return boxes in any order.
        yield from (Face(*row) for row in sorted(rows.tolist(), key=lambda row: (-row[2], row)))
    # A tight crop has lost the outline that the sweep needs, and a portrait is centred.
    whole = centred_face(photo.shape)
    yield whole
    yield Face(whole.x, whole.y - 0.1 * whole.size, 1.35 * whole.size)
    yield replace(whole, size=0.5 * whole.size)


def _examine(photo: Pixels, face: Face) -> tuple[Face, int]:
    """Move to the mean of the windows that fire nearby; return it and their number."""
    for attempt in range(4):
        regions = (replace(face, tilt=face.tilt + tilt) for tilt in TILTS)
        rows = np.vstack([_windows(photo, r, PATCH_FACE, PATCH, PATCH_WINDOWS) for r in regions])
        if len(rows) < 3:
            break
        before, face = face, Face(*np.sort(rows, axis=0).mean(axis=0).tolist())
        if attempt and np.abs(face.corners() - before.corners()).max() < 0.03 * face.size:
            break
    return face, len(rows)


def _windows(
    photo: Pixels,
    region: Face,
    target: Face,
    shape: Shape,
    sizes: tuple[int, int],
    *,
    step: float = 1.1,
    neighbours: int = 0,
) -> Floats:
    """Run the cascade on `region` drawn at `target`; return rows of x, y, size and tilt."""
    view = crop(photo, region, shape, target)
    with _cascade() as cascade:
        boxes = cascade.detectMultiScale(
            view, step, neighbours, minSize=(sizes[0],) * 2, maxSize=(sizes[1],) * 2
        )
    left, top, size = np.reshape(boxes, (-1, 4)).T[:3]
    ones = np.ones(len(size))
    centres = np.column_stack([left + size / 2 - 0.5, top + size / 2 - 0.5, ones])
    in_photo = centres @ placement(target, region).T + 0.5
    return np.column_stack([in_photo, size * region.size / target.size, ones * region.tilt])


@contextmanager
def _cascade() -> Iterator[cv2.CascadeClassifier]:
    """Lend a cascade to one thread: a shared one silently returns wrong boxes."""
    try:
        cascade = _idle_cascades.get_nowait()
    except Empty:
        cascade = _read_cascade()
    try:
        yield cascade
    finally:
        _idle_cascades.put(cascade)


def _read_cascade() -> cv2.CascadeClassifier:
    """Hand OpenCV the file's text: on Windows it cannot open a path that is not ASCII."""
    text = CASCADE.read_text(encoding="utf-8")
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade


def _overlap(a: Face, b: Face) -> bool:
    return math.hypot(a.x - b.x, a.y - b.y) < 0.5 * max(a.size, b.size)


def _prominence(face: Face, votes: int, photo: Pixels) -> float:
    """Favour faces that are large, clear and near the middle."""
    height, width = photo.shape
    off_centre = math.hypot(face.x / width - 0.5, face.y / height - 0.5)
    return face.size * math.sqrt(min(votes, SURE_VOTES)) * (1 - off_centre) ** 2
