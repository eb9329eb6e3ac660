"""List ZIP and tar archives within limits, whatever they declare. Nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple, cast

from facecore.errors import FacecoreError
from facecore.galleries.gallery import MAX_PHOTOS, TOO_MANY

MEGABYTE = 1024**2
MAX_UNPACKED = 2048 * MEGABYTE
MAX_FILE = 400 * MEGABYTE  # 10,000 faces of 64x64 as doubles are 313 MB
# Room for the hidden twin that macOS gives every file, and for the folders.
MAX_FILES = 5 * MAX_PHOTOS
UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UTF8_FLAG = 0x800


class Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    guessed: bool = False  # the archive does not say which letters its name is in


def check_unpacked(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise FacecoreError(TOO_MANY)
    if size > MAX_UNPACKED:
        raise FacecoreError("Unpacked, the files are over the limit of 2 GB. Import a part.")


class _Rationed:
    """A file that gives out only so many bytes. Both libraries read any index that is declared."""

    def __init__(self, file: IO[bytes], ration: float) -> None:
        self.file, self.ration = file, ration

    def read(self, size: int = -1) -> bytes:
        if size > self.ration:
            raise FacecoreError(TOO_MANY)
        data = self.file.read(size)
        self.ration -= len(data)
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


def zip_members(file: IO[bytes], name: str) -> list[Member]:
    rationed = _Rationed(file, 400 * MAX_FILES)
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], rationed), metadata_encoding="cp850")
    except (zipfile.BadZipFile, OSError, NotImplementedError, ValueError) as error:
        if isinstance(error, FacecoreError):
            raise
        raise FacecoreError(f"{name} is damaged, cut short or not a ZIP file.") from error
    rationed.ration = float("inf")
    members = []
    for info in archive.infolist():
        path, guessed = info.filename, not (info.flag_bits & _UTF8_FLAG or info.filename.isascii())
        # Unmarked names are UTF-8 from macOS, and in the DOS code page from Windows.
        with suppress(UnicodeError):
            path, guessed = path.encode("cp850").decode() if guessed else path, False
        if not path.endswith(("/", "\\")):
            members.append(Member(path, info.file_size, partial(_unzip, archive, info), guessed))
    check_unpacked(len(members), sum(member.size for member in members))
    return members


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise FacecoreError("the file is locked with a password")
    # Only these two methods stop at the size that the archive declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FacecoreError("the file is not packed with ZIP's standard method (deflate)")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise FacecoreError("the file is damaged inside the ZIP") from error


def tar_members(file: IO[bytes], name: str) -> list[Member]:
    """A packed tar can only be read from its start, so it is read once, into memory."""
    room = 2 * file.seek(0, 2) + MAX_FILE
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    unpack = next((how for magic, how in UNPACKERS.items() if start.startswith(magic)), None)
    members, held = [], 0
    try:
        for path, size, data in _untar(unpack(file) if unpack else file):
            if isinstance(data, str):
                members.append(Member(path, size, partial(_refuse, data)))
                continue
            # Packing again takes time, so it begins only when memory matters.
            packed = zlib.compress(data, level=int(held > MAX_FILE / 2))
            if (held := held + len(packed)) > room:
                raise FacecoreError(
                    f"{name} is too large to hold. Unpack it and import the folder."
                )
            members.append(Member(path, size, partial(zlib.decompress, packed)))
    except FacecoreError:
        raise
    except Exception as error:  # tarfile and the three unpackers each have errors of their own
        raise FacecoreError(f"{name} is damaged, cut short or not a tar file.") from error
    return members


def _untar(stream: IO[bytes]) -> Iterator[tuple[str, int, bytes | str]]:
    """Yield each file's name, its size, and its content or why there is none."""
    headers = _Rationed(stream, MEGABYTE)
    with tarfile.TarFile(fileobj=cast(IO[bytes], headers), errors="replace") as archive:
        for count, info in enumerate(archive, start=1):
            if info.size < 0 or len(archive.pax_headers) > 20:
                raise tarfile.ReadError
            check_unpacked(count, info.offset_data + info.size)
            headers.ration = min(MEGABYTE, headers.ration + 4096)
            if info.isfile() and not info.issparse() and info.size <= MAX_FILE:
                stream.seek(info.offset_data)
                yield info.name, info.size, stream.read(info.size)
            elif not info.isdir():
                yield info.name, info.size, "it is a link, or a file that is sparse or over 400 MB"
    # tarfile takes a damaged header for the end. The true end is zeros, and then the checksum.
    if set(stream.read(MEGABYTE)) != {0}:
        raise tarfile.ReadError


def _refuse(reason: str) -> bytes:
    raise FacecoreError(reason)
