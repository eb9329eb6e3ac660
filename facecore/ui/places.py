"""The pages in the order of the lesson, and the top bar that leads to them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from facecore.ui import controls, markup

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
    Place("rankings", "Rankings", (*DATA, "features", "cutoff", "distance"), in_bar=True),
    Place("ladder", "Ladder", DATA, in_bar=True),
    Place("eigenfaces", "Eigenfaces", (*DATA, "cutoff")),
    Place("by_hand", "By hand"),
    Place("face_space", "Face space", MATCHING),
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
    in_bar = [place for place in PLACES if place.in_bar]
    with bar:
        _links(in_bar[:ON_A_PHONE])
        with st.container(horizontal=True, gap="xxsmall", width="content", key="wide-places"):
            _links(in_bar[ON_A_PHONE:])
        _more(here, in_bar[ON_A_PHONE:])
        st.space("stretch")
        controls.switch("Projector", "projector")


@st.fragment
def _more(here: Place, crowded_out: list[Place]) -> None:
    """Its links are drawn only while it is open, so that they cost other clicks nothing."""
    # A key for each page, so that the menu is shut on arrival.
    menu = st.popover("More", type="tertiary", key=f"more-{here.file}", on_change="rerun")
    if menu.open:
        with menu.container(gap="xsmall", key="narrow-places"):
            _links(crowded_out)
        with menu.container(gap="xsmall"):
            _links([place for place in PLACES if not place.in_bar])


def _links(places: list[Place]) -> None:
    for place in places:
        markup.link(place.file, place.title)


def draw_next(here: Place) -> None:
    """Lead on through the lesson, which ends before the Gallery."""
    for place in PLACES[PLACES.index(here) + 1 : -1][:1]:
        markup.link(place.file, f"Next: {place.title}", icon=":material/arrow_forward:")
