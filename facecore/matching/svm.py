"""Support vector machines with four kernels (Cortes and Vapnik, 1995)."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.validation import validate_data

from facecore.arrays import Floats, Labels
from facecore.checked import checked_rows
from facecore.errors import DeclinedError
from facecore.work import checkpoint

MOST_DUELS = 2_000_000  # decided at once; 1,000 classes have half a million for each photo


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
        with warnings.catch_warnings():
            # One or two photos a person is ordinary here, and not a regression in disguise.
            warnings.filterwarnings("ignore", "The number of unique classes")
            return self._fit(X, y)

    def _fit(self, X: Floats, y: Labels) -> Self:
        offset = 1.0 if self.kernel == "poly" else 0.0
        svm = SVC(
            kernel=self.kernel, C=self.C, coef0=offset, tol=1e-5, decision_function_shape="ovo"
        )
        # Where several solutions are equally good, the last digits must not be what chooses.
        rounding = FunctionTransformer(np.round, kw_args={"decimals": 8})
        self.pipeline_ = make_pipeline(StandardScaler(), rounding, svm).fit(X, y)
        self.classes_ = svm.classes_
        self.calibrated_ = None
        folds = min(5, np.unique(y, return_counts=True)[1].min())
        if self.probabilities and folds >= 2:
            self.calibrated_ = CalibratedClassifierCV(
                clone(self).set_params(probabilities=False),
                method="temperature",
                cv=int(folds),
                ensemble=False,
            ).fit(X, y)
        return self

    def class_scores(self, X: Any) -> Floats:
        """Return how well each class fits, highest best, shape (n_probes, n_classes)."""
        scores = self.decision_function(X)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores

    def decision_function(self, X: Any) -> Floats:
        """As scikit-learn's `SVC` gives it, but a few rows at a time, so that memory is bounded."""
        rows, count = self._rows(X), len(self.classes_)
        if count == 2:
            return np.asarray(self.pipeline_.decision_function(rows))
        first, second = np.triu_indices(count, 1)
        scores = []
        for batch in gen_batches(len(rows), max(1, MOST_DUELS // len(first))):
            checkpoint()
            for duels in self.pipeline_.decision_function(rows[batch]):
                votes = np.bincount(np.where(duels < 0, second, first), minlength=count)
                margins = np.bincount(first, duels, count) - np.bincount(second, duels, count)
                scores.append(votes + margins / (3 * (np.abs(margins) + 1)))  # these break ties
        return np.array(scores)

    def predict(self, X: Any) -> Labels:
        scores = self.class_scores(X)
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        if self.calibrated_ is None:
            raise DeclinedError("Probabilities need at least two photos of every class.")
        return np.asarray(self.calibrated_.predict_proba(rows))

    def _rows(self, X: Any) -> Floats:
        return checked_rows(self, X, [np.float64])
