"""Try training photos as if they were new: as a known person's, and as a stranger's."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Indices, Labels, Mask
from facecore.errors import DeclinedError
from facecore.galleries.task import Task
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.work import in_parallel

FOLDS = 5
ENOUGH_STRANGERS = 400  # photos; a large gallery reaches this in one fold


@dataclass(frozen=True, eq=False)
class Attempts:
    """What models that never saw them make of some photos."""

    positions: Indices  # in the task
    candidates: Labels  # the nearest person
    distances: Floats  # to the candidate
    own: Floats  # the distance to the photo's own person; infinite if they were held out whole

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, chosen: Mask | Indices) -> "Attempts":
        return Attempts(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def of(cls, task: Task, positions: Indices, people: Labels, distances: Floats) -> "Attempts":
        """From each photo's distance to each of the people."""
        own = np.where(task.labels[positions, None] == people, distances, np.inf).min(axis=1)
        return cls(positions, people[distances.argmin(axis=1)], distances.min(axis=1), own)

    @classmethod
    def joined(cls, parts: Iterable["Attempts"] = ()) -> "Attempts":
        none = cls(np.empty(0, np.intp), np.empty(0, str), np.empty(0), np.empty(0))
        columns = zip(*(vars(part).values() for part in (none, *parts)), strict=True)
        return cls(*map(np.concatenate, columns))

    @property
    def known(self) -> "Attempts":
        return self[np.isfinite(self.own)]

    @property
    def strangers(self) -> "Attempts":
        return self[np.isinf(self.own)]


def attempts_by_refitting(fold: Fold, recipe: Recipe) -> Attempts:
    """Hold photos and people out, and fit the recipe again without them."""
    trials = fold.memo.get("trials", lambda: _trials(fold))
    tried = Attempts.joined(in_parallel(lambda trial: _attempts(trial, recipe), trials))
    known = tried.known  # a person with few photos lends the same one to several trials
    return Attempts.joined(
        [known[np.unique(known.positions, return_index=True)[1]], tried.strangers]
    )


def _attempts(trial: Fold, recipe: Recipe) -> Attempts:
    try:
        model = trial.model(recipe, keep=False)
    except DeclinedError:
        return Attempts.joined()
    distances = model.class_distances(model.space.test)
    return Attempts.of(trial.task, trial.test, model.nearest.classes_, distances)


def _trials(fold: Fold) -> list[Fold]:
    """Each trial holds out a fifth of the people whole, and one photo of each of the others."""
    members = [fold.train[fold.labels == person] for person in dict.fromkeys(fold.labels)]
    trials: list[Fold] = []
    strangers = 0
    for turn in range(min(FOLDS, len(members))):
        held: list[Indices] = []
        for number, photos in enumerate(members):
            if number % FOLDS == turn:
                held.append(photos)
                strangers += len(photos)
            elif len(photos) > 2 or (len(photos) == 2 and (number // FOLDS + turn) % 2):
                held.append(photos[[turn * len(photos) // FOLDS]])
        test = np.concatenate(held)
        trials.append(Fold(fold.task, np.setdiff1d(fold.train, test), test, scores_only=True))
        if strangers >= ENOUGH_STRANGERS:
            break
    return trials
