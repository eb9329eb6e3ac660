"""Face recognition that shows its work: eigenfaces, DPCA and their relatives."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facecore.experiments.evaluate import compare as compare
    from facecore.experiments.evaluate import evaluate as evaluate
    from facecore.galleries.gallery import Gallery as Gallery
    from facecore.galleries.load import load_gallery as load_gallery
    from facecore.recipe import PRESETS as PRESETS
    from facecore.recipe import Recipe as Recipe
    from facecore.subspace.dpca import DPCA as DPCA
    from facecore.subspace.eigenfaces import Eigenfaces as Eigenfaces

# Imported on first use: scikit-learn takes a second to load, and `--help` needs none of it.
_MODULES = {
    "BackgroundWhitening": "subspace.background",
    "CCAFusion": "subspace.fusion",
    "ComponentSelector": "subspace.selection",
    "DPCA": "subspace.dpca",
    "DeclinedError": "errors",
    "Describe": "imaging.describe",
    "Eigenfaces": "subspace.eigenfaces",
    "FacecoreError": "errors",
    "Fisherfaces": "subspace.fisher",
    "Fold": "training.fold",
    "Gallery": "galleries.gallery",
    "ICAFaces": "subspace.ica",
    "KernelSVM": "matching.svm",
    "NearestFaces": "matching.nearest",
    "NearestMean": "matching.nearest",
    "PRESETS": "recipe",
    "RandomProjection": "subspace.projection",
    "Recipe": "recipe",
    "Recogniser": "training.recogniser",
    "WithinClassWhitening": "subspace.whitening",
    "build_pipeline": "training.pipeline",
    "compare": "experiments.evaluate",
    "evaluate": "experiments.evaluate",
    "load_gallery": "galleries.load",
    "load_plugin": "plugins",
    "paired_test": "experiments.scores",
    "read_photo": "imaging.decode",
    "recognise": "training.verdict",
    "save_gallery": "galleries.storage",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'facecore' has no attribute {name!r}")
    return getattr(import_module(f"facecore.{_MODULES[name]}"), name)
