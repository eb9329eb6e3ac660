"""What PCA learns from the faces, and how a face is built from it."""

import streamlit as st

from facecore.figures import flipbooks, spaces, spectrum
from facecore.teaching.pictures import PCA
from facecore.ui import hands_on, markup
from facecore.ui.probe import header
from facecore.ui.settings import current

settings = current()
probe = header("Eigenfaces", settings)
lesson, fold = settings.lesson, probe.fold
learned, rebuild, mixer, morph = markup.tabs(
    "view", "What PCA learns", "Rebuild a face", "Face mixer", "Morph"
)
if learned.open:
    with learned:
        markup.show(lesson.exhibit(spectrum.training_faces, fold))
        markup.show(lesson.exhibit(spectrum.basis_images, fold, PCA, "full PCA"))
        markup.side_by_side(
            lesson.exhibit(spectrum.eigenvalues, fold),
            lesson.exhibit(spectrum.energy, fold, settings.cutoff),
            lesson.exhibit(spectrum.stretch, fold),
        )
if rebuild.open:
    with rebuild:
        hands_on.flipbook(flipbooks.rebuild(fold, probe.image), "rebuild")
        markup.show(spectrum.rebuild_error(fold, probe.image))
if mixer.open:
    with mixer:
        start = st.segmented_control(
            "Start from",
            ["Mean face", "Probe"],
            default="Mean face",
            required=True,
            key="start",
            bind="query-params",
        )
        hands_on.mixer(
            spaces.mixer(fold, probe.image if start == "Probe" else None), lesson.task.shape
        )
if morph.open:
    with morph:
        count = len(fold.train)
        other = st.number_input(
            "Towards training face", 1, count, count, key="towards", bind="query-params", width=220
        )
        hands_on.flipbook(flipbooks.morph(fold, probe.image, int(fold.train[other - 1])), "morph")
markup.next_page("rankings", "which components matter?")
