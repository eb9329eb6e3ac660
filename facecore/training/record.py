"""A method's track record: what someone who tries it on this gallery should expect."""

from dataclasses import dataclass

import numpy as np

from facecore.arrays import Indices, Labels, Mask
from facecore.experiments.splits import teaching_split
from facecore.galleries.gallery import SIMULATED
from facecore.galleries.task import PERSON
from facecore.recipe import PRESETS, Recipe, as_recipe
from facecore.training.fold import Fold
from facecore.training.threshold import (
    FEWEST_PEOPLE,
    STRANGERS_NAMED,
    calibrate,
    default_gate,
    has_known_scale,
)

# These describe brightness itself, so what they learn holds only for the gallery's own camera.
TIED_TO_CAMERA = ("pixels", "dct")
ONE_SITTING = 0.55  # a cosine distance, under which a person's photos are those of one sitting


@dataclass(frozen=True)
class TrackRecord:
    """`right`, `wrong` and `unknown` are shares of `photos` that were held out of training."""

    right: float
    wrong: float
    unknown: float
    strangers: float | None  # the share that get a name; None if there are too few to try
    photos: int
    carries_over: bool  # whether to expect as much of a new photo from elsewhere
    caveat: str


def track_record(fold: Fold, method: str | Recipe) -> TrackRecord | None:
    """Measure a method at its default threshold; None if no photo can be spared.

    Where people were added to a larger set, the figures are those of the added people.
    """
    recipe = as_recipe(method)
    return fold.memo.get(("record", recipe), lambda: _measure(fold, recipe))


def _measure(fold: Fold, recipe: Recipe) -> TrackRecord | None:
    task, strangers = fold.task, None
    judge = default_gate(fold, recipe) if task.label == PERSON else None
    if judge == recipe and not len(fold.test):
        positions, candidates, named = _from_calibration(fold, recipe)
    else:
        tested = _with_test_photos(fold)
        positions, (candidates, named) = tested.test, answers_on_test_photos(tested, recipe)
    if judge:
        strangers = _strangers_named(fold, judge)
    counted = task.outsiders[positions] | (not task.outsiders[positions].any())
    if not counted.any():
        return None
    right = (named & (candidates == task.labels[positions]))[counted].mean()
    unknown = 1 - named[counted].mean()
    caveat = _caveat(fold, recipe, positions[counted])
    shares = float(right), float(max(0, 1 - right - unknown)), float(unknown)
    return TrackRecord(*shares, strangers, int(counted.sum()), not caveat, caveat)


def _from_calibration(fold: Fold, recipe: Recipe) -> tuple[Indices, Labels, Mask]:
    """Setting the threshold has already tried the known people's photos."""
    calibration = calibrate(fold, recipe)
    known = calibration.attempts.known
    return known.positions, known.candidates, calibration.names(known.candidates, known.distances)


def _with_test_photos(fold: Fold) -> Fold:
    if len(fold.test):
        return fold
    return fold.task.memo.get("held out", lambda: Fold(fold.task, *teaching_split(fold.task)))


def answers_on_test_photos(fold: Fold, recipe: Recipe) -> tuple[Labels, Mask]:
    """Return each test photo's candidate and whether it is named, as `recognise` would."""
    if not len(fold.test):
        return fold.labels[:0], np.empty(0, bool)
    model = fold.model(recipe)
    candidates, named = model.classifier.predict(model.space.test), fold.task.found[fold.test]
    if fold.task.label == PERSON:
        judge = fold.model(default_gate(fold, recipe))
        chosen = np.searchsorted(judge.nearest.classes_, candidates)
        distances = judge.class_distances(judge.space.test)[np.arange(len(chosen)), chosen]
        named &= calibrate(fold, judge.recipe).names(candidates, distances)
    return candidates, named


def _strangers_named(fold: Fold, judge: Recipe) -> float | None:
    calibration = calibrate(fold, judge)
    strangers = calibration.attempts.strangers
    people, other = fold.task.labels[strangers.positions], strangers.distances
    if len(set(people)) < FEWEST_PEOPLE:
        return None
    if has_known_scale(judge):
        return float(calibration.names(strangers.candidates, other).mean())
    # A quantile always passes the share that it was set to. So set it without each person in turn.
    order, passing = np.argsort(other), 0
    people, other = people[order], other[order]
    for person in np.unique(people):
        rest = other[people != person]
        passing += np.sum(other[people == person] <= rest[int(STRANGERS_NAMED * (len(rest) - 1))])
    return float(passing / len(other))


def _caveat(fold: Fold, recipe: Recipe, tried: Indices) -> str:
    if fold.task.note == SIMULATED:
        return "Measured on simulated light, so it may not hold for a real photo."
    if recipe.features in TIED_TO_CAMERA:
        if fold.task.label != PERSON:
            return "On a photo from another camera, pixels do little better than chance."
        return "It holds only for photos as alike as the gallery's own: same camera, same light."
    if fold.task.label == PERSON and fold.task.outsiders[tried].any():
        known = calibrate(fold, PRESETS["best"]).attempts.known
        own = known.own[np.isin(known.positions, tried)]
        if len(own) and np.median(own) < ONE_SITTING:
            return "Measured on photos that are much alike. Expect less in other light."
    return ""
