"""What the face mixer and the map of face space are drawn from."""

from dataclasses import dataclass, replace

import numpy as np

from facecore.arrays import Floats, Indices, Pixels, Shape
from facecore.figures import pictures
from facecore.figures.exhibit import Exhibit, Tile, fitted, grey
from facecore.figures.saving import Savable
from facecore.galleries.framing import spread
from facecore.training.fold import Fold

MOST_MAPPED = 800


@dataclass(frozen=True, eq=False)
class Mixer(Savable):
    exhibit: Exhibit
    base: Floats
    axes: Floats  # each eigenface times its deviation
    start: Floats  # the base's scores, in deviations
    shape: Shape

    def still(self) -> Exhibit:
        """The face pushed both ways along each of the first eigenfaces."""
        pushes = range(-3, 4)
        tiles = [
            Tile(grey(self.base + push * axis, self.shape), f"No. {k + 1}: {push:+}σ")
            for k, axis in enumerate(self.axes[:4])
            for push in pushes
        ]
        return replace(self.exhibit, tiles=tiles, columns=len(pushes))


def mixer(fold: Fold, image: Pixels | None, count: int = 12) -> Mixer:
    """Start from an image, or from the mean face."""
    pca = pictures.eigenfaces(fold)
    deviations = np.sqrt(pca.explained_variance_[:count])
    base = pca.mean_ if image is None else image.ravel().astype(float)
    exhibit = Exhibit(
        "Face mixer",
        f"Each slider adds one eigenface, in standard deviations (σ). These {len(deviations)} "
        f"cover {pca.explained_variance_ratio_[:count].sum():.0%} of how the training faces vary.",
        r"$x = x_0 + \sum_k t_k \sqrt{\lambda_k}\, u_k$",
    )
    start = pca.transform(base[None])[0, :count] / deviations
    return Mixer(
        exhibit, base, pca.components_[:count] * deviations[:, None], start, fold.task.shape
    )


@dataclass(frozen=True, eq=False)
class FaceMap:
    """Training faces, then the probe."""

    exhibit: Exhibit
    points: Floats
    labels: list[str]
    thumbnails: Pixels
    neighbours: list[int]


def face_map(
    fold: Fold, image: Pixels, components: list[int], nearest: Indices, name: str
) -> FaceMap:
    near = np.flatnonzero(np.isin(fold.train, nearest))
    shown = np.union1d(spread(len(fold.train), MOST_MAPPED), near)
    scores = fold.eigenspace(pictures.PCA).train[:, components][shown]
    share = pictures.eigenfaces(fold).explained_variance_ratio_[list(set(components))].sum()
    exhibit = Exhibit(
        "Map of the gallery",
        f"{len(shown):,} training faces, each placed at its scores. These axes show {share:.0%} of "
        f"the variance, so the faces that {name} finds nearest need not look nearest here.",
        r"A face's place on axis $k$ is $y_k = u_k^\top (x - \mu)$.",
    )
    return FaceMap(
        exhibit,
        np.vstack([scores, pictures.scores_of(fold, image)[components]]),
        [*fold.labels[shown].tolist(), "Probe"],
        np.array([fitted(face, 40) for face in (*fold.task.images[fold.train[shown]], image)]),
        np.searchsorted(shown, near).tolist(),
    )
