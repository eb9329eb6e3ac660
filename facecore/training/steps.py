"""The one place where fitted steps are shared.

A step is fitted once for its training photos and the steps before it. Three shortcuts go further,
and tests/test_sharing.py holds them all equal to fitting the plain pipeline:

- a task's photos are described once for every split, and ORL's patterns once for every gallery;
- one ranking of components serves every cut-off;
- for many splits, PCA starts from the photos' dot products, which are computed once.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from facecore.arrays import Floats, Indices, Labels, Pixels, Shape
from facecore.galleries.task import Task
from facecore.memo import Memo
from facecore.recipe import Recipe
from facecore.subspace.eigenfaces import Eigenfaces, snapshot_scores
from facecore.subspace.ranking import RankedComponents
from facecore.training.bundled import BundledFaces
from facecore.training.costs import dot_products, eigenproblem, estimate_for, within_means
from facecore.training.pipeline import build_pipeline


@dataclass(frozen=True, eq=False)
class Step:
    """An unfitted estimator in its place in a pipeline."""

    name: str
    estimator: Any
    before: "Step | None"

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return dict(self.estimator.get_params(deep=False))

    def key(self, ignoring: tuple[str, ...] = ()) -> tuple[Any, ...]:
        """Equal for steps that, from the same photos, would learn the same."""
        chosen = tuple(item for item in self.parameters.items() if item[0] not in ignoring)
        return self.before and self.before.key(), type(self.estimator), chosen


@lru_cache(1024)
def steps_of(recipe: Recipe, shape: Shape) -> dict[str, Step]:
    steps, step = {}, None
    for name, estimator in build_pipeline(recipe, shape).steps:
        step = steps[name] = Step(name, estimator, step)
    return steps


@dataclass(frozen=True, eq=False)
class Space:
    """Fitted steps by name, and the training and test photos after passing through them."""

    steps: dict[str, Any]
    train: Floats = field(repr=False)
    test: Floats = field(repr=False)

    @property
    def size(self) -> int:
        return int(self.train.shape[1])

    def project(self, images: Pixels) -> Floats:
        """Return the scores of new images."""
        rows: Any = images
        for step in self.steps.values():
            rows = step.transform(rows)
        return np.asarray(rows)


class SharedSteps:
    """Fits steps on the `train` photos of a task. The `test` photos are only transformed.

    With `scores_only`, the steps give the same scores but may be unable to project a new image.
    """

    def __init__(self, task: Task, train: Indices, test: Indices, scores_only: bool) -> None:
        self.task, self.train, self.test, self.scores_only = task, train, test, scores_only
        self.labels = task.labels[train]
        self.class_count = len(np.unique(self.labels))
        self.memo = Memo()

    def space(self, step: Step, *, keep: bool = True) -> Space:
        """Return the photos after this step. Without `keep`, only the steps before it stay."""
        if step.before is None:
            describe = self._describe(step)
            rows = self._rows(describe, step)
            whole = np.array_equal(self.train, np.arange(len(rows)))
            return Space(
                {step.name: describe}, rows if whole else rows[self.train], rows[self.test]
            )
        if not keep and not _is_full_pca(step):
            return self._transformed(step)
        return self.memo.get(("space", step.key()), lambda: self._transformed(step))

    def ranking(self, step: Step) -> RankedComponents:
        """Return a fitted selection, without cutting the photos' scores."""
        cutting = step.estimator.cutting
        assert step.before is not None
        before = step.before

        ranked: RankedComponents = self.memo.get(
            ("ranking", step.key(cutting)),
            lambda: self._run(_fit, copy.copy(step.estimator), self.space(before)),
        )
        return ranked.recut(**{name: step.parameters[name] for name in cutting})

    def classifier(self, unfitted: Any, space: Space) -> Any:
        classifier = copy.copy(unfitted)
        if self.scores_only and hasattr(classifier, "probabilities"):
            classifier.probabilities = False
        return self._run(_fit, classifier, space)

    def _run(self, fit: Callable[..., Any], estimator: Any, space: Space) -> Any:
        size = len(space.train), space.size, self.class_count
        return within_means(estimate_for(estimator), size, fit, estimator, space.train, self.labels)

    def _transformed(self, step: Step) -> Space:
        assert step.before is not None
        if self.scores_only and _is_full_pca(step) and (space := self._from_products(step.before)):
            return space
        before = self.space(step.before)
        if isinstance(step.estimator, RankedComponents):
            fitted = self.ranking(step)
            train = fitted.transform(before.train)
        else:
            fitted, train = self._run(_fit_transform, copy.copy(step.estimator), before)
        test = fitted.transform(before.test) if len(self.test) else train[:0]
        return Space(before.steps | {step.name: fitted}, train, test)

    def _describe(self, step: Step) -> Any:
        return self.memo.get(
            ("describe", step.key()),
            lambda: copy.copy(step.estimator).fit(self.task.images[self.train]),
        )

    def _rows(self, describe: Any, step: Step) -> Floats:
        """Every photo of the task, described. A photo's row depends on no other photo."""
        key = ("rows", step.key(), describe.copies_)
        images, doing = self.task.images, f"Describing {len(self.task):,} faces"
        if (describe.features, describe.second, describe.copies_) == ("patterns", None, False):
            describe = BundledFaces(describe.light, describe.features, self.task.shape)
        return np.asarray(self.task.memo.get(key, lambda: describe.describe(images), doing))

    def _from_products(self, described: Step) -> Space | None:
        """The snapshot method needs only dot products, and centring can be done on those."""
        rows = self._rows(self._describe(described), described)
        if len(rows) >= rows.shape[1]:
            return None

        products = self.task.memo.get(
            ("products", described.key()),
            lambda: within_means(dot_products, (len(rows), rows.shape[1], 0), _multiply, rows),
        )
        with_training = products[np.concatenate([self.train, self.test])][:, self.train]
        raw = np.trace(with_training)
        with_training -= with_training[: len(self.train)].mean(axis=0)
        with_training -= with_training.mean(axis=1, keepdims=True)
        train, test = np.split(with_training, [len(self.train)])
        if np.trace(train) <= 1e-3 * raw:  # so alike that centring would leave mostly rounding
            return None
        size = len(train), len(train), self.class_count
        eigenvalues, scores = within_means(eigenproblem, size, snapshot_scores, train)
        return Space({}, scores, test @ (scores / eigenvalues))


def _fit(estimator: Any, rows: Floats, labels: Labels) -> Any:
    return estimator.fit(rows, labels)


def _fit_transform(estimator: Any, rows: Floats, labels: Labels) -> tuple[Any, Floats]:
    return estimator, estimator.fit_transform(rows, labels)


def _multiply(rows: Floats) -> Floats:
    exact = rows.astype(np.float64)
    return exact @ exact.T


def _is_full_pca(step: Step) -> bool:
    return type(step.estimator) is Eigenfaces and not any(step.parameters.values())
