"""Which class room a visitor is in, on every page.

A browser makes itself a key and keeps it. The key says who is the lecturer and whose photos are
whose, and travels only in the body of a request. A room's code is the invitation, and is only
in the Class room page's address.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from facecore.errors import FacecoreError
from facecore.galleries.gallery import Gallery
from facecore.lesson import Lesson
from facecore.rooms.building import Building
from facecore.rooms.room import EMPTY, Room
from facecore.ui import downloads, inbox, links, markup
from facecore.ui.hands_on import component

SOURCE = "room"  # as a gallery in links. It means nothing in a browser that has entered none.
TITLE = "Class room (live)"
PROJECTED, HAND_HELD = 400, 4000  # milliseconds between a page's checks for a change


def _prepare(lesson: Lesson) -> None:
    lesson.prepare(lesson.whole)
    lesson.prepare(lesson.held_out)


building = Building(_prepare)


@dataclass(eq=False)
class Visit:
    """One tab's part in a room. It answers widgets/room.js."""

    who: str = ""  # a digest of the browser's key, once that is heard
    key_is_kept: bool = True
    room: Room | None = None
    refusal: str = ""  # of the code in the address
    following: str = ""  # what is on screen: "gallery", "own photos" or "everyone"
    awaited: int = 0  # the version that the model must reach to know this visitor's photos

    @property
    def is_lecturer(self) -> bool:
        return self.room is not None and self.room.is_lecturer(self.who)

    @property
    def shares(self) -> bool:
        return any(room.members_of(self.who) for room in building.rooms)

    @property
    def is_behind(self) -> bool:
        return self.room is not None and building.refitter(self.room).served.version < self.awaited

    @property
    def state(self) -> str:
        """Differs whenever the page should be drawn again."""
        room = self.room
        if room is None or room.entered_at(self.who) is None:
            return str(bool(self.who))
        if self.following == "gallery":
            return str((room.edition.removals, self.is_behind))
        if self.following == "own photos":
            return str((room.locked, [member.version for member in room.members_of(self.who)]))
        return str((room.locked, room.edition.version, room.downloaded, room.saved))

    def __call__(self, query: Mapping[str, str], key: bytes) -> str:
        if not re.fullmatch(rb"[0-9a-f]{32}", key):
            raise FacecoreError("This is not a browser's key.")
        self.who, self.key_is_kept = hashlib.sha256(key).hexdigest(), query.get("kept") != "false"
        return self.state


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("room visit", Visit())
    return current


def sync(*, on_its_page: bool) -> None:
    """Draw this on every page, before anything reads a gallery."""
    here = visit()
    named = links.folded(links.read("gallery", str, ""))
    wanted = on_its_page or named in (SOURCE, links.folded(TITLE))
    # Read once: the browser's first word may come during this run.
    who = here.who
    _find_room(here, who, links.read("join", str, "") if on_its_page else "")
    here.following, every = "gallery", HAND_HELD if wanted else 0
    if on_its_page:
        projected = here.is_lecturer or links.flag("projector")
        here.following = "everyone" if projected or links.read("show", str, "") else "own photos"
        every = PROJECTED if projected else every
    data = {
        "address": inbox.address("room", here, megabytes=1),
        "drawn": here.state if who else "False",
        "every": every if here.room or not who else 0,
    }
    component("room", "server.js")(key="room-watch", data=data, on_changed_change=lambda: None)
    downloads.begin(allowed=not (wanted and here.room) or here.is_lecturer)
    if not wanted:
        return
    if not who:
        markup.block(markup.notice("Looking for your class room…"))
        st.stop()
    if here.room is None:
        links.read("gallery", _refuse if not on_its_page else str, "")
        return
    here.room.touch()
    if on_its_page:
        links.carry(gallery=SOURCE, task=None, sample=None, keep=None)
    elif here.is_behind:
        st.info("The newest photos are still being learnt. This page will update by itself.")


def _find_room(here: Visit, who: str, code: str) -> None:
    here.refusal = ""
    if here.room and here.room.closed:
        st.toast("The class room has closed, and its photos are wiped from the server.")
    if who and code:
        try:
            here.room = building.enter(who, code)
        except FacecoreError as error:
            here.room, here.refusal = None, str(error)
    elif here.room not in (rooms := building.rooms_of(who)):
        here.room = next(iter(rooms), None)
    if here.room:
        own = (member.version for member in here.room.members_of(who))
        here.awaited = here.room.edition.version if here.is_lecturer else max(own, default=0)


def _refuse(text: str) -> str:
    raise ValueError("this browser is in no open class room. Open the link on the projector.")


def titles() -> dict[str, str]:
    return {SOURCE: TITLE} if visit().room else {}


def gallery() -> Gallery:
    """The room as its model knows it, which can be a few seconds behind the wall."""
    room = visit().room
    return building.refitter(room).served.gallery if room else EMPTY


def lesson(gallery: Gallery) -> Lesson:
    room = visit().room
    if room is None or not len(gallery):
        raise FacecoreError("The class room has no photos to learn from yet.")
    return building.refitter(room).lesson(gallery)


def withdraw() -> None:
    """Take this browser's photos out of every room."""
    who = visit().who
    for room in building.rooms:
        for member in room.members_of(who):
            room.take_out(who, member.number)
