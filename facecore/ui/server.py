"""What happens once, when the server starts."""

import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import runtime

from facecore import memory
from facecore.errors import FacecoreError
from facecore.imports import loading_libraries
from facecore.ui import arrivals, network

SHELL = Path(__file__).with_name("shell.py")
LULL = 0.5  # seconds between fits that nobody waits for yet; they also wait for any page to end
MOST_WARMED = 1000  # photos; a larger gallery is fitted for a visitor, who can watch and stop it


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would pass any upload over 1 MB through a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0
    memory.is_capped = True
    arrivals.listen()
    # The browser redraws for each batch of messages, so let a whole page gather in one.
    vars(runtime)["MESSAGE_FLUSH_INTERVAL_SECS"] = 0.025
    threading.Thread(target=_warm_up, daemon=True).start()
    network.forgo_lookups()
    print(network.announcement(), flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(network.own_address(),), daemon=True).start()
    yield


def _warm_up() -> None:
    """Fit the opening gallery while the browser is still starting, what shows first, first."""
    with loading_libraries():
        from threadpoolctl import threadpool_limits

        from facecore.ui import prepared
        from facecore.ui.cache import public_gallery, shared_lesson

    # Where many visitors multiply matrices at once, BLAS's own threads only make them queue.
    threadpool_limits(1, "blas")
    gallery = prepared.gallery or public_gallery("orl")
    if len(gallery) > MOST_WARMED:
        return
    with suppress(FacecoreError):  # the page will give the reason
        first, *others = (shared_lesson(gallery, label) for label in gallery.label_names)
        first.prepare(first.held_out)
        for lesson, fold in [(first, first.whole), *((each, each.held_out) for each in others)]:
            time.sleep(LULL)
            while any(thread.name.startswith("ScriptRunner") for thread in threading.enumerate()):
                time.sleep(LULL)
            lesson.prepare(fold)
