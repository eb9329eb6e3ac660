"""The definition of every method: a recipe as a plain scikit-learn pipeline."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from facecore.arrays import Shape
from facecore.catalogue import Part, resolve
from facecore.imaging.crop import FACE_SHAPE
from facecore.imaging.describe import Describe, features_of
from facecore.recipe import Recipe, as_recipe
from facecore.subspace.selection import ComponentSelector
from facecore.training.bundled import BundledFaces


def build_pipeline(method: str | Recipe, shape: Shape = FACE_SHAPE) -> Pipeline:
    """Return the unfitted steps "describe", "subspace", "selection" (for PCA) and "classifier".

    The pipeline takes flattened images of this `shape`.
    """
    recipe = as_recipe(method)
    subspace, acting = recipe.part("subspace"), recipe.options
    second = recipe.second if "second" in acting else None
    steps = {
        "describe": Describe(recipe.light, recipe.features, shape, second, subspace.copies),
        "subspace": subspace.load()(**_parameters(subspace, recipe)),
    }
    if second or subspace.copies:  # it must know where the first description ends
        steps["subspace"].set_params(split=_width(recipe.part("features"), shape))
    if subspace.background:
        faces = BundledFaces(recipe.light, recipe.features, shape)
        steps["subspace"].set_params(background=faces, channels=recipe.part("features").channels)
    if "selection" in acting:
        steps["selection"] = _selection(recipe)
    if "classifier" in acting:
        classifier = recipe.part("classifier")
        steps["classifier"] = classifier.load()(**_parameters(classifier, recipe))
    else:
        steps["classifier"] = resolve(subspace.estimator)(recipe.distance)
    return Pipeline(list(steps.items()))


def _selection(recipe: Recipe) -> Any:
    rule = recipe.part("selection")
    parameters: dict[str, Any] = _parameters(rule, recipe) | {"picked": recipe.picked}
    if rule.estimator:
        return resolve(rule.estimator)(**parameters)
    return ComponentSelector(recipe.selection, **parameters)


def _parameters(record: Part, recipe: Recipe) -> dict[str, Any]:
    chosen = {name: getattr(recipe, option) for option, name in record.options.items() if name}
    return {**record.fixed, **{name: value for name, value in chosen.items() if value is not None}}


def _width(features: Part, shape: Shape) -> int:
    noise = np.random.default_rng(0).integers(0, 256, (2, *shape), dtype=np.uint8)
    return int(features_of(noise, features).shape[1])
