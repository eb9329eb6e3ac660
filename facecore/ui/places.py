"""The pages in the order of the lesson, and the top bar that leads to them."""

from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from facecore.ui import links, markup

DATA = ("gallery", "task")
MATCHING = (*DATA, "method", "cutoff", "distance")


@dataclass(frozen=True)
class Place:
    file: str
    title: str
    controls: tuple[str, ...] = ()  # those of the sidebar that act on it
    in_bar: bool = False  # the others are under More


PLACES = (
    Place("recognise", "Recognise", MATCHING, in_bar=True),
    Place("by_hand", "By hand"),
    Place("eigenfaces", "Eigenfaces", (*DATA, "cutoff")),
    Place("rankings", "Rankings", (*DATA, "features", "cutoff", "distance"), in_bar=True),
    Place("face_space", "Face space", MATCHING),
    Place("ladder", "Ladder", DATA, in_bar=True),
    Place("other_methods", "Other methods", DATA),
    Place("break_it", "Break it", MATCHING),
    Place("compare", "Compare", MATCHING, in_bar=True),
    Place("published", "Published results"),
    Place("room", "Class room", in_bar=True),
    Place("gallery", "Gallery", DATA, in_bar=True),
)
ON_A_PHONE = 2  # so many places fit beside More


def route() -> tuple[Place, Any]:
    """Return the place that the address names, and its page to run."""
    pages = [st.Page(markup.page(place.file), title=place.title) for place in PLACES]
    # Streamlit's own bar would drop the settings from the address at each change of page.
    page = st.navigation(pages, position="hidden")
    return next(place for place in PLACES if place.title == page.title), page


def draw_bar(bar: Any, here: Place) -> None:
    """One block of HTML, since every Streamlit element on a page slows each click on it."""
    shared, current = links.shared(), {here: ' aria-current="page"'}

    def tabs(places: list[Place], style: str) -> str:
        return "".join(
            f'<a class="{style}" {_leading_to(place, shared)}{current.get(place, "")}>'
            f"{place.title}</a>"
            for place in places
        )

    in_bar = [place for place in PLACES if place.in_bar]
    always, if_room = in_bar[:ON_A_PHONE], in_bar[ON_A_PHONE:]
    more = tabs(if_room, "narrow") + tabs([place for place in PLACES if not place.in_bar], "")
    projecting = links.flag("projector")
    switched = _leading_to(here, links.changed(projector=None if projecting else True))
    bar.html(
        f'<nav class="bar" aria-label="Pages">{tabs(always, "")}{tabs(if_room, "wide")}'
        f'<details name="menu"><summary>More</summary><div>{more}</div></details>'
        f'<a role="switch" aria-checked="{links.spelled(projecting)}" {switched}>Projector</a>'
        f"</nav>{markup.script('follow')}",
        unsafe_allow_javascript=True,
    )


def draw_next(here: Place) -> None:
    """Lead on through the lesson, which ends before the Gallery."""
    for place in PLACES[PLACES.index(here) + 1 : -1][:1]:
        target = _leading_to(place, links.shared())
        markup.block(f'<a class="next" {target}>Next: {place.title}</a>', style="extra")


def _leading_to(place: Place, values: dict[str, str]) -> str:
    path = "./" if place == PLACES[0] else place.file
    query = f"?{urlencode(values)}" if values else ""
    return f'data-follow href="{path}{escape(query)}"'
