"""Hold a photo or a person out of background whitening, without fitting it again.

Among whitened rows, the scatter plus its ridge is the identity. Forgetting some rows B adds
B' C B to it, for a small matrix C, and Woodbury's identity gives the new dot products from the
old. Only the rows' origin and the decorrelation of the grid, which no one person sways, stay.
"""

import numpy as np

from facecore.arrays import Floats
from facecore.galleries.framing import spread
from facecore.recipe import Recipe
from facecore.subspace.base import class_means
from facecore.training.attempts import Attempts
from facecore.training.fold import Fold

MOST_PEOPLE, MOST_PHOTOS_EACH = 150, 10  # tried, besides everyone who was added
MOST_FORGOTTEN = 2000  # photos of one person; forgetting more would cost as much as a fit


def attempts_by_forgetting(fold: Fold, recipe: Recipe) -> Attempts:
    """Try photos by their cosine distance to each person's mean."""
    space = fold.space(recipe)
    rows, shares = space.train, space.steps["subspace"].shares_
    people, classes = np.unique(fold.labels, return_inverse=True)
    means = class_means(rows, classes)
    squares = np.einsum("ij,ij->i", means, means).astype(np.float64)
    added = classes[fold.task.outsiders[fold.train]]
    attempts = []
    for person in np.union1d(spread(len(people), MOST_PEOPLE), added).astype(np.intp):
        members = np.flatnonzero(classes == person)
        tried = np.array(spread(len(members), MOST_PHOTOS_EACH))
        mine, count = rows[members], len(members)
        to_means = (mine @ means.T).astype(np.float64)
        cosines: list[Floats] = []
        if count > 1:
            pairs = ((float(mine[photo] @ mine[photo]), to_means[photo]) for photo in tried)
            mean = to_means.mean(axis=0)
            each = [without_photo(*pair, mean, squares, person, count) for pair in pairs]
            cosines += [np.array(each)]
        if len(people) > 1 and count <= MOST_FORGOTTEN:
            among = (mine @ mine.T).astype(np.float64)
            cosines += [without_person(among, to_means, squares, person, shares[person])[tried]]
        positions = fold.train[members[tried]]
        attempts += [Attempts.of(fold.task, positions, people, 1 - c) for c in cosines]
    return Attempts.joined(attempts)


def without_person(
    among: Floats, to_means: Floats, squares: Floats, person: int, share: float
) -> Floats:
    """Return the cosines of a person's photos to the others' means, once the person is forgotten.

    The arguments are dot products: `among` the person's photos, from those `to_means` of all the
    people, and of each mean with itself. The person has this `share` in the overall mean, which
    moves when they leave; that is allowed for exactly if all have equally many photos.
    """
    count, step = len(among), share / (1 - share)
    scatter = np.eye(count) - 1 / count + (1 + step) / count**2  # about their mean, and of it
    among, to_means, squares = _after(-scatter, among, to_means, squares)
    # Measured from the new overall mean, every row gains `step` times the person's mean.
    photo_gain, mean_gain = step * among.mean(axis=1)[:, None], step * to_means.mean(axis=0)
    both = step**2 * among.mean()
    cosines = _cosines(
        to_means + photo_gain + mean_gain + both,
        np.diag(among)[:, None] + 2 * photo_gain + both,
        squares + 2 * mean_gain + both,
    )
    cosines[:, person] = -np.inf
    return cosines


def without_photo(
    square: float, photo: Floats, own_mean: Floats, squares: Floats, person: int, count: int
) -> Floats:
    """Return a photo's cosine to every mean, once the mean of its person's `count` forgets it.

    The arguments are dot products: of the photo with itself, of the `photo` and of its `own_mean`
    with every mean, and of each mean with itself.
    """
    among = np.array([[square, photo[person]], [photo[person], squares[person]]])
    # Each of these is a mixture of the two rows: the photo, and its person's mean.
    gap, mean, rest = np.array([1, -1]), np.array([0, 1]), np.array([-1, count]) / (count - 1)
    change = np.outer(rest, rest) - np.outer(mean, mean) - np.outer(gap, gap) * count / (count - 1)
    among, to_means, squares = _after(change, among, np.stack([photo, own_mean]), squares)
    to_means[0, person], squares[person] = among[0] @ rest, rest @ among @ rest
    return _cosines(to_means[0], among[0, 0], squares)


def _after(
    change: Floats, among: Floats, to_means: Floats, squares: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the dot products once the scatter has changed by B' `change` B."""
    middle = np.linalg.solve(np.eye(len(change)) + change @ among, change)
    moved = middle @ to_means
    lost = np.einsum("ij,ij->j", to_means, moved)
    return among - among @ middle @ among, to_means - among @ moved, squares - lost


def _cosines(products: Floats, first: Floats, second: Floats) -> Floats:
    return np.asarray(products / np.sqrt(np.maximum(first * second, 1e-24)))
