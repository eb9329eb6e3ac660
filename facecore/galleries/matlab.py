"""Read the variables of the MATLAB files in which face sets are often shared."""

import os
import subprocess
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.errors import FacecoreError
from facecore.galleries import matlab_worker
from facecore.galleries.numpy_files import Variables, read_npz
from facecore.galleries.sources import Entry, in_memory

AR_NAMES = ("Y_train", "label_train", "Y_test", "label_test")
PATIENCE = 120  # seconds


def read_variables(entry: Entry, names: tuple[str, ...]) -> list[NDArray[Any]]:
    """Return these variables of a MATLAB file, which must be plain numbers."""
    found = read_mat(entry)
    if not set(names) <= set(found):
        raise FacecoreError(f"{entry.path.name} has no variables {'/'.join(names)}.")
    wanted = [found[name] for name in names]
    if not all(array.dtype.kind in "uif" and np.isfinite(array).all() for array in wanted):
        raise FacecoreError(f"{'/'.join(names)} in {entry.path.name} must hold plain numbers.")
    return wanted


def read_mat(entry: Entry) -> Variables:
    """Return every array of numbers or text."""
    name = entry.path.name
    try:
        run = subprocess.run(
            [sys.executable, "-P", matlab_worker.__file__],
            input=entry.content(),
            capture_output=True,
            timeout=PATIENCE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise FacecoreError(f"{name} could not be read within two minutes.") from error
    if run.returncode == matlab_worker.NEWER_FORMAT:
        raise FacecoreError(f"{name} is MATLAB 7.3. Save it with -v7.")
    if run.returncode == matlab_worker.TOO_LARGE:
        raise FacecoreError(f"{name} is over the limit of 200 million numbers or 400 MB.")
    if run.returncode:
        raise FacecoreError(f"{name} is damaged or not a MATLAB file.")
    return read_npz(in_memory(name, run.stdout))
