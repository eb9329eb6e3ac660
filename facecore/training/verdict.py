"""The answer for one face: a name, a doubt or nobody, with the faces nearest to it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe, as_recipe
from facecore.training.fold import Fold
from facecore.training.threshold import calibrate, default_gate, gate


@dataclass(frozen=True, eq=False)
class Verdict:
    """`candidate` is the classifier's answer; `label` withholds it from a stranger."""

    candidate: str
    nearest: Indices  # positions in the task, nearest first
    distances: Floats
    judged: float  # the distance to the candidate, which is compared with the limit
    limit: float | None
    scores: Floats = field(repr=False)
    probability: float | None
    notes: tuple[str, ...]
    doubt: float = 0.0  # between the limit and this, it may still be the candidate
    judge: Recipe | None = None  # the recipe whose distance `judged` is
    by_best: bool = False  # the method cannot tell strangers in this gallery, so Best does

    @property
    def known(self) -> bool:
        return self.limit is None or self.judged <= self.limit

    @property
    def label(self) -> str | None:
        return self.candidate if self.known else None

    @property
    def state(self) -> Literal["named", "unsure", "nobody"]:
        if self.known:
            return "named"
        return "unsure" if self.judged <= self.doubt else "nobody"

    @property
    def headline(self) -> str:
        """The answer to "who is this?", in plain words."""
        return {
            "named": f"This is {self.candidate}",
            "unsure": f"Not sure; closest is {self.candidate}",
            "nobody": "Nobody I know",
        }[self.state]


def recognise(
    fold: Fold, method: str | Recipe, image: Pixels, *, threshold: float | None = None
) -> Verdict:
    """Judge one cropped face. On the person task, `threshold` replaces the calibrated one."""
    recipe = as_recipe(method)
    model = fold.model(recipe)
    scores = model.project(image[None])
    distances = model.nearest.distances(scores)
    order = np.argsort(distances[0], kind="stable")[:5]
    chosen = int(model.class_scores(scores, distances).argmax())
    candidate = str(model.classifier.classes_[chosen])
    probability = None
    if getattr(model.classifier, "calibrated_", None) is not None:
        probability = float(model.classifier.predict_proba(scores).max())
    judge, limit, doubt = recipe, None, 0.0
    if fold.task.label == PERSON:
        judge = default_gate(fold, recipe) if threshold is None else gate(recipe)
        calibration = calibrate(fold, judge)
        limit = calibration.limit(candidate) if threshold is None else threshold
        doubt = calibration.doubt(limit or 0.0)
    if judge == recipe:
        judged = model.nearest.class_distances(scores, distances)
    else:
        other = fold.model(judge)
        judged = other.class_distances(other.project(image[None]))
    by_best = judge.space != recipe.space
    return Verdict(
        candidate,
        fold.train[order],
        distances[0, order],
        float(judged[0, chosen]),
        limit,
        scores[0],
        probability,
        model.notes + _who_decides(by_best, by_cosine=judge.distance != recipe.distance),
        doubt,
        judge,
        by_best,
    )


def _who_decides(by_best: bool, *, by_cosine: bool) -> tuple[str, ...]:
    if by_best:
        return (
            "At this size of gallery, Best decides between known and unknown for every method.",
        )
    if by_cosine:
        return ("Cosine distance decides between known and unknown here.",)
    return ()
