"""The landing page: one face, from pixels to verdicts."""

import streamlit as st

from facecore.errors import DeclinedError
from facecore.figures import matching, rankings, spectrum
from facecore.galleries.task import PERSON
from facecore.training.threshold import STRANGERS_NAMED
from facecore.ui import cards, controls, editing, markup, uploads
from facecore.ui.probe import header
from facecore.ui.settings import current

settings = current()
probe = header("Recognise", settings)
lesson, fold, recipe, name = settings.lesson, probe.fold, settings.recipe, settings.title
DEFAULT = round(100 * STRANGERS_NAMED)
with st.spinner(f"Training on {len(fold.train):,} faces", show_time=True):
    cards.prepare(lesson, probe, settings.shown.values())
strip, verdicts, actions = st.container(gap="xsmall"), st.container(gap="xsmall"), st.container()

passing = None
threshold = None
if settings.label == PERSON:
    threshold = controls.expander("Known or unknown? See and move the threshold", "why")
    with threshold:
        percent = controls.slider(
            "Threshold: held-out strangers let through",
            "strangers",
            0,
            100,
            DEFAULT,
            format="%d%%",
            help="The default aims to name at most 5% of real strangers, and is stricter still for "
            "people that you add. Any other value applies to everyone.",
        )
    passing = None if percent == DEFAULT else percent / 100

try:
    verdict = cards.judge(probe, recipe, passing)
except DeclinedError:  # its card gives the reason, and full PCA shows the steps
    recipe, name = settings.recipe_for("pca"), settings.title_of("pca")
    verdict = cards.judge(probe, recipe, passing)

with strip:
    steps = probe.remember(
        ("steps", recipe, name), lambda: matching.steps(fold, recipe, name, probe.image, verdict)
    )
    st.header(steps.title, help=steps.formula, anchor=False)
    markup.block(markup.notice(steps.notice), markup.tiles([probe.photo, *steps.tiles], "strip"))
with verdicts:
    markup.block(cards.cards(lesson, probe, settings.shown, settings.title, passing))
if probe.upload:
    with actions.container(horizontal=True, vertical_alignment="center"):
        uploads.pick_face(probe.upload, settings.gallery)
        uploads.crop_button(probe.upload, settings.gallery)
    with actions:
        editing.teach(settings, probe.upload)
if threshold and threshold.open:
    with threshold:
        markup.show(matching.threshold(fold, recipe, name, probe.image, verdict))

markup.show(lesson.exhibit(spectrum.basis_images, fold, recipe.space, name))
markup.side_by_side(
    lesson.exhibit(spectrum.energy, fold, settings.cutoff),
    lesson.exhibit(rankings.weights, fold, settings.cutoff),
)
