"""Accuracy as one thing varies: components kept, or training photos."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from facecore.arrays import Mask, Progress
from facecore.errors import DeclinedError, FacecoreError
from facecore.experiments.splits import Split, default_split, make_splits
from facecore.galleries.task import PERSON, Task
from facecore.recipe import Recipe
from facecore.training.fold import Fold


def counts_up_to(most: int, steps: int = 20) -> list[int]:
    """Component counts from 1 to `most`, close together where curves bend."""
    return sorted(set(np.rint(np.geomspace(1, most, steps)).astype(int).tolist()))


def accuracy_by_components(
    task: Task, recipe: Recipe, split: str, progress: Progress | None = None
) -> dict[int, float]:
    """Return the accuracy with 1, 2, 3... components, if the recipe has a number to vary."""
    recipe = recipe.tuned(picked=())
    splits = make_splits(task, split) if "components" in recipe.options else []
    splits = splits[:5] if split.startswith("random") else splits
    right: dict[int, list[Mask]] = {}
    counts: list[int] = []
    for done, (train, test) in enumerate(splits):
        fold = Fold(task, train, test, scores_only=True)
        if not counts:
            # Go past a rule's own count, to the end of its ranking.
            widest = recipe.tuned(components=len(task) if "selection" in recipe.options else None)
            columns_each = fold.space(recipe.tuned(components=1)).size  # joined CCA has two
            counts = counts_up_to(fold.space(widest).size // columns_each, 16)
        for step, count in enumerate(counts):
            if progress:
                progress(done * len(counts) + step, len(splits) * len(counts))
            right.setdefault(count, []).append(
                fold.correct(recipe.tuned(components=count), keep=False)
            )
    return _pooled(right)


def accuracy_by_photos(
    task: Task, recipes: Sequence[Recipe], progress: Progress | None = None
) -> list[dict[int, float]]:
    """Return each recipe's accuracy with 1, 2, 3... training photos a class, over 5 draws."""
    most = int(np.median(np.unique(task.labels, return_counts=True)[1])) - 1
    if most < 1:
        raise FacecoreError("This needs at least two photos of most classes.")
    counts, draws = counts_up_to(most, 8), 5
    right: list[dict[int, list[Mask]]] = [{} for _ in recipes]
    for step, count in enumerate(counts):
        for draw, split in enumerate(_draws(task, count, draws)):
            fold = Fold(task, *split, scores_only=True)
            for curve, recipe in zip(right, recipes, strict=True):
                if progress:
                    progress(step * draws + draw, len(counts) * draws)
                with suppress(DeclinedError):  # LDA, for one, has no point at a single photo
                    correct = fold.correct(recipe)
                    curve.setdefault(count, []).append(correct)
    return [_pooled(curve) for curve in right]


def _draws(task: Task, count: int, draws: int) -> Iterator[Split]:
    """Random training sets of `count` photos a class; other labels keep their people unseen."""
    if task.label == PERSON:
        yield from make_splits(task, f"random:{count}")[:draws]
        return
    for seed, (pool, test) in enumerate(make_splits(task, default_split(task))[:draws]):
        pool = np.random.default_rng(seed).permutation(pool)
        labels = task.labels[pool]
        yield np.concatenate([pool[labels == name][:count] for name in np.unique(labels)]), test


def _pooled(right: dict[int, list[Mask]]) -> dict[int, float]:
    return {count: float(np.concatenate(parts).mean()) for count, parts in right.items()}
