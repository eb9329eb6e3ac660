"""How near is near enough? Learn it from the training photos, by holding people out."""

from dataclasses import dataclass, field

import numpy as np

from facecore.arrays import Floats, Labels, Mask
from facecore.matching.distances import distance_class
from facecore.recipe import PRESETS, Recipe
from facecore.training.attempts import Attempts, attempts_by_refitting
from facecore.training.fold import Fold
from facecore.training.forgetting import attempts_by_forgetting

FEWEST_PEOPLE, RELIABLE_PEOPLE = 4, 10
MOST_PHOTOS_REFITTED = 2000  # beyond this, calibrating by fitting again would double a long wait
# The promise is 5%. The whole gallery offers a stranger more faces to resemble than a fold
# does, and one person's photos are not independent, so the folds aim lower.
STRANGERS_NAMED = 0.01
# After background whitening, cosines mean much the same in every gallery. Strangers stay under
# the first on other cameras, and under the second in front of the person's own camera and wall.
ANY_CAMERA, SAME_CAMERA = 0.195, 0.29
SHARE_OF_OWN = 0.66  # of the cosine between a person's own photos
DOUBT = 0.45  # of the way from the limit to an unrelated face


@dataclass(frozen=True, eq=False)
class Calibration:
    """The greatest distances at which people are named, and the attempts that set them."""

    attempts: Attempts = field(repr=False)
    threshold: float | None  # None where the gallery is too small
    personal: dict[str, float] = field(default_factory=dict)  # limits in the threshold's place
    unrelated: float = 1.0  # how far a face is that has nothing to do with anyone

    @property
    def same(self) -> Floats:
        """Distances from held-out photos to their own person."""
        return self.attempts.known.own

    @property
    def other(self) -> Floats:
        """Distances from held-out people's photos to the nearest person."""
        return self.attempts.strangers.distances

    def limit(self, person: str) -> float | None:
        """The greatest distance at which this person is named."""
        return self.personal.get(person, self.threshold)

    def names(self, people: Labels, distances: Floats) -> Mask:
        """Whether faces at these distances from these people get their names."""
        limits = (self.limit(person) for person in people.tolist())
        return np.asarray(distances <= [np.inf if limit is None else limit for limit in limits])

    def doubt(self, limit: float) -> float:
        """The greatest distance at which a face that is not named may still be the person."""
        return limit + DOUBT * max(0.0, self.unrelated - limit)

    def passing(self, share: float) -> float | None:
        """The threshold that would name this share of the held-out strangers."""
        return float(np.quantile(self.other, share, method="lower")) if len(self.other) else None


def gate(recipe: Recipe) -> Recipe:
    """The recipe whose distance, in the same space, decides between known and unknown."""
    if recipe.part("subspace").background:
        return recipe.tuned(classifier="mean", distance="cosine")
    distance = distance_class(recipe.distance).judged_by or recipe.distance
    classifier = "mean" if recipe.classifier == "mean" else "nearest"
    return recipe.tuned(classifier=classifier, neighbours=1, distance=distance)


def default_gate(fold: Fold, recipe: Recipe) -> Recipe:
    """The recipe's own gate if the gallery can calibrate it soon, or else that of `best`."""
    own = gate(recipe)
    suits = fold.class_count >= RELIABLE_PEOPLE and len(fold.train) <= MOST_PHOTOS_REFITTED
    if has_known_scale(own) or (suits and calibrate(fold, own).threshold is not None):
        return own
    return PRESETS["best"]


def calibrate(fold: Fold, recipe: Recipe) -> Calibration:
    """Return the threshold for a recipe, from the fold's training photos alone."""
    recipe = gate(recipe)
    rule = _by_likeness if has_known_scale(recipe) else _by_quantile
    return fold.memo.get(("calibration", recipe), lambda: rule(fold, recipe))


def has_known_scale(recipe: Recipe) -> bool:
    """Whether the recipe is `best`, whose distances need no large gallery to be judged."""
    return recipe.tuned(light="none") == PRESETS["best"]


def _by_likeness(fold: Fold, recipe: Recipe) -> Calibration:
    """Measure strangers where a source has enough people; judge the rest by their own photos.

    An added person is always judged so too. Whoever next sits at their camera shares their light
    and wall, and is nearer to them than anyone in the gallery.
    """
    attempts, labels = attempts_by_forgetting(fold, recipe), fold.task.labels
    added = set(fold.labels[fold.task.outsiders[fold.train]].tolist())
    known, strangers = attempts.known, attempts.strangers
    needed: dict[str, float] = {}
    for people in (set(fold.labels.tolist()) - added, added):
        measured = 0.0
        if len(people) >= RELIABLE_PEOPLE:
            theirs = np.isin(labels[strangers.positions], list(people))
            measured = _tail(1 - strangers.distances[theirs])
        needed |= dict.fromkeys(people, measured)
        if people is added or len(people) < RELIABLE_PEOPLE:
            for person in people:
                own = known.own[labels[known.positions] == person]
                needed[person] = max(measured, _from_own(own))
    limits = {person: 1 - cosine for person, cosine in needed.items()}
    return Calibration(attempts, float(np.median(list(limits.values()))), limits)


def _tail(cosines: Floats) -> float:
    """Return a cosine that about 2% of such strangers reach, or fewer if few were seen.

    It lies a steady step above their upper quartile. The highest few cosines have only a small
    say, since one pair of look-alikes, or one person under two names, would decide them.
    """
    quartile, highest = np.quantile(cosines, [0.75, 0.97])
    expected = quartile + 0.055 + 0.08 / len(cosines) ** 0.5
    return float(np.clip(highest, expected, expected + 0.04))


def _from_own(distances: Floats) -> float:
    """Photos that are much alike come from one sitting, and so may the next stranger.

    One photo, or a burst of nearly equal frames, gets the strictest limit.
    """
    if not len(distances):
        return SAME_CAMERA
    return float(np.clip(SHARE_OF_OWN * (1 - np.median(distances)), ANY_CAMERA, SAME_CAMERA))


def _by_quantile(fold: Fold, recipe: Recipe) -> Calibration:
    if fold.class_count < FEWEST_PEOPLE:
        return Calibration(Attempts.joined(), None)
    attempts = attempts_by_refitting(fold, recipe)
    measured = Calibration(attempts, None)
    if (threshold := measured.passing(STRANGERS_NAMED)) is None:
        return measured
    stricter = _stricter(fold, measured, threshold)
    return Calibration(attempts, threshold, stricter, float(np.median(measured.other)))


def _stricter(fold: Fold, measured: Calibration, threshold: float) -> dict[str, float]:
    """Tighten the limit for people photographed elsewhere than most of the gallery.

    A stranger in front of the same camera shares their light and sharpness, so is nearer to
    them than any held-out person was. Their limit is halfway to their own usual distance.
    """
    outsiders, known = fold.task.outsiders[fold.train], measured.attempts.known
    if outsiders.mean() > 0.5 or not len(known):
        return {}
    limits = {}
    for person in set(fold.labels[outsiders].tolist()):
        own = known.own[fold.task.labels[known.positions] == person]
        usual = float(np.median(own if len(own) else known.own))
        limits[person] = min(threshold, (usual + threshold) / 2)
    return limits
