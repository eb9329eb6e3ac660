"""Names for the kinds of value that the engine passes around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Pixels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]
Shape = tuple[int, int]  # height, width
Progress = Callable[[int, int], None]  # called with the steps done and the total
