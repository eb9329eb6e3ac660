"""Open a gallery by its name or its path."""

from pathlib import Path

from facecore.arrays import Progress
from facecore.errors import FacecoreError
from facecore.galleries.downloads import GALLERY_SETS, SETS
from facecore.galleries.gallery import Gallery
from facecore.galleries.importer import Report, import_gallery, parse_size
from facecore.galleries.orl import orl
from facecore.galleries.sources import from_path

FRAMINGS = ("auto", "faces", "whole")


def load_gallery(
    source: str | Path = "orl", *, framing: str = "auto", size: str | None = None
) -> Gallery:
    """Open "orl", a downloaded set's name, or a folder, ZIP, .mat or saved file."""
    return load_with_report(source, framing=framing, size=size)[0]


def load_with_report(
    source: str | Path,
    *,
    framing: str = "auto",
    size: str | None = None,
    progress: Progress | None = None,
) -> tuple[Gallery, Report]:
    """As `load_gallery`, with the report of what was skipped and why."""
    if framing not in FRAMINGS:
        raise FacecoreError(f"The framing is one of {', '.join(FRAMINGS)}, not '{framing}'.")
    shape = parse_size(size) if size else None
    if source == "orl":
        return orl(whole=framing == "whole", shape=shape), Report("the bundled gallery")
    path = Path(source).expanduser()
    if source in GALLERY_SETS and not path.exists():
        path = SETS[str(source)].path
        if not path.exists():
            raise FacecoreError(f"'{source}' is not downloaded. Run: facecore download {source}")
    if not path.exists() or source == "":
        raise FacecoreError(f"There is no gallery, folder or file called '{source}'.")
    return import_gallery(from_path(path), framing=framing, shape=shape, progress=progress)
