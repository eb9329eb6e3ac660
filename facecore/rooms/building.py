"""All the rooms of one server, found by a room's code or by a visitor's secret."""

import secrets
import threading
import time
from collections.abc import Callable

from facecore.errors import FacecoreError
from facecore.lesson import Lesson
from facecore.rooms.refitting import Refitter
from facecore.rooms.room import Room

MOST_ROOMS, MOST_PHOTOS_IN_ALL = 100, 20_000
# Sixteen of these make 79 bits. None is mistaken for another when copied from a screen.
LETTERS, GROUPS, GROUP = "abcdefghjkmnpqrstuvwxyz23456789", 4, 4
SWEEP_SECONDS = 60


def new_code() -> str:
    return "-".join("".join(secrets.choice(LETTERS) for _ in range(GROUP)) for _ in range(GROUPS))


def _bare(code: str) -> bytes:
    return "".join(filter(str.isalnum, code.casefold())).encode()


class Building:
    """`prepare` is for each room's `Refitter`."""

    def __init__(
        self, prepare: Callable[[Lesson], None], clock: Callable[[], float] = time.time
    ) -> None:
        self._rooms: dict[Room, Refitter] = {}
        self._prepare, self._clock, self._lock = prepare, clock, threading.RLock()
        self._sweeping = False

    @property
    def rooms(self) -> list[Room]:
        """The open rooms. Any that has been idle too long is wiped first."""
        with self._lock:
            for room in list(self._rooms):
                if not room.closed and room.ends_at <= self._clock():
                    room.wipe()
                if room.closed:
                    del self._rooms[room]
            return list(self._rooms)

    def open(self, lecturer: str) -> Room:
        """A lecturer has one room at a time, so a second press of the button changes nothing."""
        with self._lock:
            rooms = self.rooms
            if own := next((room for room in rooms if room.is_lecturer(lecturer)), None):
                return own
            if len(rooms) >= MOST_ROOMS:
                raise FacecoreError(f"This server has {MOST_ROOMS} rooms open, which is its limit.")
            refitter = Refitter(self._prepare)
            room = Room(
                lecturer,
                new_code(),
                on_change=refitter.follow,
                space=self._space,
                clock=self._clock,
            )
            self._rooms[room] = refitter
            if not self._sweeping:
                self._sweeping = True
                threading.Thread(target=self._sweep, daemon=True, name="sweep").start()
            return room

    def enter(self, who: str, code: str) -> Room:
        """Case, spaces and hyphens in the code do not matter."""
        for room in self.rooms:
            if secrets.compare_digest(_bare(room.code), _bare(code)):
                room.admit(who)
                return room
        raise FacecoreError(
            "No room is open at this link. Check it against the screen. If the room has closed, "
            "its photos are wiped from the server."
        )

    def rooms_of(self, who: str) -> list[Room]:
        """The rooms that a visitor may see: their own first, then the last entered."""
        entered = {room: at for room in self.rooms if (at := room.entered_at(who)) is not None}
        return sorted(entered, key=lambda room: (not room.is_lecturer(who), -entered[room]))

    def refitter(self, room: Room) -> Refitter:
        return self._rooms.get(room) or Refitter(self._prepare)  # a closed room's is empty

    def _space(self) -> int:
        # Without the lock: a room calls this while it holds its own.
        return MOST_PHOTOS_IN_ALL - sum(len(room.edition.gallery) for room in self._rooms.copy())

    def _sweep(self) -> None:
        """End idle rooms even if nobody comes to ask for them."""
        while True:
            time.sleep(SWEEP_SECONDS)
            with self._lock:
                self._sweeping = bool(self.rooms)
                if not self._sweeping:
                    return
