"""A class in its own face space, with one photo of each person so that all count alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import pdist

from facecore.arrays import Floats, Pixels, Shape
from facecore.figures.exhibit import Exhibit, Tile, data_uri, grey, signed
from facecore.figures.matching import number
from facecore.subspace.eigenfaces import Eigenfaces
from facecore.words import counted

DISTANCE = r"$d_{ij} = \lVert y_i - y_j \rVert$, over all the eigenfaces."


def typical(photos: Pixels) -> Pixels:
    """The photo nearest to the mean of these."""
    return np.asarray(photos[np.square(photos - photos.mean(axis=0)).sum(axis=(1, 2)).argmin()])


@dataclass(frozen=True, eq=False)
class Portrait:
    faces: list[Tile]
    mean: Floats
    axes: Floats  # none until two faces differ
    shares: Floats
    scores: Floats

    @classmethod
    def of(cls, people: Mapping[str, Pixels]) -> "Portrait":
        faces = [Tile(typical(photos), name) for name, photos in people.items()]
        rows = np.array([face.image.ravel() for face in faces], float)
        if (rows == rows[0]).all():
            return cls(faces, rows[0], rows[:0], np.empty(0), rows[:, :0])
        pca = Eigenfaces()
        scores = pca.fit_transform(rows)
        return cls(faces, pca.mean_, pca.components_, pca.explained_variance_ratio_, scores)

    @property
    def shape(self) -> Shape:
        height, width = self.faces[0].image.shape
        return height, width

    def eigenfaces(self, most: int) -> Exhibit:
        axes = [
            Tile(signed(axis, self.shape), f"No. {k + 1}", f"{self.shares[k]:.0%}")
            for k, axis in enumerate(self.axes[:most])
        ]
        return Exhibit(
            "Mean face and eigenfaces",
            f"From {counted(len(self.faces), 'face')}, one of each person, come "
            f"{counted(len(self.axes), 'eigenface')}. Under each is its share of the variance.",
            r"$\mu = \frac{1}{N}\sum_i x_i$. The $N$ centred faces span at most $N - 1$ axes.",
            tiles=[Tile(grey(self.mean, self.shape), "Mean face"), *axes],
        )

    def map(self) -> tuple[Exhibit, Floats]:
        """Also return each face's place, across and up, from 0 to 1."""
        scores = np.zeros((len(self.faces), 2))
        scores[:, : len(self.axes)] = self.scores[:, :2]
        spans = np.ptp(scores, axis=0)
        places = np.divide(
            scores - scores.min(axis=0), spans, out=np.full_like(scores, 0.5), where=spans > 0
        )
        exhibit = Exhibit(
            "Face space",
            f"Eigenface 1 runs across and eigenface 2 up. They show {self.shares[:2].sum():.0%} of "
            "the variance, so the nearest pairs need not look nearest here.",
            r"A face's place on axis $k$ is $y_k = u_k^\top (x - \mu)$.",
        )
        return exhibit, places

    def wall(self) -> Exhibit:
        return Exhibit("Wall of faces", "The newest come first.", "", tiles=self.faces[::-1])

    def map_as_chart(self) -> Exhibit:
        """For saving: the screen's map is made of the pictures alone."""
        from facecore.figures.charts import chart, class_points  # Plotly is slow to import

        exhibit, places = self.map()
        side = 0.6 / (len(self.faces) ** 0.5 + 3)
        size = {"sizex": side, "sizey": side, "xref": "x", "yref": "y"}
        images = [
            {"source": data_uri(face.image), "x": across, "y": up, **size}
            for face, (across, up) in zip(self.faces, places, strict=True)
        ]
        points = class_points(places, np.full(len(places), "Faces"))
        axis = {"range": [-0.1, 1.1]}
        across_title, up_title = (f"Eigenface {k}, from lowest score to highest" for k in (1, 2))
        figure = chart(points, across_title, up_title, height=520, images=images)
        return replace(exhibit, chart=figure.update_layout(xaxis=axis, yaxis=axis))

    def pairs(self, most: int) -> Exhibit:
        distances, tiles = pdist(self.scores), []
        first, second = np.triu_indices(len(self.faces), 1)
        for at in np.argsort(distances, kind="stable")[:most]:
            one, other = self.faces[first[at]], self.faces[second[at]]
            tiles += [replace(one, detail=number(distances[at])), other]
        return Exhibit(
            "Nearest pairs",
            "The smallest distances in the class's face space. Light and pose count as much as "
            "the face does, so a pair need not look alike to you.",
            DISTANCE,
            tiles=tiles,
            columns=6,
        )

    def nearest_to(self, own: int, most: int) -> Exhibit:
        distances = np.linalg.norm(self.scores - self.scores[own], axis=1)
        others = [at for at in np.argsort(distances, kind="stable") if at != own][:most]
        tiles = [replace(self.faces[at], detail=number(distances[at])) for at in others]
        return Exhibit(
            "Nearest to you",
            "Your face, and those at the smallest distances from it.",
            DISTANCE,
            tiles=[replace(self.faces[own], caption="You"), *tiles],
        )
