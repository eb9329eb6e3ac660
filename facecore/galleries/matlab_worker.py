"""Turn the MATLAB file on standard input into a NumPy archive on standard output.

It runs as a process of its own, because SciPy's reader crashes on some damaged files.
"""

import io
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

NEWER_FORMAT, TOO_LARGE = 73, 74  # exit statuses
MAX_NUMBERS, MAX_BYTES, MAX_MEMORY = 200_000_000, 400 * 1024**2, 1536 * 1024**2


def plain(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield the arrays of numbers or text that a variable holds, in a struct or cells too."""
    if not isinstance(value, np.ndarray) or not value.size:
        return
    if value.dtype.names:
        for field in value.dtype.names:
            inner = value[field].flat[0] if value.size == 1 else value[field]
            yield from plain(field, inner)
    elif value.dtype.kind != "O":
        yield name, value
    elif all(isinstance(cell, np.ndarray) and cell.dtype.kind in "uifU" for cell in value.flat):
        cells = list(value.flat)
        if all(cell.size == 1 for cell in cells):
            yield name, np.array([cell.item() for cell in cells])
        elif len({cell.shape[:2] for cell in cells}) == 1 and min(cells[0].shape) > 1:
            yield name, np.dstack(cells)
            if any(cell.ndim == 3 for cell in cells):  # a cell for each person, as UMIST has
                counts = [np.atleast_3d(cell).shape[2] for cell in cells]
                yield "person", np.repeat(np.arange(1, len(cells) + 1), counts)


def main() -> int:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold someone's photos
        limits = (*resource.getrlimit(resource.RLIMIT_DATA), MAX_MEMORY)
        resource.setrlimit(resource.RLIMIT_DATA, (min(n for n in limits if n > 0),) * 2)
    from scipy.io import loadmat, whosmat

    file = io.BytesIO(sys.stdin.buffer.read())
    try:
        if sum(math.prod(shape) for _, shape, _ in whosmat(file)) > MAX_NUMBERS:
            return TOO_LARGE
    except NotImplementedError:
        return NEWER_FORMAT
    variables = loadmat(file).items()
    arrays: dict[str, Any] = dict(
        pair for n, v in variables if n[:2] != "__" for pair in plain(n, v)
    )
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES:
        return TOO_LARGE
    # The prefix keeps a variable called "file" from being taken for the argument.
    np.savez(sys.stdout.buffer, **{f"mat/{name}": array for name, array in arrays.items()})
    return 0


if __name__ == "__main__":
    sys.exit(main())
