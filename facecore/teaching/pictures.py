"""Take a model back to pixels: its basis images, and a face rebuilt from them."""

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.imaging.describe import describe
from facecore.imaging.features import inverse_dct
from facecore.recipe import FUSIONS, PRESETS, Recipe
from facecore.subspace.eigenfaces import Eigenfaces
from facecore.training.fold import Fold

PCA = PRESETS["pca"]


def eigenfaces(fold: Fold) -> Eigenfaces:
    """Full PCA of the fold's plain pixels."""
    fitted: Eigenfaces = fold.eigenspace(PCA).steps[0]
    return fitted


def scores_of(fold: Fold, image: Pixels) -> Floats:
    return eigenfaces(fold).transform(image.reshape(1, -1)).ravel()


def basis(fold: Fold, recipe: Recipe, most: int | None = None) -> Floats | None:
    """Return the recipe's axes as rows of pixels, or None where they are not pictures."""
    if recipe.features not in ("pixels", "dct") or recipe.subspace == "whiten":
        return None
    space = fold.space(recipe)
    step = space.steps[-1]
    if recipe.subspace == "pca":
        axes = space.steps[0].components_[step.selected_[:most]]
    elif recipe.subspace == "none":
        if recipe.features == "pixels":
            return None
        axes = np.eye(space.size)
    elif recipe.subspace in FUSIONS:
        axes = step.first_
    else:
        axes = getattr(step, "basis_", step.components_)
    return inverse_dct(axes[:most], fold.task.shape) if recipe.features == "dct" else axes[:most]


def mean_face(fold: Fold, light: str = "none") -> Floats:
    def average() -> Floats:
        return np.asarray(describe(fold.task.images[fold.train], light, ("pixels",)).mean(axis=0))

    return fold.memo.get(("mean", light), average)


def centred(fold: Fold, image: Pixels, light: str = "none") -> Floats:
    return describe(image[None], light, ("pixels",)).ravel() - mean_face(fold, light)


def reconstruct(fold: Fold, recipe: Recipe, image: Pixels) -> Floats | None:
    """Return the nearest picture that the mean and the recipe's basis images can make."""
    if recipe.subspace == "pca" and recipe.features == "pixels":
        # Zeroing the dropped scores spares a copy of the kept eigenfaces.
        pca, selector = fold.space(recipe).steps
        scores = pca.transform(describe(image[None], *recipe.description))
        kept = np.isin(np.arange(scores.shape[1]), selector.selected_)
        return np.asarray(pca.inverse_transform(scores * kept)[0])

    def orthonormal() -> Floats | None:
        axes = basis(fold, recipe)
        return None if axes is None else np.linalg.qr(axes.T).Q

    columns = fold.memo.get(("orthonormal", recipe.space), orthonormal)
    if columns is None:
        return None
    return mean_face(fold, recipe.light) + columns @ (centred(fold, image, recipe.light) @ columns)


def rebuild(fold: Fold, image: Pixels, order: Indices, counts: list[int]) -> Floats:
    """Return the image rebuilt from the first k components of `order`, a row for each k."""
    pca = eigenfaces(fold)
    place = np.argsort(order)
    return pca.inverse_transform(scores_of(fold, image) * (place < np.array(counts)[:, None]))


def rebuild_errors(fold: Fold, image: Pixels, order: Indices) -> Floats:
    """Return the root-mean-square error in grey levels for k = 0, 1, 2... components."""
    explained = np.concatenate([[0], np.cumsum(scores_of(fold, image)[order] ** 2)])
    return np.asarray(
        np.sqrt(np.maximum(np.sum(centred(fold, image) ** 2) - explained, 0) / image.size)
    )


def face_space_distance(fold: Fold, image: Pixels) -> float:
    """Return the error per pixel that all the eigenfaces together leave."""
    return float(rebuild_errors(fold, image, np.arange(len(eigenfaces(fold).components_)))[-1])


def hyperplane_walk(fold: Fold, image: Pixels, target: int, outputs: Floats) -> Floats:
    """Move an image straight across one class's SVM, to where it gives each of `outputs`."""
    pca, svm = eigenfaces(fold), fold.selector(PRESETS["dpca"])
    normal, deviations = svm.coef_[target], np.sqrt(pca.explained_variance_)
    now = normal @ (scores_of(fold, image) / deviations) + svm.intercept_[target]
    step = (normal * deviations / max(normal @ normal, 1e-12)) @ pca.components_
    return np.asarray(image.ravel() + (outputs - now)[:, None] * step)


def morph(fold: Fold, start: Pixels, end: Pixels, shares: Floats) -> Floats:
    """Return faces along the straight line between two faces' scores."""
    a, b = scores_of(fold, start), scores_of(fold, end)
    return eigenfaces(fold).inverse_transform(a + shares[:, None] * (b - a))
