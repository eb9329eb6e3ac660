"""The ways that courses and papers divide photos into training and test."""

import re
from collections.abc import Iterable

import numpy as np

from facecore.arrays import Indices, Mask
from facecore.errors import FacecoreError
from facecore.galleries.task import PERSON, SUBSET, TEST, TRAIN, VALIDATION, Task

SPLITS = "first:N, odd-even, random:N, kfold:K, people:K, leave-one-out, leave-person-out, held-out"
OWN_SPLITS = {  # and why a set may lack each
    "given": "The set came with no training and test parts that share a class.",
    "validation": "The set came with no validation part beside its training and test parts.",
    "subsets": "The set has no numbered subsets, as Extended Yale B has.",
}
REPEATS = 20
# A larger gallery is fitted once, for samples and visitors alike, with few photos set aside.
MOST_FITTED_TWICE, FEW_SAMPLES = 1500, 150
Split = tuple[Indices, Indices]  # training and test positions


def default_split(task: Task) -> str:
    """The set's own. Else half of each person's photos; for other labels, unseen people."""
    if "given" in own_splits(task):
        return "given"
    if task.label == PERSON:
        return f"first:{max(1, int(np.median(np.unique(task.labels, return_counts=True)[1])) // 2)}"
    if len(set(task.people) - {""}) < 2:
        return f"kfold:{min(5, len(task))}"
    return f"people:{min(5, len(set(task.groups)))}"


def own_splits(task: Task) -> dict[str, Split]:
    """Return the splits that came with the set. Photos added since are on neither side."""
    parts, subsets = np.array(task.parts, str), np.array(task.subsets, str)
    sides = {"given": (parts == TRAIN, parts == (TEST if TEST in task.parts else VALIDATION))}
    if TEST in task.parts:
        sides["validation"] = (parts == TRAIN, parts == VALIDATION)
    if task.label != SUBSET:
        sides["subsets"] = (subsets == "1", (subsets != "1") & (subsets != ""))
    splits = {name: (np.flatnonzero(a), np.flatnonzero(b)) for name, (a, b) in sides.items()}
    return {
        name: (train, test)
        for name, (train, test) in splits.items()
        if np.isin(task.labels[test], task.labels[train]).any()
    }


def make_splits(task: Task, split: str, *, seed: int = 0) -> list[Split]:
    """Return the splits that a name such as "first:5" stands for."""
    if (name := split.strip().lower()) in OWN_SPLITS:
        if name not in (offered := own_splits(task)):
            raise FacecoreError(OWN_SPLITS[name])
        train, test = offered[name]
        return [(task.trainable(train, test), test)]
    parsed = re.fullmatch(
        r"(first|random|kfold|people):(\d{1,6})|(odd-even|leave-one-out|leave-person-out|held-out)",
        name,
    )
    if not parsed:
        raise FacecoreError(
            f"The split is one of {SPLITS}, {', '.join(OWN_SPLITS)}, not '{split}'."
        )
    tests = _test_masks(
        task, parsed[1] or parsed[3], int(parsed[2] or 0), np.random.default_rng(seed)
    )
    splits = [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]
    if not all(len(train) and len(test) for train, test in splits):
        most = np.unique(task.labels, return_counts=True)[1].max()
        raise FacecoreError(
            f"The split {split} leaves no photo for training or none for testing: the largest "
            f"class has {most}."
        )
    return [(task.trainable(train, test), test) for train, test in splits]


def _test_masks(task: Task, kind: str, number: int, random: np.random.Generator) -> Iterable[Mask]:
    natural = np.arange(len(task))
    if kind == "first":
        return [place_in_class(task, natural) >= number]
    if kind == "odd-even":
        return [place_in_class(task, natural) % 2 == 1]
    if kind == "held-out":
        return [np.isin(natural, teaching_split(task)[1])]
    if kind == "random":
        return [place_in_class(task, random.permutation(natural)) >= number for _ in range(REPEATS)]
    if kind == "leave-one-out":
        return (natural == position for position in natural)
    if kind == "kfold":
        # Dealing class after class spreads each over the folds, even one smaller than K.
        order = random.permutation(natural)
        units = np.argsort(order[np.argsort(task.labels[order], kind="stable")])
    else:
        if task.label == PERSON:
            raise FacecoreError("A person left out whole cannot be named. Split by photos instead.")
        if not any(task.people):
            raise FacecoreError("The gallery does not say who is who. Give it a 'person' label.")
        people = np.unique(task.groups, return_inverse=True)[1]
        units = random.permutation(people.max() + 1)[people]
    count = int(units.max()) + 1
    number = count if kind == "leave-person-out" else number
    if not 2 <= number <= count:
        raise FacecoreError(f"The number of folds is from 2 to {count} here, not {number}.")
    return (units % number == turn for turn in range(number))


def place_in_class(task: Task, order: Indices) -> Indices:
    """Number each photo within its class, from 0, taking the photos in `order`."""
    places = np.empty(len(task), np.intp)
    classes = np.unique(task.labels, return_inverse=True)[1][order]
    for number in range(classes.max() + 1):
        members = order[classes == number]
        places[members] = np.arange(len(members))
    return places


def teaching_split(task: Task) -> Split:
    """Set samples aside for the app: the last 30% of each person, or every fourth person."""
    if task.label == PERSON or not any(task.people):
        _, classes, counts = np.unique(task.labels, return_inverse=True, return_counts=True)
        held = np.where(counts > 2, np.maximum(1, np.rint(0.3 * counts)), counts - 1)
        test = place_in_class(task, np.arange(len(task))) >= (counts - held)[classes]
    else:
        test = np.zeros(len(task), bool)
        people = list(dict.fromkeys(task.groups))
        for person in people[3::4] or people[-1:]:
            more = test | (task.groups == person)
            if set(task.labels[~more]) == set(task.labels):  # no class may vanish from training
                test = more
    if len(task) > MOST_FITTED_TWICE:
        test = np.isin(np.arange(len(task)), _most_spare(task, np.flatnonzero(test)))
    train = task.trainable(np.flatnonzero(~test), np.flatnonzero(test))
    if len(set(task.labels[train])) < 2:
        return np.flatnonzero(task.found), np.empty(0, np.intp)
    return train, np.flatnonzero(test)


def _most_spare(task: Task, test: Indices) -> Indices:
    """The few of `test` that training misses least: whole people, or photos of large classes."""
    if task.label != PERSON and any(task.people):
        people, counts = np.unique(task.groups[test], return_counts=True)
        enough = np.searchsorted(np.cumsum(counts), FEW_SAMPLES) + 1
        return test[np.isin(task.groups[test], people[:enough])]
    photos_before = place_in_class(task, np.arange(len(task)))[test]
    return np.sort(test[np.argsort(-photos_before, kind="stable")[:FEW_SAMPLES]])
