"""Run one long library call in a process of its own.

A thread cannot be interrupted inside LAPACK or libsvm, but a process can be ended at once. Its
working memory goes with it, and if the system ends it, the server lives on.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

from facecore.errors import DeclinedError
from facecore.work import GLANCE, checkpoint

T = TypeVar("T")


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Return `function(*arguments)`. All of them travel through pipes, never through a file."""
    pipe, line = subprocess.PIPE, [sys.executable, "-m", __name__]
    home = Path(__file__).parents[1]  # where a clone that is not installed finds the package
    with (
        ThreadPoolExecutor(1) as courier,
        subprocess.Popen(
            line, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=home
        ) as child,
    ):

        def exchange() -> Any:
            assert child.stdin and child.stdout
            pickle.dump((function, arguments), child.stdin, pickle.HIGHEST_PROTOCOL)
            child.stdin.flush()
            return pickle.load(child.stdout)

        answer = courier.submit(exchange)
        try:
            while not wait([answer], GLANCE).done:
                checkpoint()
        finally:
            child.kill()
            wait([answer])
    if isinstance(answer.exception(), OSError | EOFError | pickle.UnpicklingError):
        raise DeclinedError("The system ended this work, probably for lack of memory.")
    result, error = answer.result()
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _serve() -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    # The input closes when the server ends, however it ends.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
    outcome: tuple[Any, Exception | None]
    try:
        outcome = function(*arguments), None
    except Exception as error:
        outcome = None, error
    del arguments
    pickle.dump(outcome, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()


if __name__ == "__main__":
    _serve()
