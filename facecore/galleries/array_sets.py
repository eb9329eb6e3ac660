"""Survey a source whose images are rows of arrays or of a CSV, with their labels beside them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries import clues, credits, known_sets, vocabulary
from facecore.galleries.archives import MAX_FILE
from facecore.galleries.columns import column_clues
from facecore.galleries.credits import Credit
from facecore.galleries.gallery import MAX_PHOTOS, TOO_MANY, check_room, composed
from facecore.galleries.matlab import AR_NAMES, read_mat
from facecore.galleries.numpy_files import read_npy, read_npz
from facecore.galleries.photo_sets import ARRAY_FILES, hidden, in_natural_order
from facecore.galleries.pixel_rows import read_pixel_rows
from facecore.galleries.sources import Entry
from facecore.galleries.stacks import as_images, holds_images
from facecore.galleries.survey import Survey
from facecore.galleries.table import MAX_TABLE, as_text, sheets
from facecore.galleries.task import PERSON
from facecore.galleries.vocabulary import is_filler, is_split, part_of, words_of

READERS = dict(zip(ARRAY_FILES, (read_mat, read_npy, read_npz), strict=True))
HOLDERS = (*ARRAY_FILES, ".csv", ".tsv")
MOST_FILES = 12  # besides .npy files, which are quick to read, and may be one a person
NOT_LABELS = {"x", "data", "fea", "face", "faces", "images", "olivetti", "idx", "index"}


class FeaturesError(FacecoreError):
    """The file holds the AR features, which a published study uses, and no images."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(
            f"{entry.path.name} holds the AR features, which are not images. Run: facecore "
            f"reproduce svm --data {entry.path.name}"
        )
        self.entry = entry


@dataclass(frozen=True)
class Variable:
    name: str
    file: Entry
    values: NDArray[Any]

    @property
    def part(self) -> str:
        return (
            part_of(self.name)
            or part_of(self.file.path.stem)
            or part_of(self.file.path.parent.name)
        )


@dataclass(frozen=True)
class Stack:
    """Images, and the columns that label them."""

    variable: Variable
    images: Pixels
    labels: dict[str, list[str]]


def survey_arrays(entries: Sequence[Entry]) -> Survey | None:
    """Return None if no file holds images as numbers."""
    files = in_natural_order(entries)
    holders = [f for f in files if f.path.name.lower().endswith(HOLDERS) and not hidden(f.path)]
    if sum(file.path.suffix.lower() != ".npy" for file in holders) > MOST_FILES:
        raise FacecoreError(f"There are over {MOST_FILES} arrays and tables. Import one set.")
    found: list[Variable] = []
    skipped: list[tuple[str, str]] = []
    held = 0
    for file in holders:
        found += (new := list(_variables(file, skipped)))
        if (held := held + sum(variable.values.nbytes for variable in new)) > 2 * MAX_FILE:
            raise FacecoreError("The arrays are over the limit of 800 MB in all.")
    stacks = _one_a_person(found) or _stacks(found)
    if not stacks:
        return None
    used = {stack.variable.file.path for stack in stacks} | {
        v.file.path for v in found if not holds_images(v.values)
    }
    skipped += [(f.path.name, "it is not part of the set") for f in files if f.path not in used]
    return _survey(stacks, skipped)


def _variables(file: Entry, skipped: list[tuple[str, str]]) -> Iterator[Variable]:
    if read := READERS.get(file.path.suffix.lower()):
        arrays = read(file)
        if set(AR_NAMES) <= set(arrays) and len(arrays[AR_NAMES[0]]) == 300:
            raise FeaturesError(file)
        yield from (Variable(name, file, _undo_one_hot(values)) for name, values in arrays.items())
    elif rows := read_pixel_rows(file):
        skipped += rows.skipped
        yield Variable("pixels", file, rows.pixels)
        yield from (Variable(h, file, np.array(cells, object)) for h, cells in rows.labels.items())
    elif file.size < MAX_TABLE / 10:  # labels alone, a row for each image
        rows_of_cells = [cells for _, cells in next(sheets(file))]
        for column in zip(*rows_of_cells, strict=False):
            if column[0] and not column[0].isdecimal():
                yield Variable(column[0].casefold(), file, np.array(column[1:], object))
            if len(rows_of_cells[0]) == 1:
                yield Variable(file.path.stem, file, np.array(column, object))


def _undo_one_hot(values: NDArray[Any]) -> NDArray[Any]:
    if values.ndim == 2 and values.dtype.kind in "uifb" and min(values.shape) > 1:
        ones = values == 1
        if np.count_nonzero(values) == len(values) and ones.any(axis=1).all():
            return np.asarray(ones.argmax(axis=1))
    return values


def _one_a_person(found: list[Variable]) -> list[Stack]:
    """Ada.npy beside Bo.npy, as webcam tutorials save them."""
    for variable in found:
        stem, shape = variable.file.path.stem, variable.values.shape
        named = stem == variable.name and not (variable.part or is_filler(stem) or len(stem) < 2)
        stacked = len(shape) > 1 and shape[1:] == found[0].values.shape[1:] and shape[-1] > 2
        several = len(shape) == 4 or (math.prod(shape[1:]) > 400 and shape[-1] > 4)
        if not (len(found) > 1 and named and stacked and several and holds_images(variable.values)):
            return []
    check_room(sum(len(variable.values) for variable in found), (1, 1))
    return [
        Stack(
            v,
            as_images(v.file.path.name, v.values, 0, by_columns=False),
            {PERSON: [v.name] * len(v.values)},
        )
        for v in found
    ]


