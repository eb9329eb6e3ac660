"""What a method answered on the test photos, and what can be concluded from that."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from facecore.arrays import Floats, Indices, Labels, Mask
from facecore.experiments.uncertainty import chance_of_lead, interval_by_person
from facecore.galleries.task import Task


@dataclass(frozen=True, eq=False)
class Result:
    """One row for each test photo of each split. Classes are numbered as in `classes`."""

    task: Task = field(repr=False)
    recipe: Any  # a Recipe, or the scikit-learn classifier that was given
    split: str
    tested: Indices = field(repr=False)
    nearest: Indices = field(repr=False)  # the nearest training photo
    scores: Floats = field(repr=False)  # (rows, classes), highest best; -inf if not offered
    notes: tuple[str, ...] = ()
    seed: int = 0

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
        """The 95% interval by person. A photo that is tested again adds no new face."""
        people = self.task.groups[self.tested]
        return interval_by_person(self.correct, people, len(np.unique(self.tested)))

    @cached_property
    def ranks(self) -> Floats:
        """Where the right class came, from 1; infinite where it could not be given."""
        order = np.argsort(-self.scores, axis=1, kind="stable")
        ranks = 1.0 + np.argmax(order == self.truth[:, None], axis=1)
        return np.where(np.isfinite(self.scores[np.arange(self.n_test), self.truth]), ranks, np.inf)

    def by_subset(self) -> dict[str, tuple[float, int]]:
        """The accuracy and the number of tests in each subset, as Yale B's results are told."""
        subsets = np.array(self.task.subsets)[self.tested]
        members = {str(name): subsets == name for name in np.unique(subsets)}
        return {name: (float(self.correct[m].mean()), int(m.sum())) for name, m in members.items()}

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

    def det(self) -> tuple[Floats, Floats]:
        """False accept and false reject rates: the ROC, told by its two errors."""
        false_accepts, true_accepts = self.roc()
        return false_accepts, 1 - true_accepts

    @cached_property
    def auc(self) -> float:
        """The area under the ROC: the chance that a true claim outscores a false one."""
        false_accepts, true_accepts = self.roc()
        return float(np.trapezoid(true_accepts, false_accepts))

    @cached_property
    def eer(self) -> float:
        """The equal error rate: where false accepts and false rejects are as common."""
        false_accepts, false_rejects = self.det()
        return float(np.interp(0, false_accepts - false_rejects, false_accepts))


def paired_test(a: Result, b: Result) -> tuple[int, int, float]:
    """Return the photos on which each does better, and the chance of so large a lead by person."""
    if not np.array_equal(a.tested, b.tested):
        raise ValueError("A paired test needs both results on the same splits.")
    leads = a.correct.astype(float) - b.correct
    by_photo = np.bincount(a.tested, leads)
    chance = chance_of_lead(leads, a.task.groups[a.tested])
    return int(np.sum(by_photo > 0)), int(np.sum(by_photo < 0)), chance
