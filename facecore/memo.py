"""Compute a thing once, however many visitors ask for it, within one budget of bytes."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast
from weakref import WeakSet

from facecore import memory
from facecore.errors import NoRoomError
from facecore.work import GLANCE, Job, checkpoint, current_job, watched

T = TypeVar("T")

BUDGET = memory.CAP // 2  # for the results of every memo together
# Past a fifth of the budget, results that are cheap to make again also go once they lie idle.
IDLE, QUICK = 12.0, 1.5  # seconds
CHEAP_BYTES = range(2 * 10**6, 50 * 10**6)  # less is not worth freeing; more is a large gallery's
# A result that holds a refusal for memory lasts this many times as long as it took to make.
RETRY_AFTER = 10
SMALL_OBJECTS = 20_000  # allowed for whatever a result holds besides arrays and text


@dataclass(eq=False)
class _Entry:
    value: Any
    blocks: dict[int, int]  # the size of each block of memory that it holds, by identity
    is_quick: bool  # to make again, which it never is if it holds a memo of further results
    last_used: float
    expires: float


class Memo:
    """Results by key. They go with the memo, or sooner if the budget needs their room."""

    # With no __dict__, a memo inside a result is not counted as part of that result.
    __slots__ = ("__weakref__", "_computing", "_entries")

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._computing: dict[Hashable, Job | None] = {}
        with _ledger.changed:
            _ledger.memos.add(self)

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()  # results can be computed again, so they do not travel

    def get(self, key: Hashable, compute: Callable[[], T], doing: str = "") -> T:
        """Return the result stored under `key`, calling `compute` if there is none."""
        entry = self._current(key) or watched(lambda: self._fill(key, compute), doing)
        entry.last_used = time.perf_counter()
        return cast(T, entry.value)

    def _current(self, key: Hashable) -> _Entry | None:
        entry = self._entries.get(key)
        return entry if entry and time.perf_counter() < entry.expires else None

    def _fill(self, key: Hashable, compute: Callable[[], Any]) -> _Entry:
        job = current_job.get()
        with _ledger.changed:
            while key in self._computing:
                if job and (owner := self._computing[key]):
                    job.follow(owner)
                checkpoint()
                _ledger.changed.wait(GLANCE)
            if entry := self._current(key):
                return entry
            self._computing[key] = job
        try:
            checkpoint()
            entry = _computed(compute, job)
            with _ledger.changed:
                self._entries[key] = entry
                _ledger.charge(SMALL_OBJECTS + sum(entry.blocks.values()))
            return entry
        finally:
            with _ledger.changed:
                del self._computing[key]
                _ledger.changed.notify_all()


def _computed(compute: Callable[[], Any], job: Job | None) -> _Entry:
    refusals = job and job.refusals
    started, value, ended = time.perf_counter(), compute(), time.perf_counter()
    parts, took = list(memory.parts_of(value)), ended - started
    is_quick = took < QUICK and not any(isinstance(part, Memo) for part in parts)
    expires = ended + RETRY_AFTER * took if job and job.refusals != refusals else math.inf
    return _Entry(value, memory.blocks_in(parts), is_quick, ended, expires)


class _Ledger:
    """Every memo in the process, and a bound on what they hold."""

    def __init__(self) -> None:
        self.memos: WeakSet[Memo] = WeakSet()
        self.changed = threading.Condition()
        self.room = 0  # what may be added before it is time to count again

    def charge(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            self.room = min(BUDGET - self.trim(int(0.9 * BUDGET)), BUDGET // 40)

    def trim(self, room: int) -> int:
        """Keep the most recently used results that fit in `room`, and return their size."""
        held = [(entry, memo, key) for memo in self.memos for key, entry in memo._entries.items()]
        counted: set[int] = set()
        total, lately = 0, time.perf_counter() - IDLE
        for entry, memo, key in sorted(held, key=lambda item: -item[0].last_used):
            size = SMALL_OBJECTS + sum(entry.blocks[b] for b in entry.blocks.keys() - counted)
            is_spare = entry.last_used < lately and entry.is_quick and size in CHEAP_BYTES
            if total and total + size > (min(room, BUDGET // 5) if is_spare else room):
                del memo._entries[key]
            else:
                total += size
                counted.update(entry.blocks)
        return total


_ledger = _Ledger()


def make_room(size: int) -> int:
    """Free this many bytes under the cap, if forgetting results can. Return how many could be."""
    short = size - memory.unused()
    if short <= 0:
        return size
    with _ledger.changed:
        held = _ledger.trim(memory.CAP)
        if held >= short:
            _ledger.trim(held - short)
    return min(size, size - short + held)


def require_room(size: int) -> None:
    """In the app, refuse what a visitor brings if it would not fit under the cap."""
    if memory.is_capped and size > memory.SLIGHT and (room := make_room(size)) < size:
        raise NoRoomError(
            f"This needs about {size / memory.GB:.1f} GB, and the app has "
            f"{max(room, 0) / memory.GB:.1f} GB to spare. Bring less, or try again later."
        )
