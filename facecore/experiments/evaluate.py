"""Run recipes on identical splits."""

from collections.abc import Sequence

import numpy as np

from facecore.arrays import Floats, Indices, Progress
from facecore.errors import DeclinedError
from facecore.experiments.scores import Result
from facecore.experiments.splits import default_split, make_splits
from facecore.galleries.task import Task
from facecore.recipe import Recipe, as_recipe
from facecore.training.fold import Fold


def evaluate(task: Task, method: str | Recipe = "best", split: str | None = None) -> Result:
    """Return one method's result. It always takes the nearest answer, never "unknown"."""
    result = compare(task, [method], split)[0]
    if isinstance(result, DeclinedError):
        raise result
    return result


def compare(
    task: Task,
    methods: Sequence[str | Recipe],
    split: str | None = None,
    progress: Progress | None = None,
) -> list[Result | DeclinedError]:
    """Return a result for each method, or the reason that it cannot work."""
    split = split or default_split(task)
    recipes, splits = [as_recipe(method) for method in methods], make_splits(task, split)
    answers: dict[Recipe, list[tuple[Indices, Floats]]] = {recipe: [] for recipe in recipes}
    notes: dict[Recipe, tuple[str, ...]] = {}
    declined: dict[Recipe, DeclinedError] = {}
    classes = np.unique(task.labels)
    for number, (train, test) in enumerate(splits):
        fold = Fold(task, train, test, quick=len(splits) > 1)
        for done, recipe in enumerate(answers, start=number * len(answers)):
            if progress:
                progress(done, len(splits) * len(answers))
            if recipe in declined:
                continue
            try:
                model = fold.model(recipe)
            except DeclinedError as error:
                declined[recipe] = DeclinedError(*error.args)  # without the frames that it holds
                continue
            distances = model.nearest.distances(model.space.test)
            scores = np.full((len(test), len(classes)), -np.inf)
            offered = np.searchsorted(classes, model.classifier.classes_)
            scores[:, offered] = model.class_scores(model.space.test, distances)
            scores[~task.found[test]] = -np.inf
            answers[recipe].append((fold.train[distances.argmin(axis=1)], scores))
            notes[recipe] = model.notes

    tested = np.concatenate([test for _, test in splits])

    def collect(recipe: Recipe) -> Result:
        nearest, scores = map(np.concatenate, zip(*answers[recipe], strict=True))
        return Result(task, recipe, split, tested, nearest, scores, notes[recipe])

    return [declined.get(recipe) or collect(recipe) for recipe in recipes]
