"""How near is near enough? Learn it from the training photos, by holding people out."""

from dataclasses import dataclass, field, replace

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.errors import DeclinedError
from facecore.matching.distances import distance_class
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.work import in_parallel

FOLDS = 5
ENOUGH_STRANGERS = 400  # photos; a large gallery reaches this in one fold
# The promise is 5%. The whole gallery offers a stranger more faces to resemble than a fold
# does, and one person's photos are not independent, so the folds aim lower.
STRANGERS_NAMED = 0.01
FEWEST_PEOPLE, RELIABLE_PEOPLE, RELIABLE_PHOTOS = 4, 10, 40


@dataclass(frozen=True, eq=False)
class Calibration:
    """Distances from held-out photos to their own person, and to the nearest other person."""

    same: Floats = field(repr=False)
    other: Floats = field(repr=False)
    threshold: float | None  # None where the gallery is too small
    stricter: dict[str, float] = field(default_factory=dict)  # for people from another source
    warning: str = ""

    def limit(self, person: str) -> float | None:
        """The greatest distance at which this person is named."""
        return self.stricter.get(person, self.threshold)

    def passing(self, share: float) -> float | None:
        """The threshold that would name this share of the held-out strangers."""
        return float(np.quantile(self.other, share, method="lower")) if len(self.other) else None


def gate(recipe: Recipe) -> Recipe:
    """The recipe whose distance decides between known and unknown."""
    return replace(recipe, distance=distance_class(recipe.distance).judged_by or recipe.distance)


def calibrate(fold: Fold, recipe: Recipe) -> Calibration:
    """Return the threshold for a recipe, from the fold's training photos alone."""
    recipe = replace(recipe.space, distance=gate(recipe).distance)
    return fold.memo.get(("calibration", recipe), lambda: _calibrate(fold, recipe))


def _calibrate(fold: Fold, recipe: Recipe) -> Calibration:
    people = len(set(fold.labels))
    trials = fold.memo.get("trials", lambda: _trials(fold)) if people >= FEWEST_PEOPLE else []
    own: dict[int, float] = {}
    strangers: dict[int, float] = {}
    for measured in in_parallel(lambda trial: _measure(trial, recipe), trials):
        for position, known, distance in measured:
            (own if known else strangers)[position] = distance
    same, other = np.array(list(own.values())), np.array(list(strangers.values()))
    advice = f"Use at least {RELIABLE_PEOPLE} people and {RELIABLE_PHOTOS} photos, or add to ORL."
    if not strangers:
        warning = "The gallery is too small to calibrate, so even a stranger gets the nearest name."
        return Calibration(same, other, None, warning=f"{warning} {advice}")
    threshold = float(np.quantile(other, STRANGERS_NAMED, method="lower"))
    rough = people < RELIABLE_PEOPLE or len(other) < RELIABLE_PHOTOS
    warning = f"The gallery is too small to calibrate well: strangers may be named. {advice}"
    return Calibration(same, other, threshold, _stricter(fold, own, threshold), warning * rough)


def _measure(trial: Fold, recipe: Recipe) -> list[tuple[int, bool, float]]:
    """For each held-out photo: whether its person is known, and how far they, or anyone, are."""
    try:
        model = trial.model(recipe, keep=False)
    except DeclinedError:
        return []
    measured = []
    for position, row in zip(trial.test, model.nearest.distances(model.space.test), strict=True):
        mine = row[trial.labels == trial.task.labels[position]]
        measured.append((int(position), len(mine) > 0, float((mine if len(mine) else row).min())))
    return measured


def _stricter(fold: Fold, own: dict[int, float], threshold: float) -> dict[str, float]:
    """Tighten the limit for people photographed elsewhere than most of the gallery.

    A stranger in front of the same camera shares their light and sharpness, so is nearer to
    them than any held-out person was. Their limit is halfway to their own usual distance.
    """
    outsiders = fold.task.outsiders[fold.train]
    if outsiders.mean() > 0.5 or not own:
        return {}
    limits = {}
    for person in set(fold.labels[outsiders].tolist()):
        mine = [distance for at, distance in own.items() if fold.task.labels[at] == person]
        usual = float(np.median(mine or list(own.values())))
        limits[person] = min(threshold, (usual + threshold) / 2)
    return limits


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
