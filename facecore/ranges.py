"""The values that each numerical option may take, in a recipe and in an estimator alike."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

from facecore.errors import FacecoreError

Range = tuple[str, Callable[[Any], bool]]


def _whole(least: int) -> Range:
    return f"a whole number from {least}", lambda n: isinstance(n, Integral) and int(n) >= least


def _real(words: str, holds: Callable[[float], bool]) -> Range:
    return words, lambda n: isinstance(n, Real) and holds(float(n))


def _optional(allowed: Range) -> Range:
    return allowed[0], lambda n: n is None or allowed[1](n)


_SHARE = _real("a share above 0 and at most 1", lambda n: 0 < n <= 1)
RANGES: dict[str, Range] = {
    "components": _optional(_whole(1)),
    "n_components": _optional(_whole(1)),
    "neighbours": _whole(1),
    "skip": _whole(0),
    "split": _optional(_whole(1)),
    "cutoff": _SHARE,
    "energy": _optional(_SHARE),
    "shrinkage": _real("from 0 to 1", lambda n: 0 <= n <= 1),
    "ridge": _real("a number from 0", lambda n: 0 <= n < math.inf),
    "picked": (
        "a list of different component numbers, from 1",
        lambda numbers: all(map(_whole(1)[1], numbers)) and len(set(numbers)) == len(numbers),
    ),
}


def check_ranges(options: Mapping[str, Any]) -> None:
    """Refuse the first option that is out of its range."""
    for name in RANGES.keys() & options.keys():
        words, holds = RANGES[name]
        if not holds(options[name]):
            raise FacecoreError(f"The option {name} is {words}, not {options[name]!r}.")
