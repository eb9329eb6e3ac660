"""What a class room shows: the invitation, the wall, and the class's own face space."""

from html import escape
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from facecore.figures.exhibit import Exhibit, data_uri
from facecore.figures.portrait import Portrait
from facecore.rooms.room import Edition, Room
from facecore.ui import markup, network

VIEWS = {"wall": "Wall", "eigenfaces": "Eigenfaces", "map": "Map", "pairs": "Pairs"}
NAMES_ON_THE_MAP = 30  # more would hide the faces


def invitation(room: Room) -> None:
    """The link holds the room's code and nothing of whoever is looking at it."""
    page = st.context.url or network.own_address()
    is_local = urlsplit(page).hostname in ("127.0.0.1", "::1", "localhost")
    reached = network.class_address() if is_local else page
    link = urljoin(reached or page, f"room?join={room.code}")
    if room.locked:
        markup.block('<p class="locked">Locked</p>', markup.notice("Nobody new can come in."))
        return
    code = segno.make_qr(link, error="m").png_data_uri(scale=1, border=3)
    address, _, secret = map(escape, link.rpartition("="))
    markup.block(
        f'<div class="invitation"><img src="{code}" alt="QR code of the link below">'
        f"<p>{address}=<b>{secret}</b></p></div>"
    )
    if reached is None:
        st.warning("Only this machine can open the link. Start with `facecore app --class`.")


def overview(edition: Edition) -> None:
    """Everything on one screen."""
    faces, space = st.columns(2, gap="medium")
    with faces:
        draw(edition, "wall", brief=True)
        if edition.members:
            draw(edition, "eigenfaces", brief=True)
    if edition.members:
        with space:
            draw(edition, "map", brief=True)
            draw(edition, "pairs", brief=True)


def draw(edition: Edition, view: str, *, brief: bool = False) -> None:
    if not edition.members:
        markup.block(markup.notice("Nobody has shared a face yet. They appear here as they come."))
        return
    once = edition.memo.get  # for all who are looking
    portrait = once("portrait", lambda: Portrait.of({m.name: m.images for m in edition.members}))
    size = "brief" if brief else "full"
    if view == "wall":
        if brief:
            markup.show(Exhibit("Wall of faces", "The newest come first.", ""), brief=True)
        markup.block(once(("wall", size), lambda: _wall(portrait, size)))
    elif view == "eigenfaces":
        exhibit = once((view, size), lambda: portrait.eigenfaces(3 if brief else 11))
        markup.show(exhibit, f"class-eigenfaces {size}", brief=brief)
    elif view == "map":
        markup.show(portrait.map()[0], brief=brief)
        markup.block(once((view, size), lambda: _map(portrait, size)))
    elif len(edition.members) < 2:
        markup.block(markup.notice("The nearest pairs need a second person."))
    else:
        exhibit = once((view, size), lambda: portrait.pairs(3 if brief else 12))
        markup.show(exhibit, f"class-pairs {size}", brief=brief)


def _wall(portrait: Portrait, size: str) -> str:
    """The newest come first. room.css sizes the faces from their count, so that all fit."""
    tiles = markup.tiles(reversed(portrait.faces), "faces")
    return f'<div class="wall {size}" style="--root:{len(portrait.faces) ** 0.5:.2f}">{tiles}</div>'


def _map(portrait: Portrait, size: str) -> str:
    count = len(portrait.faces)
    figures = "".join(
        f'<figure style="left:{across:.1%};top:{1 - up:.1%}" title="{escape(face.caption)}">'
        f'<img src="{data_uri(face.image)}" alt="">'
        f"<figcaption>{escape(face.caption)}</figcaption></figure>"
        for face, (across, up) in zip(portrait.faces, portrait.map()[1], strict=True)
    )
    style = f"class-map {size}{' crowded' * (count > NAMES_ON_THE_MAP)}"
    return f'<div class="{style}" style="--root:{count**0.5:.2f}"><div>{figures}</div></div>'
