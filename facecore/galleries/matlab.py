"""Read the MATLAB files in which face sets are often shared."""

import hashlib
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries import credits
from facecore.galleries.credits import Credit
from facecore.galleries.gallery import MAX_PHOTOS, MAX_PIXELS, TOO_MANY, Photo
from facecore.galleries.layouts import yale_labels
from facecore.galleries.sources import MAX_UPLOAD, Entry
from facecore.galleries.task import PERSON

YALE_64_DIGEST = "6a9c3f543310dbc2edb4317dfc0c5326268f30bac43a06f7334435e5f8ee9ae4"
# The file names no conditions. This order is model-labelled, and reproduces the thesis.
YALE_64_ORDER = (
    *("centerlight", "surprised", "wink", "glasses", "happy", "leftlight"),
    *("noglasses", "normal", "rightlight", "sad", "sleepy"),
)
# The usual sizes that are not square, by pixel count: ORL, small ORL and Yale B.
OBLONG = {10304: (112, 92), 2576: (56, 46), 644: (28, 23), 32256: (192, 168)}
AR_NAMES = ("Y_train", "label_train", "Y_test", "label_test")


def read_variables(entry: Entry, *choices: tuple[str, ...]) -> list[NDArray[Any]]:
    """Return the first of these sets of numeric variables that the file has."""
    if entry.size > MAX_UPLOAD:
        raise FacecoreError(f"{entry.path.name} is over the limit of 300 MB.")
    data = entry.read()
    with _explained(entry):
        shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(data))}
    names = next((names for names in choices if set(names) <= set(shapes)), None)
    if names is None:
        wanted = " or ".join("/".join(names) for names in choices)
        hint = " It holds the AR features: `facecore reproduce svm` uses them."
        is_ar = set(AR_NAMES) <= set(shapes)
        raise FacecoreError(f"{entry.path.name} has no variables {wanted}.{hint * is_ar}")
    if sum(math.prod(shapes[name]) for name in names) > MAX_PIXELS:
        raise FacecoreError(f"{entry.path.name} holds over 200 million numbers, the limit.")
    if math.prod(shapes[names[-1]]) > MAX_PHOTOS:
        raise FacecoreError(TOO_MANY)
    with _explained(entry):
        loaded = loadmat(io.BytesIO(data), variable_names=names)
    variables = [np.asarray(loaded[name]) for name in names]
    if not all(v.dtype.kind in "uif" and v.size and np.isfinite(v).all() for v in variables):
        raise FacecoreError(f"{'/'.join(names)} in {entry.path.name} must hold plain numbers.")
    return variables


@contextmanager
def _explained(entry: Entry) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise FacecoreError(f"{entry.path.name} is MATLAB 7.3. Save it with -v7.") from error
    except (MatReadError, ValueError, OSError, TypeError, IndexError, zlib.error) as error:
        raise FacecoreError(f"{entry.path.name} is damaged or not a MATLAB file.") from error


def read_faces(entry: Entry) -> tuple[Credit, Pixels, list[Photo]]:
    """Return the credit, images and labels of a `fea`/`gnd` or `X`/`Y` file."""
    rows, people = read_variables(entry, ("fea", "gnd"), ("X", "Y"))
    people = people.ravel()
    if rows.ndim != 2 or len(people) not in rows.shape:
        raise FacecoreError(f"{entry.path.name} does not have one image for each label.")
    rows = rows if len(rows) == len(people) else rows.T
    side = math.isqrt(rows.shape[1])
    height, width = OBLONG.get(rows.shape[1], (side, side))
    if height * width != rows.shape[1]:
        raise FacecoreError(f"Rows of {rows.shape[1]} numbers are not square images.")
    low, high = float(rows.min()), float(rows.max())
    if low >= 0 and high <= 1:
        rows = rows * 255.0
    elif low < 0 or high > 255:
        rows = (rows.astype(np.float32) - min(low, 0)) * (255 / ((high - min(low, 0)) or 1))
    grey = np.ascontiguousarray(np.rint(rows) if rows.dtype.kind == "f" else rows, dtype=np.uint8)
    # MATLAB stores each image column by column.
    images = np.ascontiguousarray(grey.reshape(-1, width, height).transpose(0, 2, 1))

    if hashlib.sha256(grey.data).hexdigest() == YALE_64_DIGEST:
        pairs = [(f"subject{n:02}", condition) for n in range(1, 16) for condition in YALE_64_ORDER]
        return credits.YALE_64, images, [Photo(".".join(p), yale_labels(*p)) for p in pairs]
    names = [f"{person:.12g}" for person in people]
    photos = [Photo(f"{name}/{row}", {PERSON: name}) for row, name in enumerate(names, start=1)]
    return Credit(entry.path.stem, "", ""), images, photos
