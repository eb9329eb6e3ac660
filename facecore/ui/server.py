"""What happens once, when the server starts."""

import gc
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from facecore.ui import network

SHELL = Path(__file__).with_name("shell.py")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would pass any upload over 1 MB through a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0
    threading.Thread(target=_warm_up, daemon=True).start()
    network.forgo_lookups()
    print(network.announcement(), flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(network.own_address(),), daemon=True).start()
    yield


def _warm_up() -> None:
    """Fit the bundled gallery while the browser is still starting."""
    from threadpoolctl import threadpool_limits

    from facecore.recipe import PRESETS
    from facecore.training.verdict import recognise
    from facecore.ui.cache import public_gallery, shared_lesson
    from facecore.ui.settings import VERDICTS

    # Where many visitors multiply matrices at once, BLAS's own threads only make them queue.
    threadpool_limits(1, "blas")
    lesson = shared_lesson(public_gallery("orl"), "person")
    for fold in (lesson.held_out, lesson.whole):
        for method in VERDICTS:
            recognise(fold, PRESETS[method], lesson.task.images[0])
    # The libraries' objects live for ever; without this, each full collection walks them all.
    gc.freeze()
