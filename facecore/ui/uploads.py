"""A visitor's photo: taken from the browser, decoded, and held only in their session."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from facecore.arrays import Pixels
from facecore.figures.exhibit import data_uri, fitted
from facecore.figures.photos import outlined
from facecore.galleries.gallery import Gallery
from facecore.imaging.crop import Face, centred_face
from facecore.imaging.decode import decode_with_colour
from facecore.memo import Memo
from facecore.ui import hands_on, inbox
from facecore.ui.markup import plain

Files = list[tuple[str, bytes]]
SHOWN_SIDE = 800


@dataclass(eq=False)
class Upload:
    """A decoded photo, and which face in it the visitor means."""

    name: str
    photo: Pixels
    jpeg: Pixels  # of a smaller copy in colour, only for showing; unpacked, it would be the larger
    picked: int = 0
    by_hand: Face | None = None
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    memo: Memo = field(default_factory=Memo)

    @property
    def colour(self) -> Pixels:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR), np.uint8)

    def faces(self, gallery: Gallery) -> list[Face]:
        return self.memo.get(gallery.framing, lambda: gallery.locate(self.photo))

    def face(self, gallery: Gallery) -> Face | None:
        faces = self.faces(gallery)
        return self.by_hand or (faces[min(self.picked, len(faces) - 1)] if faces else None)

    def crop(self, gallery: Gallery) -> Pixels | None:
        face = self.face(gallery)
        return self.cut(gallery, face) if face else None

    def cut(self, gallery: Gallery, face: Face) -> Pixels:
        framing = gallery.framing
        return self.memo.get((framing, face), lambda: framing.cut(self.photo, face))

    def preview(self, gallery: Gallery) -> Pixels:
        """The photo in colour, the right way up, with the face outlined."""
        face = self.face(gallery)
        return self.memo.get(
            ("preview", face), lambda: outlined(self.colour, face, self.photo.shape)
        )


@dataclass(eq=False)
class Tray:
    """The one photo that every page answers. The browser posts it here."""

    upload: Upload | None = None

    def __call__(self, query: Mapping[str, str], body: bytes) -> None:
        photo, colour = decode_with_colour(body)
        jpeg = cv2.imencode(".jpg", fitted(colour, SHOWN_SIDE))[1]
        self.upload = Upload(query["name"], photo, jpeg)

    def empty(self) -> None:
        self.upload = None


def tray() -> Tray:
    held: Tray = st.session_state.setdefault("tray", Tray())
    return held


def tray_address() -> str:
    return inbox.address("tray", tray(), megabytes=50)


def picker(
    on_photo: Callable[[], None] | None = None,
    on_live: Callable[[], None] | None = None,
    *,
    urge: bool = False,
) -> None:
    """Draw the buttons that fill the tray. With `on_live`, one more asks for the live camera.

    `urge` marks the camera as the thing to do next.
    """

    def chosen() -> None:
        st.session_state["upload errors"] = st.session_state["picker"].photo["problems"]
        if on_photo:
            on_photo()

    hands_on.component("picker", "server.js", "camera.js", "camera.css")(
        key="picker",
        data={"address": tray_address(), "live": bool(on_live), "urge": urge},
        width="content",
        on_photo_change=chosen,
        on_live_change=on_live,
    )


def receive(
    widget: Callable[..., Any], label: str, key: str, use: Callable[[Files], None], **more: Any
) -> None:
    """Draw an uploader, hand its files to `use` once, and empty it."""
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


def show_errors() -> None:
    with st.container(key="upload-errors"):
        for error in st.session_state.pop("upload errors", []):
            st.error(plain(error))


def crop_button(upload: Upload, gallery: Gallery) -> None:
    if st.button("Crop by hand", type="tertiary"):
        _crop_dialog(upload, gallery)


@st.dialog("Crop by hand", width="medium")
def _crop_dialog(upload: Upload, gallery: Gallery) -> None:
    start = upload.face(gallery) or centred_face(upload.photo.shape)
    face = hands_on.cropper(data_uri(upload.colour), upload.photo.shape, start, upload.key)
    if face:
        upload.by_hand = face
        st.rerun()
