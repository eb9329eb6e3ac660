"""The face being recognised: a held-out sample, or the visitor's own photo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import streamlit as st

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.figures.exhibit import Tile
from facecore.figures.photos import outlined
from facecore.galleries.gallery import SIMULATED
from facecore.galleries.orl import orl_frames
from facecore.imaging.alter import simulate_lighting
from facecore.imaging.crop import Face
from facecore.memo import Memo
from facecore.training.fold import Fold
from facecore.ui import cache, controls, galleries, markup, uploads
from facecore.ui.settings import Settings
from facecore.ui.uploads import Upload

T = TypeVar("T")
OPENING_SAMPLE = 5  # on ORL, a plain success: the failures are a click away
NO_FACE = "No face was found in this photo. Try another, or crop it by hand."


@dataclass(frozen=True, eq=False)
class Probe:
    image: Pixels
    picture: Callable[[], Tile]  # the photo that it was cut from
    fold: Fold  # a sample meets the training photos; a visitor's photo meets the whole gallery
    measured: Fold  # the same, before any copy of this photo is left out
    memo: Memo
    key: Hashable
    truth: str | None = None
    upload: Upload | None = None

    @property
    def photo(self) -> Tile:
        return self.remember("photo", self.picture)

    @property
    def is_in_gallery(self) -> bool:
        return self.fold is not self.measured

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep a result about this probe: with the lesson for a sample, else with its photo."""
        return self.memo.get((self.key, key), compute)


def header(title: str, settings: Settings) -> Probe:
    """Draw the page's title and the controls that choose the probe; stop if there is none."""
    probe = offer(title, settings)
    if probe is None:
        raise FacecoreError("This gallery has no photo to spare as a sample. Choose a photo.")
    return probe


def offer(title: str, settings: Settings) -> Probe | None:
    """`header`, for a page that has something to show without a probe."""
    upload, gallery = uploads.tray().upload, settings.gallery
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.heading(title, settings.subject)
        if upload:
            st.button("Back to samples", on_click=uploads.tray().empty, type="tertiary")
        sample = None if upload else choose_sample(settings)
        uploads.picker()
    uploads.show_errors()
    if upload is None:
        return sample
    face = upload.face(gallery)
    if face is None:
        st.warning(NO_FACE)
        uploads.crop_button(upload, gallery)
        markup.block(markup.tiles([Tile(upload.preview(gallery), "Your photo")], "tiles large"))
        st.stop()
    return as_picked(settings, of_upload(settings, upload, face))


def as_picked(settings: Settings, probe: Probe) -> Probe:
    """Components picked by number are the board's, so the photo must meet the board's fold."""
    if not (probe.upload and settings.recipe.picked):
        return probe
    fold = settings.lesson.held_out
    return replace(probe, fold=fold.without(probe.image), measured=fold, key=(probe.key, "picked"))


def of_upload(settings: Settings, upload: Upload, face: Face) -> Probe:
    gallery = settings.gallery

    def picture() -> Tile:
        return Tile(upload.preview(gallery), "Your photo", upload.name)

    key = (gallery.digest, settings.label, face)
    image = upload.cut(gallery, face)
    whole = settings.lesson.whole
    fold = whole.without(image)
    if fold is not whole:
        fold = fold.memo.get("fitted twin", lambda: cache.bundled_twin(fold)) or fold
    return Probe(image, picture, fold, whole, upload.memo, key, upload=upload)


def choose_sample(settings: Settings) -> Probe | None:
    """Draw the control that steps through the photos left out of training, if there are any."""
    lesson = settings.lesson
    task, count = lesson.task, len(lesson.samples)
    if not count:
        return None
    first = min(OPENING_SAMPLE, count)
    number = controls.number("Sample", "sample", 1, count, first, width=190)
    position = int(lesson.samples[number - 1])
    image, truth = task.images[position], str(task.labels[position])

    def picture() -> Tile:
        photo = image
        if settings.source == galleries.BUNDLED:
            at = [p.name for p in settings.gallery.photos].index(task.names[position])
            frames, faces = orl_frames()
            frame, face = frames[at], faces[at]
            frame = simulate_lighting(frame, truth) if task.note == SIMULATED else frame
            photo = outlined(frame, face, frame.shape)
        return Tile(photo, "Sample photo", truth)

    return Probe(image, picture, lesson.held_out, lesson.held_out, lesson.memo, position, truth)
