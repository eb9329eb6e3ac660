"""The frame round every page: navigation, shared controls and errors."""

import streamlit as st

from facecore.errors import FacecoreError
from facecore.paths import ASSETS
from facecore.ui import cache, markup, settings

PAGES = {
    "": [("recognise", "Recognise", "face"), ("gallery", "Gallery", "photo_library")],
    "How it works": [
        ("eigenfaces", "Eigenfaces", "blur_on"),
        ("rankings", "Rankings", "leaderboard"),
        ("face_space", "Face space", "scatter_plot"),
        ("by_hand", "By hand", "calculate"),
        ("other_methods", "Other methods", "category"),
    ],
    "Experiments": [
        ("break_it", "Break it", "broken_image"),
        ("compare", "Compare", "table_chart"),
        ("published", "Published results", "menu_book"),
    ],
}

# A Material icon here would be fetched from Google.
st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=300)
page = st.navigation(
    {
        section: [
            st.Page(markup.page(file), title=title, icon=f":material/{icon}:")
            for file, title, icon in pages
        ]
        for section, pages in PAGES.items()
    },
    position="top",
)
st.html(ASSETS / "style.css")
try:
    with st.sidebar:
        settings.draw()
    page.run()
except FacecoreError as error:
    st.warning(markup.plain(str(error)), icon=":material/info:")
cache.make_room()
