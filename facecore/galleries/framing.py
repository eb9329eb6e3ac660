"""How a gallery's images are framed, so that a new photo can be framed to match."""

from dataclasses import dataclass, replace

import numpy as np

from facecore.arrays import Pixels, Shape
from facecore.imaging.crop import FACE_SHAPE, Face, centred_face, crop, resize
from facecore.imaging.detect import find_faces
from facecore.imaging.exposure import brightened
from facecore.imaging.features import hog

# Correlation between HOG rows above which a whole picture passes as a face of the gallery.
RESEMBLANCE = 0.5
SAMPLE = 16


@dataclass(frozen=True)
class Framing:
    """Images were `frame` pixels with the face at `face`, then resized to `shape`.

    `whole` is True for a set that came already cropped and is used as it is.
    """

    whole: bool
    shape: Shape
    frame: Shape
    face: Face

    @classmethod
    def of_faces(cls, shape: Shape = FACE_SHAPE) -> "Framing":
        """The framing in which a detected face fills the image."""
        return cls(False, shape, shape, centred_face(shape))

    def cut(self, photo: Pixels, face: Face) -> Pixels:
        """Straighten and crop one face of a photo, and brighten it if it is dim."""
        photo = photo if self.whole else brightened(photo, face)
        return resize(crop(photo, face, self.frame, self.face), self.shape)

    def locate(self, photo: Pixels, known: Pixels) -> list[Face]:
        """Return the faces in a photo, the most prominent first; `known` is the gallery."""
        as_it_is = self.whole and photo.shape == self.frame
        faces = find_faces(photo, upright=as_it_is)
        if faces and not (as_it_is and faces[0].size > 0.7 * self.face.size):
            return faces
        # The detector misses some tight crops, above all in harsh light.
        if faces or (len(known) and _resembles(photo, known)):
            return [self.face if as_it_is else self._filling(photo)]
        return []

    def _filling(self, photo: Pixels) -> Face:
        """Where the face is if the photo is framed like the gallery's, at another size."""
        scale = min(photo.shape) / min(self.frame)
        x = photo.shape[1] / 2 + (self.face.x - self.frame[1] / 2) * scale
        y = photo.shape[0] / 2 + (self.face.y - self.frame[0] / 2) * scale
        return Face(x, y, self.face.size * scale)


def typical_face(photos: list[Pixels], frame: Shape) -> Face | None:
    """Return the median face of these photos at size `frame`, if a third of them show one."""
    searched = (find_faces(resize(photo, frame), upright=True) for photo in photos)
    found = [faces[0] for faces in searched if faces]
    if len(found) < max(1, len(photos) / 3):
        return None
    median = Face(*np.median([(face.x, face.y, face.size) for face in found], axis=0).tolist())
    return replace(median, tilt=0.0)


def spread(count: int, most: int = SAMPLE) -> list[int]:
    """Return up to `most` positions, evenly spread over `count`."""
    return sorted(set(np.linspace(0, count - 1, min(count, most)).astype(int).tolist()))


def _resembles(photo: Pixels, known: Pixels) -> bool:
    if max(photo.shape) > 1.5 * min(photo.shape) or np.ptp(photo) == 0:
        return False
    rows = np.vstack([hog(photo[None]), hog(known[spread(len(known), 1000)])])
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return bool(np.max(rows[1:] @ rows[0]) > RESEMBLANCE)
