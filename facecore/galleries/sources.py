"""A folder, an archive or a set of uploads, as a list of files that are not yet read."""

import io
import os
import re
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from facecore.errors import FacecoreError
from facecore.galleries.archives import (
    MAX_FILE,
    MEGABYTE,
    Member,
    check_unpacked,
    tar_members,
    zip_members,
)
from facecore.galleries.gallery import COPIES, composed
from facecore.memo import require_room

MAX_UPLOAD = 300 * MEGABYTE
_TAR = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.IGNORECASE)
_ZIP = re.compile(r"\.(zip|faces)$", re.IGNORECASE)
ZIPS_IN_DISGUISE = (".npz", ".xlsx", ".xlsm")


@dataclass(frozen=True)
class Entry:
    """One file. `read` raises a phrase that follows the file's name in a report."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    guessed: bool = False  # the letters of its name may be misread

    def content(self) -> bytes:
        """Read a file that the import depends on: an error is a sentence that names it."""
        if self.size > MAX_FILE:
            raise FacecoreError(f"{self.path.name} is over the limit of 400 MB.")
        require_room(COPIES * self.size)
        try:
            return self.read()
        except FacecoreError as error:
            raise FacecoreError(f"{self.path.name}: {error}.") from error


def in_memory(name: str, data: bytes) -> Entry:
    return Entry(_tidy(name), len(data), lambda: data)


def on_disk(name: str, path: Path) -> Entry:
    return Entry(_tidy(name), path.stat().st_size, partial(_read_file, path))


def from_path(path: Path) -> list[Entry]:
    """List a folder or an archive; any other file stands for itself."""
    if not path.is_dir():
        try:
            file = _KeptOpen(path)
        except OSError as error:
            raise FacecoreError(f"{path} cannot be read ({error.strerror}).") from error
        inside = _from_archive(file, path.name, sniff=True)
        return [on_disk(path.name, path)] if inside is None else inside
    entries, root, visited = [], path.resolve().name, set()
    for folder, inner, names in os.walk(path, followlinks=True):
        visited.add(os.path.realpath(folder))
        # A link that leads back up would repeat the set without end.
        inner[:] = [name for name in inner if os.path.realpath(Path(folder, name)) not in visited]
        prefix = f"{root}/{Path(folder).relative_to(path).as_posix()}"
        files = (Path(folder, name) for name in names)
        entries += [on_disk(f"{prefix}/{file.name}", file) for file in files if file.is_file()]
        check_unpacked(len(entries), 0)
    return entries


def from_uploads(files: Sequence[tuple[str, bytes]]) -> list[Entry]:
    """List uploaded files by name and content, looking inside any archive."""
    return [entry for source in upload_sources(files) for entry in source]


def upload_sources(files: Sequence[tuple[str, bytes]]) -> list[list[Entry]]:
    """Return each archive as a source, and the other files together as one more."""
    if sum(len(data) for _, data in files) > MAX_UPLOAD:
        raise FacecoreError("The upload is over the limit of 300 MB. Use `facecore import`.")
    sources, loose, count, size = [], [], 0, 0
    for name, data in files:
        chosen = "/" not in name  # not merely lying in an uploaded folder
        inside = _from_archive(io.BytesIO(data), name, sniff=len(files) == 1) if chosen else None
        if inside is None:
            loose.append(in_memory(name, data))
        else:
            sources.append(inside)
            count, size = count + len(inside), size + sum(entry.size for entry in inside)
            check_unpacked(count, size)
    return [*sources, loose] if loose else sources


def inside_zip(entry: Entry) -> list[Entry]:
    """List a file of a kind that is a ZIP, such as a saved gallery or a NumPy archive."""
    members = zip_members(io.BytesIO(entry.content()), entry.path.name)
    return _under(str(entry.path.with_suffix("")), members)


def _from_archive(file: IO[bytes], name: str, *, sniff: bool) -> list[Entry] | None:
    """List an archive under its own name. With `sniff`, its content counts for more than that."""
    start = file.read(262) if sniff and not name.lower().endswith(ZIPS_IN_DISGUISE) else b""
    is_tar = start.startswith(b"\x1f\x8b") or start.endswith(b"ustar")
    stem = _TAR.sub("", name) if _TAR.search(name) else PurePosixPath(name).stem
    if start.startswith(b"PK") or (_ZIP.search(name) and not is_tar):
        return _under(stem, zip_members(file, name))
    if is_tar or _TAR.search(name):
        return _under(stem, tar_members(file, name))
    return None


def _under(folder: str, members: list[Member]) -> list[Entry]:
    return [Entry(_tidy(f"{folder}/{m.name}"), m.size, m.read, m.guessed) for m in members]


class _KeptOpen(io.BufferedReader):
    """A file that stays open for as long as an entry may read it."""

    def __init__(self, path: Path) -> None:
        super().__init__(raw := io.FileIO(path))
        weakref.finalize(self, raw.close)


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FacecoreError(f"the file cannot be read ({error.strerror})") from error


def _tidy(name: str) -> PurePosixPath:
    # A name on disk that is not UTF-8 arrives with surrogates, which could not be shown.
    return PurePosixPath(composed(name.encode(errors="replace").decode()).replace("\\", "/"))
