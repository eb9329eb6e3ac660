"""Fetch research sets into the user's cache. A set is stored whole and verified, or not at all."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from facecore.arrays import Progress
from facecore.errors import FacecoreError
from facecore.galleries import credits
from facecore.galleries.credits import Credit
from facecore.galleries.importer import import_gallery, survey
from facecore.galleries.known_sets import london_people
from facecore.galleries.sources import MAX_UPLOAD, from_uploads, in_memory
from facecore.galleries.storage import to_bytes, write_atomically

GITHUB = "https://raw.githubusercontent.com"
YALE_DIGEST = "4d7c61951939a7937fb10777831c603bf9d3c08cf61016eaa5c788784ebe8208"
AR_DIGEST = "655b1abd11df0cf0ac605b7102bd1ba0ea84fa7a12c125fa36262d6f92f30d7b"
RETRIES = 2
WRONG_CONTENT = "the content is not the expected one"


@dataclass(frozen=True)
class ResearchSet:
    """`prepare` fetches `file` from the folder `base`, verifies it and returns what to store."""

    credit: Credit
    base: str
    file: str
    stored_as: str
    prepare: Callable[[str, str, Progress], bytes]
    command: str  # takes the same file from the user's disk
    by_hand: str = ""

    @property
    def path(self) -> Path:
        cache = os.environ.get("FACECORE_CACHE") or user_cache_path("facecore")
        return Path(cache) / self.stored_as

    @property
    def where(self) -> str:
        return self.by_hand or f"{self.base}/{self.file}"


def download(name: str, progress: Progress = lambda done, total: None) -> Path:
    """Return the path of a research set, fetching it unless it is already cached."""
    wanted = SETS[name]
    if not wanted.path.is_file():
        try:
            data = wanted.prepare(
                os.environ.get("FACECORE_MIRROR") or wanted.base, wanted.file, progress
            )
            wanted.path.parent.mkdir(parents=True, exist_ok=True)
        except (FacecoreError, OSError) as error:
            raise FacecoreError(
                f"{wanted.credit.title} could not be downloaded: {str(error).rstrip('.')}. Get it "
                f"from {wanted.where} and upload it under Gallery → Import or open, or run: "
                f"facecore {wanted.command}"
            ) from error
        write_atomically(wanted.path, data)
    return wanted.path


class _RefusedError(Exception):
    """A failure that a second try would not mend. pooch retries any ValueError."""


class _Meter:
    """The progress bar that pooch expects."""

    def __init__(self, progress: Progress) -> None:
        self.progress, self.total, self.done = progress, 0, 0

    def update(self, size: int) -> None:
        self.done += size
        if self.done > MAX_UPLOAD:
            raise _RefusedError(WRONG_CONTENT)
        self.progress(self.done, max(self.total, self.done, 1))

    def reset(self) -> None:
        self.done = 0

    close = reset


def _fetch(base: str, file: str, progress: Progress = lambda done, total: None) -> bytes:
    import pooch  # slow to import, and most runs download nothing

    def attempt(address: str, output: Any, owner: Any) -> None:
        meter = _Meter(progress)
        try:
            pooch.HTTPDownloader(progressbar=meter, chunk_size=2**16, timeout=20)(
                address, output, owner
            )
        except OSError as error:
            if 400 <= _status(error) < 500:
                raise _RefusedError(f"the server answered {_status(error)}") from error
            raise

    pooch.get_logger().setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        remote = pooch.create(folder, f"{base}/", registry={file: None}, retry_if_failed=RETRIES)
        try:
            return Path(remote.fetch(file, downloader=attempt)).read_bytes()
        except _RefusedError as error:
            raise FacecoreError(str(error)) from error
        except OSError as error:
            status = _status(error)
            cause = (
                f"the server answered {status}" if status else "the connection failed or was cut"
            )
            raise FacecoreError(f"{cause}, in {RETRIES + 1} tries") from error


def _status(error: OSError) -> int:
    return int(getattr(getattr(error, "response", None), "status_code", 0))


def _yale(base: str, file: str, progress: Progress) -> bytes:
    entries = from_uploads([(file, _fetch(base, file, progress))])
    # Copies of the set differ in names and packing, so the pixels are what is checked.
    photos = (load() for load in survey(entries).loaders)
    digests = sorted({hashlib.sha256(photo.tobytes()).digest() for photo in photos})
    if hashlib.sha256(b"".join(digests)).hexdigest() != YALE_DIGEST:
        raise FacecoreError(WRONG_CONTENT)
    return to_bytes(import_gallery(entries, progress=progress)[0])


def _yale_64(base: str, file: str, progress: Progress) -> bytes:
    data = _fetch(base, file, progress)
    if survey([in_memory(file, data)]).credit != credits.YALE_64:
        raise FacecoreError(WRONG_CONTENT)
    return data


def _london(base: str, file: str, progress: Progress) -> bytes:
    entries = [in_memory(file, _fetch(base, file))]
    names = [
        f"inst/{folder}/{number}_{pose}.jpg"
        for number, _ in london_people(entries[0])
        for folder, pose in (("neutral_front", "03"), ("smiling_front", "08"))
    ]
    if not names:
        raise FacecoreError(WRONG_CONTENT)
    for done, name in enumerate(names, start=1):
        entries.append(in_memory(name, _fetch(base, name)))
        progress(done, len(names))
    # The commit in the address pins the content; this catches an error page in its place.
    gallery, report = import_gallery(entries, progress=progress)
    if report.skipped or "gender" not in gallery.label_names:
        raise FacecoreError(WRONG_CONTENT)
    return to_bytes(gallery)


def _ar(base: str, file: str, progress: Progress) -> bytes:
    data = _fetch(base, file, progress)
    if hashlib.sha256(data).hexdigest() != AR_DIGEST:
        raise FacecoreError(WRONG_CONTENT)
    return data


SETS = {
    "yale": ResearchSet(
        credits.YALE,
        "http://vision.ucsd.edu/datasets/yale_face_dataset_original",
        "yalefaces.zip",
        "yale.faces",
        _yale,
        "import yalefaces.zip -o yale.faces",
    ),
    "yale64": ResearchSet(
        credits.YALE_64,
        "http://www.cad.zju.edu.cn/home/dengcai/Data/Yale",
        "Yale_64x64.mat",
        "Yale_64x64.mat",
        _yale_64,
        "reproduce dpca --data Yale_64x64.mat",
    ),
    "london": ResearchSet(
        credits.LONDON,
        f"{GITHUB}/debruine/webmorphR.stim/fa8b78fda2d659bb74ce62fcd99c4407551d2a77",
        "data-raw/london_info.csv",
        "london.faces",
        _london,
        "import FOLDER -o london.faces",
        "https://doi.org/10.6084/m9.figshare.5047666.v5 (neutral_front, smiling_front and "
        "london_info.csv)",
    ),
    "ar": ResearchSet(
        credits.AR_FEATURES,
        f"{GITHUB}/tiepvupsu/tiepvupsu.github.io/886e72d1118fe3c4e0f7964d4b46b6c63579e92e"
        "/assets/21_kernelsvm/plt",
        "myARgender.mat",
        "myARgender.mat",
        _ar,
        "reproduce svm --data myARgender.mat",
    ),
}
GALLERY_SETS = ("yale", "yale64", "london")  # the AR features are not images
