"""Find faces with a Haar cascade (Viola and Jones, 2001).

A quick sweep proposes places. Each is then cut out at a standard size and examined at
several tilts. The mean of all the windows that fire there is a far steadier box than
any one of them, and their number says whether it is a face at all. Only where that finds no
clear face is the photo tried with its light evened out, on its sides and upside down.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.imaging.crop import Face, centred_face, crop, placement
from facecore.imaging.exposure import even_out

CASCADE = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
# Tilt of each sweep, and the most pixels that it gives to the photo's longer side.
SWEEPS = ((0, 720), (-25, 260), (25, 260))
# OpenCV tests every position only for windows over twice the cascade's 20 pixels.
PATCH, PATCH_FACE, PATCH_WINDOWS = (78, 78), Face(39, 39, 54), (41, 72)
TILTS = (0, -10, 10, -20, 20)
MIN_VOTES, CLEAR_VOTES, SURE_VOTES = 15, 45, 60
# Every further attempt is another chance to see a face in a landscape, so it needs more votes.
RETRY_VOTES = 25
GLANCE_PIXELS = 240

_idle_cascades: SimpleQueue[cv2.CascadeClassifier] = SimpleQueue()


@dataclass(frozen=True, eq=False)
class _View:
    """One way to look at a photo: which way is up, and whether its light is evened out."""

    photo: Pixels
    tilt: int = 0
    evened: bool = False


def find_faces(photo: Pixels, *, upright: bool = False) -> list[Face]:
    """Return every face in a grey photo, the most prominent first.

    A video's frames are known to be `upright`, which is quicker where they show nobody.
    """
    votes = _search(_View(photo))
    if (clearest := max(votes.values(), default=0)) < CLEAR_VOTES:
        votes = _retry(photo, (0,) if upright else (0, 90, -90, 180), clearest) or votes
    faces: list[Face] = []
    for face in sorted(votes, key=lambda face: -votes[face]):
        if not any(_overlap(face, clearer) for clearer in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: -_prominence(face, votes[face], photo))


def follow_face(frame: Pixels, before: Face) -> Face | None:
    """Return the face near where it was in a video's last frame, or None if it has left."""
    for evened in (False, True):
        face, votes = _examine(_View(frame, evened=evened), before)
        if votes >= MIN_VOTES:
            return face
    return None


def _search(view: _View) -> dict[Face, int]:
    """Return the faces seen in this view, with the number of windows that fired on each."""
    votes: dict[Face, int] = {}
    for guess in _guesses(view):
        if not any(n >= SURE_VOTES and _overlap(guess, face) for face, n in votes.items()):
            face, count = _examine(view, guess)
            if count >= MIN_VOTES:
                votes[face] = count
    return votes


def _retry(photo: Pixels, tilts: tuple[int, ...], to_beat: int) -> dict[Face, int]:
    """Glance at the photo each way up; return the faces of the best view, if clearly better."""
    glances: dict[int, int] = {}
    for tilt in tilts:
        view = _View(photo, tilt, evened=True)
        guesses = [*_sweep(view, 0, GLANCE_PIXELS)[:3], *_portraits(view)[::2]]
        glances[tilt] = max(_examine(view, guess)[1] for guess in guesses)
        if glances[tilt] >= SURE_VOTES:
            break
    tilt = max(glances, key=lambda tilt: glances[tilt])
    needed = max(RETRY_VOTES, 1.5 * to_beat)
    if glances[tilt] < needed / 2:
        return {}
    # Unchanged light comes first: it places the box as in the gallery's photos.
    for evened in (False, True) if tilt else (True,):
        votes = _search(_View(photo, tilt, evened))
        if max(votes.values(), default=0) >= max(needed, glances[tilt] / 2):
            return votes
    return {}


def _guesses(view: _View) -> Iterator[Face]:
    """Propose places: upright faces down to small ones, then larger tilted ones."""
    for tilt, most in SWEEPS:
        yield from _sweep(view, tilt, most)
    yield from _portraits(view)


def _sweep(view: _View, tilt: int, most: int) -> list[Face]:
    """Return the likely places at one tilt, the largest first."""
    height, width = view.photo.shape
    longer = max(height, width)
    scale = float(np.clip(0.7 * longer, 48, most)) / longer
    # The margin lets a face that fills the picture, or touches its edge, be seen.
    margin = 1 + 0.2 * min(height, width) * scale
    shape = (round(height * scale + margin), round(width * scale + margin))
    shape = shape[::-1] if view.tilt % 180 else shape
    region = Face(width / 2, height / 2, longer, view.tilt + tilt)
    target = Face(shape[1] / 2, shape[0] / 2, longer * scale)
    rows = _windows(view, region, target, shape, (20, max(shape)), step=1.2, neighbours=1)
    # OpenCV's threads return boxes in any order.
    return [Face(*row) for row in sorted(rows.tolist(), key=lambda row: (-row[2], row))]


def _portraits(view: _View) -> list[Face]:
    """A tight crop has lost the outline that the sweep needs, and a portrait is centred."""
    whole = replace(centred_face(view.photo.shape), tilt=view.tilt)
    rise, angle = 0.1 * whole.size, math.radians(view.tilt)
    x, y = whole.x + rise * math.sin(angle), whole.y - rise * math.cos(angle)
    return [whole, Face(x, y, 1.35 * whole.size, view.tilt), replace(whole, size=0.5 * whole.size)]


def _examine(view: _View, face: Face) -> tuple[Face, int]:
    """Move to the mean of the windows that fire nearby; return it and their number."""
    for attempt in range(4):
        regions = (replace(face, tilt=face.tilt + tilt) for tilt in TILTS)
        rows = np.vstack([_windows(view, r, PATCH_FACE, PATCH, PATCH_WINDOWS) for r in regions])
        if len(rows) < 3:
            break
        before, face = face, Face(*np.sort(rows, axis=0).mean(axis=0).tolist())
        if attempt and np.abs(face.corners() - before.corners()).max() < 0.03 * face.size:
            break
    return face, len(rows)


def _windows(
    view: _View,
    region: Face,
    target: Face,
    shape: Shape,
    sizes: tuple[int, int],
    *,
    step: float = 1.1,
    neighbours: int = 0,
) -> Floats:
    """Run the cascade on `region` drawn at `target`; return rows of x, y, size and tilt."""
    patch = crop(view.photo, region, shape, target)
    if view.evened:
        patch = even_out(patch)
    with _cascade() as cascade:
        boxes = cascade.detectMultiScale(
            patch, step, neighbours, minSize=(sizes[0],) * 2, maxSize=(sizes[1],) * 2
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
