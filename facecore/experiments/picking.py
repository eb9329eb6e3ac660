"""Scores for components that are picked by hand.

Picking while watching a score tunes on that score. So the score to watch uses training photos
only, and the unseen photos are asked once the choice is made.
"""

from typing import NamedTuple

import numpy as np

from facecore import plugins
from facecore.arrays import Indices, Labels
from facecore.experiments.uncertainty import interval_by_person
from facecore.galleries.framing import spread
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.model import Model

MOST_ASKED = 400


class Score(NamedTuple):
    accuracy: float
    interval: tuple[float, float]
    photos: int
    guess: float  # what always giving the commonest answer would score


def training_score(fold: Fold, model: Model) -> Score | None:
    """Match training photos against the others, or return None if no class has a second photo.

    Where the task is not who someone is, a photo is not matched with its own person's.
    """
    task, labels = fold.task, fold.labels
    by_person = task.label != PERSON and len(set(task.people[fold.train])) > 1
    units = (task.groups if by_person else task.twins)[fold.train]
    classes = np.unique(labels, return_inverse=True)[1]
    units_a_class = np.bincount(np.unique([classes, units], axis=1)[0])
    answerable = np.flatnonzero(units_a_class[classes] > 1)
    if not len(answerable):
        return None
    asked = answerable[spread(len(answerable), MOST_ASKED)]
    distances = model.nearest.distances(model.space.train[asked])
    distances[units[asked, None] == units] = np.inf
    return _score(fold, fold.train[asked], labels[distances.argmin(axis=1)])


def unseen_score(fold: Fold, model: Model) -> Score | None:
    """Answer the fold's test photos, if it has any."""
    if not len(fold.test):
        return None
    return _score(fold, fold.test, model.classifier.predict(model.space.test))


def commonest_share(labels: Labels) -> float:
    return float(np.unique(labels, return_counts=True)[1].max() / len(labels))


def _score(fold: Fold, asked: Indices, answers: Labels) -> Score:
    task = fold.task
    correct = (answers == task.labels[asked]) & task.found[asked]
    interval = interval_by_person(correct, task.groups[asked])
    return Score(float(correct.mean()), interval, len(asked), commonest_share(task.labels[asked]))


def python_line(source: str, label: str, recipe: Recipe) -> str:
    """Python that prints the accuracy on the photos that the app leaves unseen."""
    loads = "".join(f"load_plugin({path.name!r})\n" for path in plugins.loaded)
    return (
        f"from facecore import Recipe, evaluate, load_gallery{', load_plugin' * bool(loads)}\n"
        f"{loads}print(evaluate(load_gallery({source!r}).task({label!r}), {recipe!r}, "
        "'held-out').accuracy)"
    )
