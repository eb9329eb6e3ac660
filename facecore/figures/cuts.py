"""Where 90% PCA and DPCA cut their rankings: the numbers behind their two charts."""

from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats
from facecore.catalogue import Choice
from facecore.figures.colours import GREEN, ORANGE
from facecore.figures.exhibit import Exhibit
from facecore.figures.orders import WEIGHT
from facecore.recipe import PRESETS
from facecore.training.fold import Fold


@dataclass(frozen=True, eq=False)
class Cut:
    """A share for each place in a ranking, of which the first `kept` stay."""

    words: Exhibit
    shares: Floats
    kept: int
    cutoff: float
    colour: str
    x: str
    y: str

    @property
    def mark(self) -> str:
        return f"{self.cutoff:.0%} at {self.kept}"


def energy(fold: Fold, cutoff: float, features: Choice = "pixels") -> Cut:
    rule = fold.selector(PRESETS["pca90"].tuned(cutoff=cutoff, features=features))
    running, kept = np.cumsum(rule.variances_) / rule.variances_.sum(), len(rule.selected_)
    words = Exhibit(
        "Energy curve",
        f"The first {kept} of {len(running):,} components pass {cutoff:.0%} of the variance. "
        f"{cutoff:.0%} PCA drops the others.",
        r"$E_k = \sum_{i \le k} \lambda_i \,/\, \sum_i \lambda_i$",
    )
    return Cut(words, running, kept, cutoff, GREEN, "Components kept", "Share of variance")


def weights(fold: Fold, cutoff: float, features: Choice = "pixels") -> Cut:
    dpca = fold.selector(PRESETS["dpca"].tuned(cutoff=cutoff, features=features))
    ranking, kept = dpca.ranking_, len(dpca.selected_)
    words = Exhibit(
        "SVM weight ranking",
        f"DPCA sorts components by how much the SVMs rely on them. No. {ranking[0] + 1} leads, "
        f"and {kept} of {len(ranking):,} pass {cutoff:.0%} of the weight.",
        WEIGHT,
    )
    shares = dpca.weights_[ranking] / (dpca.weights_.sum() or 1)
    return Cut(words, shares, kept, cutoff, ORANGE, "SVM rank", "Share of weight")
