"""A name and a few photos of one person, from a burst, from files or from a phone's own camera."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.figures.exhibit import data_uri
from facecore.galleries.gallery import Gallery, clean
from facecore.galleries.sitting import Sitting
from facecore.imaging.decode import decode
from facecore.imaging.exposure import light_advice
from facecore.ui import inbox
from facecore.ui.hands_on import component
from facecore.ui.uploads import Upload

LONGEST_NAME = 300


@dataclass(frozen=True)
class Enrolled:
    name: str
    crops: list[Pixels]
    notes: list[str]  # on photos that were left out, or had several faces


@dataclass(eq=False)
class _Desk:
    """Answers widgets/enrol.js."""

    sitting: Sitting
    offered: Upload | None = None
    accept: Callable[[Enrolled], object] | None = None
    notes: list[str] = field(default_factory=list)
    finished: Enrolled | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __call__(self, query: Mapping[str, str], body: bytes) -> Any:
        with self.lock:
            sitting = self.sitting
            match query["do"]:
                case "frame":
                    face = sitting.offer_frame(frame := decode(body))
                    return {"face": face and vars(face), "advice": light_advice(frame, face)}
                case "photo":
                    return sitting.offer_photo(query["name"], decode(body))
                case "offered" if upload := self.offered:
                    face = upload.face(sitting.gallery)
                    return sitting.offer_photo(upload.name, upload.photo, face)
                case "finish":
                    return self._finish(clean(body.decode(errors="replace")))
                case "cancel":
                    sitting.drop_frames()
                case "discard":
                    del sitting.kept[int(query["at"]) : int(query["at"]) + 1]
                case "review":
                    self.notes = body.decode(errors="replace").splitlines() + sitting.review()
            return {"crops": [data_uri(shot.crop) for shot in sitting.kept], "notes": self.notes}

    def _finish(self, name: str) -> None:
        if not 0 < len(name) <= LONGEST_NAME:
            raise FacecoreError(f"Type a name, of at most {LONGEST_NAME} characters.")
        if not self.sitting.kept:
            raise FacecoreError("Take or choose some photos first.")
        person = Enrolled(name, [shot.crop for shot in self.sitting.kept], self.notes)
        if self.accept:
            self.accept(person)
        self.finished, self.sitting.kept, self.notes = person, [], []


def enrol(
    gallery: Gallery,
    key: str,
    *,
    offered: Upload | None = None,
    verb: str = "Add",
    confirm: bool = False,
    accept: Callable[[Enrolled], object] | None = None,
) -> Enrolled | None:
    """Draw the piece. Return a person once, cropped for `gallery`, which the caller then edits.

    `offered` is a photo that is on the page already. With `confirm`, nothing is returned until
    the visitor has seen the crops and pressed "`verb` 5 photos". `accept` is called at that
    press, outside the page; if it raises FacecoreError, the visitor reads why and keeps the photos.
    """
    desk: _Desk = st.session_state.setdefault(f"desk {key}", _Desk(Sitting(gallery)))
    if desk.sitting.gallery.framing != gallery.framing:
        desk.sitting = Sitting(gallery)
    desk.sitting.gallery, desk.offered, desk.accept = gallery, offered, accept
    crop = offered.crop(gallery) if offered else None
    data = {
        "address": inbox.address(f"enrol {key}", desk, megabytes=50, queued=True),
        "offered": None if crop is None else data_uri(crop),
        "verb": verb,
        "confirm": confirm,
        "longest": LONGEST_NAME,
    }
    piece = component("enrol", "server.js", "camera.js", "camera.css")
    piece(key=f"enrol-{key}", data=data, on_finished_change=lambda: None)
    finished, desk.finished = desk.finished, None
    return finished
