"""How the program shares its cores. NumPy and OpenCV release the interpreter while they work."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")


def in_parallel(work: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """Like `map`, on every core."""
    items = list(items)
    if len(items) == 1:
        return [work(items[0])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def one_core_a_product() -> None:
    """Keep each matrix product on one core. Call before NumPy is imported.

    Where many threads multiply at once, OpenBLAS's own threads only make them queue.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
