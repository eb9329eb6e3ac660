"""The face being recognised: a held-out sample, or the visitor's own photo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import streamlit as st

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.figures.exhibit import Tile, boxed
from facecore.galleries.gallery import SIMULATED
from facecore.galleries.orl import orl_frames
from facecore.imaging.alter import simulate_lighting
from facecore.memo import Memo
from facecore.training.fold import Fold
from facecore.ui import controls, markup, uploads
from facecore.ui.settings import Settings
from facecore.ui.uploads import Files, Upload

T = TypeVar("T")
OPENING_SAMPLE = 5  # on ORL, a plain success: the failures are a click away
_frames = lru_cache(1)(orl_frames)


@dataclass(frozen=True, eq=False)
class Probe:
    image: Pixels
    photo: Tile
    fold: Fold  # a sample meets the training photos; a visitor's photo meets the whole gallery
    memo: Memo
    key: Hashable
    truth: str | None = None
    upload: Upload | None = None

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep a result about this probe: with the lesson for a sample, else in the session."""
        return self.memo.get((self.key, key), compute)


def header(title: str, settings: Settings) -> Probe:
    """Draw the page's title and the controls that choose the probe; stop if there is none."""
    upload: Upload | None = st.session_state.get("upload")
    lesson, gallery = settings.lesson, settings.gallery
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.heading(title, settings.subject)
        if upload is None and len(lesson.samples):
            st.markdown("Sample", width="content")
            number = controls.number(
                "Sample",
                "sample",
                1,
                len(lesson.samples),
                min(OPENING_SAMPLE, len(lesson.samples)),
                width=130,
                label_visibility="collapsed",
            )
        elif upload is not None:
            st.button("Back to samples", on_click=lambda: st.session_state.pop("upload"))
        uploads.receive(
            st.file_uploader,
            "Upload a photo",
            "photo",
            _use,
            max_upload_size=50,
            width=220,
            label_visibility="collapsed",
        )
        uploads.camera("shot", _use)
    uploads.show_errors()
    if upload is None:
        if not len(lesson.samples):
            raise FacecoreError("This gallery has no photo to spare as a sample. Upload one.")
        return _sample(settings, int(lesson.samples[number - 1]))
    image, photo = (
        upload.crop(gallery),
        Tile(upload.preview(gallery), "Your photo", upload.name[-24:]),
    )
    if image is None:
        st.warning(
            "No face was found in this photo. Try another, or crop it by hand.", title="No face"
        )
        uploads.crop_button(upload, gallery)
        markup.block(markup.tiles([photo], "tiles large"))
        st.stop()
    key = (gallery.digest, settings.label, upload.key, upload.face(gallery))
    memo = st.session_state.setdefault("upload memo", Memo())
    return Probe(image, photo, lesson.whole, memo, key, upload=upload)


def _use(files: Files) -> None:
    for upload in uploads.decode_all(files):
        st.session_state["upload"] = upload


def _sample(settings: Settings, position: int) -> Probe:
    lesson = settings.lesson
    task = lesson.task
    image, name, truth = (
        task.images[position],
        str(task.names[position]),
        str(task.labels[position]),
    )
    photo = image
    if settings.source == "orl":
        at = [p.name for p in settings.gallery.photos].index(name)
        frames, faces = _frames()
        frame, face = frames[at], faces[at]
        frame = simulate_lighting(frame, truth) if task.note == SIMULATED else frame
        photo = boxed(frame, [face], face)
    tile = Tile(photo, "Sample photo", f"{truth}, never trained on")
    return Probe(image, tile, lesson.held_out, lesson.memo, position, truth)
