"""Support vector machines with four kernels (Cortes and Vapnik, 1995)."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Floats, Labels
from facecore.errors import DeclinedError

# One or two photos a person is ordinary here, and not a regression problem in disguise.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")


class KernelSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Standardise, then an SVM with a "linear", "poly", "rbf" or "sigmoid" kernel.

    Probabilities are calibrated by cross-validation inside the training data, with one
    temperature for all classes, so the likeliest class is always the SVM's own answer.
    """

    def __init__(self, kernel: str = "rbf", C: float = 10.0, probabilities: bool = True) -> None:
        self.kernel = kernel
        self.C = C
        self.probabilities = probabilities

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        offset = 1.0 if self.kernel == "poly" else 0.0
        svm = SVC(kernel=self.kernel, C=self.C, coef0=offset, break_ties=True)
        self.pipeline_ = make_pipeline(StandardScaler(), svm).fit(X, y)
        self.classes_ = svm.classes_
        self.calibrated_ = None
        folds = min(5, np.unique(y, return_counts=True)[1].min())
        if self.probabilities and folds >= 2:
            self.calibrated_ = CalibratedClassifierCV(
                clone(self.pipeline_), method="temperature", cv=int(folds), ensemble=False
            ).fit(X, y)
        return self

    def class_scores(self, X: Any) -> Floats:
        """Return how well each class fits, highest best, shape (n_probes, n_classes)."""
        rows = self._rows(X)
        scores = self.pipeline_.decision_function(rows)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else np.asarray(scores)

    def predict(self, X: Any) -> Labels:
        scores = self.class_scores(X)
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        if self.calibrated_ is None:
            raise DeclinedError("Probabilities need at least two photos of every class.")
        return np.asarray(self.calibrated_.predict_proba(rows))

    def _rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))
