"""The published studies beside our own results."""

import streamlit as st

from facecore.experiments import published
from facecore.experiments.export import provenance
from facecore.ui import controls, markup, studies, tables

THESIS = (
    "Kavvadias (2014): people 1 to 10 train and 11 to 15 test, so one photo is 5 points. Its "
    "text says 90% for DPCA, but its program cuts at 88%, as we do here. Cross-validation "
    "leaves out each person in turn. The file's conditions are model-labelled."
)
GENDER = (
    "After a thesis in Vietnamese. Which labelled gender group does a face resemble? "
    "700 AR faces train and 700 of other "
    "people test, with gamma 1 and C 100 on the features as stored. The published kernel is the"
    " cubic polynomial. Cross-validation also swaps the two halves."
)
FUSION = (
    "After a paper in Persian. "
    "40 PCA scores fused with 60 DCT coefficients; five training photos a person, over 20 "
    "random splits. Our copy of the paper ends before its results, so the reference is not a "
    "published value. It is a separate implementation, and differs from ours by its random "
    "splits and its ridge. Cross-validation has five folds, so more training photos. UMIST is "
    "by Graham and Allinson (1998)."
    " It repeats ten images, which we keep off both sides of a split."
)

markup.heading("Published results", "Each study is run again here, then under cross-validation.")
dpca, svm, cca = controls.tabs(
    "study", dpca="DPCA on Yale", svm="Kernel SVM on AR", cca="CCA fusion"
)
if dpca.open:
    with dpca:
        markup.block(markup.notice(THESIS))
        found = studies.run("yale64", studies.thesis)
        for task in published.THESIS_ACCURACY:
            st.header(task.capitalize(), anchor=False)
            about = provenance("Yale 64×64", task, "people 1 to 10; leave-person-out")
            cells = [row for row in found["accuracy"] if row["task"] == task]
            markup.block(markup.notice(studies.thesis_reading(cells)))
            tables.downloadable(studies.thesis_grid(cells), f"thesis {task}", cells, about)
        st.header("Components kept", anchor=False)
        tables.downloadable(studies.component_sets(found["components"]), "thesis components")
        markup.python(lambda: published.script("dpca"))
if svm.open:
    with svm:
        markup.block(markup.notice(GENDER))
        rows = studies.run("ar", published.reproduce_svm)["accuracy"]
        markup.block(markup.notice(studies.svm_reading(rows)))
        about = provenance("AR", "gender", "the file's own halves")
        tables.downloadable(studies.readable(rows), "kernel SVM", rows, about)
        markup.python(lambda: published.script("svm"))
if cca.open:
    with cca:
        markup.block(markup.notice(FUSION))
        for name, rows in studies.fusion():
            st.header(name, anchor=False)
            markup.block(markup.notice(studies.fusion_reading(rows)))
            about = provenance(name, "person", "random:5; kfold:5")
            tables.downloadable(studies.readable(rows), f"fusion {name}", rows, about)
        markup.python(lambda: published.script("cca"))
