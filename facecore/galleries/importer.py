"""From the files that a user brings to one gallery: sort them into sets, read each, and join."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from facecore.arrays import Progress, Shape
from facecore.errors import FacecoreError
from facecore.galleries.array_sets import survey_arrays
from facecore.galleries.building import LARGEST_SIDE, build_gallery
from facecore.galleries.file_names import EXTENSION
from facecore.galleries.gallery import MAX_PIXELS, Gallery
from facecore.galleries.joining import join
from facecore.galleries.photo_sets import hidden, in_natural_order, not_a_photo, survey_photos
from facecore.galleries.readings import Reading, choose, likeliest
from facecore.galleries.report import SAVED, Report
from facecore.galleries.sources import Entry, inside_zip
from facecore.galleries.storage import SUFFIX, open_saved
from facecore.galleries.survey import Survey
from facecore.galleries.vocabulary import is_split, part_of

FEW = 5  # pictures that may come with an array of faces, as its preview


@dataclass(frozen=True)
class Saved:
    """A gallery that is ready, and the name of its file."""

    name: str
    gallery: Gallery


def parse_size(text: str) -> Shape:
    """Read "64" or "92x112" (width by height)."""
    sides = re.fullmatch(r"\s*(\d{1,4})\s*(?:[x×]\s*(\d{1,4})\s*)?", text, re.IGNORECASE)
    shape = (int(sides[2] or sides[1]), int(sides[1])) if sides else (0, 0)
    if not all(8 <= side <= LARGEST_SIDE for side in shape):
        raise FacecoreError(f"The size is like 64 or 92x112, from 8 to 256 a side, not '{text}'.")
    return shape


def import_gallery(
    entries: Sequence[Entry],
    *,
    reading: str | None = None,
    framing: str = "auto",
    shape: Shape | None = None,
    progress: Progress | None = None,
) -> tuple[Gallery, Report]:
    """Import one source."""
    found = gather([entries])
    return assemble(
        found,
        pick(found, [reading] if reading else []),
        framing=framing,
        shape=shape,
        progress=progress,
    )


def gather(sources: Sequence[Sequence[Entry] | Saved]) -> list[Saved | Survey]:
    """Open the saved galleries and survey the rest: each by itself, unless they make one set.

    `train/ test/` make one set, as do `photos/ labels.csv`.
    """
    slots: list[Saved | Sequence[Entry]] = []
    held = 0
    for source in sources:
        before = len(slots)
        for saved in [source] if isinstance(source, Saved) else _saved_in(source):
            slots.append(saved)
            if (held := held + saved.gallery.images.size) > 2 * MAX_PIXELS:
                raise FacecoreError("The galleries are too large to join at once. Join fewer.")
        if len(slots) == before:
            slots.append(source)
    unread = [slot for slot in slots if not isinstance(slot, Saved)]
    surveys = _each_alone(unread) if len(unread) > 1 else []
    if unread and not surveys:
        surveys = [survey([entry for entries in unread for entry in entries])]
    waiting = iter(surveys)
    found = (slot if isinstance(slot, Saved) else next(waiting, None) for slot in slots)
    return [each for each in found if each is not None]


def survey(entries: Sequence[Entry]) -> Survey:
    """Find a source's images, in files of their own or else in arrays, and its clues."""
    arrays = None
    pictures = (entry for entry in entries if not not_a_photo(entry.path))
    if next(islice(pictures, FEW, None), None) is None:
        try:
            arrays = survey_arrays(entries)
        except FacecoreError:
            if not _has_photos(entries):
                raise
    return arrays or survey_photos(entries)


def pick(found: Sequence[Saved | Survey], keys: Sequence[str]) -> list[Reading]:
    """Return a reading for each survey. One key serves them all; "auto" is the likeliest."""
    surveys = [each for each in found if isinstance(each, Survey)]
    if (len(keys) > 1 and len(keys) != len(surveys)) or (keys and not surveys):
        raise FacecoreError(
            f"Give one reading, or one for each set of photos: there are {len(surveys)}. A saved "
            "gallery keeps its labels."
        )
    wanted = keys if len(keys) > 1 else [*keys, "auto"][:1] * len(surveys)
    return [
        choose(each.readings, key, each.remarks) for each, key in zip(surveys, wanted, strict=True)
    ]


def assemble(
    found: Sequence[Saved | Survey],
    readings: Sequence[Reading],
    *,
    framing: str = "auto",
    shape: Shape | None = None,
    keep_apart: bool = False,
    progress: Progress | None = None,
) -> tuple[Gallery, Report]:
    """Import each survey by its reading, and join the galleries if there are several."""
    if not readings and (framing != "auto" or shape):
        raise FacecoreError("A saved gallery keeps its framing and size. Leave both unset.")
    galleries, waiting = [], iter(readings)
    for each in found:
        if isinstance(each, Saved):
            if len(found) == 1:
                return each.gallery, Report(SAVED)
            galleries.append(replace(each.gallery, title=each.name, report=None))
        else:
            galleries.append(
                build_gallery(each, next(waiting), framing=framing, shape=shape, progress=progress)
            )
    gallery = galleries[0] if len(galleries) == 1 else join(galleries, keep_apart=keep_apart)
    return gallery, gallery.report or Report(SAVED)


def _saved_in(entries: Sequence[Entry]) -> Iterator[Saved]:
    """The source itself, if it is a saved gallery; or those that a folder of them holds."""
    if (gallery := open_saved(entries)) is not None:
        yield Saved(entries[0].path.parts[0], gallery)
    elif not _has_photos(entries):  # among photos, a saved gallery was most likely made from them
        for file in in_natural_order([e for e in entries if e.path.suffix == SUFFIX]):
            if not hidden(file.path):
                if (gallery := open_saved(inside_zip(file))) is None:
                    raise FacecoreError(f"{file.path.name} is not a saved gallery.")
                yield Saved(file.path.stem, gallery)


def _has_photos(entries: Sequence[Entry]) -> bool:
    return any(EXTENSION.search(e.path.name) and not hidden(e.path) for e in entries)


def _each_alone(sources: list[Sequence[Entry]]) -> list[Survey]:
    """Return a survey of each source, or none if they need each other."""
    if is_split(part_of(entries[0].path.parts[0]) for entries in sources if entries):
        return []
    try:
        surveys = [survey(entries) for entries in sources]
    except FacecoreError:
        return []  # such as a table with no photos: the survey of them all says what is left
    several = any(len(each.readings[0].main.counts) > 1 for each in surveys if each.readings)
    return surveys if several or all(likeliest(each.readings) for each in surveys) else []
