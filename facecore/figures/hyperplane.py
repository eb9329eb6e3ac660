"""Walk a face across one of DPCA's SVMs."""

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.figures.exhibit import Exhibit, signed
from facecore.figures.flipbook import Flipbook, Panel
from facecore.figures.pictures import eigenfaces, mean_face, scores_of
from facecore.imaging.levels import as_images
from facecore.recipe import PRESETS
from facecore.training.fold import Fold


def hyperplane_walk(fold: Fold, image: Pixels, target: int, outputs: Floats) -> Floats:
    """Move an image straight across one class's SVM, to where it gives each of `outputs`."""
    pca, svm = eigenfaces(fold), fold.selector(PRESETS["dpca"])
    normal, deviations = svm.coef_[target], np.sqrt(pca.explained_variance_)
    now = normal @ (scores_of(fold, image) / deviations) + svm.intercept_[target]
    step = (normal * deviations / max(normal @ normal, 1e-12)) @ pca.components_
    return np.asarray(image.ravel() + (outputs - now)[:, None] * step)


def walk(fold: Fold, image: Pixels, target: str) -> Flipbook:
    names, shape = np.unique(fold.labels).tolist(), fold.task.shape
    outputs = np.linspace(-3, 3, 41)
    rest = next(name for name in names if name != target) if len(names) == 2 else f"not {target}"
    sides = tuple(
        target if o > 1e-9 else rest if o < -1e-9 else "on the hyperplane" for o in outputs
    )
    starts = {"Mean face": as_images(mean_face(fold), shape)[0], "This photo": image}
    walks = {n: hyperplane_walk(fold, s, names.index(target), outputs) for n, s in starts.items()}
    direction = walks["This photo"][-1] - walks["This photo"][0]
    exhibit = Exhibit(
        "Walk across the SVM's hyperplane",
        f"From {rest} to {target}, changing only what the SVM looks at. Crossing the margin, "
        f"from −1 to +1, moves the average pixel by {np.abs(direction).mean() / 3:.0f} grey "
        f"levels.",
        r"$f(z) = \beta^\top z + b$ on standardised scores $z$. The walk moves $z$ along $\beta$.",
    )
    panels = [Panel(name, as_images(rows, shape), sides) for name, rows in walks.items()]
    panels.append(Panel("The direction", signed(direction, shape)[None]))
    return Flipbook(exhibit, "SVM output", [f"{o:+.2f}" for o in outputs], panels, 20)
