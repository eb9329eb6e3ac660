"""What a method answered on the test photos, and what can be concluded from that."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.stats import binomtest

from facecore.arrays import Floats, Indices, Labels, Mask
from facecore.galleries.task import Task
from facecore.recipe import Recipe


def wilson(accuracy: float, count: int) -> tuple[float, float]:
    """The 95% Wilson interval for an accuracy measured on `count` photos."""
    low, high = binomtest(round(accuracy * count), count).proportion_ci(method="wilson")
    return min(float(low), accuracy), max(float(high), accuracy)


@dataclass(frozen=True, eq=False)
class Result:
    """One row for each test photo of each split. Classes are numbered as in `classes`."""

    task: Task = field(repr=False)
    recipe: Recipe
    split: str
    tested: Indices = field(repr=False)
    nearest: Indices = field(repr=False)  # the nearest training photo
    scores: Floats = field(repr=False)  # (rows, classes), highest best; -inf if not offered
    notes: tuple[str, ...] = ()

    @cached_property
    def classes(self) -> Labels:
        return np.unique(self.task.labels)

    @cached_property
    def truth(self) -> Indices:
        return np.searchsorted(self.classes, self.task.labels[self.tested])

    @cached_property
    def answers(self) -> Indices:
        """The class given to each row, or -1 where no face was found."""
        return np.where(self.task.found[self.tested], self.scores.argmax(axis=1), -1)

    @property
    def correct(self) -> Mask:
        return np.asarray(self.answers == self.truth)

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def n_test(self) -> int:
        return len(self.tested)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A photo tested in several repeats counts once: repeating adds no new faces."""
        return wilson(self.accuracy, len(np.unique(self.tested)))

    @cached_property
    def ranks(self) -> Floats:
        """Where the right class came, from 1; infinite where it could not be given."""
        order = np.argsort(-self.scores, axis=1, kind="stable")
        ranks = 1.0 + np.argmax(order == self.truth[:, None], axis=1)
        return np.where(np.isfinite(self.scores[np.arange(self.n_test), self.truth]), ranks, np.inf)

    def confusion(self) -> Indices:
        """Counts of true class (rows) against answer (columns), for photos with a face."""
        count, seen = len(self.classes), self.answers >= 0
        cells = self.truth[seen] * count + self.answers[seen]
        return np.bincount(cells, minlength=count**2).reshape(count, count)

    def cmc(self) -> Floats:
        """The share of photos whose class is among the first 1, 2, 3... answers."""
        ranks = np.arange(1, len(self.classes) + 1)
        return np.asarray(np.searchsorted(np.sort(self.ranks), ranks, side="right") / self.n_test)

    def roc(self) -> tuple[Floats, Floats]:
        """False and true accept rates, over every pair of a test photo and a claimed class."""
        from sklearn.metrics import roc_curve

        genuine = self.truth[:, None] == np.arange(len(self.classes))
        offered = np.isfinite(self.scores)
        scores = np.where(offered, self.scores, self.scores[offered].min(initial=0) - 1)
        false_accepts, true_accepts, _ = roc_curve(genuine.ravel(), scores.ravel())
        return false_accepts, true_accepts


def paired_test(a: Result, b: Result) -> tuple[int, int, float]:
    """Return the photos on which each does better, and the chance of so uneven a count.

    This is McNemar's exact test; over repeated splits it is the sign test on photos.
    """
    if not np.array_equal(a.tested, b.tested):
        raise ValueError("A paired test needs both results on the same splits.")
    lead = np.bincount(a.tested, a.correct.astype(float) - b.correct)
    wins, losses = int(np.sum(lead > 0)), int(np.sum(lead < 0))
    return wins, losses, float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
