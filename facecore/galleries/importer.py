"""Turn a list of files into a gallery, and a report of what became of each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from facecore.arrays import Pixels, Progress, Shape
from facecore.errors import FacecoreError
from facecore.galleries import credits
from facecore.galleries.credits import Credit
from facecore.galleries.framing import Framing, spread, typical_face
from facecore.galleries.gallery import Gallery, Photo, check_room
from facecore.galleries.layouts import not_a_photo, read_layout
from facecore.galleries.matlab import read_faces
from facecore.galleries.sources import Entry
from facecore.galleries.storage import open_saved
from facecore.galleries.task import first_copies
from facecore.imaging.crop import FACE_SHAPE, centred_face, resize
from facecore.imaging.decode import check_size, decode
from facecore.imaging.detect import find_faces
from facecore.words import counted

Pending = tuple[Photo, Callable[[], Pixels]]
LARGEST_SIDE = 256
MATLAB, SAVED = "a MATLAB file", "a saved gallery"


@dataclass
class Report:
    """How a source was read. Each list holds a file's name and a reason."""

    layout: str
    skipped: list[tuple[str, str]] = field(default_factory=list)
    flagged: list[tuple[str, str]] = field(default_factory=list)  # kept, but worth knowing

    def summary(self, gallery: Gallery) -> str:
        height, width = gallery.framing.shape
        how = "used whole, as they are" if gallery.framing.whole else "faces found and cropped"
        return (
            f"{counted(len(gallery), 'photo')} read as {self.layout}: {how}, at "
            f"{width}x{height}. {len(self.skipped):,} skipped."
        )


def parse_size(text: str) -> Shape:
    """Read "64" or "92x112" (width by height)."""
    sides = re.fullmatch(r"\s*(\d{1,4})\s*(?:[x×]\s*(\d{1,4})\s*)?", text, re.IGNORECASE)
    shape = (int(sides[2] or sides[1]), int(sides[1])) if sides else (0, 0)
    if not all(8 <= side <= LARGEST_SIDE for side in shape):
        raise FacecoreError(f"The size is like 64 or 92x112, from 8 to 256 a side, not '{text}'.")
    return shape


def import_gallery(
    entries: list[Entry],
    *,
    framing: str = "auto",
    shape: Shape | None = None,
    progress: Progress | None = None,
) -> tuple[Gallery, Report]:
    """Import files. `framing` is "faces" to detect, "whole" to use as they are, or "auto"."""
    if (saved := open_saved(entries)) is not None:
        if framing != "auto" or shape:
            raise FacecoreError("A saved gallery keeps its framing and size. Leave both unset.")
        return saved, Report(SAVED)
    wanted = [entry for entry in entries if not not_a_photo(entry.path)]
    if len(wanted) == 1 and wanted[0].path.suffix.lower() == ".mat":
        credit, images, photos = read_faces(wanted[0])
        pending: list[Pending] = [(p, image.copy) for p, image in zip(photos, images, strict=True)]
        report, cropped = Report(MATLAB), True
    else:
        layout = read_layout(entries)
        credit, report = layout.credit, Report(layout.kind, layout.skipped)
        pending = [(Photo(name, row), partial(_decode, file)) for file, name, row in layout.photos]
        cropped = credit == credits.YALE_B
    whole = {"auto": cropped or None, "whole": True, "faces": False}[framing]
    chosen = choose_framing([load for _, load in pending], whole, shape)
    return _assemble(credit, pending, chosen, report, progress), report


def choose_framing(
    loaders: list[Callable[[], Pixels]], whole: bool | None, shape: Shape | None
) -> Framing:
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


def _decode(entry: Entry) -> Pixels:
    check_size(entry.size)
    return decode(entry.read())


def _frame(load: Callable[[], Pixels], framing: Framing) -> tuple[Pixels, bool, Shape] | str:
    """Return a photo's image, whether it shows a face, and its size; or why it is unreadable."""
    try:
        photo = load()
    except FacecoreError as error:
        return str(error)
    faces = [] if framing.whole else find_faces(photo)
    image = framing.cut(photo, faces[0]) if faces else resize(photo, framing.shape)
    return image, framing.whole or bool(faces), (min(photo.shape), max(photo.shape))


def _framed(
    pending: list[Pending], framing: Framing, progress: Progress | None
) -> Iterator[tuple[Pixels, bool, Shape] | str]:
    # Pillow and OpenCV release the interpreter while they work, so threads fill every core.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, result in enumerate(pool.map(lambda p: _frame(p[1], framing), pending), start=1):
            yield result
            if progress:
                progress(done, len(pending))
    finally:
        pool.shutdown(cancel_futures=True)


def _assemble(
    credit: Credit,
    pending: list[Pending],
    framing: Framing,
    report: Report,
    progress: Progress | None,
) -> Gallery:
    check_room(len(pending), framing.shape)
    read = []
    for (photo, _), result in zip(pending, _framed(pending, framing, progress), strict=True):
        if isinstance(result, str):
            report.skipped.append((photo.name, result))
        else:
            read.append((replace(photo, found=result[1]), result[0], result[2]))
    if not read:
        name, reason = report.skipped[-1]
        raise FacecoreError(f"No photo could be read. {name}: {reason}.")
    photos, images, sizes = zip(*read, strict=True)
    if not any(photo.found for photo in photos):
        raise FacecoreError("No face was found in any photo. Import them whole to use them.")

    # A photo's size is the only trace of its camera that survives decoding.
    usual, count = Counter(sizes).most_common(1)[0]
    one_source = count > 2 / 3 * len(sizes)
    kept: dict[int, Photo] = {}
    seen = set()
    for at, (photo, first) in enumerate(zip(photos, first_copies(np.array(images)), strict=True)):
        identity = (first, tuple(photo.labels.items()))
        # A published matrix keeps every row, so that its counts stay as published.
        if identity in seen and report.layout != MATLAB:
            report.skipped.append((photo.name, f"it repeats {photos[first].name}"))
            continue
        seen.add(identity)
        if first != at:
            report.flagged.append((photo.name, f"it is the same photo as {photos[first].name}"))
        if not photo.found:
            report.flagged.append((photo.name, "no face was found, so it is not trained on"))
        kept[at] = replace(photo, outsider=one_source and sizes[at] != usual)
    notes = dict.fromkeys(("condition", "expression", "lighting"), "model-labelled")
    return Gallery(
        credit.title,
        np.array([images[at] for at in kept]),
        tuple(kept.values()),
        framing,
        credit.credit,
        credit.terms,
        notes if credit == credits.YALE_64 else {},
    )
