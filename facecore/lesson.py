"""A task made ready for showing: samples set aside, and models fitted on demand."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from facecore.errors import DeclinedError
from facecore.experiments.splits import MOST_FITTED_TWICE, place_in_class, teaching_split
from facecore.galleries.task import Task
from facecore.memo import Memo
from facecore.training.fold import Fold
from facecore.training.record import track_record
from facecore.training.verdict import recognise

T = TypeVar("T")
VERDICTS = ("pca", "pca90", "dpca", "best")


class Lesson:
    """`held_out` answers the samples and measures accuracy; `whole` answers a visitor's photo."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.held_out = Fold(task, *teaching_split(task))
        self.whole = self.held_out if len(task) > MOST_FITTED_TWICE else Fold(task)
        self.memo = Memo()
        test = self.held_out.test[task.found[self.held_out.test]]
        # Take the classes in turn, so that the next sample is a different one.
        turn = place_in_class(
            task, np.concatenate([test, np.setdiff1d(np.arange(len(task)), test)])
        )
        self.samples = test[np.argsort(turn[test], kind="stable")]

    def exhibit(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Call `compute` once for all visitors. Never pass it anything from a visitor's photo."""
        return self.memo.get((compute, arguments), lambda: compute(*arguments))

    def prepare(self, fold: Fold) -> None:
        """Fit ahead what a first look needs: the answer and the three cards."""
        for method in VERDICTS:
            with suppress(DeclinedError):
                recognise(fold, method, self.task.images[0])
                track_record(fold, method)
