"""The answer for one face: a match, or unknown, with the faces nearest to it."""

from dataclasses import dataclass, field

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe, as_recipe
from facecore.training.fold import Fold
from facecore.training.threshold import calibrate, gate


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

    @property
    def known(self) -> bool:
        return self.limit is None or self.judged <= self.limit

    @property
    def label(self) -> str | None:
        return self.candidate if self.known else None


def recognise(
    fold: Fold, method: str | Recipe, image: Pixels, *, threshold: float | None = None
) -> Verdict:
    """Judge one cropped face. On the person task, `threshold` replaces the calibrated one."""
    recipe = as_recipe(method)
    model = fold.model(recipe)
    scores = model.project(image[None])
    distances = model.nearest.distances(scores)[0]
    order = np.argsort(distances, kind="stable")[:5]
    candidate = str(model.classifier.classes_[model.class_scores(scores, distances[None]).argmax()])
    probability = None
    if getattr(model.classifier, "calibrated_", None) is not None:
        probability = float(model.classifier.predict_proba(scores).max())
    limit, notes, to_gate = None, model.notes, distances
    if fold.task.label == PERSON:
        calibration = calibrate(fold, recipe)
        limit = calibration.limit(candidate) if threshold is None else threshold
        notes += (calibration.warning,) if calibration.warning else ()
        if gate(recipe) != recipe:
            to_gate = fold.model(gate(recipe)).nearest.distances(scores)[0]
            notes += ("With the weighted dot product, cosine decides between known and unknown.",)
    judged = float(to_gate[fold.labels == candidate].min())
    return Verdict(
        candidate, fold.train[order], distances[order], judged, limit, scores[0], probability, notes
    )
