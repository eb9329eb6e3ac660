"""One visitor's own galleries: their edits, undo, and agreement with the copies in their browser.

Every version of a gallery has a random revision. The browser lists the revisions that it holds,
and `compare` says which side is behind. A closed gallery is a revision with no file, so that
another tab closes it too, instead of writing it back.
"""

import itertools
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from facecore.galleries import storage
from facecore.galleries.gallery import Gallery, clean

PREFIX = "my-"
MOST_STEPS, FEWEST_STEPS, STEP_BYTES = 20, 3, 64 * 1024**2


@dataclass
class Slot:
    gallery: Gallery | None = None  # None once closed
    revisions: list[str] = field(default_factory=list)  # all that it has had here, newest last
    stored: str = ""  # the revision last seen in the browser


@dataclass(frozen=True)
class Step:
    """What to put back to reverse a change, and which gallery was on show before it."""

    key: str
    gallery: Gallery | None
    shown: str
    description: str


class Collection:
    """The page and the browser's requests use it from different threads."""

    def __init__(self) -> None:
        self._slots: dict[str, Slot] = {}
        self._lock = threading.RLock()
        self.done: list[Step] = []
        self.undone: list[Step] = []

    @property
    def galleries(self) -> dict[str, Gallery]:
        with self._lock:
            return {k: slot.gallery for k, slot in self._slots.items() if slot.gallery is not None}

    @property
    def revisions(self) -> dict[str, str]:
        with self._lock:
            return {key: slot.revisions[-1] for key, slot in self._slots.items()}

    def change(self, key: str, gallery: Gallery | None, description: str) -> str:
        """Replace a gallery, or close it with None; return its key. Another's gallery is copied."""
        with self._lock:
            shown, key = key, key if key in self.galleries else _new_key()
            self.done.append(Step(key, self.galleries.get(key), shown, description))
            self.undone.clear()
            self._put(key, gallery)
            while len(self.done) > MOST_STEPS or (
                len(self.done) > FEWEST_STEPS and _size(self.done) > STEP_BYTES
            ):
                del self.done[0]
            return key

    def undo(self) -> Step:
        return self._reverse(self.done, self.undone)

    def redo(self) -> Step:
        return self._reverse(self.undone, self.done)

    def forget(self) -> None:
        """Close everything for good, the files that could not be read included."""
        with self._lock:
            for key in self._slots:
                self._put(key, None)
            self.done, self.undone = [], []

    def compare(self, in_browser: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """Return the keys that the browser must write, and those that it must send here."""
        write, send = [], []
        with self._lock:
            for key in dict.fromkeys([*in_browser, *self._slots]):
                slot, theirs = self._slots.get(key), in_browser.get(key)
                if slot is None or (theirs is not None and theirs not in slot.revisions):
                    send.append(key)
                elif theirs == slot.revisions[-1]:
                    slot.stored = theirs
                else:
                    write.append(key)
        return write, send

    def file(self, key: str) -> tuple[str, bytes]:
        """Return a gallery's revision and its `.faces` file, which is empty once it is closed."""
        with self._lock:
            revision, gallery = self._slots[key].revisions[-1], self._slots[key].gallery
        return revision, b"" if gallery is None else storage.to_bytes(gallery)

    def restore(self, key: str, revision: str, file: bytes) -> None:
        """Take the browser's version. An edit here that it has not seen becomes a copy."""
        gallery = None
        try:
            gallery = storage.from_bytes(file) if file else None
        finally:
            # A file that cannot be read counts as received, so that nothing is written over it.
            with self._lock:
                mine = self._slots.get(key)
                self._slots[key] = Slot(gallery, [revision], revision)
                if mine and mine.gallery is not None and mine.stored != mine.revisions[-1]:
                    self._put(_new_key(), mine.gallery)
                # Undoing now would throw away the other tab's work.
                for steps in (self.done, self.undone):
                    steps[:] = [step for step in steps if step.key != key]

    def _put(self, key: str, gallery: Gallery | None) -> None:
        if gallery is not None:
            taken = {other.title for k, other in self.galleries.items() if k != key}
            title = clean(gallery.title) or "My faces"
            titles = itertools.chain([title], (f"{title} ({n})" for n in itertools.count(2)))
            title = next(free for free in titles if free not in taken)
            gallery = gallery if title == gallery.title else replace(gallery, title=title)
        slot = self._slots.setdefault(key, Slot())
        slot.gallery = gallery
        slot.revisions.append(secrets.token_hex(8))

    def _reverse(self, steps: list[Step], opposite: list[Step]) -> Step:
        with self._lock:
            step = steps.pop()
            opposite.append(replace(step, gallery=self.galleries.get(step.key)))
            self._put(step.key, step.gallery)
            return step


def _new_key() -> str:
    return PREFIX + secrets.token_hex(4)


def _size(steps: list[Step]) -> int:
    """The bytes of the steps' images. A rename shares its images with the version before."""
    images = (step.gallery.images for step in steps if step.gallery is not None)
    return sum({id(array): array.nbytes for array in images}.values())
