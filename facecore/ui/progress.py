"""A progress bar for engine calls. Each update is also where Streamlit can stop the run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from facecore.arrays import Progress


@contextmanager
def progress_bar(text: str, *, stop_key: str = "") -> Iterator[Progress]:
    """Show the bar only if the work lasts. With `stop_key`, a Stop button sets that state."""
    slot, shown, bar = st.empty(), time.monotonic(), None

    def update(done: int, total: int) -> None:
        nonlocal shown, bar
        if time.monotonic() - shown < 0.25:
            return
        if bar is None:
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.empty()
            if stop_key:
                stop = lambda: st.session_state.update({stop_key: True})  # noqa: E731
                row.button("Stop", icon=":material/stop:", on_click=stop, key=f"stop {text}")
        bar.progress(done / total, f"{text}: {done / total:.0%}")
        shown = time.monotonic()

    try:
        yield update
    finally:
        slot.empty()
