"""Where the probe lies among the gallery, and why its match is the nearest."""

import streamlit as st

from facecore.figures import maps, matching
from facecore.ui import cards, controls, hands_on, markup
from facecore.ui.probe import offer
from facecore.ui.rule_menus import rule_menus
from facecore.ui.settings import current

settings = current()
probe = offer("Face space", settings)
fold, recipe = probe.fold if probe else settings.lesson.held_out, settings.recipe
image, verdict = (probe.image, cards.judge(probe, recipe)) if probe else (None, None)
menus = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="rules")
places, why = controls.tabs("look", map="Map", why="Why this match?")
if places.open:
    with menus:
        rules = rule_menus()
        axes = 3 if controls.switch("3-D", "solid") else 2
    with places:
        nearest = verdict.nearest if verdict else None
        hands_on.face_map(maps.face_map(fold, image, nearest, rules, settings.features, axes))
if why.open and not probe:
    why.info("This gallery has no photo to spare as a sample. Choose a photo.")
elif why.open and probe and verdict:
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
