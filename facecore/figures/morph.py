"""A straight line through face space, from one face to another."""

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.figures.exhibit import Exhibit
from facecore.figures.flipbook import Flipbook, Panel
from facecore.figures.pictures import PCA, eigenfaces, scores_of
from facecore.imaging.levels import as_images
from facecore.training.fold import Fold


def faces_between(fold: Fold, start: Pixels, end: Pixels, shares: Floats) -> Floats:
    """Return faces along the straight line between two faces' scores."""
    a, b = scores_of(fold, start), scores_of(fold, end)
    return eigenfaces(fold).inverse_transform(a + shares[:, None] * (b - a))


def morph(fold: Fold, image: Pixels, other: int) -> Flipbook:
    task, shares = fold.task, np.linspace(0, 1, 41)
    rows = faces_between(fold, image, task.images[other], shares)
    model = fold.model(PCA)
    answers = model.classifier.predict(eigenfaces(fold).transform(rows))
    changed = shares[answers != answers[0]]
    turn = f"changes at {changed[0]:.0%}" if len(changed) else "never changes"
    exhibit = Exhibit(
        "Morph between two faces",
        f"A straight line through face space. Along it, full PCA's answer {turn}.",
        r"$y(t) = (1 - t)\, y_a + t\, y_b$",
    )
    panels = [
        Panel("This photo", image[None]),
        Panel("Morph", as_images(rows, task.shape), tuple(f"nearest: {a}" for a in answers)),
        Panel(str(task.labels[other]), task.images[other][None], (str(task.names[other]),)),
    ]
    return Flipbook(exhibit, "Share of the way", [f"{share:.0%}" for share in shares], panels, 20)
