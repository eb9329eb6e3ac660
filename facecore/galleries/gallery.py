"""A labelled set of faces. Every edit returns a new gallery, so none can lose the old one."""

import hashlib
import itertools
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from natsort import natsorted

from facecore.arrays import Pixels, Shape
from facecore.errors import FacecoreError
from facecore.galleries.framing import Framing
from facecore.galleries.report import Report
from facecore.galleries.task import PERSON, SUBSET, Task
from facecore.imaging.alter import simulate_lighting
from facecore.imaging.crop import Face
from facecore.memo import require_room

MAX_PHOTOS = 10_000
MAX_PIXELS = 200_000_000
COPIES = 3  # of a gallery's pixels that are held at once, while it is opened or saved
TOO_MANY = f"There are more than {MAX_PHOTOS:,} photos, which is the limit. Use a part of them."
SIMULATED = "simulated"


def composed(text: str) -> str:
    """Trim text, and spell its accents one way: macOS and Windows store them differently."""
    return unicodedata.normalize("NFC", text).strip()


def clean(text: str) -> str:
    """Make labels that look alike equal. Not for paths: two files may differ only in spaces."""
    return " ".join(composed(text).replace("\0", " ").split())


def loose(text: str) -> str:
    """What two spellings of one name have in common."""
    return clean(text).casefold()


def check_room(count: int, shape: Shape) -> None:
    """Refuse a gallery that would be too large, before it is made."""
    if count > MAX_PHOTOS:
        raise FacecoreError(TOO_MANY)
    if count * shape[0] * shape[1] > MAX_PIXELS:
        raise FacecoreError("The gallery would pass 200 million pixels. Set a smaller size.")
    require_room(COPIES * count * shape[0] * shape[1])


@dataclass(frozen=True)
class Photo:
    """What is known of one image, besides its pixels."""

    name: str
    labels: Mapping[str, str]  # a label that is not known is absent
    found: bool = True  # False where the detector found no face
    outsider: bool = False  # from another source than the rest of the gallery
    part: str = ""  # train, validation or test, where the set came with its own split


@dataclass(frozen=True, eq=False)
class Gallery:
    """Images (n, height, width), a `Photo` for each, and where they came from."""

    title: str
    images: Pixels = field(repr=False)
    photos: tuple[Photo, ...] = field(repr=False)
    framing: Framing
    credit: str = ""
    terms: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # label -> how it was made
    report: Report | None = field(default=None, repr=False)  # of the import that made it

    @classmethod
    def empty(cls, title: str = "New gallery") -> "Gallery":
        framing = Framing.of_faces()
        return cls(title, np.empty((0, *framing.shape), np.uint8), (), framing)

    def __len__(self) -> int:
        return len(self.photos)

    @cached_property
    def label_names(self) -> list[str]:
        """Every label that some photo has, `person` first."""
        names = dict.fromkeys(name for photo in self.photos for name in photo.labels)
        return sorted(names, key=lambda name: (name != PERSON, name in self.notes, name))

    @cached_property
    def digest(self) -> str:
        """A fingerprint of everything that an answer depends on."""
        digest = hashlib.sha256(self.images.tobytes())
        digest.update(repr((self.photos, self.framing, self.notes)).encode())
        return digest.hexdigest()

    def label_title(self, label: str) -> str:
        return f"{label} ({self.notes[label]})" if label in self.notes else label

    def classes(self, label: str) -> dict[str, list[int]]:
        """Return the positions of each class's photos, in natural order; blank is unlabelled."""
        members: dict[str, list[int]] = {}
        for position, photo in enumerate(self.photos):
            members.setdefault(photo.labels.get(label, ""), []).append(position)
        return {name: members[name] for name in natsorted(members, key=lambda n: (n == "", n))}

    def images_for(self, label: str, positions: Sequence[int]) -> Pixels:
        """Return images as the task `label` sees them: shaded, if its light is simulated."""
        images = self.images[list(positions)]
        if self.notes.get(label) == SIMULATED:
            for image, position in zip(images, positions, strict=True):
                photo = self.photos[position]
                if not photo.outsider:
                    image[:] = simulate_lighting(image, photo.labels.get(label, ""))
        return images

    def task(self, label: str = PERSON) -> Task:
        """Return the photos that have `label`, ready to train on."""
        if not self.photos:
            raise FacecoreError("The gallery is empty. Add a photo.")
        if label not in self.label_names:
            offered = ", ".join(map(self.label_title, self.label_names)) or "no labels"
            raise FacecoreError(f"The gallery has no label '{label}'. It has {offered}.")
        positions = [i for i, photo in enumerate(self.photos) if label in photo.labels]
        photos = [self.photos[i] for i in positions]
        task = Task(
            label=label,
            images=self.images_for(label, positions),
            labels=np.array([photo.labels[label] for photo in photos]),
            names=np.array([photo.name for photo in photos]),
            people=np.array([photo.labels.get(PERSON, "") for photo in photos]),
            found=np.array([photo.found for photo in photos]),
            outsiders=np.array([photo.outsider for photo in photos]),
            note=self.notes.get(label, ""),
            parts=tuple(photo.part for photo in photos),
            subsets=tuple(photo.labels.get(SUBSET, "") for photo in photos),
        )
        classes = len(set(task.labels[task.found]))
        if label == PERSON and classes == 1:
            return task
        if classes < 2:
            raise FacecoreError(
                f"The label '{label}' has only one class. Add photos of a second class."
            )
        if len(set(task.twins[task.found])) < 2:
            raise FacecoreError("All the images are identical. Add photos that differ.")
        return task

    def locate(self, photo: Pixels) -> list[Face]:
        """Return the faces in a new photo, the most prominent first."""
        return self.framing.locate(photo, self.images)

    def add(self, crops: Sequence[Pixels], labels: Mapping[str, str]) -> "Gallery":
        """Add faces, cut by `framing.cut`, that share these labels."""
        labels = {clean(name): clean(value) for name, value in labels.items() if clean(value)}
        if not labels or "" in labels:
            raise FacecoreError("Type a name for these photos.")
        check_room(len(self) + len(crops), self.framing.shape)
        taken = {photo.name for photo in self.photos}
        names = (f"{next(iter(labels.values()))}/{n}" for n in itertools.count(1))
        free = itertools.islice((name for name in names if name not in taken), len(crops))
        added = tuple(Photo(name, labels, outsider=True) for name in free)
        images = np.concatenate([self.images, np.array(crops, dtype=np.uint8)])
        return replace(self, images=images, photos=self.photos + added)

    def relabel(self, positions: Sequence[int], label: str, value: str) -> "Gallery":
        """Give these photos a new value for one label; a blank value clears it."""
        photos = list(self.photos)
        for position in positions:
            labels = {**photos[position].labels, label: clean(value)}
            photos[position] = replace(
                photos[position], labels={k: v for k, v in labels.items() if v}
            )
        return replace(self, photos=tuple(photos))

    def remove(self, positions: Sequence[int]) -> "Gallery":
        """Leave out these photos."""
        kept = sorted(set(range(len(self))) - set(positions))
        return replace(self, images=self.images[kept], photos=tuple(self.photos[i] for i in kept))
