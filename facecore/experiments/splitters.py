"""Take a split in any of its forms: a name, a scikit-learn splitter, or a pair of index arrays."""

from typing import Any

import numpy as np

from facecore.arrays import Indices
from facecore.errors import FacecoreError
from facecore.experiments.splits import Split, make_splits
from facecore.galleries.task import Task

FORMS = "A split is a name, a scikit-learn splitter, or a pair of index arrays (train, test)."


def resolve_split(task: Task, split: Any, seed: int = 0) -> tuple[str, list[Split]]:
    """Return the split's description, and its training and test positions."""
    if isinstance(split, str):
        return split, make_splits(task, split, seed=seed)
    if hasattr(split, "split"):
        # A splitter that takes groups keeps each person on one side; the others would warn.
        routing = getattr(split, "get_metadata_routing", None)
        groups = task.groups if not routing or routing().consumes("split", ["groups"]) else None
        pairs = split.split(task.images.reshape(len(task), -1), task.labels, groups)
        return " ".join(repr(split).split()), [_checked(task, *pair) for pair in pairs]
    if not isinstance(split, tuple | list) or len(split) != 2:
        raise FacecoreError(FORMS)
    train, test = _checked(task, *split)
    return f"{len(train)} training and {len(test)} test photos", [(train, test)]


def _checked(task: Task, *sides: Any) -> Split:
    train, test = (_positions(task, side) for side in sides)
    if shared := np.intersect1d(train, test).tolist():
        raise FacecoreError(f"Photo {shared[0]} is in both the training and the test photos.")
    return task.trainable(train, test), test


def _positions(task: Task, side: Any) -> Indices:
    positions = np.asarray(side)
    if positions.dtype == bool and positions.shape == (len(task),):
        positions = np.flatnonzero(positions)
    if not positions.size:
        raise FacecoreError("The split leaves no photo for training or none for testing.")
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        raise FacecoreError(FORMS)
    if positions.min() < 0 or positions.max() >= len(task):
        raise FacecoreError(f"A split's positions run from 0 to {len(task) - 1} in this task.")
    return positions.astype(np.intp)
