"""Distances between new faces and the training faces. Smaller is always nearer."""

import numpy as np
from scipy.spatial.distance import cdist

from facecore.arrays import Floats
from facecore.catalogue import Choice, Part, part
from facecore.own import call_own
from facecore.work import in_parallel


class Distance:
    """Measures from any rows to fixed `points` (n_points, n_axes), which it prepares once."""

    formula = ""
    fewest_axes = 1
    products_a_batch = 1e10
    judged_by = ""  # another distance, where this one cannot tell a stranger

    def __init__(self, points: Floats) -> None:
        self.points = self.prepare(points)

    def __call__(self, rows: Floats) -> Floats:
        """Return the distances, shape (n_rows, n_points)."""
        # In batches, so that long work uses every core and can be stopped.
        batch = max(1, int(self.products_a_batch / self.points.size))
        batches = np.split(rows, range(batch, len(rows), batch))
        return np.concatenate(in_parallel(lambda some: self.measure(self.prepare(some)), batches))

    def terms(self, row: Floats, index: int) -> Floats:
        """Split one distance into a term for each axis.

        The terms add up to the distance, or to its square for Euclidean and Mahalanobis.
        """
        return self.split(self.prepare(row[None])[0], self.points[index])

    def prepare(self, rows: Floats) -> Floats:
        return rows

    def measure(self, rows: Floats) -> Floats:
        raise NotImplementedError

    def split(self, a: Floats, b: Floats) -> Floats:
        return np.asarray((a - b) ** 2)


class Euclidean(Distance):
    formula = r"$d = \sqrt{\sum_k (a_k - b_k)^2}$"

    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        self.squares = _squared_lengths(self.points)

    def measure(self, rows: Floats) -> Floats:
        lengths = _squared_lengths(rows)[:, None] + self.squares
        squares = lengths - 2 * (rows @ self.points.T)
        return np.sqrt(np.where(squares < _rounding(squares) * lengths, 0, squares))


class Manhattan(Distance):
    formula = r"$d = \sum_k \lvert a_k - b_k \rvert$"
    products_a_batch = 2e8  # no matrix product can speed it up

    def measure(self, rows: Floats) -> Floats:
        return np.asarray(cdist(rows, self.points, "cityblock"))

    def split(self, a: Floats, b: Floats) -> Floats:
        return np.asarray(np.abs(a - b))


class Mahalanobis(Euclidean):
    formula = r"$d = \sqrt{\sum_k (a_k - b_k)^2 / \lambda_k}$"

    def __init__(self, points: Floats) -> None:
        self.scale = _variances(points) ** -0.5
        super().__init__(points)

    def prepare(self, rows: Floats) -> Floats:
        return np.asarray(rows * self.scale)


class Cosine(Distance):
    formula = r"$d = 1 - a \cdot b \,/\, \lVert a \rVert \lVert b \rVert$"

    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        self.lengths = _lengths(self.points)

    def measure(self, rows: Floats) -> Floats:
        cosines = rows @ self.points.T / _lengths(rows)[:, None] / self.lengths
        return np.where(cosines > 1 - _rounding(cosines), 0, 1 - cosines)

    def split(self, a: Floats, b: Floats) -> Floats:
        return np.asarray((a / _lengths(a[None]) - b / _lengths(b[None])) ** 2 / 2)


class Correlation(Cosine):
    formula = r"$d = 1 - \mathrm{corr}(a, b)$"
    fewest_axes = 2

    def prepare(self, rows: Floats) -> Floats:
        return np.asarray(rows - rows.mean(axis=1, keepdims=True))


class WeightedDot(Distance):
    formula = r"$d = -\sum_k a_k b_k / \sqrt{\lambda_k}$"
    judged_by = "cosine"  # it calls any high-contrast photo near

    def __init__(self, points: Floats) -> None:
        self.scale = _variances(points) ** -0.25
        super().__init__(points)

    def prepare(self, rows: Floats) -> Floats:
        return np.asarray(rows * self.scale)

    def measure(self, rows: Floats) -> Floats:
        return -(rows @ self.points.T)

    def split(self, a: Floats, b: Floats) -> Floats:
        return np.asarray(-a * b)


class OwnDistance(Distance):
    """The user's function of two sets of rows. Having no known terms, it shows the squared gaps."""

    formula = r"Your own distance. The terms shown are $(a_k - b_k)^2$."
    products_a_batch = 1e18  # all at once: it may not be safe in threads

    def __init__(self, points: Floats, record: Part) -> None:
        super().__init__(points)
        self.record = record

    def measure(self, rows: Floats) -> Floats:
        return call_own(self.record, (len(rows), len(self.points)), rows, self.points)


def distance_class(distance: Choice) -> type[Distance]:
    record = part("distance", distance)
    return OwnDistance if record.is_users else record.load()


def distances_to(points: Floats, distance: Choice) -> Distance:
    """Prepare to measure to `points`, by a distance's name or the user's own function."""
    record = part("distance", distance)
    return OwnDistance(points, record) if record.is_users else distance_class(distance)(points)


def _squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def _lengths(rows: Floats) -> Floats:
    """Never zero, so that a row with no direction is unrelated to everything."""
    return np.maximum(np.sqrt(_squared_lengths(rows)), 1e-12)


def _variances(points: Floats) -> Floats:
    """For PCA scores these are the eigenvalues. An axis that never varies gets no say."""
    variances = points.var(axis=0, ddof=min(1, len(points) - 1))
    return np.where(variances > 0, variances, np.inf)


def _rounding(values: Floats) -> float:
    """Matrix products are fast, but leave this much error where the answer is zero."""
    return 64 * float(np.finfo(values.dtype).eps)
