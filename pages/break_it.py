"""Spoil the probe, and watch each method hold or fail."""

import streamlit as st

from facecore.errors import DeclinedError
from facecore.figures.damage import accuracy_under, accuracy_under_damage, break_it
from facecore.imaging.alter import DAMAGES
from facecore.ui import controls, hands_on, markup
from facecore.ui.probe import header
from facecore.ui.settings import current

settings = current()
probe = header("Break it", settings)
lesson = settings.lesson
kinds = {name.lower(): name for name in DAMAGES}
kind = kinds[controls.buttons("Damage", kinds, "damage", size="small")]
recipes, curves = {}, {}
for name, recipe in settings.shown.items():
    try:
        probe.fold.model(recipe)
        recipes[name] = recipe
        if len(lesson.held_out.test):
            curves[name] = lesson.exhibit(accuracy_under, lesson.held_out, recipe, kind)
    except DeclinedError as error:
        st.info(markup.plain(f"{name}: {error}"))
hands_on.flipbook(break_it(probe.fold, recipes, probe.image, kind, curves), "amount")
if curves:
    markup.show(accuracy_under_damage(kind, curves))
