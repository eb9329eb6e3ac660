"""Who is in a room, and who may do what.

`who` is always a visitor's secret: whoever gives the same one is the same visitor.
"""

import itertools
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries import storage
from facecore.galleries.gallery import Gallery, Photo, clean, loose
from facecore.galleries.task import PERSON, first_copies
from facecore.memo import Memo

MOST_PEOPLE, MOST_EACH, MOST_PHOTOS = 500, 16, 5_000
MOST_ADMITTED = 10_000
IDLE_HOURS = 4
EMPTY = Gallery.empty("Class room")


@dataclass(frozen=True, eq=False)
class Member:
    """One person's photos. A phone that is passed along can hold several members."""

    number: int  # never used twice in a room
    name: str
    typed: str  # the name, before any number that tells it from another's
    images: Pixels = field(repr=False)
    owner: str = field(repr=False)
    version: int  # the room's, when these photos were complete


@dataclass(frozen=True, eq=False)
class Edition:
    """The members at one moment. A change makes a new edition, so readers need no lock."""

    version: int = 0
    members: tuple[Member, ...] = ()
    removals: int = 0  # so many times photos were taken out before it
    gallery: Gallery = EMPTY
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    def followed_by(self, members: Sequence[Member], *, removal: bool = False) -> "Edition":
        photos = tuple(
            Photo(f"{member.name}/{n + 1}", {PERSON: member.name}, outsider=True)
            for member in members
            for n in range(len(member.images))
        )
        images = np.concatenate([EMPTY.images, *(member.images for member in members)])
        gallery = replace(EMPTY, images=images, photos=photos)
        return Edition(self.version + 1, tuple(members), self.removals + removal, gallery)


class Room:
    """`on_change` hears of each edition, in order. `space` says how many more photos fit."""

    def __init__(
        self,
        lecturer: str,
        code: str,
        *,
        on_change: Callable[[Edition], None] = lambda edition: None,
        space: Callable[[], int] = lambda: MOST_PHOTOS,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.code, self.edition = code, Edition()
        self.locked = self.closed = False
        self.last_used = clock()
        self.downloaded: int | None = None  # versions
        self.saved: int | None = None
        self._lecturer, self._on_change, self._space = lecturer, on_change, space
        self._clock, self._lock, self._numbers = clock, threading.RLock(), itertools.count(1)
        self._admitted = {lecturer: self.last_used}
        self._removed: set[str] = set()

    @property
    def ends_at(self) -> float:
        return self.last_used + 3600 * IDLE_HOURS

    def is_lecturer(self, who: str) -> bool:
        return who == self._lecturer

    def was_removed(self, who: str) -> bool:
        return who in self._removed

    def entered_at(self, who: str) -> float | None:
        """When this visitor last came in, or None if they may not see the room."""
        shut_out = self.locked and who in self._removed and not self.members_of(who)
        return None if shut_out else self._admitted.get(who)

    def members_of(self, who: str) -> list[Member]:
        return [member for member in self.edition.members if member.owner == who]

    def admit(self, who: str) -> None:
        """Let in a visitor who has shown the code. They see the room, and share nothing."""
        with self._lock:
            self._check_open()
            if self.entered_at(who) is None:
                if self.locked:
                    raise FacecoreError("The lecturer has locked this room.")
                if len(self._admitted) >= MOST_ADMITTED:
                    raise FacecoreError(f"The room has had {MOST_ADMITTED:,} visitors, its limit.")
            self._admitted[who] = self.last_used = self._clock()

    def touch(self) -> None:
        self.last_used = self._clock()

    def share(self, who: str, name: str, crops: Sequence[Pixels]) -> Member:
        """Add a person, or more photos of one whom this same visitor has added."""
        name = clean(name)
        if not name or not len(crops):
            raise FacecoreError("Type a name, and take or choose some photos.")
        with self._lock:
            self._check_inside(who)
            if self.locked:
                raise FacecoreError("The lecturer has locked this room, so nothing was shared.")
            members = list(self.edition.members)
            mine = self.members_of(who)
            before = next((m for m in mine if loose(name) in map(loose, (m.name, m.typed))), None)
            had = before.images if before else EMPTY.images
            images = np.concatenate([had, np.array(crops, np.uint8)])
            images = images[np.unique(first_copies(images))]
            self._check_fits(len(images), len(images) - len(had), newcomer=before is None)
            version = self.edition.version + 1
            if before:
                member = replace(before, images=images, version=version)
                members[members.index(before)] = member
            else:
                member = Member(next(self._numbers), self._free(name), name, images, who, version)
                members.append(member)
            self._removed.discard(who)
            self._publish(members)
            return member

    def take_out(self, who: str, number: int) -> None:
        """Remove a member's photos. One's own can always go, also from a locked room."""
        with self._lock:
            members = self.edition.members
            member = next((member for member in members if member.number == number), None)
            if member is None:
                return
            if member.owner != who:
                self._check_lecturer(who, "remove someone else")
                self._removed.add(member.owner)
            self._publish([other for other in members if other is not member], removal=True)

    def set_locked(self, who: str, locked: bool) -> None:
        """A locked room admits nobody new and takes no photos."""
        with self._lock:
            self._check_lecturer(who, "lock the room")
            self.locked = locked

    def download(self, who: str) -> bytes:
        """Return the gallery as a `.faces` file, which holds no secret."""
        with self._lock:
            self._check_lecturer(who, "save the room")
            edition, self.downloaded = self.edition, self.edition.version
        return storage.to_bytes(edition.gallery)

    def confirm_saved(self, who: str) -> None:
        """A download can be cancelled unseen, so only the lecturer's word makes it saved."""
        self._check_lecturer(who, "save the room")
        self.saved = self.downloaded

    def close(self, who: str) -> None:
        with self._lock:
            if not self.closed:
                self._check_lecturer(who, "close the room")
                self.wipe()

    def wipe(self) -> None:
        with self._lock:
            self.closed, self._admitted, self._removed = True, {}, set()
            self._publish([], removal=True)

    def _publish(self, members: Sequence[Member], *, removal: bool = False) -> None:
        self.edition = self.edition.followed_by(members, removal=removal)
        self.touch()
        self._on_change(self.edition)

    def _free(self, name: str) -> str:
        """Two visitors who type one name stay two people."""
        taken = {loose(member.name) for member in self.edition.members}
        names = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        return next(free for free in names if loose(free) not in taken)

    def _check_fits(self, photos: int, new: int, *, newcomer: bool) -> None:
        if photos > MOST_EACH:
            raise FacecoreError(
                f"A person can have {MOST_EACH} photos here, and these would make {photos}. "
                "Discard some."
            )
        if newcomer and len(self.edition.members) >= MOST_PEOPLE:
            raise FacecoreError(f"The room is full: it holds {MOST_PEOPLE} people.")
        if len(self.edition.gallery) + new > MOST_PHOTOS:
            raise FacecoreError(f"The room is full: it holds {MOST_PHOTOS:,} photos.")
        if new > self._space():
            raise FacecoreError("The rooms on this server are full. A lecturer can close one.")

    def _check_open(self) -> None:
        if self.closed:
            raise FacecoreError("The room has closed.")

    def _check_inside(self, who: str) -> None:
        self._check_open()
        if self.entered_at(who) is None:
            raise FacecoreError("Open the room's link first.")

    def _check_lecturer(self, who: str, action: str) -> None:
        self._check_open()
        if not self.is_lecturer(who):
            raise FacecoreError(f"Only the lecturer can {action}.")
