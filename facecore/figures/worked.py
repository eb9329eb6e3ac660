"""Examples small enough to check with a pencil."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Floats
from facecore.figures.charts import chart, class_points
from facecore.figures.colours import GREEN, look
from facecore.figures.exhibit import Exhibit
from facecore.matching.distances import Euclidean
from facecore.subspace.eigenfaces import Eigenfaces
from facecore.subspace.fisher import fisher_axes, scatter_matrices

# Four 3x3 training images and a probe (Kavvadias, 2014).
TINY_IMAGES = [
    [225, 229, 48, 251, 33, 238, 0, 255, 217],
    [10, 219, 24, 255, 18, 247, 17, 255, 2],
    [196, 35, 234, 232, 59, 244, 243, 57, 226],
    [255, 223, 224, 255, 0, 255, 249, 255, 235],
    [20, 244, 44, 246, 21, 244, 4, 255, 2],
]
# Two classes of five points, as x, y, x, y...
TWO_CLASSES = [[4, 1, 2, 4, 2, 3, 3, 6, 4, 4], [9, 10, 6, 8, 9, 5, 8, 7, 10, 8]]


@dataclass(frozen=True)
class WorkedPCA:
    """Every matrix on the way from pixels to distances. Images and eigenvectors are rows."""

    mean: Floats
    centred: Floats
    pixel_scatter: Floats
    image_scatter: Floats
    eigenvalues: Floats
    mixtures: Floats
    eigenfaces: Floats
    scores: Floats  # the training images, then the probe
    distances: Floats

    @property
    def shares(self) -> Floats:
        """Each component's share of the variance."""
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def nearest(self) -> list[int]:
        """Small whole numbers often tie."""
        return list(map(int, np.flatnonzero(np.isclose(self.distances, self.distances.min()))))


def written(values: Floats) -> list[list[str]]:
    """Spell a matrix to five figures of its largest entry, as a pencil would: 0.125 is not 0.12.

    Halves round away from zero, and decimals that are zero throughout are left off.
    """
    rows = np.atleast_2d(values)
    most = int(np.clip(4 - np.floor(np.log10(max(np.abs(rows).max(), 1e-2))), 0, 4))
    rounded = np.sign(rows) * np.floor(np.abs(rows) * 10**most + 0.5 + 1e-6) / 10**most + 0.0
    digits = next(d for d in range(most + 1) if np.abs(rounded - rounded.round(d)).max() < 1e-9)
    return [[f"{value:.{digits}f}" for value in row] for row in rounded]


def worked_pca(images: Floats) -> WorkedPCA:
    """Recognise the last row among the others."""
    pca = Eigenfaces().fit(images[:-1])
    centred, scores = images[:-1] - pca.mean_, pca.transform(images)
    eigenvalues = pca.explained_variance_ * (len(centred) - 1)
    return WorkedPCA(
        mean=pca.mean_,
        centred=centred,
        pixel_scatter=centred.T @ centred,
        image_scatter=centred @ centred.T,
        eigenvalues=eigenvalues,
        mixtures=(scores[:-1] / np.sqrt(eigenvalues)).T,
        eigenfaces=pca.components_,
        scores=scores,
        distances=Euclidean(scores[:-1])(scores[-1:])[0],
    )


@dataclass(frozen=True)
class WorkedLDA:
    """The first axis of PCA and of LDA through two classes of points, and their Fisher ratios."""

    points: Floats  # (2 classes, n, 2)
    within: Floats
    between: Floats
    axes: dict[str, Floats]
    ratios: dict[str, float]


def worked_lda(points: Floats) -> WorkedLDA:
    rows, classes = points.reshape(-1, 2), np.repeat([0, 1], points.shape[1])
    within, factor = scatter_matrices(rows, classes)
    between = factor.T @ factor
    axes = {
        "PCA": Eigenfaces().fit(rows).components_[0],
        "LDA": fisher_axes(rows, classes, 0)[0][0],
    }
    axes = {name: axis if axis[0] >= 0 else -axis for name, axis in axes.items()}
    ratios = {name: float(w @ between @ w / max(w @ within @ w, 1e-9)) for name, w in axes.items()}
    return WorkedLDA(points, within, between, axes, ratios)


def pca_against_lda(worked: WorkedLDA) -> Exhibit:
    rows = worked.points.reshape(-1, 2)
    centre, traces = rows.mean(axis=0), []
    for name, axis in worked.axes.items():
        colour, dash, _ = look(name)
        along = np.sort((rows - centre) @ axis)
        x, y = (centre + along[:, None] * axis).T
        line, marker = {"color": colour, "dash": dash}, {"size": 6, "color": colour}
        traces.append(go.Scatter(x=x, y=y, name=f"{name} axis", line=line, marker=marker))
    classes = class_points(rows, np.repeat(["Class 1", "Class 2"], worked.points.shape[1]))
    traces += [points.update(marker={"size": 12}) for points in classes]
    classes[0].marker.color = GREEN  # blue is PCA's
    return Exhibit(
        "PCA against LDA",
        f"PCA follows the widest spread and LDA the cleanest gap. Their Fisher ratios are "
        f"{worked.ratios['PCA']:.3f} and {worked.ratios['LDA']:.3f}. "
        f"Dots on a line are the points' "
        "projections.",
        r"$J(w) = w^\top S_b w \,/\, w^\top S_w w$, greatest at $w \propto S_w^{-1}(m_1 - m_2)$",
        chart(traces, "x", "y", height=400, yaxis={"scaleanchor": "x"}),
    )
