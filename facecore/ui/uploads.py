"""A visitor's photos: taken from the browser, decoded, and held only in their session."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.figures.exhibit import boxed, data_uri, fitted
from facecore.galleries.gallery import Gallery
from facecore.imaging.crop import Face, centred_face
from facecore.imaging.decode import decode
from facecore.memo import Memo
from facecore.ui import hands_on
from facecore.ui.markup import plain

Files = list[tuple[str, bytes]]


@dataclass(eq=False)
class Upload:
    """A decoded photo, and which face in it the visitor means."""

    name: str
    photo: Pixels
    picked: int = 0
    by_hand: Face | None = None
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    memo: Memo = field(default_factory=Memo)

    def faces(self, gallery: Gallery) -> list[Face]:
        return self.memo.get(gallery.framing, lambda: gallery.locate(self.photo))

    def face(self, gallery: Gallery) -> Face | None:
        faces = self.faces(gallery)
        return self.by_hand or (faces[min(self.picked, len(faces) - 1)] if faces else None)

    def crop(self, gallery: Gallery) -> Pixels | None:
        face, framing = self.face(gallery), gallery.framing
        return (
            self.memo.get((framing, face), lambda: framing.cut(self.photo, face)) if face else None
        )

    def preview(self, gallery: Gallery) -> Pixels:
        face = self.face(gallery)
        faces = [self.by_hand] if self.by_hand else self.faces(gallery)
        return self.memo.get((tuple(faces), face), lambda: boxed(self.photo, faces, face))


def receive(
    widget: Callable[..., Any], label: str, key: str, use: Callable[[Files], None], **more: Any
) -> None:
    """Draw an uploader or a camera, hand its files to `use` once, and empty it."""
    turn = st.session_state.get(f"{key} turn", 0)

    def take() -> None:
        value = st.session_state[f"{key}-{turn}"]
        files = [
            file
            for file in (value if isinstance(value, list) else [value])
            if hasattr(file, "file_id")
        ]
        if not files:
            return
        st.session_state[f"{key} turn"] = turn + 1
        # Streamlit would keep the originals, EXIF and all, until the session ends.
        context: Any = get_script_run_ctx()
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        use([(file.name, file.getvalue()) for file in files])

    widget(label, key=f"{key}-{turn}", on_change=take, **more)


def camera(key: str, use: Callable[[Files], None]) -> None:
    # Drawn only while open, or the browser would ask for the camera at once.
    popover = st.popover(
        "Camera", icon=":material/photo_camera:", key=f"{key}-open", on_change="rerun"
    )
    if popover.open:
        with popover:
            receive(st.camera_input, "Look straight at the camera", key, use, width=420)


def decode_all(files: Files) -> list[Upload]:
    """Decode what can be; `show_errors` then names the rest."""
    photos, errors = [], []
    for name, data in files:
        try:
            photos.append(Upload(name, decode(data)))
        except FacecoreError as error:
            errors.append(f"{name}: {error}.")
    st.session_state["upload errors"] = errors
    return photos


def show_errors() -> None:
    with st.container():
        for error in st.session_state.pop("upload errors", []):
            st.error(plain(error))


def pick_face(upload: Upload, gallery: Gallery) -> None:
    """Offer a choice where a photo has several faces."""
    count, key = len(upload.faces(gallery)), f"face-{upload.key}"

    def picked() -> None:
        upload.picked, upload.by_hand = st.session_state[key], None

    if count > 1:
        index = min(upload.picked, count - 1)
        st.selectbox(
            "Which face",
            range(count),
            index,
            lambda at: f"Face {at + 1} of {count}",
            key,
            on_change=picked,
            width=150,
            label_visibility="collapsed",
        )


def crop_button(upload: Upload, gallery: Gallery) -> None:
    if st.button("Crop by hand", icon=":material/crop:", key=f"crop-{upload.key}"):
        _crop_dialog(upload, gallery)


@st.dialog("Crop by hand", width="medium")
def _crop_dialog(upload: Upload, gallery: Gallery) -> None:
    start = upload.face(gallery) or centred_face(upload.photo.shape)
    face = hands_on.cropper(
        data_uri(fitted(upload.photo, 640)), upload.photo.shape, start, upload.key
    )
    if face:
        upload.by_hand = face
        st.rerun()
