"""Long work: spread over the cores, watched while it runs, and ended when nobody waits for it.

In Python and the command nothing watches, and everything here simply runs.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from joblib import cpu_count

A = TypeVar("A")
T = TypeVar("T")

PATIENCE = 2.0  # seconds that a job goes on unwatched, so that a click does not restart it
GLANCE = 0.1  # seconds between two looks at something awaited
cores: Callable[[], int] = cache(cpu_count)


class Abandoned(BaseException):
    """Ends a job that nobody waits for. It is no `Exception`, so that nothing handles it."""


class Job(threading.Thread):
    """One computation in a thread of its own, which lasts while somebody calls `wait`."""

    def __init__(self, compute: Callable[[], Any], doing: str) -> None:
        super().__init__(daemon=True)
        self.compute, self.doing = compute, doing
        self.share: float | None = None  # how much is done, where that is known
        self.refusals = 0  # how often a part of it was refused for lack of memory
        self.last_watched = time.monotonic()
        self.outcome: Future[Any] = Future()

    def run(self) -> None:
        current_job.set(self)
        try:
            self.outcome.set_result(self.compute())
        except BaseException as error:
            self.outcome.set_exception(error)

    def wait(self, seconds: float) -> bool:
        """Return whether it has ended."""
        self.last_watched = time.monotonic()
        self.join(seconds)
        return not self.is_alive()

    def follow(self, other: "Job") -> None:
        """Wait on another job's result: keep that job going, and show its progress."""
        other.last_watched = max(other.last_watched, self.last_watched)
        self.doing, self.share = other.doing or self.doing, other.share


current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)
Watcher = Callable[[Job], None]  # starts a job, and waits for it
find_watcher: Callable[[], Watcher | None] = lambda: None  # noqa: E731 - the app replaces it


def watched(compute: Callable[[], T], doing: str = "") -> T:
    """Return `compute()`. If a visitor is waiting for it, it runs as a job that they can stop."""
    watcher = None if current_job.get() else find_watcher()
    if watcher is None:
        with saying(doing):
            return compute()
    job = Job(compute, doing)
    watcher(job)
    return job.outcome.result()  # type: ignore[no-any-return]


@contextmanager
def saying(doing: str) -> Iterator[None]:
    """Tell the watcher what is being done meanwhile, unless the job reports its own progress."""
    job = current_job.get()
    if job is None or not doing or job.share is not None:
        yield
        return
    before, job.doing = job.doing, doing
    try:
        yield
    finally:
        job.doing = before


def checkpoint() -> None:
    """End the current job here, if nobody waits for it any more."""
    job = current_job.get()
    if job and time.monotonic() - job.last_watched > PATIENCE:
        raise Abandoned


def note_refusal() -> None:
    if job := current_job.get():
        job.refusals += 1


def report(done: int, total: int) -> None:
    """A `Progress` that tells the current job's watcher, and is a checkpoint."""
    if job := current_job.get():
        job.share = done / max(total, 1)
    checkpoint()


def in_parallel(work: Callable[[A], T], items: Iterable[A]) -> list[T]:
    """Like `map`, on every core. NumPy and OpenCV release the interpreter while they work."""
    items = list(items)
    if len(items) == 1:
        return [work(items[0])]

    def one(item: A) -> T:
        checkpoint()
        return work(item)

    def run() -> list[T]:
        context = copy_context()
        with ThreadPoolExecutor(cores()) as pool:
            return list(pool.map(lambda item: context.copy().run(one, item), items))

    return watched(run)
