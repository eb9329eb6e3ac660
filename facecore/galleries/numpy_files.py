"""Read the arrays of .npy and .npz files. No pickle is ever opened."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.errors import FacecoreError
from facecore.galleries.archives import MAX_FILE
from facecore.galleries.sources import Entry, inside_zip

Variables = dict[str, NDArray[Any]]


def read_npz(entry: Entry) -> Variables:
    inside = inside_zip(entry)
    if sum(member.size for member in inside) > MAX_FILE:
        raise FacecoreError(f"Unpacked, {entry.path.name} is over the limit of 400 MB.")
    try:
        return {member.path.stem: _array(member) for member in inside}
    except FacecoreError as error:
        raise FacecoreError(f"In {entry.path.name}, {error}") from error


def read_npy(entry: Entry) -> Variables:
    """Its one array has the file's name."""
    return {entry.path.stem: _array(entry)}


def _array(entry: Entry) -> NDArray[Any]:
    """Unlike `np.load`, this sets no memory aside for what the header merely declares."""
    name, file = entry.path.name, io.BytesIO(data := entry.content())
    try:
        first = np.lib.format.read_magic(file) == (1, 0)
        header = (
            np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        )
        shape, fortran, dtype = header(file)
        if not dtype.hasobject:
            array = np.frombuffer(data, dtype, math.prod(shape), file.tell())
            return array.reshape(shape, order="F" if fortran else "C")
    except Exception as error:  # the header is Python text, which fails in many ways
        raise FacecoreError(f"{name} is damaged, cut short or not a NumPy file.") from error
    raise FacecoreError(
        f"{name} holds pickled objects, which are not safe to open. Save it as an array of "
        "numbers, or of text with astype(str)."
    )
