"""What the figures of two rules share: each rule's name, its order, and what that order is for."""

import numpy as np

from facecore.arrays import Floats
from facecore.catalogue import RULES, Choice, part
from facecore.recipe import Recipe
from facecore.subspace.base import class_means
from facecore.subspace.ranking import RankedComponents
from facecore.training.fold import Fold

Rules = tuple[Choice, ...]  # names in `catalogue.RULES`, or the user's own functions
USUAL = ("all", "dpca")
WEIGHED_BY = {"all": "Eigenvalue", "dpca": "SVM weight", "dpca-lda": "LDA weight"}
BETWEEN = (
    r"Share between classes $= \sum_c n_c (\bar y_c - \bar y)^2 \,/\, \sum_i (y_i - \bar y)^2$"
)
WEIGHT = (
    r"$w_k = \frac{1}{C}\sum_c \beta_{ck}^2$, where $\beta_c$ is class $c$'s linear SVM "
    "(against the rest) on standardised scores."
)


def rule_titles() -> dict[str, str]:
    return {name: rule_title(name) for name in (*WEIGHED_BY, *RULES)}


def rule_title(rule: Choice) -> str:
    record = part("selection", rule)
    return WEIGHED_BY.get(record.name, record.label)


def ranked(fold: Fold, rule: Choice, features: Choice = "pixels") -> RankedComponents:
    """The rule's weights and ranking. With a count, it need not be able to make its own cut."""
    return fold.selector(Recipe(features=features, selection=rule, components=1))


def between_shares(fold: Fold, features: Choice = "pixels") -> Floats:
    """The share of each component's variance that lies between the classes' means."""

    def measure() -> Floats:
        scores = fold.eigenspace(Recipe(features=features)).train
        classes = np.unique(fold.labels, return_inverse=True)[1]
        between = np.bincount(classes) @ class_means(scores, classes) ** 2
        return np.asarray(between / np.einsum("ij,ij->j", scores, scores))

    return fold.memo.get(("between", features), measure)
