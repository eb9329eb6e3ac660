"""Try training photos as if they were new: as a known person's, and as a stranger's."""

from typing import NamedTuple

import numpy as np

from facecore.arrays import Indices
from facecore.errors import DeclinedError
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.work import in_parallel

FOLDS = 5
ENOUGH_STRANGERS = 400  # photos; a large gallery reaches this in one fold


class Attempt(NamedTuple):
    """What a model that never saw a photo makes of it."""

    position: int  # in the task
    candidate: str  # the nearest person
    distance: float  # to the candidate
    own: float | None  # the distance to its own person; None if they were held out whole


def attempts_by_refitting(fold: Fold, recipe: Recipe) -> list[Attempt]:
    """Hold photos and people out, and fit the recipe again without them."""
    trials = fold.memo.get("trials", lambda: _trials(fold))
    attempts = in_parallel(lambda trial: _attempts(trial, recipe), trials)
    return list({(a.position, a.own is None): a for some in attempts for a in some}.values())


def _attempts(trial: Fold, recipe: Recipe) -> list[Attempt]:
    try:
        model = trial.model(recipe, keep=False)
    except DeclinedError:
        return []
    people = model.nearest.classes_.tolist()
    attempts = []
    for position, row in zip(trial.test, model.class_distances(model.space.test), strict=True):
        person = trial.task.labels[position]
        own = float(row[people.index(person)]) if person in people else None
        attempts.append(Attempt(int(position), people[row.argmin()], float(row.min()), own))
    return attempts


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
