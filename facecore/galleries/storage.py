"""The `.faces` file: a ZIP of `gallery.json` and `images.raw`. docs/your-data.md has the format."""

import io
import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from facecore.errors import FacecoreError
from facecore.galleries.framing import Framing
from facecore.galleries.gallery import COPIES, MAX_PHOTOS, MAX_PIXELS, Gallery, Photo
from facecore.galleries.report import Remarks, Report
from facecore.galleries.sources import Entry, from_uploads
from facecore.imaging.crop import Face
from facecore.imaging.decode import WORKING_SIDE
from facecore.memo import require_room

VERSION = 2
SUFFIX = ".faces"
REPORTED = ("reading", "skipped", "flagged", "shared")
MANIFEST, IMAGES = "gallery.json", "images.raw"


def to_bytes(gallery: Gallery) -> bytes:
    """Return the whole gallery as the bytes of one file."""
    manifest = {
        "format": "facecore gallery",
        "version": VERSION,
        "title": gallery.title,
        "credit": gallery.credit,
        "terms": gallery.terms,
        "notes": dict(gallery.notes),
        "framing": asdict(gallery.framing),
        "photos": [vars(photo) for photo in gallery.photos],
        "report": gallery.report and {key: getattr(gallery.report, key) for key in REPORTED},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(IMAGES, gallery.images.tobytes())
    return buffer.getvalue()


def from_bytes(data: bytes) -> Gallery:
    """Open what `to_bytes` returned, in this or any earlier release."""
    gallery = open_saved(from_uploads([(f"gallery{SUFFIX}", data)]))
    if gallery is None:
        raise FacecoreError("The file is not a saved gallery.")
    return gallery


def save_gallery(gallery: Gallery, path: str | Path) -> None:
    """Write the gallery to `path`, which then holds either the old file or all of the new."""
    write_atomically(Path(path), to_bytes(gallery))


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.parent / f".{path.name}.{secrets.token_hex(4)}"
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise FacecoreError(f"{path} cannot be written ({error.strerror}).") from error
    finally:
        if partial.exists():
            partial.unlink()


def open_saved(entries: Sequence[Entry]) -> Gallery | None:
    """Return the gallery if these are the two parts of a saved file."""
    parts = {entry.path.name: entry for entry in entries}
    if len(entries) != 2 or set(parts) != {MANIFEST, IMAGES}:
        return None
    require_room(COPIES * min(parts[IMAGES].size, MAX_PIXELS))
    try:
        if parts[MANIFEST].size > 50 * 1024**2 or parts[IMAGES].size > MAX_PIXELS:
            raise ValueError("too large")
        manifest = json.loads(parts[MANIFEST].read())
        newer = manifest["version"] > VERSION
        gallery = None if newer else _build(manifest, parts[IMAGES].read())
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError, zlib.error) as error:
        raise FacecoreError("The saved gallery is damaged. Open another copy of it.") from error
    if gallery is None:
        raise FacecoreError(
            f"The gallery has format version {manifest['version']}, and this facecore reads up "
            f"to version {VERSION}. Update facecore."
        )
    return gallery


def _build(manifest: dict[str, Any], pixels: bytes) -> Gallery:
    saved = manifest["framing"]
    (height, width), (frame_height, frame_width) = saved["shape"], saved["frame"]
    face = Face(**{name: float(value) for name, value in saved["face"].items()})
    photos = tuple(
        Photo(
            str(p["name"]),
            _texts(p["labels"]),
            bool(p["found"]),
            bool(p["outsider"]),
            str(p.get("part", "")),  # version 1 has neither parts nor a report
        )
        for p in manifest["photos"]
    )
    sides = (height, width, frame_height, frame_width, face.size)
    if len(photos) > MAX_PHOTOS or not all(1 <= side <= 2 * WORKING_SIDE for side in sides):
        raise ValueError("out of range")
    return Gallery(
        str(manifest["title"]),
        np.frombuffer(pixels, np.uint8).reshape(len(photos), height, width),
        photos,
        Framing(bool(saved["whole"]), (height, width), (int(frame_height), int(frame_width)), face),
        str(manifest["credit"]),
        str(manifest["terms"]),
        _texts(manifest["notes"]),
        _report(manifest["report"]) if manifest.get("report") else None,
    )


def _report(saved: dict[str, Any]) -> Report:
    def remarks(kind: str) -> Remarks:
        return tuple((str(name), str(text)) for name, text in saved[kind])

    return Report(str(saved["reading"]), *map(remarks, REPORTED[1:]))


def _texts(mapping: dict[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in mapping.items()}
