"""Compute a thing once, however many threads ask for it, within one budget of bytes."""

import itertools
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numpy as np

T = TypeVar("T")

BUDGET = 1_000_000_000  # bytes, for the results of every memo together
SMALL_OBJECTS = 20_000  # allowed for whatever a result holds besides arrays and text


@dataclass(eq=False)
class _Entry:
    value: Any
    blocks: dict[int, int]  # the size of each block of memory that it holds, by identity
    last_used: int


class Memo:
    """Results by key. They go with the memo, or sooner if the budget needs their room."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._computing: set[Hashable] = set()
        with _ledger.changed:
            _ledger.memos.add(self)

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()  # results can be computed again, so they do not travel

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result stored under `key`, calling `compute` if there is none."""
        with _ledger.changed:
            _ledger.changed.wait_for(lambda: key not in self._computing)
            if entry := self._entries.get(key):
                entry.last_used = next(_ledger.clock)
                return cast(T, entry.value)
            self._computing.add(key)
        try:
            value = compute()
            blocks = blocks_in(value)
            with _ledger.changed:
                self._entries[key] = _Entry(value, blocks, next(_ledger.clock))
                _ledger.charge(SMALL_OBJECTS + sum(blocks.values()))
            return value
        finally:
            with _ledger.changed:
                self._computing.remove(key)
                _ledger.changed.notify_all()


class _Ledger:
    """Every memo in the process, and a bound on what they hold."""

    def __init__(self) -> None:
        self.memos: WeakSet[Memo] = WeakSet()
        self.changed = threading.Condition()
        self.clock = itertools.count()
        self.at_most = 0  # shared and freed results make the true figure smaller

    def charge(self, size: int) -> None:
        self.at_most += size
        if self.at_most > BUDGET:
            self.at_most = self.trim(int(0.9 * BUDGET))

    def trim(self, room: int) -> int:
        """Keep the most recently used results that fit in `room`, and return their size."""
        held = [(e, memo, key) for memo in self.memos for key, e in memo._entries.items()]
        counted: set[int] = set()
        total = 0
        for entry, memo, key in sorted(held, key=lambda item: -item[0].last_used):
            size = SMALL_OBJECTS + sum(entry.blocks[b] for b in entry.blocks.keys() - counted)
            if total and total + size > room:
                del memo._entries[key]
            else:
                total += size
                counted.update(entry.blocks)
        return total


_ledger = _Ledger()


def blocks_in(value: Any) -> dict[int, int]:
    """Find the arrays and long texts in a result, and return their sizes by identity."""
    blocks: dict[int, int] = {}
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            whole = item.base if isinstance(item.base, np.ndarray) else item
            blocks[id(whole)] = whole.nbytes
        elif isinstance(item, str | bytes):
            if len(item) > 1000:
                blocks[id(item)] = len(item)
        elif isinstance(item, tuple | list):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()
        elif type(item).__module__.startswith(("facecore", "sklearn")) and type(item) is not Memo:
            waiting += getattr(item, "__dict__", {}).values()
    return blocks
