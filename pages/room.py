"""The whole class in one face space: the lecturer's projector, and each student's way in."""

from html import escape

import streamlit as st

from facecore.paths import ASSETS
from facecore.rooms.room import IDLE_HOURS, MOST_PEOPLE, Room
from facecore.ui import controls, links, markup, room_controls, room_stage, rooms
from facecore.ui.room_stage import VIEWS
from facecore.words import counted

visit = rooms.visit()


def title(room: Room) -> None:
    st.title("Class room", anchor=False, width="content")
    if visit.following != "everyone":  # the count would go stale
        return
    edition = room.edition
    count = f"{counted(len(edition.members), 'face')}, {counted(len(edition.gallery), 'photo')}"
    newest = f" · newest: {escape(edition.members[-1].name)}" if edition.members else ""
    markup.block(f'<p class="count" role="status">{count}{newest}</p>')


def views(room: Room, **titles: str) -> None:
    for name, tab in zip(titles, controls.tabs("show", **titles), strict=True):
        if tab.open:
            with tab:
                if name == "all":
                    room_stage.overview(room.edition)
                elif name == "you":
                    room_controls.sharing(room)
                else:
                    room_stage.draw(room.edition, name, you="" if visit.is_lecturer else visit.who)


def outside() -> None:
    markup.heading(
        "Class room",
        "Students add their faces from their phones, and the projector shows the class's own mean "
        "face, its eigenfaces and who is nearest to whom.",
    )
    if visit.refusal:
        st.warning(visit.refusal)
        st.button("Try again")
        markup.link("room", "Leave this link")
        return
    markup.block(
        markup.notice("Students: scan the code on the projector, or type the link under it."),
        markup.notice(
            f"Lecturers: a room takes {MOST_PEOPLE} people, and is run from the browser that opens "
            f"it. It is never on the server's disk, and is wiped after {IDLE_HOURS} hours without "
            "use, or when you close it or stop the server."
        ),
    )
    room_controls.offer_to_open()


def projector(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="room-top"):
        title(room)
        if visit.is_lecturer:
            room_controls.lectern(room)
    door, stage = st.columns([1, 3.4], gap="medium")
    with door:
        room_stage.invitation(room)
        if visit.is_lecturer:
            markup.block(f'<div class="status">{markup.notice(room_controls.status(room))}</div>')
    with stage:
        views(room, all="Everything", **VIEWS, you="Add a face here")


def phone(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="room-top"):
        title(room)
    views(room, you="You", **VIEWS)


st.html(ASSETS / "room.css")
with st.container(gap="xsmall", key="room"):
    room_controls.warn_if_key_is_not_kept()
    if visit.room is None:
        outside()
    elif visit.is_lecturer or links.flag("projector"):
        projector(visit.room)
    else:
        phone(visit.room)
