"""Fisherfaces, ICA, the DCT, CCA and kernel SVMs."""

import streamlit as st

from facecore.errors import DeclinedError
from facecore.figures import correlations, cosines, kernels, spectrum
from facecore.recipe import Recipe
from facecore.ui import controls, hands_on, links, markup
from facecore.ui.probe import header
from facecore.ui.settings import current

BASES = {
    "pca": ("PCA", "The directions of greatest variance, found without labels. Mid-grey is zero."),
    "fisher": ("Fisherfaces", "The directions that separate the classes, found with labels."),
    "ica1": ("ICA I", "Images as independent as possible: local parts of a face."),
    "ica2": ("ICA II", "Scores as independent as possible: whole faces."),
}
TOPICS = {
    "bases": "Bases",
    "dct": "Cosine waves (DCT)",
    "cca": "Fusion (CCA)",
    "trick": "The kernel trick",
    "kernels": "Kernels compared",
}

settings = current()
with st.container():
    if links.choice("topic", TOPICS) == "dct":  # the one topic that works on a photo
        probe = header("Other methods", settings)
    else:
        markup.heading("Other methods", settings.subject)
lesson, fold = settings.lesson, settings.lesson.held_out
bases, dct, cca, lift, svm = controls.tabs("topic", **TOPICS)
if bases.open:
    with bases:
        for subspace, (name, idea) in BASES.items():
            try:
                markup.show(
                    lesson.exhibit(
                        spectrum.basis_images, fold, Recipe(subspace=subspace), name, 12, idea
                    )
                )
            except DeclinedError as error:
                st.info(markup.plain(f"{name}: {error}"))
if dct.open:
    with dct:
        hands_on.flipbook(cosines.cosines(probe.image), "zigzag")
if cca.open:
    with cca:
        ridge = controls.steps("Ridge", [0, 0.01, 0.1, 1, 10], "ridge", 1, width=360)
        markup.show(lesson.exhibit(correlations.canonical_correlations, fold, float(ridge)))
if lift.open:
    with lift:
        markup.show(kernels.lift())
if svm.open:
    with svm:
        with st.container(horizontal=True, gap="medium"):
            data = controls.buttons("Points", {"iris": "Iris", "faces": "Faces"}, "plane")
            penalty = controls.steps(
                "Penalty for a mistake, C", [0.1, 1, 10, 100], "penalty", 1, width=300
            )
        plane = kernels.iris() if data == "iris" else kernels.face_plane(fold)
        for pair in (("linear", "poly"), ("rbf", "sigmoid")):
            markup.side_by_side(
                *(kernels.kernel_regions(plane, kernel, penalty) for kernel in pair)
            )
