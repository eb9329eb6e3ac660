"""The linear SVMs behind DPCA, found without a solver wherever that is exact."""

import numpy as np
from sklearn import config_context

from facecore.arrays import Floats, Indices
from facecore.work import in_parallel


def one_against_all(standardised: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """Fit one linear SVM a class, against the rest, with C = 1, on standardised PCA scores.

    Returns the coefficients (n_classes, n_components) and the intercepts (n_classes,).
    """
    sides = np.where(classes == np.arange(classes.max() + 1)[:, None], 1.0, -1.0)
    # N images in N - 1 standardised components are the corners of a regular simplex. Every
    # image then lies exactly on the margin, and the SVM has this closed form.
    coefficients = sides @ standardised / (len(standardised) - 1)
    intercepts = sides.mean(axis=1)
    # Lying on the margin also proves the answer optimal, so only the classes that fail it
    # (with more images than pixels, or one image in two classes) need the solver.
    outputs = coefficients @ standardised.T + intercepts[:, None]
    unsolved = np.abs(outputs - sides).max(axis=1) > 1e-4
    if unsolved.any():
        coefficients[unsolved], intercepts[unsolved] = _solve(standardised, sides[unsolved])
    return coefficients, intercepts


def _solve(standardised: Floats, sides: Floats) -> tuple[Floats, Floats]:
    from sklearn.svm import SVC  # rarely needed, and slow to import

    kernel = standardised @ standardised.T  # shared by every class

    def solve(side: Floats) -> tuple[Floats, float]:
        with config_context(assume_finite=True):
            svm = SVC(kernel="precomputed", C=1).fit(kernel, side)
        multipliers = np.zeros(len(side))
        multipliers[svm.support_] = svm.dual_coef_[0]
        return multipliers, svm.intercept_[0]

    multipliers, intercepts = zip(*in_parallel(solve, sides), strict=True)
    return np.array(multipliers) @ standardised, np.array(intercepts)
