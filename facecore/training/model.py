"""A recipe once it is fitted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from facecore.arrays import Floats, Pixels
from facecore.matching.nearest import NearestFaces
from facecore.recipe import DEFAULTS, Recipe
from facecore.training.steps import Space


@dataclass(frozen=True, eq=False)
class Model:
    """`nearest` finds the closest faces, whichever `classifier` decides."""

    recipe: Recipe
    space: Space
    nearest: NearestFaces
    classifier: Any

    @property
    def pipeline(self) -> Pipeline:
        """The fitted pipeline, over flattened images."""
        return Pipeline([*self.space.steps.items(), ("classifier", self.classifier)])

    @property
    def notes(self) -> tuple[str, ...]:
        """What had to differ from the recipe."""
        notes, size = list(self.nearest.notes_), self.space.size
        wanted = self.recipe.components or len(self.recipe.picked)
        if size < wanted:
            notes.insert(0, f"Only {size} of the {wanted} components asked for exist.")
        if self.classifier is not self.nearest and self.recipe.distance != DEFAULTS["distance"]:
            notes.append("The SVM decides the class; the distance only finds the nearest face.")
        return tuple(notes)

    def project(self, images: Pixels) -> Floats:
        """Return the scores of new images."""
        return self.space.project(images)

    def class_distances(self, scores: Floats) -> Floats:
        """Return the distance to each class, shape (n_probes, n_classes)."""
        return self.nearest.class_distances(scores)

    def class_scores(self, scores: Floats, distances: Floats) -> Floats:
        """Return how well each class fits, highest best, reusing `nearest.distances(scores)`."""
        if self.classifier is self.nearest:
            return np.asarray(self.nearest.class_scores(scores, distances))
        return np.asarray(self.classifier.class_scores(scores))
