"""What a student and the lecturer can do in a class room. The room itself checks each right."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st

from facecore.errors import FacecoreError
from facecore.figures.exhibit import Tile
from facecore.rooms.room import EMPTY, IDLE_HOURS, Member, Room
from facecore.ui import links, markup, rooms
from facecore.ui.editing import file_name
from facecore.ui.enrolment import Enrolled, enrol
from facecore.words import counted

WHO_SEES = (
    "If you share, your name and small grey crops of your face appear on the projector, and "
    "everyone who has this room's link can see them. The lecturer can save them and keep the file. "
    "You can take them out of the room at any time from this browser, but not out of a saved file."
)


def _doing(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A button's callback, which may find that the room has changed since the button was drawn."""

    def press() -> None:
        try:
            action(rooms.visit().who, *arguments)
        except FacecoreError as error:
            st.toast(markup.plain(str(error)), icon=":material/info:")

    return press


def offer_to_open() -> None:
    def open_room(who: str) -> None:
        rooms.visit().room = rooms.building.open(who)
        if links.read("join", str, ""):
            links.write(join=None)

    st.button("Open a room", type="primary", on_click=_doing(open_room))


def warn_if_key_is_not_kept() -> None:
    visit = rooms.visit()
    if not visit.key_is_kept:
        lost = "your own photos" if visit.room and not visit.is_lecturer else "a room that you open"
        st.warning(f"This browser refuses storage. If you reload, you lose control of {lost}.")


def sharing(room: Room) -> None:
    """The visitor's own photos in the room, and the way to add some."""
    who = rooms.visit().who
    mine = room.members_of(who)
    for member in mine:
        _own_photos(room, member)
    if room.was_removed(who):
        st.info("The lecturer has taken photos of yours out of the room.")
    if mine:
        markup.link("recognise", "Try a new photo against the class", icon=":material/search:")
    if room.locked:
        markup.block(markup.notice("The room is locked, so no photos can be added."))
        return
    st.header("Add more, or another person" if mine else "Add your face", anchor=False)
    markup.block(f'<div class="consent">{markup.notice(WHO_SEES)}</div>')

    def share(person: Enrolled) -> None:
        room.share(who, person.name, person.crops)

    # An empty gallery, so that nothing of the room stays in this visitor's session.
    enrol(EMPTY, "room", verb="Share", confirm=True, accept=share)
    if not mine:
        markup.block(markup.notice("You can follow the lesson without sharing anything."))


def _own_photos(room: Room, member: Member) -> None:
    with st.container(border=True, gap="xsmall"):
        renamed = " Someone else had that name first." * (member.name != member.typed)
        said = f"You share {counted(len(member.images), 'photo')} as {member.name}.{renamed}"
        markup.block(markup.notice(said), markup.tiles(map(Tile, member.images), "tiles"))
        st.button(
            "Take my photos out",
            key=f"take-out-{member.number}",
            icon=":material/delete:",
            on_click=_doing(room.take_out, member.number),
        )


def status(room: Room) -> str:
    """For the lecturer: whether the room is saved, and when it will end."""
    if room.saved == room.edition.version:
        saved = "Saved."
    else:
        saved = "Not saved." if room.saved is None else "Changed since it was saved."
    ends = datetime.fromtimestamp(room.ends_at, UTC)
    ends -= timedelta(minutes=st.context.timezone_offset or 0)
    return f"{saved} Wiped after {IDLE_HOURS} hours without use, at {ends:%H:%M} or later."


def lectern(room: Room) -> None:
    """Popovers, unlike dialogs, stay open while arrivals redraw the page."""
    icon, label = ("lock_open", "Unlock") if room.locked else ("lock", "Lock")
    st.button(label, icon=f":material/{icon}:", on_click=_doing(room.set_locked, not room.locked))
    with st.popover("Remove", key="room-remove"):
        names = {member.number: member.name for member in room.edition.members}
        number = st.selectbox("Person", list(names), None, lambda n: names[n], key="room-person")
        st.button(
            "Remove their photos", disabled=number is None, on_click=_doing(room.take_out, number)
        )
    with st.popover("Save or close", key="room-end"):
        _saving(room)
        unsaved = room.edition.members and room.saved != room.edition.version
        markup.block(
            markup.notice(
                "The room is not saved. " * bool(unsaved)
                + "Closing wipes every photo and name, for everyone. It cannot be undone."
            )
        )
        st.button("Close and wipe", icon=":material/delete_forever:", on_click=_doing(room.close))


def _saving(room: Room) -> None:
    st.download_button(
        "Save as a file",
        partial(room.download, rooms.visit().who),
        file_name(EMPTY),
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
        disabled=not room.edition.members,
    )
    if room.downloaded != room.saved:
        markup.block(markup.notice("This page cannot see whether the download finished."))
        st.button("I have the file", type="primary", on_click=_doing(room.confirm_saved))
