"""What a fit will take, known before it starts, so that the app can queue it or refuse it."""

import bisect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from facecore.apart import apart
from facecore.errors import NoRoomError
from facecore.memo import make_room
from facecore.memory import GB, SLIGHT
from facecore.work import GLANCE, checkpoint, cores, current_job, note_refusal, saying

T = TypeVar("T")

PRODUCTS_A_SECOND = 2e10  # multiplications in a matrix product, on one core of a laptop
LONG = 3.0  # seconds; a longer fit runs apart, so that it can be stopped


class Cost(NamedTuple):
    """Rough, and meant to err high."""

    memory: float
    seconds: float


_running: list[Cost] = []
_turns = threading.Condition()
Estimate = Callable[[int, int, int], Cost]  # from the rows, their columns and the classes


def eigenproblem(rows: int, columns: int, classes: int) -> Cost:
    side = min(rows, columns)
    products = 1.5 * rows * columns * side + 2 * side**3
    return Cost(8 * (3 * rows * columns + 4 * side**2), products / PRODUCTS_A_SECOND)


def one_pass(rows: int, columns: int, classes: int) -> Cost:
    return Cost(8 * 3 * rows * columns, 0)


def dot_products(rows: int, columns: int, classes: int) -> Cost:
    return Cost(8 * rows * (columns + rows), rows**2 * columns / 2 / PRODUCTS_A_SECOND)


def _whitening(rows: int, columns: int, classes: int) -> Cost:
    """Single precision and a Cholesky factor, with the background's rows added."""
    rows += classes + 440
    side = min(rows, columns)
    products = 1.5 * rows * columns * side + side**3
    return Cost(4 * (6 * rows * columns + 5 * side**2), products / 2 / PRODUCTS_A_SECOND)


def _random_axes(rows: int, columns: int, classes: int) -> Cost:
    axes = min(columns, 5000)
    return Cost(8 * columns * (2 * rows + axes), rows * columns * axes / 8 / PRODUCTS_A_SECOND)


def _linear_svms(rows: int, columns: int, classes: int) -> Cost:
    if rows <= columns + 1:  # the closed form
        return Cost(8 * 4 * rows * max(columns, classes), 0)
    kernel = dot_products(rows, columns, classes)
    return Cost(kernel.memory + 8 * rows * (columns + 4 * classes) + GB / 3, kernel.seconds)


def _kernel_svm(rows: int, columns: int, classes: int) -> Cost:
    seconds = 4e-9 * rows**2 * columns + 2e-8 * rows * classes**2
    return Cost(
        8 * 6 * rows * (columns + classes) + 200 * classes**2 + min(GB / 5, 4 * rows**2), seconds
    )


# By the estimator's name, since importing them all is slow. Any other solves an eigenproblem.
ESTIMATES: dict[str, Estimate] = {
    "BackgroundWhitening": _whitening,
    "Centring": one_pass,
    "ComponentSelector": one_pass,
    "DPCA": _linear_svms,
    "KernelSVM": _kernel_svm,
    "RandomProjection": _random_axes,
}


def estimate_for(estimator: Any) -> Estimate:
    default = one_pass if hasattr(estimator, "distances") else eigenproblem
    return ESTIMATES.get(type(estimator).__name__, default)


def within_means(
    estimate: Estimate, size: tuple[int, int, int], function: Callable[..., T], *arguments: Any
) -> T:
    """Return `function(*arguments)`. For a visitor, it takes its turn, and only if it can fit."""
    cost = estimate(*size)
    if current_job.get() is None or (cost.memory < SLIGHT and cost.seconds < GLANCE):
        return function(*arguments)
    with _turn(cost, partial(_refusal, estimate, size)), saying(f"Training on {size[0]:,} faces"):
        return apart(function, *arguments) if cost.seconds > LONG else function(*arguments)


@contextmanager
def _turn(cost: Cost, refusal: Callable[[int], str]) -> Iterator[None]:
    """Wait for a core and for memory. One long fit runs at a time, so short ones never starve."""
    is_long = cost.seconds > LONG
    with saying("Waiting for other work to finish"), _turns:
        while True:
            checkpoint()
            alike = sum((other.seconds > LONG) == is_long for other in _running)
            if alike < (1 if is_long else cores()):
                wanted = int(cost.memory + sum(other.memory for other in _running))
                if (room := make_room(wanted)) == wanted:
                    break
                if not _running:
                    note_refusal()
                    raise NoRoomError(refusal(room))
            _turns.wait(GLANCE)
        _running.append(cost)
    try:
        yield
    finally:
        with _turns:
            _running.remove(cost)
            _turns.notify_all()


def _refusal(estimate: Estimate, size: tuple[int, int, int], room: int) -> str:
    rows, columns, classes = size

    def memory(count: int) -> int:
        return int(estimate(count, columns, min(classes, count)).memory)

    fitting = max(0, bisect.bisect(range(rows), room, key=memory) - 1)
    return (
        f"Training on {rows:,} faces of {columns:,} numbers each needs about "
        f"{memory(rows) / GB:.1f} GB, and the app has {max(room, 0) / GB:.1f} GB to spare. "
        f"About {fitting:,} faces would fit, or more at a smaller working size."
    )
