"""How much memory the app may use, and what a result holds of it."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import psutil

GB = 10**9
# The server and its helper process together stay under this.
CAP = int(float(os.environ.get("FACECORE_MEMORY_GB", 4)) * GB)
HEADROOM = CAP // 8  # for the many small things that nobody reckons beforehand
SLIGHT = GB // 200  # not worth reckoning
is_capped = False  # only the app sets it


def unused() -> int:
    """What is left under the cap, or on the machine if that is less."""
    used = psutil.Process().memory_info().rss
    return min(CAP - HEADROOM - used, psutil.virtual_memory().available)


def parts_of(value: Any) -> Iterator[Any]:
    """Yield a result, and all that it holds in containers and in our or scikit-learn's objects."""
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        yield item
        if isinstance(item, tuple | list):
            # A long list is of one kind.
            is_plain = len(item) > 200 and not blocks_in(parts_of(item[0]))
            waiting += () if is_plain else item
        elif isinstance(item, dict):
            waiting += item.values()
        elif type(item).__module__.startswith(("facecore", "sklearn")):
            waiting += getattr(item, "__dict__", {}).values()


def blocks_in(parts: Iterable[Any]) -> dict[int, int]:
    """Find the arrays and long texts among a result's parts, and return their sizes by identity."""
    blocks: dict[int, int] = {}
    for item in parts:
        if isinstance(item, np.ndarray):
            whole = item.base if isinstance(item.base, np.ndarray) else item
            blocks[id(whole)] = whole.nbytes
        elif isinstance(item, str | bytes) and len(item) > 1000:
            blocks[id(item)] = len(item)
    return blocks
