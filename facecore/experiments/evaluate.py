"""Run methods on identical splits."""

from collections.abc import Sequence
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import clone

from facecore.arrays import Floats, Indices, Labels, Progress
from facecore.catalogue import CHOICES, Part
from facecore.errors import DeclinedError, FacecoreError
from facecore.experiments.scores import Result
from facecore.experiments.splits import Split, default_split
from facecore.experiments.splitters import resolve_split
from facecore.galleries.task import Task
from facecore.plugins import added_parts
from facecore.recipe import PRESETS, Recipe, as_recipe
from facecore.training.fold import Fold

Method = Any  # a preset's name, a Recipe, or a scikit-learn classifier


class Answers(NamedTuple):
    """One method's work on one split."""

    nearest: Indices
    scores: Floats
    notes: tuple[str, ...]


def evaluate(
    task: Task,
    method: Method = "best",
    split: Any = None,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Result:
    """Return one method's result. It always takes the nearest answer, never "unknown"."""
    result = compare(task, [method], split, seed=seed, n_jobs=n_jobs)[0]
    if isinstance(result, DeclinedError):
        raise result
    return result


def compare(
    task: Task,
    methods: Sequence[Method],
    split: Any = None,
    progress: Progress | None = None,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
) -> list[Result | DeclinedError]:
    """Return a result for each method, or the reason that it cannot work.

    A scikit-learn classifier gets the flattened images. `split` is a name, a scikit-learn
    splitter, or a pair of index arrays. `n_jobs` shares the work through joblib's current back
    end; `progress` is called only when there is one job.
    """
    if seed < 0 or n_jobs == 0:
        raise FacecoreError("The seed starts at 0, and the number of jobs cannot be 0.")
    methods = [_checked(method) for method in methods]
    name, splits = resolve_split(task, default_split(task) if split is None else split, seed)
    cells = list(product(range(len(splits)), range(len(methods))))
    jobs = max(1, min(effective_n_jobs(n_jobs), len(cells)))
    progress = progress if jobs == 1 else None
    # Neighbouring cells go to one job, because they share most of their work.
    shares = Parallel(jobs)(
        delayed(_run)(task, methods, splits, share.tolist(), added_parts(), progress)
        for share in np.array_split(cells, jobs)
    )
    outcomes = [outcome for share in shares for outcome in share]
    tested = np.concatenate([test for _, test in splits])

    def collect(number: int) -> Result | DeclinedError:
        own = outcomes[number :: len(methods)]
        if declined := [outcome for outcome in own if isinstance(outcome, DeclinedError)]:
            return declined[0]
        nearest, scores, notes = zip(*own, strict=True)
        answers = np.concatenate(nearest), np.concatenate(scores)
        return Result(task, methods[number], name, tested, *answers, notes[-1], seed)

    return [collect(number) for number in range(len(methods))]


def _checked(method: Method) -> Method:
    if isinstance(method, str | Recipe):
        return as_recipe(method)
    if not (hasattr(method, "fit") and hasattr(method, "predict")):
        raise FacecoreError(f"A method is a name, a Recipe or a classifier, not {method!r}.")
    return method


def _run(
    task: Task,
    methods: list[Method],
    splits: list[Split],
    cells: list[tuple[int, int]],
    parts: dict[str, dict[str, Part]],
    progress: Progress | None,
) -> list[Answers | DeclinedError]:
    """Answer each cell: a split's number and a method's."""
    for option, records in parts.items():  # a worker process has loaded no plugin
        CHOICES[option].update(records)
    outcomes: list[Answers | DeclinedError] = []
    declined: dict[int, DeclinedError] = {}
    classes = np.unique(task.labels)
    for split, group in groupby(cells, key=lambda cell: cell[0]):
        fold = Fold(task, *splits[split], scores_only=len(splits) > 1)
        for _, number in group:
            if progress:
                progress(len(outcomes), len(cells))
            try:
                outcomes.append(declined.get(number) or _answer(fold, methods[number], classes))
            except DeclinedError as error:
                declined[number] = DeclinedError(*error.args)  # without the frames that it holds
                outcomes.append(declined[number])
    return outcomes


def _answer(fold: Fold, method: Method, classes: Labels) -> Answers:
    if len(classes) < 2:
        raise DeclinedError("With one person, the nearest answer is always right. Add a second.")
    is_recipe = isinstance(method, Recipe)
    # A classifier from elsewhere names no nearest face, so plain pixels find one to show.
    model = fold.model(method if is_recipe else PRESETS["pixels"])
    distances = model.nearest.distances(model.space.test)
    scores = np.full((len(fold.test), len(classes)), -np.inf)
    scores[:, np.searchsorted(classes, model.nearest.classes_)] = (
        model.class_scores(model.space.test, distances)
        if is_recipe
        else _classifier_scores(fold, method, model.nearest.classes_)
    )
    scores[~fold.task.found[fold.test]] = -np.inf
    return Answers(fold.train[distances.argmin(axis=1)], scores, model.notes)


def _classifier_scores(fold: Fold, classifier: Any, classes: Labels) -> Floats:
    """The classifier's own scores where it has any, with its prediction always highest."""
    rows = fold.task.images.reshape(len(fold.task), -1)
    train, test = (rows[part].astype(np.float64) for part in (fold.train, fold.test))
    fitted = clone(classifier, safe=False)
    fitted.fit(train, fold.labels)
    predicted = np.asarray(fitted.predict(test))[:, None] == classes
    for name in ("decision_function", "predict_proba"):
        if hasattr(fitted, name):
            scores = np.asarray(getattr(fitted, name)(test), np.float64)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            if scores.shape == predicted.shape:
                top = np.nextafter(scores.max(axis=1, keepdims=True), np.inf)
                return np.where(predicted, top, scores)
    return np.asarray(predicted, np.float64)
