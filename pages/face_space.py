"""Where the probe lies among the gallery, and why its match is the nearest."""

import streamlit as st

from facecore.figures import matching, spaces
from facecore.figures.pictures import PCA
from facecore.ui import cards, controls, hands_on, markup
from facecore.ui.probe import header
from facecore.ui.settings import current

settings = current()
probe = header("Face space", settings)
fold, recipe = probe.fold, settings.recipe
verdict = cards.judge(probe, recipe)
places, why = controls.tabs("look", map="Map", why="Why this match?")
if places.open:
    with places:
        drawing, count = st.container(), fold.eigenspace(PCA).size
        with st.container(horizontal=True, vertical_alignment="bottom"):
            solid = controls.switch("3-D", "solid")
            components = [
                controls.number(f"Component on {axis}", axis, 1, count, min(n, count), width=160)
                - 1
                for n, axis in enumerate("xyz" if solid else "xy", start=1)
            ]
        with drawing:
            drawn = spaces.face_map(fold, probe.image, components, verdict.nearest, settings.title)
            hands_on.face_map(drawn, components)
if why.open:
    with why:
        label = f"Neighbour under {settings.title}"
        rank = controls.number(label, "neighbour", 1, len(verdict.nearest), 1, width=240) - 1
        left, right = st.columns(2, gap="medium")
        with left:
            markup.show(
                matching.differences(fold, recipe, probe.image, verdict, rank), "tiles halves"
            )
        with right:
            markup.show(matching.shares(fold, recipe, verdict, rank))
