"""How each method holds up as photos are spoiled."""

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.galleries.framing import spread
from facecore.imaging.alter import DAMAGES
from facecore.recipe import Recipe
from facecore.training.fold import Fold

STEPS = 11
MOST_TESTED = 120


def amounts(damage: str) -> Floats:
    return np.linspace(0, DAMAGES[damage].most, STEPS)


def spoil(image: Pixels, damage: str) -> Pixels:
    """Return the image at each amount of the damage."""
    return np.array([DAMAGES[damage].apply(image, float(amount)) for amount in amounts(damage)])


def accuracy_under(fold: Fold, recipe: Recipe, damage: str) -> Floats:
    """Return the accuracy on the fold's test photos at each amount; training stays clean."""
    test, model = fold.test[spread(len(fold.test), MOST_TESTED)], fold.model(recipe)
    spoiled = np.concatenate([spoil(image, damage) for image in fold.task.images[test]])
    answers = model.classifier.predict(model.project(spoiled)).reshape(len(test), STEPS)
    right = (answers == fold.task.labels[test, None]) & fold.task.found[test, None]
    return np.asarray(right.mean(axis=0))
