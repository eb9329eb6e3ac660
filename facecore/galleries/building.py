"""Turn a surveyed source into a gallery, with a report of what became of each file."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np

from facecore.arrays import Pixels, Progress, Shape
from facecore.errors import FacecoreError
from facecore.galleries import credits
from facecore.galleries.framing import Framing, spread, typical_face
from facecore.galleries.gallery import Gallery, Photo, check_room
from facecore.galleries.known_sets import YALE_64_NOTES
from facecore.galleries.readings import Reading, distinct
from facecore.galleries.report import Report
from facecore.galleries.survey import Survey
from facecore.galleries.task import PARTS, PERSON, first_copies
from facecore.galleries.vocabulary import is_split
from facecore.imaging.crop import FACE_SHAPE, centred_face, resize
from facecore.imaging.detect import find_faces
from facecore.work import cores

Loader = Callable[[], Pixels]
Remarks = list[tuple[str, str]]
LARGEST_SIDE = 256
UNLABELLED = {
    "folder": "it is not inside a class's folder",
    "published": "it is not one of the set's faces",
    "name": "its name does not say whom it shows",
}


def build_gallery(
    survey: Survey,
    reading: Reading,
    *,
    framing: str = "auto",
    shape: Shape | None = None,
    progress: Progress | None = None,
) -> Gallery:
    """`framing` is "faces" to detect, "whole" to use the images as they are, or "auto"."""
    credit, order = reading.clue.credit or survey.credit, labelled(survey, reading)
    unlabelled = UNLABELLED.get(reading.main.origin, "the table gives it no label")
    skipped = survey.skipped + [
        (name, unlabelled) for name, row in zip(survey.names, reading.rows, strict=True) if not row
    ]
    loaders = [survey.loaders[at] for at in order]
    chosen = framing_for(survey, reading, framing, shape)
    check_room(len(order), chosen.shape)

    photos, sizes = list[Photo](), list[Shape]()
    images = np.empty((len(order), *chosen.shape), np.uint8)
    for at, result in zip(order, _framed(loaders, chosen, progress), strict=True):
        if isinstance(result, str):
            skipped.append((survey.names[at], result))
            continue
        images[len(photos)], found, size = result
        photos.append(Photo(survey.names[at], reading.rows[at], found, part=survey.parts[at]))
        sizes.append(size)
    if not photos:
        name, reason = skipped[-1]
        raise FacecoreError(f"No photo could be read. {name}: {reason}.")
    if not any(photo.found for photo in photos):
        raise FacecoreError("No face was found in any photo. Import them whole to use them.")

    photos = _with_origins(photos, sizes)
    # A published matrix keeps every row, so that its counts stay as published.
    kept, repeats, flagged = _sifted(photos, images[: len(photos)], keep_all=survey.matrix)
    return Gallery(
        credit.title,
        images if len(kept) == len(images) else images[kept],
        tuple(photos[at] for at in kept),
        chosen,
        credit.credit,
        credit.terms,
        YALE_64_NOTES if credit == credits.YALE_64 else {},
        Report(
            reading.description,
            (*skipped, *repeats),
            (*survey.flagged, *flagged),
            others=tuple((r.key, r.outline()) for r in distinct([reading, *survey.readings])[1:]),
        ),
    )


def labelled(survey: Survey, reading: Reading) -> list[int]:
    """The positions of the photos that the reading labels: person by person, training first."""
    positions = [at for at, row in enumerate(reading.rows) if row]
    if reading.clue.credit == credits.YALE:
        return sorted(positions, key=lambda at: list(reading.rows[at].values())[:2])
    if survey.matrix or reading.clue.credit == credits.LONDON:
        return positions
    parts = {part: rank for rank, part in enumerate((*PARTS, ""))}
    positions.sort(key=lambda at: parts[survey.parts[at]])
    first: dict[str, int] = {}
    return sorted(
        positions, key=lambda at: first.setdefault(reading.rows[at].get(PERSON, ""), len(first))
    )


def framing_for(survey: Survey, reading: Reading, wanted: str, shape: Shape | None) -> Framing:
    cropped = survey.matrix or reading.clue.credit == credits.YALE_B
    whole = {"auto": cropped or None, "whole": True, "faces": False}[wanted]
    return choose_framing([survey.loaders[at] for at in labelled(survey, reading)], whole, shape)


def choose_framing(loaders: Sequence[Loader], whole: bool | None, shape: Shape | None) -> Framing:
    """Judge from a sample whether a set comes cropped: small, one size, and filled by the face."""
    sample = []
    for position in spread(len(loaders)) if whole is not False else ():
        with suppress(FacecoreError):
            sample.append(loaders[position]())
    sizes = Counter((photo.shape[0], photo.shape[1]) for photo in sample)
    frame = max(sizes, key=lambda size: sizes[size], default=FACE_SHAPE)
    if whole is False or (whole is None and (len(sizes) != 1 or max(frame) > LARGEST_SIDE)):
        return Framing.of_faces(shape or FACE_SHAPE)
    if max(frame) > LARGEST_SIDE:
        frame = (max(8, 128 * frame[0] // max(frame)), max(8, 128 * frame[1] // max(frame)))
    face = typical_face(sample, frame)
    if whole is None and face and face.size < 0.75 * min(frame):
        return Framing.of_faces(shape or FACE_SHAPE)
    return Framing(True, shape or frame, frame, face or centred_face(frame))


def frame_photo(load: Loader, framing: Framing) -> tuple[Pixels, bool, Shape] | str:
    """Return a photo's image, whether it shows a face, and its size; or why it is unreadable."""
    try:
        photo = load()
    except FacecoreError as error:
        return str(error)
    faces = [] if framing.whole else find_faces(photo)
    image = framing.cut(photo, faces[0]) if faces else resize(photo, framing.shape)
    return image, framing.whole or bool(faces), (min(photo.shape), max(photo.shape))


