"""Live mode: the camera's frames, answered as fast as the server can take them."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from facecore.figures import matching
from facecore.figures.answers import SteadyAnswer, answer
from facecore.figures.exhibit import data_uri
from facecore.imaging.decode import decode
from facecore.imaging.exposure import light_advice
from facecore.imaging.video import Tracker
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.verdict import recognise
from facecore.ui import inbox, uploads
from facecore.ui.answer import next_step
from facecore.ui.hands_on import component
from facecore.ui.reasoning import workable
from facecore.ui.settings import Settings


@dataclass(eq=False)
class Watch:
    """What is carried from one frame to the next."""

    turn: str = field(default_factory=secrets.token_hex)
    tracker: Tracker = field(default_factory=Tracker)
    steady: SteadyAnswer = field(default_factory=SteadyAnswer)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def see(
        self,
        settings: Settings,
        fold: Fold,
        shown: tuple[Recipe, str],
        _: Mapping[str, str],
        body: bytes,
    ) -> Any:
        """Answer one frame, with the steps of the method that is `shown`."""
        frame = decode(body)
        with self.lock:
            face = self.tracker.find(frame)
            if face is None:
                self.steady = SteadyAnswer()
                hint = light_advice(frame, None) or "Face the camera."
                return {"headline": "I see no face", "hint": hint}
            crop = settings.gallery.framing.cut(frame, face)
            verdict = recognise(fold, "best", crop)
            said = self.steady.after(answer(verdict, settings.label))
        steps = matching.steps(fold, *shown, crop, verdict).tiles
        del steps[1]  # the mean face does not move
        return asdict(said) | {
            "face": vars(face),
            "hint": next_step(settings, said, verdict, frame, face),
            "tiles": [{"uri": data_uri(tile.image), "detail": tile.detail} for tile in steps],
        }


def start() -> None:
    st.session_state["watch"] = Watch()


def is_on() -> bool:
    return "watch" in st.session_state


def stop() -> None:
    st.session_state.pop("watch", None)
    inbox.close("live")


def draw(settings: Settings, on_teach: Callable[[], None]) -> None:
    def left() -> None:
        stop()
        if st.session_state["live"].left == "teach":
            on_teach()

    watch: Watch = st.session_state["watch"]
    fold = settings.lesson.whole
    see = partial(watch.see, settings, fold, workable(settings, fold))
    data = {
        "address": inbox.address("live", see, megabytes=2),
        "tray": uploads.tray_address(),
        "turn": watch.turn,
    }
    piece = component("live", "server.js", "camera.js", "camera.css")
    piece(key="live", data=data, on_left_change=left)
