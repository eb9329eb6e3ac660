"""A whole recipe as one scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Labels, Shape
from facecore.imaging.describe import flattened, image_shape
from facecore.recipe import Recipe
from facecore.training.pipeline import build_pipeline


class Recogniser(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A recipe or a preset's name, over flattened images as `Describe` takes them.

    Learns `pipeline_`, the fitted `build_pipeline(method)`.
    """

    def __init__(self, method: str | Recipe = "best", shape: Shape | None = None) -> None:
        self.method = method
        self.shape = shape

    def fit(self, X: Any, y: Any) -> Self:
        rows, y = validate_data(self, flattened(X), y, ensure_min_samples=2, ensure_min_features=2)
        shape = image_shape(X, rows.shape[1], self.shape)
        self.pipeline_ = build_pipeline(self.method, shape).fit(rows, y)
        self.classes_ = self.pipeline_.classes_
        return self

    def predict(self, X: Any) -> Labels:
        check_is_fitted(self)
        return np.asarray(self.pipeline_.predict(validate_data(self, flattened(X), reset=False)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on scikit-learn's samples, which are not pictures
        return tags
