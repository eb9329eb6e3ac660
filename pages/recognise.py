"""The landing page: one plain answer, and under it every step from pixels to verdicts."""

import streamlit as st

from facecore.errors import FacecoreError
from facecore.figures.answers import Answer, answer
from facecore.figures.exhibit import Tile
from facecore.galleries.task import PERSON
from facecore.imaging.exposure import light_advice
from facecore.paths import ASSETS
from facecore.training.verdict import recognise
from facecore.ui import answer as plain
from facecore.ui import (
    browser_store,
    cards,
    editing,
    galleries,
    links,
    live,
    markup,
    probe,
    reasoning,
    uploads,
)
from facecore.ui.settings import current
from facecore.words import counted

settings = current()
gallery, upload = settings.gallery, uploads.tray().upload
learnt, lack = editing.just_learnt(gallery), ""
try:
    lesson = settings.lesson
except FacecoreError as error:
    lack = str(error)


def move_on() -> None:
    st.session_state.pop("learnt", None)


def teach() -> None:
    move_on()
    links.write(teach=True)


def go_live() -> None:
    move_on()
    live.start()


def say(said: Answer, step: str) -> None:
    with headline:
        markup.block(plain.headline(said))
    with line:
        markup.block(markup.notice(step))


def fit() -> None:
    """Have the model ready before the camera starts, or the next photo comes."""
    recognise(lesson.whole, plain.STRONGEST, lesson.task.images[0])
    reasoning.workable(settings, lesson.whole)


def teaching() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.block(plain.headline(Answer("Teach it your face", "unsure")))
        st.button("Back", icon=":material/arrow_back:", on_click=lambda: links.write(teach=None))
    editing.teach(settings, upload)
    browser_store.offer_to_forget("forget here")


def answering() -> None:
    face = upload.face(gallery) if upload else None
    shown = probe.of_upload(settings, upload, face) if upload and face else sample
    if upload and not face:
        say(Answer("I see no face"), f"{light_advice(upload.photo, None)} {probe.NO_FACE}")
        markup.block(markup.tiles([Tile(upload.preview(gallery), upload.name)], "tiles large"))
        return
    if shown is None:
        known = counted(len(set(lesson.task.labels)), "name")
        say(Answer("Show me a face", "unsure"), f"I know {known}. Choose a photo, or go live.")
        return
    if not len(shown.fold.train):
        say(Answer("Show me another photo", "unsure"), "This one is all that I know so far.")
        return
    verdict = cards.judge(shown, plain.STRONGEST)
    said = answer(verdict, settings.label)
    if shown.is_in_gallery:
        say(said, "This very photo is in the gallery, so it is left out: the others answer.")
    elif upload:
        step = plain.next_step(settings, said, verdict, upload.photo, face)
        say(said, f"{step} {plain.elsewhere(settings) if said.name is None else ''}")
    else:
        say(said, plain.about_sample(settings, str(shown.truth)))
    beside = st.container(gap=None)
    if upload and len(upload.faces(gallery)) > 1:
        picture, beside = beside.container(key="group").columns([3, 2])
        with picture:
            plain.group(settings, upload)
    shown = probe.as_picked(settings, shown)
    with beside:
        reasoning.steps(settings, shown)
    reasoning.verdicts(settings, shown, verdict)
    reasoning.model(settings, shown.fold)
    if settings.label == PERSON:
        reasoning.threshold(settings, shown)


st.html(ASSETS / "recognise.css")
with st.container(gap="xsmall", key="recognise"):
    st.title("Recognise", anchor=False)
    if links.flag("teach"):
        live.stop()
        teaching()
    elif live.is_on() and not lack:
        fit()
        live.draw(settings, teach)
        reasoning.model(settings, lesson.whole)
    else:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="top"):
            headline = st.container(key="headline")
            sample = None if upload or learnt or lack else probe.choose_sample(settings)
            uploads.picker(move_on, None if lack else go_live, urge=bool(learnt))
            st.button(
                "Teach it your face", type="secondary" if learnt else "primary", on_click=teach
            )
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="line"):
            line = st.container()
            if learnt:
                back = "Back to the photo" if upload else "Back to samples"
                st.button("Undo", type="tertiary", on_click=galleries.undo)
                st.button(back, type="tertiary", on_click=move_on)
            elif upload:
                uploads.crop_button(upload, gallery)
                st.button("Back to samples", type="tertiary", on_click=uploads.tray().empty)
        uploads.show_errors()
        if lack:
            say(Answer("I know nobody yet"), lack if len(gallery) else "Teach it your face.")
        elif learnt:
            photos = counted(len(learnt.crops), "photo")
            step = f"It kept {photos}. Now try the camera, or another photo."
            say(Answer(f"I have learnt {learnt.name}", "named"), step)
            markup.block(editing.kept_photos(learnt))
            browser_store.offer_to_forget("forget here")
            fit()
        else:
            answering()
