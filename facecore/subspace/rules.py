"""The ways to choose among principal components (Kavvadias, 2014).

A rule weighs each component, heaviest best, and says how many of that ranking to keep.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Labels
from facecore.errors import DeclinedError
from facecore.subspace.base import shortest_prefix
from facecore.subspace.dpca import DPCA
from facecore.subspace.fisher import fisher_axes

LEAST_STRETCH = 0.01


def variance(scores: Floats, labels: Labels) -> Floats:
    return np.asarray(scores.var(axis=0, ddof=1))


def like_image_closeness(scores: Floats, labels: Labels) -> Floats:
    """The eigenvalue, over the sum of |a - b| for all the pairs within a class."""
    names, counts = np.unique(labels, return_counts=True)
    if counts.max() < 2:
        raise DeclinedError("Like-image difference needs two photos of a class. Add more photos.")
    difference = np.zeros(scores.shape[1])
    for name, count in zip(names, counts, strict=True):
        # Sorted, the i-th of n values is the larger in i pairs and the smaller in n - 1 - i.
        difference += (2 * np.arange(count) - count + 1) @ np.sort(scores[labels == name], axis=0)
    return np.asarray(variance(scores, labels) / np.maximum(difference, 1e-12))


def svm_weight(scores: Floats, labels: Labels) -> Floats:
    return DPCA(precomputed=True).fit(scores, labels).weights_


def lda_weight(scores: Floats, labels: Labels) -> Floats:
    """The mean squared share that a standardised component has in Fisher's axes."""
    classes = np.unique(labels, return_inverse=True)[1]
    axes, _ = fisher_axes(scores / scores.std(axis=0, ddof=1), classes, shrinkage=0.1)
    return np.asarray(np.mean(axes**2, axis=0))


def by_weight(weights: Floats, variances: Floats, cutoff: float) -> int:
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise DeclinedError("A cut-off needs finite weights from 0. Give a number of components.")
    return shortest_prefix(weights, cutoff)


def by_variance(weights: Floats, variances: Floats, cutoff: float) -> int:
    return shortest_prefix(variances, cutoff)


def by_stretch(weights: Floats, variances: Floats, cutoff: float) -> int:
    return int(np.sum(variances / variances[0] > LEAST_STRETCH))


def first_60_percent(weights: Floats, variances: Floats, cutoff: float) -> int:
    return round(0.6 * len(weights))


def every_one(weights: Floats, variances: Floats, cutoff: float) -> int:
    return len(weights)


@dataclass(frozen=True)
class Rule:
    """`count` gets the weights and the variances in ranked order, and the cut-off."""

    weigh: Callable[[Floats, Labels], Floats]
    count: Callable[[Floats, Floats, float], int] = by_weight
    scales: bool = False  # whether the weights also scale the scores

    @property
    def needs_labels(self) -> bool:
        return self.weigh is not variance


ALL = DROP_FIRST = Rule(variance, every_one)
DROP_LAST = Rule(variance, first_60_percent)
ENERGY = Rule(variance, by_variance)
STRETCH = Rule(variance, by_stretch)
LIKE_IMAGE = Rule(like_image_closeness, by_variance)
SVM_WEIGHT = Rule(svm_weight)
LDA_WEIGHT = Rule(lda_weight)
SCALED_BY_SVM_WEIGHT = Rule(svm_weight, every_one, scales=True)
