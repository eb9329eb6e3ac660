"""A handle on one set of training photos, which fits any recipe on them."""

import numpy as np

from facecore.arrays import Indices, Labels, Mask, Pixels
from facecore.errors import DeclinedError
from facecore.galleries.task import PERSON, Task
from facecore.matching.nearest import NearestFaces
from facecore.memo import Memo
from facecore.recipe import Recipe, as_recipe
from facecore.subspace.ranking import RankedComponents
from facecore.training.model import Model
from facecore.training.steps import SharedSteps, Space, Step, steps_of


class Fold:
    """Training and test positions in a task. Nothing is ever fitted on the test photos.

    `scores_only` is for experiments: the same answers on the test photos, sooner, from models
    that have no pictures or probabilities and cannot take a new photo.
    """

    def __init__(
        self,
        task: Task,
        train: Indices | None = None,
        test: Indices | None = None,
        *,
        scores_only: bool = False,
    ) -> None:
        self.task, self.test = task, np.empty(0, np.intp) if test is None else test
        self.train = task.trainable(np.arange(len(task)) if train is None else train, self.test)
        self._shared = SharedSteps(task, self.train, self.test, scores_only)
        self.labels: Labels = self._shared.labels
        self.class_count = self._shared.class_count
        self.memo = Memo()

    def without(self, image: Pixels) -> "Fold":
        """Return this fold or, if it trains on this very image, one that does not."""
        images = self.task.images
        alike = self.train[(images[self.train, len(image) // 2] == image[len(image) // 2]).all(1)]
        twins = [at for at in alike if np.array_equal(images[at], image)]
        if not twins:
            return self
        train = np.setdiff1d(self.train, twins)
        return self.memo.get(("without", *twins), lambda: Fold(self.task, train, self.test))

    def trains_like(self, other: "Fold") -> bool:
        """Whether the two would fit the same models and thresholds."""
        columns = ("labels", "outsiders", "images")
        return all(
            np.array_equal(getattr(self.task, c)[self.train], getattr(other.task, c)[other.train])
            for c in columns
        )

    def model(self, method: str | Recipe, *, keep: bool = True) -> Model:
        """Without `keep`, the model is for one use, and only what other recipes share stays."""
        recipe = as_recipe(method)

        def fit() -> Model:
            last, space = self._steps(recipe)["classifier"], self.space(recipe, keep=keep)
            nearest = classifier = self._shared.classifier(last.estimator, space)
            if not isinstance(classifier, NearestFaces):
                nearest = self._shared.classifier(NearestFaces(recipe.distance), space)
            return Model(recipe, space, nearest, classifier)

        return self.memo.get(("model", recipe), fit) if keep else fit()

    def described(self, recipe: Recipe) -> Space:
        """The photos as the recipe's rows of features."""
        return self._shared.space(self._steps(recipe)["describe"])

    def eigenspace(self, recipe: Recipe) -> Space:
        """Full PCA of the recipe's features: one decomposition for every rule and cut-off."""
        return self._shared.space(self._steps(recipe.tuned(subspace="pca"))["subspace"])

    def selector(self, recipe: Recipe) -> RankedComponents:
        """The recipe's ranking and choice of principal components."""
        return self._shared.ranking(self._steps(recipe)["selection"])

    def space(self, recipe: Recipe, *, keep: bool = True) -> Space:
        """The photos as the recipe's classifier sees them."""
        last = self._steps(recipe)["classifier"].before
        assert last is not None
        return self._shared.space(last, keep=keep)

    def correct(self, recipe: Recipe, *, keep: bool = True) -> Mask:
        """Return whether each test photo gets its own label; a sweep need not `keep` its models."""
        model = self.model(recipe, keep=keep)
        right = model.classifier.predict(model.space.test) == self.task.labels[self.test]
        return np.asarray(right & self.task.found[self.test])

    def _steps(self, recipe: Recipe) -> dict[str, Step]:
        if not self.class_count:
            raise DeclinedError("No other photo is left to compare with. Try a different photo.")
        if self.class_count < 2:
            if self.task.label != PERSON:
                raise DeclinedError("Training has only one class. Add photos, or change the split.")
            if not recipe.part("subspace").background:
                raise DeclinedError("This method needs two people to tell apart. Add a second.")
        return steps_of(recipe, self.task.shape)
