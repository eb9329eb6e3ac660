"""A folder, a ZIP or a set of uploads, as one list of files. Nothing is unpacked to disk."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from facecore.errors import FacecoreError
from facecore.galleries.gallery import MAX_PHOTOS, TOO_MANY, composed

MAX_UPLOAD = 300 * 1024**2
MAX_UNPACKED = 2 * 1024**3
# Room for the hidden twin that macOS gives every file, and for the folders.
MAX_FILES = 5 * MAX_PHOTOS


@dataclass(frozen=True)
class Entry:
    """One file, not yet read."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


def in_memory(name: str, data: bytes) -> Entry:
    return Entry(_tidy(name), len(data), lambda: data)


def from_path(path: Path) -> list[Entry]:
    """List a folder or an archive; any other file stands for itself."""
    if path.is_file():
        if zipfile.is_zipfile(path) or path.suffix.lower() in (".zip", ".faces"):
            return _from_zip(path, path.name)
        return [Entry(_tidy(path.name), path.stat().st_size, partial(_read_file, path))]
    entries = []
    for folder, _, names in os.walk(path, followlinks=True):
        for file in (Path(folder, name) for name in names):
            if file.is_file():
                name = f"{path.resolve().name}/{file.relative_to(path).as_posix()}"
                entries.append(Entry(_tidy(name), file.stat().st_size, partial(_read_file, file)))
        if len(entries) > MAX_FILES:
            raise FacecoreError(TOO_MANY)
    return entries


def from_uploads(files: Sequence[tuple[str, bytes]]) -> list[Entry]:
    """List uploaded files by name and content, looking inside any archive."""
    if sum(len(data) for _, data in files) > MAX_UPLOAD:
        raise FacecoreError("The upload is over the limit of 300 MB. Use `facecore import`.")
    entries = []
    for name, data in files:
        is_archive = name.lower().endswith((".zip", ".faces")) or (
            len(files) == 1 and data.startswith(b"PK")
        )
        chosen = is_archive and "/" not in name  # not merely lying in an uploaded folder
        entries += _from_zip(io.BytesIO(data), name) if chosen else [in_memory(name, data)]
    _check_unpacked(entries)
    return entries


def _from_zip(file: Path | io.BytesIO, name: str) -> list[Entry]:
    try:
        # Building the index of millions of empty files would itself take gigabytes.
        with file.open("rb") if isinstance(file, Path) else io.BytesIO(file.getvalue()) as raw:
            end = zipfile._EndRecData(raw)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > 400 * MAX_FILES:  # type: ignore[attr-defined]
            raise FacecoreError(TOO_MANY)
        archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError as error:
        raise FacecoreError(
            f"The names inside {name} are not stored as UTF-8, so their letters are ambiguous. "
            "Unpack it and import the folder."
        ) from error
    except (zipfile.BadZipFile, OSError, NotImplementedError) as error:
        raise FacecoreError(f"{name} is damaged, cut short or not a ZIP file.") from error
    stem = PurePosixPath(name).stem
    entries = [
        Entry(_tidy(f"{stem}/{info.filename}"), info.file_size, partial(_unzip, archive, info))
        for info in archive.infolist()
        if not info.filename.endswith(("/", "\\"))
    ]
    _check_unpacked(entries)
    return entries


def _check_unpacked(entries: list[Entry]) -> None:
    if len(entries) > MAX_FILES:
        raise FacecoreError(TOO_MANY)
    if sum(entry.size for entry in entries) > MAX_UNPACKED:
        raise FacecoreError("Unpacked, the files are over the limit of 2 GB. Import a part.")


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise FacecoreError("the file is locked with a password")
    # Only these two methods stop at the size that the archive declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FacecoreError("the file is not packed with ZIP's standard method (deflate)")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
        raise FacecoreError("the file is damaged inside the ZIP") from error


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FacecoreError(f"the file cannot be read ({error.strerror})") from error


def _tidy(name: str) -> PurePosixPath:
    return PurePosixPath(composed(name).replace("\\", "/"))
