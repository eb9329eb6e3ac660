"""A task's photos as rows of numbers, computed once for every split and recipe."""

import numpy as np
from scipy.linalg.lapack import get_lapack_funcs

from facecore.arrays import Floats
from facecore.galleries.task import Task
from facecore.imaging.alter import training_copies
from facecore.imaging.describe import describe
from facecore.recipe import Recipe

# A larger gallery shows enough variation of its own, and copies would quadruple its memory.
MOST_PHOTOS_COPIED = 1500
# These give the same scores however the rows are turned.
ROTATION_PROOF = ("pca", "fisher", "ica2", "whiten")


def rows_of(task: Task, recipe: Recipe, *, compact: bool = False) -> Floats:
    """Return shape (1 + kinds of training copy, n_photos, n_features).

    With `compact`, the rows may be turned so that they need fewer columns. That learns
    nothing and changes no answer, but leaves no way back to pixels.
    """
    copied = recipe.subspace == "whiten" and len(task) <= MOST_PHOTOS_COPIED

    def compute() -> Floats:
        versions = [task.images, *(training_copies(task.images) if copied else [])]
        rows = describe(np.concatenate(versions), *recipe.description)
        return rows.reshape(len(versions), len(task), -1)

    key = ("rows", recipe.description, copied)
    rows = task.memo.get(key, compute)
    if compact and recipe.subspace in ROTATION_PROOF and 2 * rows[..., 0].size < rows.shape[2]:
        return task.memo.get((*key, "compact"), lambda: rotate(rows, exact=not copied))
    return rows


def rotate(rows: Floats, *, exact: bool = True) -> Floats:
    """Give N rows N columns and the same dot products: a Cholesky factor of their Gram matrix."""
    flat: Floats = rows.reshape(-1, rows.shape[-1]).astype(
        np.float64 if exact else np.float32, copy=False
    )
    gram = flat @ flat.T
    # Pivoting copes with repeated photos, which make the matrix singular.
    factor, order, rank, _ = get_lapack_funcs("pstrf", (gram,))(gram, lower=True)
    turned = np.empty((len(flat), max(rank, 1)), flat.dtype)
    turned[order - 1] = np.tril(factor)[:, : max(rank, 1)]
    return turned.reshape(*rows.shape[:-1], -1)
