"""The bundled gallery. scripts/build_orl.py makes its asset."""

import csv
from functools import cache, lru_cache

import numpy as np

from facecore.arrays import Pixels, Shape
from facecore.galleries import credits
from facecore.galleries.framing import Framing
from facecore.galleries.gallery import SIMULATED, Gallery, Photo
from facecore.imaging.alter import LIGHTINGS
from facecore.imaging.crop import FACE_SHAPE, Face, crop, resize
from facecore.paths import ASSETS

NOTES = {"expression": "model-labelled", "glasses": "model-labelled", "lighting": SIMULATED}


@cache
def orl_frames() -> tuple[Pixels, list[Face]]:
    """Return the 400 full 92x112 frames, and the face that the detector finds in each."""
    with np.load(ASSETS / "orl.npz") as asset:
        return asset["frames"], [Face(*row) for row in asset["faces"].tolist()]


@lru_cache(2)
def orl_crops(shape: Shape) -> Pixels:
    """The faces as `Framing.of_faces` cuts them. None is dim, so none needs brightening."""
    return np.array([crop(frame, face, shape) for frame, face in zip(*orl_frames(), strict=True)])


def orl(*, whole: bool = False, shape: Shape | None = None) -> Gallery:
    """Return ORL cropped like any photo, or with its `whole` frames as papers use it."""
    frames, faces = orl_frames()
    if whole:
        frame = (frames.shape[1], frames.shape[2])
        typical = Face(*np.median([(face.x, face.y, face.size) for face in faces], axis=0).tolist())
        framing = Framing(True, shape or frame, frame, typical)
        images = [resize(photo, framing.shape) for photo in frames]
    else:
        framing = Framing.of_faces(shape or FACE_SHAPE)
        images = list(orl_crops(framing.shape))
    photos = []
    with (ASSETS / "orl_labels.csv").open(encoding="utf-8", newline="") as file:
        for position, row in enumerate(csv.DictReader(file)):
            name = row.pop("file")
            labels = {label: value for label, value in row.items() if value}
            photos.append(Photo(name, {**labels, "lighting": LIGHTINGS[position % 4]}))
    title, credit, terms = credits.ORL
    return Gallery(title, np.array(images), tuple(photos), framing, credit, terms, NOTES)
