"""What the face mixer is drawn from."""

from dataclasses import dataclass, replace

import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.figures import pictures
from facecore.figures.exhibit import Exhibit, Tile, grey
from facecore.figures.saving import Savable
from facecore.training.fold import Fold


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
