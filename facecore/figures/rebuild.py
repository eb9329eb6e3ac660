"""Rebuild a face from its components, in two orders."""

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.experiments.curves import counts_up_to
from facecore.figures.charts import lines
from facecore.figures.exhibit import Exhibit, signed
from facecore.figures.flipbook import Flipbook, Panel
from facecore.figures.pictures import centred, eigenfaces, scores_of
from facecore.imaging.levels import as_images
from facecore.recipe import PRESETS
from facecore.training.fold import Fold


def rebuilt_rows(fold: Fold, image: Pixels, order: Indices, counts: list[int]) -> Floats:
    """Return the image rebuilt from the first k components of `order`, a row for each k."""
    pca = eigenfaces(fold)
    place = np.argsort(order)
    return pca.inverse_transform(scores_of(fold, image) * (place < np.array(counts)[:, None]))


def rebuild_errors(fold: Fold, image: Pixels, order: Indices) -> Floats:
    """Return the root-mean-square error in grey levels for k = 0, 1, 2... components."""
    explained = np.concatenate([[0], np.cumsum(scores_of(fold, image)[order] ** 2)])
    return np.asarray(
        np.sqrt(np.maximum(np.sum(centred(fold, image) ** 2) - explained, 0) / image.size)
    )


def face_space_distance(fold: Fold, image: Pixels) -> float:
    """Return the error per pixel that all the eigenfaces together leave."""
    return float(rebuild_errors(fold, image, np.arange(len(eigenfaces(fold).components_)))[-1])


def rebuild(fold: Fold, image: Pixels) -> Flipbook:
    ranking, shape = fold.selector(PRESETS["dpca"]).ranking_, fold.task.shape
    counts = [0, *counts_up_to(len(ranking), 90)]
    panels, halfway = [Panel("This photo", image[None])], []
    for name, order in (("Eigenvalue order", np.sort(ranking)), ("DPCA order", ranking)):
        rows = rebuilt_rows(fold, image, order, counts)
        errors = rebuild_errors(fold, image, order)
        added = tuple(f"latest: No. {order[k - 1] + 1}" if k else "the mean face" for k in counts)
        residuals = np.array([signed(image.ravel() - row, shape, 100) for row in rows])
        panels += [
            Panel(name, as_images(rows, shape), added),
            Panel("Its residual", residuals, tuple(f"error {errors[k]:.1f}" for k in counts)),
        ]
        halfway.append(np.argmax(errors <= (errors[0] + errors[-1]) / 2))
    exhibit = Exhibit(
        "Rebuild a face",
        f"Start from the mean and add eigenfaces. To get halfway to the best fit takes "
        f"{halfway[0]} in eigenvalue order, and {halfway[1]} in DPCA order, which aims to separate "
        "classes and not to redraw faces.",
        r"$\hat x_k = \mu + \sum_{i \le k} y_i u_i$; the residual is $x - \hat x_k$.",
    )
    return Flipbook(exhibit, "Components", list(map(str, counts)), panels, min(10, len(counts) - 1))


def rebuild_error(fold: Fold, image: Pixels) -> Exhibit:
    ranking = fold.selector(PRESETS["dpca"]).ranking_
    orders = {"Eigenvalue order": np.sort(ranking), "DPCA order": ranking}
    errors = {name: rebuild_errors(fold, image, order) for name, order in orders.items()}
    usual = errors["Eigenvalue order"]
    return Exhibit(
        "What is still missing",
        f"The mean face alone is off by {usual[0]:.0f} grey levels a pixel. All {len(ranking):,} "
        f"components leave {usual[-1]:.1f}: the photo’s distance from face space.",
        r"$\mathrm{error}_k = \lVert x - \hat x_k \rVert / \sqrt{\mathrm{pixels}}$",
        lines(
            {name: (range(len(error)), error) for name, error in errors.items()},
            "Components used",
            "Error (grey levels)",
        ),
    )
