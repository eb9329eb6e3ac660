"""What a class room shows: the invitation, the wall, and the class's own face space."""

import math
from html import escape
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from facecore.figures.portrait import Portrait
from facecore.rooms.room import Edition, Room
from facecore.ui import markup, network

VIEWS = {"wall": "Wall", "eigenfaces": "Eigenfaces", "map": "Map", "pairs": "Pairs"}
NAMES_ON_THE_MAP = {"brief": 10, "full": 30}  # more would hide the faces
NAMES_ON_THE_WALL = {"brief": 40, "full": 250}  # more would be too small to read
WALL_SHAPES = {"brief": 2.0, "full": 2.6}  # columns for each row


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


def draw(edition: Edition, view: str, *, brief: bool = False, you: str = "") -> None:
    """`you` is the secret of a student, whose own face is then pointed out."""
    if not edition.members:
        markup.block(markup.notice("Nobody has shared a face yet. They appear here as they come."))
        return
    once = edition.memo.get  # for all who are looking
    portrait = once("portrait", lambda: Portrait.of({m.name: m.images for m in edition.members}))
    size = "brief" if brief else "full"
    own = next((at for at, member in enumerate(edition.members) if member.owner == you), None)
    if view == "wall":
        drawn = once((view, size), lambda: _wall(portrait, size))
        markup.show(portrait.wall(), brief=True, drawing=drawn)
    elif view == "eigenfaces":
        exhibit = once((view, size), lambda: portrait.eigenfaces(3 if brief else 8))
        markup.show(exhibit, f"class-eigenfaces {size}", brief=brief)
    elif view == "map":
        drawn = once((view, size), lambda: _map(portrait, size))
        drawn = drawn.replace(f'<figure data-at="{own}"', '<figure class="you"')
        markup.show(portrait.map()[0], brief=brief, still=portrait.map_as_chart, drawing=drawn)
    elif len(edition.members) < 2:
        markup.block(markup.notice("The nearest pairs need a second person."))
    else:
        if own is not None:
            markup.show(portrait.nearest_to(own, 3), "class-eigenfaces")
        exhibit = once((view, size), lambda: portrait.pairs(3 if brief else 8))
        markup.show(exhibit, f"class-pairs {size}", brief=brief)


def _wall(portrait: Portrait, size: str) -> str:
    """room.css sizes the faces so that this grid fits the screen."""
    count, tiles = len(portrait.faces), markup.tiles(portrait.wall().tiles, "faces")
    columns = math.ceil(math.sqrt(count * WALL_SHAPES[size]))
    grid = f"--columns:{columns};--rows:{math.ceil(count / columns)}"
    style = f"wall {size}{' crowded' * (count > NAMES_ON_THE_WALL[size])}"
    return f'<div class="{style}" style="{grid}">{tiles}</div>'


def _map(portrait: Portrait, size: str) -> str:
    count, places = len(portrait.faces), portrait.map()[1]
    figures = "".join(
        f'<figure data-at="{at}" style="left:{across:.1%};top:{1 - up:.1%}">'
        f'<img src="{face.uri}" alt="">'
        f"<figcaption>{escape(face.caption)}</figcaption></figure>"
        for at, (face, (across, up)) in enumerate(zip(portrait.faces, places, strict=True))
    )
    style = f"class-map {size}{' crowded' * (count > NAMES_ON_THE_MAP[size])}"
    return f'<div class="{style}" style="--root:{count**0.5:.2f}"><div>{figures}</div></div>'