def _stacks(found: list[Variable]) -> list[Stack]:
    """Pair each array of images with the lists of its length. Of each part, keep the best."""
    lists = [
        v
        for v in found
        if v.values.size == max(v.values.shape, default=0) and v.values.dtype.kind in "uifbUSO"
    ]
    arrays = [v for v in found if holds_images(v.values)]
    chosen: dict[str, list[Stack]] = {}
    # scikit-learn holds the same faces twice, as `images` and flat as `data`.
    for array in sorted(arrays, key=lambda v: (-v.values.size, -v.values.ndim)):
        earlier = chosen.setdefault(array.part, [])
        if any(stack.variable.file is array.file for stack in earlier):
            continue
        if stack := _labelled(array, lists):
            earlier.append(stack)
    stacks = [stack for group in chosen.values() for stack in group]
    if arrays and not stacks:
        largest = max(arrays, key=lambda v: v.values.size)
        raise FacecoreError(
            f"{largest.file.path.name} does not have one image for each label: '{largest.name}' "
            f"has the shape {largest.values.shape}, and no list of labels is as long as a side of "
            "it. Give the file of labels with it."
        )
    if is_split(chosen):
        stacks = [stack for stack in stacks if stack.variable.part]
    elif len(stacks) > 1:
        names = " and ".join(stack.variable.file.path.name for stack in stacks)
        raise FacecoreError(f"{names} each hold a set. Give them as separate sources, or give one.")
    return sorted(stacks, key=lambda stack: _position(found, stack))


def _position(found: list[Variable], stack: Stack) -> int:
    return next(at for at, variable in enumerate(found) if variable is stack.variable)


def _labelled(array: Variable, lists: list[Variable]) -> Stack | None:
    shape, matlab = array.values.shape, array.file.path.suffix.lower() == ".mat"
    near = [v for v in lists if v.part == array.part]
    near = [v for v in near if v.file is array.file] or near
    # MATLAB stacks pictures along the last axis. Rows of pixels may be either way in any file.
    for axis in (-1, 0) if matlab and len(shape) > 2 else (0, -1):
        if columns := dict(_columns(near, lists, shape[axis])):
            images = as_images(array.file.path.name, array.values, axis, by_columns=matlab)
            return Stack(array, images, columns)
    return None


def _columns(
    near: list[Variable], lists: list[Variable], count: int
) -> Iterator[tuple[str, list[str]]]:
    fitting = [v for v in near if v.values.size == count]
    if fitting and count > MAX_PHOTOS:
        raise FacecoreError(TOO_MANY)
    for variable in fitting:
        values = variable.values.ravel()
        # scikit-learn numbers the people, and lists their names apart.
        names = next((v.values.ravel() for v in lists if v.name == f"{variable.name}_names"), None)
        if (
            names is not None
            and values.dtype.kind in "ui"
            and 0 <= values.min() <= values.max() < len(names)
        ):
            values = names[values]
        if variable.name.removesuffix("_names") not in [
            v.name for v in fitting if v is not variable
        ]:
            yield (
                _heading(variable, alone=len(fitting) == 1),
                [composed(as_text(v)) for v in values.tolist()],
            )
    for variable in () if fitting else near:  # or how many photos each person has
        counts = variable.values.ravel()
        if (
            counts.dtype.kind in "uif"
            and len(counts) > 1
            and counts.min() >= 0
            and counts.sum() == count <= MAX_PHOTOS
        ):
            yield (
                "label",
                list(map(str, np.repeat(np.arange(1, len(counts) + 1), counts.astype(int)))),
            )


def _heading(variable: Variable, *, alone: bool) -> str:
    """A CSV's heading stays. "trainY" and "olivetti_faces_target" are headed "label"."""
    if variable.values.dtype == object and variable.name != variable.file.path.stem:
        return variable.name
    words = [
        word for word in words_of(variable.name) if not part_of(word) and word not in NOT_LABELS
    ]
    known = [
        word
        for word in words
        if word in vocabulary.PEOPLE or word in vocabulary.ATTRIBUTES or word == "emotion"
    ]
    if known:
        return known[-1]
    return "label" if alone or vocabulary.CLASSES.intersection(words) else variable.name.casefold()


def _survey(stacks: list[Stack], skipped: list[tuple[str, str]]) -> Survey:
    tables, images, parts = [], list[Pixels](), list[str]()
    for stack in stacks:
        columns = {h: dict(enumerate(cells, len(images))) for h, cells in stack.labels.items()}
        tables.append((stack.variable.file.path.name, columns))
        images += list(stack.images)
        parts += [stack.variable.part] * len(stack.images)
    check_room(len(images), images[0].shape)
    found, column_parts = column_clues(tables, len(images))
    file = stacks[0].variable.file.path
    if file.suffix.lower() in ARRAY_FILES and len(found) == 1:
        kind = "a MATLAB file" if file.suffix.lower() == ".mat" else "NumPy arrays"
        found = [
            replace(
                found[0],
                description=kind,
                weight=max(found[0].weight, clues.ENOUGH * (found[0].label == "label")),
            )
        ]
    credit = known_sets.identify(stacks[0].images) or Credit(file.stem, "", "")
    first = found[0].values if found else [""] * len(images)
    names = [f"{label}/{row}" for row, label in enumerate(first, start=1)]
    if credit == credits.YALE_64:
        found = [known_sets.yale_64()]
        names = [f"{row['person']}.{row['condition']}" for row in found[0].rows]
    split = column_parts if is_split(column_parts) else parts
    return Survey(
        credit, names, [image.copy for image in images], split, found, skipped, matrix=True
    )
