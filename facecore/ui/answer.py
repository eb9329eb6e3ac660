"""The one plain answer, the next step, and the answers for a group photo."""

import re
from html import escape

import streamlit as st

from facecore.arrays import Pixels
from facecore.figures.answers import Answer, answer
from facecore.figures.exhibit import data_uri
from facecore.figures.photos import after_turning, upright
from facecore.galleries.credits import ORL
from facecore.galleries.task import PERSON
from facecore.imaging.crop import Face
from facecore.imaging.exposure import light_advice
from facecore.recipe import PRESETS
from facecore.training.verdict import Verdict
from facecore.ui import cards, galleries, probe
from facecore.ui.hands_on import component
from facecore.ui.settings import Settings
from facecore.ui.uploads import Upload

STRONGEST = PRESETS["best"]


def headline(said: Answer) -> str:
    text = escape(said.headline)
    return f'<p class="headline {said.state}" role="status" title="{text}">{text}</p>'


def next_step(
    settings: Settings, said: Answer, verdict: Verdict, photo: Pixels, face: Face | None
) -> str:
    """One line under the answer to a visitor's own photo."""
    if settings.label != PERSON:
        return f"A resemblance to photos labelled by {settings.label}, not a fact about anyone."
    who = "" if said.state == "nobody" else introduce(settings, verdict.candidate)
    if said.state == "named":
        return who or "Now try someone that it has not met."
    if said.state == "nobody" or who:
        return f"{light_advice(photo, face) or who} Is this you? Teach it your face.".strip()
    return light_advice(photo, face) or (
        "If that is right, teach it more photos like this one. If not, teach it the new face."
    )


def elsewhere(settings: Settings) -> str:
    """Remind a visitor who is on a shared gallery that the faces they taught are not lost."""
    mine = [gallery for gallery in galleries.own().galleries.values() if len(gallery)]
    if not mine or galleries.is_own(settings.source):
        return ""
    return f"Or choose your own gallery, “{mine[-1].title}”."


def about_sample(settings: Settings, truth: str) -> str:
    what = f"of {truth}" if settings.label == PERSON else f"labelled “{truth}”"
    opening = f"A sample photo {what}, left out of training. {introduce(settings, truth)}"
    added = [photo.labels.get(PERSON) for photo in settings.gallery.photos if photo.outsider]
    if galleries.is_own(settings.source) and added and added[-1] not in (None, truth):
        return f"{opening} It also knows {added[-1]}."
    return f"{opening} Now try your own."


def introduce(settings: Settings, name: str) -> str:
    """Say what a name like s39 is."""
    volunteer = ORL.credit in settings.gallery.credit and re.fullmatch(r"s\d+", name)
    return "The sample faces are 40 volunteers, numbered s1 to s40." if volunteer else ""


def group(settings: Settings, upload: Upload) -> None:
    """The photo, large, with each face's answer on it. A press chooses the face."""
    gallery = settings.gallery
    faces, chosen = upload.faces(gallery), upload.face(gallery)
    turns = faces[0].quarter_turns

    def picked() -> None:
        upload.picked, upload.by_hand = int(st.session_state["faces"].picked["at"]), None

    boxes = []
    for at, face in enumerate(faces):
        one = probe.of_upload(settings, upload, face)
        if not len(one.fold.train):  # it is the gallery's only photo
            continue
        verdict = cards.judge(one, STRONGEST)
        place = vars(after_turning(face, upload.photo.shape, turns))
        boxes.append(
            vars(answer(verdict, settings.label))
            | {"at": at, "face": place, "chosen": face == chosen}
        )
    height, width = upright(upload.photo, faces[0]).shape
    uri = upload.memo.get(("uri", turns), lambda: data_uri(upright(upload.colour, faces[0])))
    data = {"uri": uri, "height": height, "width": width, "faces": boxes}
    component("faces", "camera.js", "camera.css")(key="faces", data=data, on_picked_change=picked)
