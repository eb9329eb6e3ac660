"""A sentence and a few pictures for each idea on the ladder."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Pixels
from facecore.figures import pictures
from facecore.figures.board import eigenface
from facecore.figures.exhibit import Exhibit, Tile, grey, heat, signed
from facecore.figures.orders import WEIGHT, ranked
from facecore.galleries.framing import spread
from facecore.galleries.load import load_gallery
from facecore.imaging import features
from facecore.imaging.alter import shade
from facecore.imaging.crop import FACE_SHAPE
from facecore.imaging.patterns import filters
from facecore.recipe import Recipe
from facecore.subspace.base import class_means
from facecore.subspace.eigenfaces import decompose
from facecore.training.fold import Fold


def _example(fold: Fold) -> Pixels:
    return np.asarray(fold.task.images[fold.train[0]])


def pixels(fold: Fold) -> Exhibit:
    shares = pictures.eigenfaces(fold).explained_variance_ratio_[:4]
    return Exhibit(
        "Pixel PCA",
        "A face is its grey levels, and the nearest training face names it. The components with "
        f"the most variance decide, whatever they show: these hold {shares.sum():.0%} of it.",
        r"$d^2 = \sum_k (a_k - b_k)^2$ over all the scores.",
        tiles=[Tile(eigenface(fold, k), f"No. {k + 1}", f"{s:.0%}") for k, s in enumerate(shares)],
    )


def weights(fold: Fold) -> Exhibit:
    svm = ranked(fold, "dpca")
    weight, variance = (
        svm.weights_ / (svm.weights_.sum() or 1),
        svm.variances_ / svm.variances_.sum(),
    )
    return Exhibit(
        "Weights: weighted DPCA",
        "Each component now counts by its SVM weight, and no longer by its variance. Below are "
        "the two shares of the first and of the heaviest. This is facecore's extension of DPCA.",
        rf"Each score becomes $y_k \sqrt{{w_k / \lambda_k}}$. {WEIGHT}",
        tiles=[
            Tile(eigenface(fold, k), f"No. {k + 1}", f"{variance[k]:.1%} → {weight[k]:.1%}")
            for k in list(dict.fromkeys([0, *svm.ranking_[:4]]))[:4]
        ],
    )


def cosine(fold: Fold) -> Exhibit:
    mean, shape = pictures.mean_face(fold), fold.task.shape
    offset = _example(fold).ravel() - mean
    return Exhibit(
        "Cosine",
        "Only the direction from the mean face counts, not the length. A faint, a true and an "
        "exaggerated version of a face are then the same face.",
        r"$d = 1 - a \cdot b \,/\, \lVert a \rVert \lVert b \rVert$",
        tiles=[
            Tile(grey(mean + times * offset, shape), f"× {times:g}" if times else "Mean face")
            for times in (0, 0.5, 1, 1.5)
        ],
    )


def edges(fold: Fold) -> Exhibit:
    tiles = []
    for caption, image in (("A face", _example(fold)), ("In shade", shade(_example(fold), 70))):
        strokes = pictures.draw(fold, Recipe(features="hog"), features.hog(image[None])[0])
        tiles += [Tile(image, caption), Tile(strokes, "Its edges")]
    return Exhibit(
        "Edges",
        "Grey levels give way to the directions of the edges in each small cell (HOG). A shadow "
        "changes every pixel under it, but few of the edges.",
        "Histograms of 12 gradient directions in cells of 8 by 8 pixels, scaled block by block.",
        tiles=tiles,
    )


def texture(fold: Fold) -> Exhibit:
    image = features.standard_size(_example(fold)[None])

    def strength(wavelength: int, angle: float) -> Pixels:
        size, sigma = (4 * wavelength + 1,) * 2, 0.6 * wavelength
        waves = (cv2.getGaborKernel(size, sigma, angle, wavelength, 1, p) for p in (0, np.pi / 2))
        return heat(np.hypot(*(_filtered(image[0], wave) for wave in waves)), FACE_SHAPE)

    return Exhibit(
        "Texture",
        "Two more descriptions join the edges: how strong waves of each length and direction are "
        "(Gabor), and which neighbours of each pixel are brighter than it (LBP).",
        "HOG, 24 Gabor filters and histograms of local binary patterns, each scaled to length 1.",
        tiles=[
            Tile(image[0], "A face"),
            Tile(strength(4, np.pi / 2), "Gabor", "short, level"),
            Tile(strength(7, 0), "Gabor", "longer, upright"),
            Tile(features.lbp_codes(image)[0], "LBP", "a code a pixel"),
        ],
    )


def _filtered(image: NDArray[Any], kernel: NDArray[Any]) -> Floats:
    return np.asarray(cv2.filter2D(image - image.mean(), -1, kernel - kernel.mean())).ravel()


def whitening(fold: Fold) -> Exhibit:
    taken = np.argsort(fold.labels, kind="stable")[:500]
    rows = fold.task.images[fold.train[taken]].reshape(len(taken), -1).astype(float)
    classes = np.unique(fold.labels[taken], return_inverse=True)[1]
    within = rows - class_means(rows, classes)[classes]
    axes = decompose(within).axes(slice(4)) if within.any() else np.empty((0, 0))
    return Exhibit(
        "Within-class whitening",
        "Whatever differs between photos of one class, such as pose and light, is turned down. It "
        "replaces the weights, and acts on the texture; here are such differences in pixels.",
        r"Dot products become $a^\top (W^\top W / r + I)^{-1} b$, where $W$ holds each training "
        "row, and its mirrored and zoomed copies, minus its class's mean.",
        tiles=[Tile(signed(axis, fold.task.shape), "Turned down") for axis in axes],
    )


def patterns(fold: Fold) -> Exhibit:
    image, tiles = features.standard_size(_example(fold)[None])[0], []
    for pattern in filters()[:2]:
        enlarged = np.kron(pattern, np.ones((20, 20)))
        found = np.maximum(_filtered(np.log1p(image, dtype=float), pattern), 0)
        tiles += [
            Tile(signed(enlarged.ravel(), enlarged.shape), "A pattern", "3 × 3 pixels"),
            Tile(heat(np.sqrt(found), FACE_SHAPE), "Where it is"),
        ]
    return Exhibit(
        "Fine patterns",
        "One finer description replaces all three: where each of 64 tiny patterns lies. "
        "The two halves of the face are added, as two looks at the same thing.",
        "Each 3 × 3 patch of log grey levels is matched with each pattern, and the matches are "
        "averaged round 80 points.",
        tiles=tiles,
    )


def background(fold: Fold) -> Exhibit:
    others = load_gallery("orl").images
    return Exhibit(
        "Whitening with a background",
        "The whitening now also turns down what is ordinary: what the patterns have in common, "
        "and what the classes share. A gallery of a few people cannot show that, so it learns "
        "from these bundled faces too, unless they are the gallery.",
        r"Dot products become $a^\top (S / r + I)^{-1} b$, where $S$ adds the scatter of the "
        "class means to the scatter within classes.",
        tiles=[Tile(others[at], "Background") for at in spread(len(others), 4)],
    )


def class_mean(fold: Fold) -> Exhibit:
    photos = fold.task.images[fold.train[fold.labels == fold.labels[0]]]
    mean = Tile(grey(photos.mean(axis=0).ravel(), fold.task.shape), "Their mean", "in pixels")
    return Exhibit(
        "Class means: this is Best",
        "A face is compared with the mean description of each class, and not with single photos. "
        "The mean keeps what a class's photos share, and evens out the rest.",
        r"The answer is the class $c$ with the largest $\cos(x, \bar x_c)$.",
        tiles=[*(Tile(photo, str(fold.labels[0])) for photo in photos[:3]), mean],
    )
