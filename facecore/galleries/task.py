"""One question about a gallery, such as "who is this?" or "smiling or neutral?"."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from facecore.arrays import Indices, Labels, Mask, Pixels, Shape
from facecore.memo import Memo

PERSON = "person"
SUBSET = "subset"  # the label that numbers Extended Yale B's lighting subsets
TRAIN, VALIDATION, TEST = PARTS = "train", "validation", "test"


@dataclass(frozen=True, eq=False)
class Task:
    """The photos that have one label, in the gallery's order."""

    label: str
    images: Pixels  # (n, height, width)
    labels: Labels
    names: Labels
    people: Labels  # blank where not known
    found: Mask  # False where no face was found: never trained on, and always counted wrong
    outsiders: Mask  # True for photos from another source than the rest of the gallery
    note: str = ""  # such as "simulated"
    parts: tuple[str, ...] = field(default=(), repr=False)  # each photo's, in the set's own split
    subsets: tuple[str, ...] = field(default=(), repr=False)
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.images)

    @property
    def shape(self) -> Shape:
        return self.images.shape[1], self.images.shape[2]

    @property
    def title(self) -> str:
        return f"{self.label} ({self.note})" if self.note else self.label

    @cached_property
    def twins(self) -> Indices:
        """A number for each photo, shared by photos with identical pixels."""
        return first_copies(self.images)

    @cached_property
    def groups(self) -> Indices:
        """A number for each person. A photo of nobody known is a group of its own."""
        numbers = np.unique(self.people, return_inverse=True)[1]
        return np.where(self.people == "", len(self) + self.twins, numbers)

    def trainable(self, train: Indices, test: Indices) -> Indices:
        """Leave out of `train` the photos with no face, and any copy of a test photo."""
        return train[self.found[train] & ~np.isin(self.twins[train], self.twins[test])]


def first_copies(images: Iterable[Pixels]) -> Indices:
    """Return, for each image, the position of the first one with the same pixels."""
    seen: dict[bytes, int] = {}
    digests = (hashlib.sha256(image.tobytes()).digest() for image in images)
    return np.array([seen.setdefault(digest, i) for i, digest in enumerate(digests)], dtype=np.intp)
