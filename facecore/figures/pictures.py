"""Take a model back to pictures: its mean, its basis images, and a face rebuilt from them.

Rows are in a recipe's features, which for plain pixels are the picture itself.
"""

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.catalogue import resolve
from facecore.figures.exhibit import grey, signed
from facecore.imaging.describe import Describe
from facecore.recipe import PRESETS, Recipe
from facecore.subspace.eigenfaces import Eigenfaces
from facecore.training.costs import eigenproblem, within_means
from facecore.training.fold import Fold

PCA = PRESETS["pca"]


def eigenfaces(fold: Fold, recipe: Recipe = PCA) -> Eigenfaces:
    """Full PCA of the recipe's features."""
    fitted: Eigenfaces = fold.eigenspace(recipe).steps["subspace"]
    return fitted


def scores_of(fold: Fold, image: Pixels, recipe: Recipe = PCA) -> Floats:
    return fold.eigenspace(recipe).project(image[None]).ravel()


def drawable(recipe: Recipe) -> Recipe:
    """The recipe itself if its features can be drawn, or else PCA of its lit pixels."""
    return recipe if recipe.part("features").drawing else Recipe(light=recipe.light)


def draw(fold: Fold, recipe: Recipe, row: Floats, *, is_signed: bool = False) -> Pixels:
    """Draw a row of a `drawable` recipe. A signed one, such as an axis, has zero at mid-grey."""
    picture = resolve(recipe.part("features").drawing)(row[None], fold.task.shape)[0]
    return (signed if is_signed else grey)(picture.ravel(), picture.shape)


def mean_face(fold: Fold, recipe: Recipe = PCA) -> Floats:
    plain = Recipe(recipe.light, recipe.features)
    mean = fold.memo.get(("mean", plain), lambda: fold.described(plain).train.mean(axis=0))
    return np.asarray(mean)


def centred(fold: Fold, image: Pixels, recipe: Recipe = PCA) -> Floats:
    row = Describe(recipe.light, recipe.features).fit_transform(image[None])[0]
    return np.asarray(row - mean_face(fold, recipe))


def basis(fold: Fold, recipe: Recipe, most: int | None = None) -> Floats | None:
    """Return the recipe's axes as rows, or None where it has none that can be drawn."""
    if drawable(recipe) != recipe:
        return None
    if "selection" in recipe.options:
        return eigenfaces(fold, recipe).components_.take(fold.selector(recipe).selected_[:most], 0)
    if (recipe.features, recipe.subspace) == ("dct", "none"):  # each feature is one cosine
        return np.eye(fold.space(recipe).size)[:most]
    subspace = fold.space(recipe).steps["subspace"]
    # ICA's images are not its filters, and a fusion is drawn by its first description.
    names = (name for name in ("basis_", "first_", "components_") if hasattr(subspace, name))
    return next((getattr(subspace, name)[:most] for name in names), None)


def reconstruct(fold: Fold, recipe: Recipe, image: Pixels) -> Floats | None:
    """Return the nearest row that the mean and the recipe's axes can make."""
    if drawable(recipe) != recipe:
        return None
    if "selection" in recipe.options:
        # Zeroing the dropped scores spares a copy of the kept eigenfaces.
        scores = scores_of(fold, image, recipe)
        kept = np.isin(np.arange(len(scores)), fold.selector(recipe).selected_)
        return eigenfaces(fold, recipe).inverse_transform(scores * kept)

    def orthonormal() -> Floats | None:
        axes = basis(fold, recipe)
        if axes is None:
            return None
        return within_means(eigenproblem, (len(axes), axes.shape[1], 0), np.linalg.qr, axes.T).Q

    columns = fold.memo.get(("orthonormal", recipe.space), orthonormal)
    if columns is None:  # with no axes, nothing is dropped
        return mean_face(fold, recipe) + centred(fold, image, recipe)
    return mean_face(fold, recipe) + columns @ (centred(fold, image, recipe) @ columns)


def among_one_person(fold: Fold, image: Pixels) -> tuple[Floats, Floats, Floats]:
    """Return the mean, centred and rebuilt rows, where PCA has nobody to tell apart and declines.

    Full PCA rebuilds the nearest mix of the training photos, which least squares finds directly.
    """
    rows = fold.task.images[fold.train].reshape(len(fold.train), -1).astype(float)
    mean = rows.mean(axis=0)
    inverse = fold.memo.get("mixes", lambda: np.linalg.pinv(rows - mean, 1e-10))
    offset = image.ravel() - mean
    return mean, offset, mean + offset @ inverse @ (rows - mean)
