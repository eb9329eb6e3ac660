"""A whole recipe as one scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Labels, Shape
from facecore.galleries.task import Task
from facecore.imaging.crop import FACE_SHAPE
from facecore.imaging.describe import as_images
from facecore.recipe import Recipe, as_recipe
from facecore.training.fold import Fold


class Recogniser(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A recipe or a preset's name, over rows of grey levels from 0 to 255 in images of `shape`."""

    def __init__(self, method: str | Recipe = "best", shape: Shape = FACE_SHAPE) -> None:
        self.method = method
        self.shape = shape

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y)
        if X.shape[1] != self.shape[0] * self.shape[1]:
            raise ValueError(f"Rows of {X.shape[1]} pixels are not images of shape {self.shape}.")
        blank, everyone = np.full(len(y), ""), np.ones(len(y), bool)
        task = Task("class", as_images(X, self.shape), y, blank, blank, everyone, ~everyone)
        self.model_ = Fold(task).model(as_recipe(self.method))
        self.classes_ = self.model_.classifier.classes_
        return self

    def predict(self, X: Any) -> Labels:
        check_is_fitted(self)
        scores = self.model_.project(as_images(validate_data(self, X, reset=False), self.shape))
        return np.asarray(self.model_.classifier.predict(scores))
