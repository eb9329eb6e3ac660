"""Open a gallery by its name or its path, or join several."""

from collections.abc import Sequence
from pathlib import Path

from facecore.arrays import Progress, Shape
from facecore.errors import FacecoreError
from facecore.galleries.downloads import GALLERY_SETS, SETS
from facecore.galleries.gallery import Gallery
from facecore.galleries.importer import Saved, assemble, gather, parse_size, pick
from facecore.galleries.orl import orl
from facecore.galleries.report import BUNDLED, Report
from facecore.galleries.sources import Entry, from_path, on_disk
from facecore.galleries.vocabulary import CLASSES, PEOPLE, words_of

FRAMINGS = ("auto", "faces", "whole")
Source = str | Path


def load_gallery(
    source: Source | Sequence[Source] = "orl",
    *,
    reading: str | Sequence[str] | None = None,
    framing: str = "auto",
    size: str | None = None,
    keep_apart: bool = False,
) -> Gallery:
    """Open "orl", a downloaded set's name, or a folder or file; or join a list of them.

    The gallery's `report` says how it was read. `reading` asks for another way.
    """
    return load_with_report(
        source, reading=reading, framing=framing, size=size, keep_apart=keep_apart
    )[0]


def load_with_report(
    source: Source | Sequence[Source],
    *,
    reading: str | Sequence[str] | None = None,
    framing: str = "auto",
    size: str | None = None,
    keep_apart: bool = False,
    progress: Progress | None = None,
) -> tuple[Gallery, Report]:
    """As `load_gallery`, with the report of this opening: for a saved file, that it is one."""
    if framing not in FRAMINGS:
        raise FacecoreError(f"The framing is one of {', '.join(FRAMINGS)}, not '{framing}'.")
    shape = parse_size(size) if size else None
    sources = [source] if isinstance(source, Source) else list(source)
    keys = [reading] if isinstance(reading, str) else list(reading or ())
    if not sources:
        raise FacecoreError("Give at least one source.")
    if sources == ["orl"] and not keys:
        return orl(whole=framing == "whole", shape=shape), Report(BUNDLED)
    listed = [_listed(each, framing, shape) for each in sources]
    found = gather([*listed, *_labels_beside(sources)])
    return assemble(
        found,
        pick(found, keys),
        framing=framing,
        shape=shape,
        keep_apart=keep_apart,
        progress=progress,
    )


def _listed(source: Source, framing: str, shape: Shape | None) -> list[Entry] | Saved:
    if source == "orl":
        return Saved("orl", orl(whole=framing == "whole", shape=shape))
    path = Path(source).expanduser()
    if source in GALLERY_SETS and not path.exists():
        path = SETS[str(source)].path
        if not path.exists():
            raise FacecoreError(f"'{source}' is not downloaded. Run: facecore download {source}")
    if not path.exists() or source == "":
        raise FacecoreError(f"There is no gallery, folder or file called '{source}'.")
    return from_path(path)


def _labels_beside(sources: list[Source]) -> list[list[Entry]]:
    """A .npy file holds one array, so its labels are in another, with a name that says so."""
    path = Path(sources[0]).expanduser()
    if len(sources) > 1 or path.suffix.lower() != ".npy":
        return []
    beside = [
        file
        for file in sorted(path.parent.glob("*.npy"))
        if file != path and (CLASSES | PEOPLE).intersection(words_of(file.stem)[-2:])
    ]
    namesakes = [file for file in beside if file.stem.startswith(path.stem)]
    return [[on_disk(file.name, file)] for file in namesakes or beside]