def _framed(
    loaders: list[Loader], framing: Framing, progress: Progress | None
) -> Iterator[tuple[Pixels, bool, Shape] | str]:
    # Pillow and OpenCV release the interpreter while they work, so threads fill every core.
    pool = ThreadPoolExecutor(cores())
    try:
        for done, result in enumerate(
            pool.map(lambda load: frame_photo(load, framing), loaders), 1
        ):
            yield result
            if progress:
                progress(done, len(loaders))
    finally:
        pool.shutdown(cancel_futures=True)


def _with_origins(photos: list[Photo], sizes: list[Shape]) -> list[Photo]:
    """Mark the outsiders, and drop a split of which only one side is left."""
    # A photo's size is the only trace of its camera that survives decoding.
    usual, count = Counter(sizes).most_common(1)[0]
    one_source, split = count > 2 / 3 * len(sizes), is_split(photo.part for photo in photos)
    return [
        replace(photo, outsider=one_source and size != usual, part=photo.part * split)
        for photo, size in zip(photos, sizes, strict=True)
    ]


def _sifted(
    photos: list[Photo], images: Pixels, *, keep_all: bool
) -> tuple[list[int], Remarks, Remarks]:
    """Return the positions to keep, the repeats that are left out, and remarks on those kept."""
    kept, repeats, flagged, seen = [], [], [], set()
    for at, (photo, first) in enumerate(zip(photos, first_copies(images), strict=True)):
        identity = (first, photo.part, *photo.labels.items())
        if identity in seen and not keep_all:
            repeats.append((photo.name, f"it repeats {photos[first].name}"))
            continue
        seen.add(identity)
        kept.append(at)
        if first != at:
            flagged.append((photo.name, f"it is the same photo as {photos[first].name}"))
        if not photo.found:
            flagged.append((photo.name, "no face was found, so it is not trained on"))
    return kept, repeats, flagged
