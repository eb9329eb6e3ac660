"""A task made ready for showing: samples set aside, and models fitted on demand."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np

from facecore.experiments.splits import MOST_FITTED_TWICE, place_in_class, teaching_split
from facecore.experiments.uncertainty import interval_by_person
from facecore.galleries.task import Task
from facecore.memo import Memo
from facecore.recipe import Recipe
from facecore.training.fold import Fold

T = TypeVar("T")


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

    def accuracy(self, recipe: Recipe) -> tuple[float, float, float] | None:
        """Return the held-out accuracy and its 95% interval, if any photo is held out."""

        def measure() -> tuple[float, float, float]:
            correct = self.held_out.correct(recipe)
            people = self.task.groups[self.held_out.test]
            return float(correct.mean()), *interval_by_person(correct, people)

        return self.memo.get(("accuracy", recipe), measure) if len(self.held_out.test) else None
