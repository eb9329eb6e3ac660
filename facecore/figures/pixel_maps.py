"""Where in the face the kept components look."""

from contextlib import suppress

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.catalogue import Choice, resolve
from facecore.errors import DeclinedError
from facecore.figures import pictures
from facecore.figures.exhibit import Exhibit, Tile, grey, heat
from facecore.figures.orders import USUAL, Rules, rule_title
from facecore.imaging.crop import resize
from facecore.recipe import Recipe
from facecore.training.fold import Fold

PLACED = ("pixels", "hog")  # each of their numbers belongs to one place in the face


def pixel_weights(fold: Fold, recipe: Recipe) -> Floats:
    """How much a change of 1 in each feature adds to the squared distance."""
    selector = fold.selector(recipe)
    axes = pictures.eigenfaces(fold, recipe).components_
    scales = np.ones(len(selector.selected_)) if selector.scale_ is None else selector.scale_
    kept = axes[selector.selected_]
    return np.asarray(scales**2 @ np.square(kept, out=kept))


def pixel_map(fold: Fold, recipe: Recipe) -> Pixels:
    """The recipe's `pixel_weights` as a glow on the mean face."""
    if recipe.features not in PLACED:
        raise DeclinedError("Only pixels and edges have a place in the face to be mapped to.")
    weights = pixel_weights(fold, recipe)
    drawn = resolve(recipe.part("features").drawing)(weights[None], fold.task.shape)[0]
    glow = heat(np.minimum(drawn, np.quantile(drawn, 0.995)).ravel(), drawn.shape)
    face = resize(grey(pictures.mean_face(fold), fold.task.shape), drawn.shape)
    return np.asarray(0.72 * glow + 0.28 * face[..., None], np.uint8)


def pixel_maps(
    fold: Fold, rules: Rules = USUAL, features: Choice = "pixels", cutoff: float = 0.9
) -> Exhibit:
    """For each rule, the map of its first component, its first 3 and 10, and its own cut."""
    tiles = []
    for rule in rules:
        own = Recipe(features=features, selection=rule).tuned(cutoff=cutoff)
        tiles += [_tile(fold, own.tuned(components=count), "first") for count in (1, 3, 10)]
        with suppress(DeclinedError):  # a rule with negative weights has no cut
            tiles.append(_tile(fold, own, "its cut:"))
    return Exhibit(
        "Which pixels the kept components weigh",
        "Bright places count most in the distance between two faces. The fewer the components, "
        "the more it matters which.",
        r"Pixel $p$ weighs $\sum_{k\ \mathrm{kept}} u_{kp}^2$. Each map has its own scale.",
        tiles=tiles,
        columns=4,
    )


def _tile(fold: Fold, recipe: Recipe, kind: str) -> Tile:
    kept = len(fold.selector(recipe).selected_)
    return Tile(pixel_map(fold, recipe), rule_title(recipe.selection), f"{kind} {kept:,}")
