"""Compute a thing once, however many threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")


class Memo:
    """The last `size` results by key. Threads that want the same key share one computation."""

    def __init__(self, size: int) -> None:
        self._cache: LRUCache[Hashable, Any] = LRUCache(size)
        self._lock = threading.Condition()

        @cached(self._cache, key=lambda key, _: key, condition=self._lock)
        def get(key: Hashable, compute: Callable[[], Any]) -> Any:
            return compute()

        self._get = get

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result stored under `key`, calling `compute` if there is none."""
        return cast(T, self._get(key, compute))

    def forget(self, unwanted: Callable[[Any], bool]) -> None:
        """Drop the results whose keys are `unwanted`."""
        with self._lock:
            for key in list(filter(unwanted, self._cache)):
                del self._cache[key]
