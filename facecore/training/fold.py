"""Fit recipes on one set of training photos, sharing every step that they have in common."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from facecore.arrays import Floats, Indices, Labels, Mask, Pixels
from facecore.errors import DeclinedError
from facecore.galleries.task import Task
from facecore.imaging.describe import describe
from facecore.matching.nearest import NearestFaces, RankVote
from facecore.memo import Memo
from facecore.recipe import FUSIONS, Recipe
from facecore.subspace.eigenfaces import Eigenfaces
from facecore.subspace.fisher import Fisherfaces
from facecore.subspace.fusion import CCAFusion
from facecore.subspace.selection import ComponentSelector
from facecore.subspace.whitening import WithinClassWhitening
from facecore.training.rows import rows_of

NOBODY = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Space:
    """Fitted steps, and the training and test photos after passing through them."""

    steps: tuple[Any, ...]
    train: Floats = field(repr=False)
    test: Floats = field(repr=False)

    @property
    def size(self) -> int:
        return int(self.train.shape[1])

    def then(self, step: Any, train: Floats | None = None) -> "Space":
        """Append a fitted step; `train` is its output where fitting has already produced it."""
        train = step.transform(self.train) if train is None else train
        test = step.transform(self.test) if len(self.test) else train[:0]
        return Space((*self.steps, step), train, test)


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted recipe. `nearest` finds the closest faces, whichever `classifier` decides."""

    recipe: Recipe
    space: Space
    nearest: NearestFaces
    classifier: Any
    notes: tuple[str, ...]  # what had to differ from the recipe

    def project(self, images: Pixels) -> Floats:
        """Return the scores of new images."""
        rows = describe(images, *self.recipe.description)
        for step in self.space.steps:
            rows = step.transform(rows)
        return rows

    def class_scores(self, scores: Floats, distances: Floats) -> Floats:
        """Return how well each class fits, highest best, reusing `nearest.distances(scores)`."""
        if self.classifier is self.nearest:
            return np.asarray(self.nearest.class_scores(scores, distances))
        return np.asarray(self.classifier.class_scores(scores))


class Fold:
    """Training and test positions in a task. Nothing is ever fitted on the test photos.

    `quick` is for experiments: the same answers, without basis images or probabilities.
    """

    def __init__(
        self,
        task: Task,
        train: Indices | None = None,
        test: Indices = NOBODY,
        *,
        quick: bool = False,
    ) -> None:
        self.task, self.test, self.quick = task, test, quick
        self.train = task.trainable(np.arange(len(task)) if train is None else train, test)
        self.labels: Labels = task.labels[self.train]
        # A large fold's models take hundreds of megabytes each.
        self.memo = Memo(64 if len(self.train) < 1500 else 24)

    def model(self, recipe: Recipe, *, keep: bool = True) -> Model:
        """Without `keep`, the model is for one use, and only a shared decomposition stays."""
        if not keep:
            return self._fit_model(recipe, self._fit_space(recipe))
        return self.memo.get(("model", recipe), lambda: self._fit_model(recipe, self.space(recipe)))

    def space(self, recipe: Recipe) -> Space:
        return self.memo.get(("space", recipe.space), lambda: self._fit_space(recipe))

    def eigenspace(self, recipe: Recipe) -> Space:
        """Full PCA of the recipe's rows: one decomposition for every rule, cut-off and distance."""

        def fit() -> Space:
            rows, pca = self._rows(replace(recipe, subspace="pca")), Eigenfaces()
            return rows.then(pca, pca.fit_transform(rows.train))

        return self.memo.get(("eigenspace", recipe.description), fit)

    def selector(self, recipe: Recipe) -> ComponentSelector:
        """The recipe's choice of components: one ranking for every cut-off."""
        unfitted = ComponentSelector(recipe.selection, skip=recipe.skip)
        key = ("ranking", recipe.description, recipe.selection, recipe.skip)
        ranked = self.memo.get(
            key, lambda: unfitted.fit(self.eigenspace(recipe).train, self.labels)
        )
        return ranked.recut(recipe.cutoff, recipe.components)

    def correct(self, recipe: Recipe, *, keep: bool = True) -> Mask:
        """Return whether each test photo gets its own label; a sweep need not `keep` its models."""
        model = self.model(recipe, keep=keep)
        right = model.classifier.predict(model.space.test) == self.task.labels[self.test]
        return np.asarray(right & self.task.found[self.test])

    def shed(self) -> None:
        """Let go of the bulky models. They are fitted again when next needed."""
        self.memo.forget(lambda key: key[0] in ("model", "space") and key[1].bulky)

    def _rows(self, recipe: Recipe) -> Space:
        if len(set(self.labels)) < 2:
            raise DeclinedError("Training has only one class. Add photos, or change the split.")
        rows = rows_of(self.task, recipe, compact=self.quick)[0]
        return Space((), rows[self.train], rows[self.test])

    def _fit_space(self, recipe: Recipe) -> Space:
        if recipe.subspace == "pca":
            full, selector = self.eigenspace(recipe), self.selector(recipe)
            if recipe.selection == "all" and len(selector.selected_) == full.size:
                return replace(full, steps=(*full.steps, selector))  # spares a large copy
            return full.then(selector)
        rows, step, extra = self._rows(recipe), self._subspace(recipe), {}
        if recipe.subspace == "whiten":
            extra["copies"] = rows_of(self.task, recipe, compact=self.quick)[1:, self.train]
        return rows.then(step.fit(rows.train, self.labels, **extra))

    def _subspace(self, recipe: Recipe) -> Any:
        count, width = recipe.components, rows_of(self.task, recipe).shape[2]
        if recipe.subspace in FUSIONS:
            split = describe(self.task.images[:1], recipe.light, (recipe.features,)).shape[1]
            combine = {"cca-join": "join", "cca-sum": "sum"}.get(recipe.subspace, "concatenate")
            return CCAFusion(split, combine, recipe.ridge, count)
        # ICA and random projection import much of scikit-learn, so they wait until needed.
        if recipe.subspace in ("ica1", "ica2"):
            from facecore.subspace.ica import ICAFaces

            return ICAFaces(count or 40, architecture=int(recipe.subspace[-1]))
        if recipe.subspace == "random":
            from sklearn.random_projection import GaussianRandomProjection

            return GaussianRandomProjection(min(count or 500, width), random_state=0)
        if recipe.subspace == "fisher":
            return Fisherfaces(count)
        return (
            WithinClassWhitening()
            if recipe.subspace == "whiten"
            else StandardScaler(with_std=False)
        )

    def _fit_model(self, recipe: Recipe, space: Space) -> Model:
        distance, notes = recipe.distance, []
        if recipe.components and space.size < recipe.components:
            notes.append(
                f"Only {space.size} of the {recipe.components} components asked for exist."
            )
        if distance == "correlation" and space.size == 1:
            distance = "euclidean"
            notes.append("Correlation needs more than one component, so Euclidean is used.")
        if recipe.neighbours > len(self.train):
            notes.append(f"Only {len(self.train)} neighbours exist.")
        nearest = NearestFaces(distance, recipe.neighbours)
        if recipe.subspace == "vote":
            nearest = RankVote(distance, split=len(space.steps[-1].first_))
        classifier: Any = nearest.fit(space.train, self.labels)
        if recipe.classifier != "nearest":
            from facecore.matching.svm import KernelSVM

            svm = KernelSVM(recipe.classifier.removeprefix("svm-"), probabilities=not self.quick)
            classifier = svm.fit(space.train, self.labels)
        return Model(recipe, space, nearest, classifier, tuple(notes))
