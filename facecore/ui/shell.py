"""The frame round every page: the top bar, shared controls and errors."""

from typing import Any

import streamlit as st

from facecore.errors import FacecoreError
from facecore.paths import ASSETS
from facecore.ui import browser_store, inbox, links, markup, places, progress, rooms, settings

# A Material icon here would be fetched from Google.
st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=300)
place, page = places.route()
st.html(ASSETS / "style.css")
bar, notices = st.container(key="bar"), st.container(gap="xsmall", key="notices")
links.begin(notices)
progress.begin(place.file)
panel: Any = st.sidebar
if links.flag("projector"):
    st.html(ASSETS / "projector.css")
    panel = bar.popover("Settings", type="tertiary") if place.controls else panel
browser_store.sync(notices, home=place == places.PLACES[0])
rooms.sync(on_its_page=place.file == "room")
if place.file != "rankings":
    inbox.close("board")  # it holds a gallery and a photo
try:
    try:
        with panel:
            settings.draw(place.controls)
    finally:  # after the settings, so that its links leave out any that were refused
        places.draw_bar(bar, place)
    page.run()
    links.end()
except progress.StoppedError:
    progress.offer_to_go_on()
except FacecoreError as error:
    st.warning(markup.plain(str(error)), icon=":material/info:")
places.draw_next(place)
progress.end()
