"""What PCA learns from the faces, and how a face is built from it."""

import streamlit as st

from facecore.figures import spaces, spectrum
from facecore.figures.morph import morph as morphing
from facecore.figures.pictures import PCA
from facecore.figures.rebuild import rebuild as rebuilding
from facecore.figures.rebuild import rebuild_error
from facecore.ui import controls, hands_on, markup
from facecore.ui.probe import offer
from facecore.ui.settings import current, hide

settings = current()
probe = offer("Eigenfaces", settings)
lesson = settings.lesson
fold = probe.fold if probe else lesson.whole
learned, rebuild, mixer, morph = controls.tabs(
    "view", learned="What PCA learns", rebuild="Rebuild a face", mixer="Face mixer", morph="Morph"
)
if learned.open:
    with learned:
        markup.show(lesson.exhibit(spectrum.training_faces, fold))
        markup.show(lesson.exhibit(spectrum.basis_images, fold, PCA, "full PCA"))
        markup.side_by_side(
            lesson.exhibit(spectrum.eigenvalues, fold),
            lesson.exhibit(spectrum.energy, fold, settings.cutoff),
        )
else:
    hide("cutoff")
if probe is None and (rebuild.open or morph.open):
    st.info("This gallery has no photo to spare as a sample. Choose a photo.")
if rebuild.open and probe:
    with rebuild:
        hands_on.flipbook(rebuilding(fold, probe.image), "rebuild")
        markup.show(rebuild_error(fold, probe.image))
if mixer.open:
    with mixer:
        starts = {"mean": "Mean face", "probe": "This photo"}
        from_photo = probe and controls.buttons("Start from", starts, "start") == "probe"
        hands_on.mixer(spaces.mixer(fold, probe.image if probe and from_photo else None))
if morph.open and probe:
    with morph:
        count = len(fold.train)
        other = controls.number("Towards training face", "towards", 1, count, count, width=220)
        hands_on.flipbook(morphing(fold, probe.image, int(fold.train[other - 1])), "morph")
