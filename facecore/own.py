"""Call a function that the user wrote, and check its answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats
from facecore.catalogue import Part
from facecore.errors import DeclinedError


def call_own(
    record: Part, shape: tuple[int | None, ...], *arrays: NDArray[Any], finite: bool = True
) -> Floats:
    """Return the function's answer, which must have this `shape`; None allows any length."""
    # Copies, because other methods share these arrays and the function may write to them.
    answer = record.load()(*(array.copy() for array in arrays))
    wanted = f"{record.label} must return an array of numbers of shape {shape}".replace("None", "n")
    try:
        values = np.array(answer, dtype=np.float64)
    except (TypeError, ValueError):
        raise DeclinedError(f"{wanted}, not a {type(answer).__name__}.") from None
    lengths = zip(shape, values.shape, strict=False)
    if values.ndim != len(shape) or any(n not in (None, found) for n, found in lengths):
        raise DeclinedError(f"{wanted}, not {values.shape}.")
    if np.isnan(values).any() or (finite and np.isinf(values).any()):
        raise DeclinedError(f"{record.label} returned NaN or infinity for these photos.")
    return values
