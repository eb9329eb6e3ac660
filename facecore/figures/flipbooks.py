"""Sequences of pictures, computed in full so that a slider can run through them at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.experiments.curves import counts_up_to
from facecore.figures.charts import accuracy_lines
from facecore.figures.exhibit import Exhibit, signed
from facecore.imaging.alter import DAMAGES
from facecore.imaging.describe import as_images
from facecore.imaging.features import DCT_COEFFICIENTS, dct, inverse_dct, zigzag
from facecore.recipe import PRESETS, Recipe
from facecore.teaching import damage, pictures
from facecore.training.fold import Fold
from facecore.training.verdict import recognise


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture for every step, or a single one that stays. Captions go likewise."""

    title: str
    frames: Pixels
    captions: tuple[str, ...] = ("",)


@dataclass(frozen=True, eq=False)
class Flipbook:
    exhibit: Exhibit
    slider: str
    steps: list[str]
    panels: list[Panel]
    start: int = 0


def rebuild(fold: Fold, image: Pixels) -> Flipbook:
    ranking, shape = fold.selector(PRESETS["dpca"]).ranking_, fold.task.shape
    counts = [0, *counts_up_to(len(ranking), 90)]
    panels, halfway = [Panel("Probe", image[None])], []
    for name, order in (("Eigenvalue order", np.sort(ranking)), ("DPCA order", ranking)):
        rows = pictures.rebuild(fold, image, order, counts)
        errors = pictures.rebuild_errors(fold, image, order)
        added = tuple(f"latest: No. {order[k - 1] + 1}" if k else "the mean face" for k in counts)
        residuals = np.array([signed(image.ravel() - row, shape, 100) for row in rows])
        panels += [
            Panel(name, as_images(rows, shape), added),
            Panel("Its residual", residuals, tuple(f"error {errors[k]:.1f}" for k in counts)),
        ]
        halfway.append(np.argmax(errors <= (errors[0] + errors[-1]) / 2))
    exhibit = Exhibit(
        "Rebuild a face",
        f"Start from the mean and add eigenfaces. Half of the error that can go is gone after "
        f"{halfway[0]} in eigenvalue order, and {halfway[1]} in DPCA order, which aims to separate "
        "classes and not to redraw faces.",
        r"$\hat x_k = \mu + \sum_{i \le k} y_i u_i$; the residual is $x - \hat x_k$.",
    )
    return Flipbook(exhibit, "Components", list(map(str, counts)), panels, min(10, len(counts) - 1))


def morph(fold: Fold, image: Pixels, other: int) -> Flipbook:
    task, shares = fold.task, np.linspace(0, 1, 41)
    rows = pictures.morph(fold, image, task.images[other], shares)
    model = fold.model(pictures.PCA)
    answers = model.classifier.predict(model.space.steps[0].transform(rows))
    changed = shares[answers != answers[0]]
    turn = f"changes at {changed[0]:.0%}" if len(changed) else "never changes"
    exhibit = Exhibit(
        "Morph between two faces",
        f"A straight line through face space. Along it, full PCA's answer {turn}.",
        r"$y(t) = (1 - t)\, y_a + t\, y_b$",
    )
    panels = [
        Panel("Probe", image[None]),
        Panel("Morph", as_images(rows, task.shape), tuple(f"nearest: {a}" for a in answers)),
        Panel(str(task.labels[other]), task.images[other][None], (str(task.names[other]),)),
    ]
    return Flipbook(exhibit, "Share of the way", [f"{share:.0%}" for share in shares], panels, 20)


def walk(fold: Fold, image: Pixels, target: str) -> Flipbook:
    names, shape = np.unique(fold.labels).tolist(), fold.task.shape
    outputs = np.linspace(-3, 3, 41)
    rest = next(name for name in names if name != target) if len(names) == 2 else f"not {target}"
    sides = tuple(
        target if o > 1e-9 else rest if o < -1e-9 else "on the hyperplane" for o in outputs
    )
    starts = {"Mean face": as_images(pictures.mean_face(fold), shape)[0], "Probe": image}
    walks = {
        n: pictures.hyperplane_walk(fold, s, names.index(target), outputs)
        for n, s in starts.items()
    }
    direction = walks["Probe"][-1] - walks["Probe"][0]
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


def cosines(image: Pixels) -> Flipbook:
    shape = (image.shape[0], image.shape[1])
    coefficients, counts = dct(image[None], image.size), counts_up_to(image.size, 70)
    kept = np.arange(image.size) < np.array(counts)[:, None]
    used = np.argsort(zigzag(shape)) < np.array(counts)[:, None]
    newest = np.arange(image.size) == np.array(counts)[:, None] - 1
    corner = as_images(np.where(used, 150, 30) + 105 * newest[:, np.argsort(zigzag(shape))], shape)
    detail = coefficients[0, 1:] ** 2
    exhibit = Exhibit(
        "The DCT: a basis that needs no training",
        f"Fixed cosine waves, taken in a zigzag from slow to fast. The first {DCT_COEFFICIENTS} of "
        f"{image.size:,} hold {detail[: DCT_COEFFICIENTS - 1].sum() / (detail.sum() or 1):.0%} of "
        "this face's contrast.",
        r"$c_{pq} \propto \sum_{m,n} x_{mn} \cos\frac{\pi (2m+1) p}{2M} "
        r"\cos\frac{\pi (2n+1) q}{2N}$",
    )
    waves = np.array([signed(wave, shape) for wave in inverse_dct(newest.astype(float), shape)])
    panels = [
        Panel(
            "Zigzag so far",
            corner[:, :16, :16].repeat(12, axis=1).repeat(12, axis=2),
            ("the slowest 16×16 waves",),
        ),
        Panel("Latest wave", waves),
        Panel("Rebuilt", as_images(inverse_dct(coefficients * kept, shape), shape)),
        Panel("Probe", image[None]),
    ]
    return Flipbook(exhibit, "Coefficients", list(map(str, counts)), panels, len(counts) // 3)


def break_it(
    fold: Fold,
    recipes: Mapping[str, Recipe],
    image: Pixels,
    kind: str,
    curves: Mapping[str, Floats],
) -> Flipbook:
    spoiled = damage.spoil(image, kind)
    steps = [DAMAGES[kind].spell(amount) for amount in damage.amounts(kind)]
    panels, changes = [Panel("Spoiled probe", spoiled)], []
    for name, recipe in recipes.items():
        verdicts = [recognise(fold, recipe, frame) for frame in spoiled]
        captions = [v.label or f"unknown (near {v.candidate})" for v in verdicts]
        if name in curves:
            captions = [
                f"{c}\naccuracy {a:.0%}" for c, a in zip(captions, curves[name], strict=True)
            ]
        nearest = fold.task.images[[verdict.nearest[0] for verdict in verdicts]]
        panels.append(Panel(name, nearest, tuple(captions)))
        turned = [s for s, v in zip(steps, verdicts, strict=True) if v.label != verdicts[0].label]
        changes.append(f"{name} changes at {turned[0]}" if turned else f"{name} never changes")
    exhibit = Exhibit(
        "Each method's verdict and nearest face",
        "; ".join(changes) + ".",
        "The crop is spoiled after the face is found. The training faces stay clean.",
    )
    return Flipbook(exhibit, kind, steps, panels)


def accuracy_under_damage(kind: str, curves: Mapping[str, Floats]) -> Exhibit:
    amounts = damage.amounts(kind)
    middle = len(amounts) // 2
    ranked = sorted(curves, key=lambda name: curves[name][middle])
    return Exhibit(
        "Accuracy on the held-out photos",
        f"At {DAMAGES[kind].spell(amounts[middle])}, accuracy runs from "
        f"{curves[ranked[0]][middle]:.0%} ({ranked[0]}) to {curves[ranked[-1]][middle]:.0%} "
        f"({ranked[-1]}).",
        f"Right answers among up to {damage.MOST_TESTED} photos, always taking the nearest.",
        accuracy_lines(
            {n: (amounts, c) for n, c in curves.items()}, f"{kind} ({DAMAGES[kind].unit})"
        ),
    )
