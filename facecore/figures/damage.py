"""How each method holds up as photos are spoiled."""

from collections.abc import Mapping

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.figures.charts import accuracy_lines
from facecore.figures.exhibit import Exhibit
from facecore.figures.flipbook import Flipbook, Panel
from facecore.galleries.framing import spread
from facecore.imaging.alter import DAMAGES
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.verdict import recognise
from facecore.words import listed

STEPS = 11
MOST_TESTED = 120


def amounts(damage: str) -> Floats:
    return np.linspace(0, DAMAGES[damage].most, STEPS)


def spoil(image: Pixels, damage: str) -> Pixels:
    """Return the image at each amount of the damage."""
    return np.array([DAMAGES[damage].apply(image, float(amount)) for amount in amounts(damage)])


def accuracy_under(fold: Fold, recipe: Recipe, damage: str) -> Floats:
    """Return the accuracy on the fold's test photos at each amount; training stays clean."""
    test, model = fold.test[spread(len(fold.test), MOST_TESTED)], fold.model(recipe)
    spoiled = np.concatenate([spoil(image, damage) for image in fold.task.images[test]])
    answers = model.classifier.predict(model.project(spoiled)).reshape(len(test), STEPS)
    right = (answers == fold.task.labels[test, None]) & fold.task.found[test, None]
    return np.asarray(right.mean(axis=0))


def break_it(
    fold: Fold,
    recipes: Mapping[str, Recipe],
    image: Pixels,
    kind: str,
    curves: Mapping[str, Floats],
) -> Flipbook:
    spoiled = spoil(image, kind)
    steps = [DAMAGES[kind].spell(amount) for amount in amounts(kind)]
    panels = [Panel("Spoiled photo", spoiled)]
    changes: dict[str, list[str]] = {}
    for name, recipe in recipes.items():
        verdicts = [recognise(fold, recipe, frame) for frame in spoiled]
        captions = [v.label or f"unknown (near {v.candidate})" for v in verdicts]
        if name in curves:
            captions = [
                f"{c}\nall samples: {a:.0%}" for c, a in zip(captions, curves[name], strict=True)
            ]
        nearest = fold.task.images[[verdict.nearest[0] for verdict in verdicts]]
        panels.append(Panel(name, nearest, tuple(captions)))
        turned = [s for s, v in zip(steps, verdicts, strict=True) if v.label != verdicts[0].label]
        changes.setdefault(f"at {turned[0]}" if turned else "never", []).append(name)
    summary = "; ".join(f"{when} for {listed(names)}" for when, names in changes.items())
    overall = " A percentage says how often the nearest face is right." if curves else ""
    exhibit = Exhibit(
        "Each method's verdict and nearest face",
        f"The verdict changes {summary}.{overall}",
        "The crop is spoiled after the face is found. The training faces stay clean.",
    )
    return Flipbook(exhibit, kind, steps, panels)


def accuracy_under_damage(kind: str, curves: Mapping[str, Floats]) -> Exhibit:
    levels = amounts(kind)
    middle = len(levels) // 2
    ranked = sorted(curves, key=lambda name: curves[name][middle])
    return Exhibit(
        "Accuracy on the held-out photos",
        f"At {DAMAGES[kind].spell(levels[middle])}, accuracy runs from "
        f"{curves[ranked[0]][middle]:.0%} ({ranked[0]}) to {curves[ranked[-1]][middle]:.0%} "
        f"({ranked[-1]}).",
        f"Right answers among up to {MOST_TESTED} photos, always taking the nearest.",
        accuracy_lines(
            {n: (levels, c) for n, c in curves.items()}, f"{kind} ({DAMAGES[kind].unit})"
        ),
    )
