"""Whitening with a background: keep what is peculiar to a face, and mute what faces share.

One person's photos cannot show what is ordinary in a face, so other people's are added. All of
them together give the scatter

    S = sum over photos of (x - m)(x - m)'  +  sum over classes of m m',

where m is a class's mean less the overall mean, and dot products become a' (S / r + I)^-1 b.
The first sum mutes pose, light and expression. The second mutes what several classes have in
common, such as a camera, and so keeps a stranger's similarity low at any size of gallery.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from facecore.arrays import Floats, Indices
from facecore.subspace.base import Subspace, class_means
from facecore.subspace.muting import Muting

Background = Callable[[], tuple[Floats, Indices]]

FLOATS = [np.float32, np.float64]
CHANNEL_RIDGE, PLACE_RIDGE = 0.3, 1.0  # times the mean eigenvalue
SAME_PHOTO = 0.8  # a cosine; photos of different people stay far below it
SAME_PERSON = 0.16  # a whitened cosine; by chance, ten people reach about 0.12
ENOUGH_PEOPLE = 10
MOST_WEIGHT = 200  # photos of one class in the overall mean, so that none can swamp the rest


class BackgroundWhitening(Subspace):
    """`ridge` is r, for rows of length 1. `background` returns rows and their class numbers.

    A row may hold several `channels`, one after another, each measured at the same places.
    Channels are then decorrelated from each other, and so are places. Every photo gives many
    samples of both, so a few photos are enough for that.
    """

    needs_labels = True

    def __init__(
        self,
        ridge: float = 0.3,
        channels: int = 1,
        background: Background | None = None,
    ) -> None:
        self.ridge = ridge
        self.channels = channels
        self.background = background

    def fit(self, X: Any, y: Any) -> Self:
        if not self.ridge > 0:
            raise ValueError("Whitening divides by its ridge, so the ridge must be above 0.")
        rows, y = validate_data(self, X, y, dtype=FLOATS)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if self.background:
            rows, classes = _with_background(rows, classes, self.background, self.channels)
        self.origin_ = rows.mean(axis=0)
        self._fit_grid(rows)
        rows = self._unit_rows(rows)
        means = class_means(rows, classes)
        weights = np.minimum(np.bincount(classes), MOST_WEIGHT).astype(rows.dtype)
        self.shares_ = weights / weights.sum()
        self.mean_ = self.shares_ @ means
        rows -= means[classes]
        self.muting_ = Muting(np.vstack([rows, means - self.mean_]) / self.ridge**0.5)
        return self

    def transform(self, X: Any) -> Floats:
        """Return rows scaled so that, among them, S + r I is the identity."""
        rows = self._unit_rows(self._rows(X, FLOATS))
        rows -= self.mean_
        rows /= self.ridge**0.5
        return self.muting_(rows)

    def _fit_grid(self, rows: Floats) -> None:
        self.across_channels_ = self.across_places_ = None
        if self.channels > 1:
            sample = rows[:: 1 + len(rows) // 1000] - self.origin_
            grid = sample.reshape(len(sample), self.channels, -1)
            by_channel = grid.swapaxes(1, 2).reshape(-1, self.channels)
            self.across_channels_ = _decorrelation(by_channel, CHANNEL_RIDGE)
            by_place = (self.across_channels_ @ grid).reshape(-1, grid.shape[2])
            self.across_places_ = _decorrelation(by_place, PLACE_RIDGE)

    def _unit_rows(self, rows: Floats) -> Floats:
        rows = rows - self.origin_.astype(rows.dtype)
        if self.across_channels_ is not None and self.across_places_ is not None:
            grid = self.across_channels_ @ rows.reshape(len(rows), self.channels, -1)
            rows = (grid @ self.across_places_).reshape(rows.shape).astype(rows.dtype, copy=False)
        return _unit(rows)

    @property
    def _n_features_out(self) -> int:
        return len(self.mean_)


def _with_background(
    rows: Floats, classes: Indices, background: Background, channels: int
) -> tuple[Floats, Indices]:
    """Add the background's people, except any that the training rows already show.

    Rows that show many of them get no background at all: its other photos may be their test set.
    """
    others, people = background()
    others = others.astype(rows.dtype, copy=False)
    centre = others.mean(axis=0)
    likeness = (_unit(rows - centre) @ _unit(others - centre).T).max(axis=0)
    shown = np.unique(people[likeness > SAME_PHOTO])
    if len(shown) >= ENOUGH_PEOPLE or _framed_otherwise(rows, background, channels):
        return rows, classes
    new = ~np.isin(people, shown)
    numbers = np.unique(people[new], return_inverse=True)[1] + classes.max() + 1
    return np.vstack([rows, others[new]]), np.concatenate([classes, numbers])


def _framed_otherwise(rows: Floats, background: Background, channels: int) -> bool:
    """Whether the rows show many of the background's people, at another size or crop."""
    if len(rows) < ENOUGH_PEOPLE:
        return False
    whitening, means = _own_space(background, channels)
    sample = whitening.transform(rows[:: 1 + len(rows) // 400])
    sample -= sample.mean(axis=0)  # which is mostly the difference in framing
    likeness = (_unit(sample) @ means.T).max(axis=0)
    return bool(np.sum(likeness > SAME_PERSON) >= ENOUGH_PEOPLE)


@lru_cache(2)
def _own_space(background: Background, channels: int) -> tuple[BackgroundWhitening, Floats]:
    """The background whitened by itself, and the directions of its people."""
    rows, people = background()
    whitening = BackgroundWhitening(channels=channels).fit(rows, people)
    return whitening, _unit(whitening.transform(class_means(rows, people)))


def _decorrelation(samples: Floats, ridge: float) -> Floats:
    """Return the symmetric matrix that whitens these centred samples, but for a ridge."""
    values, vectors = np.linalg.eigh((samples.T @ samples).astype(np.float64))
    scaled = vectors / np.sqrt(values / max(values.mean(), 1e-12) + ridge)
    return np.asarray(scaled @ vectors.T, dtype=samples.dtype)


def _unit(rows: Floats) -> Floats:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows
