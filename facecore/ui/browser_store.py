"""Keep a visitor's galleries in their browser, where they outlast the session and the server."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from facecore.errors import FacecoreError
from facecore.galleries.collection import PREFIX, Collection
from facecore.ui import cache, galleries, inbox, links, markup, rooms, uploads
from facecore.ui.hands_on import component


@dataclass(eq=False)
class _Store:
    """Answers widgets/store.js, and remembers what it has learnt of the browser."""

    collection: Collection
    heard: bool = False  # the browser has sent all that it holds
    refused: bool = False
    unread: bool = False  # it holds a file that this release cannot open
    problems: list[str] = field(default_factory=list)

    def __call__(self, query: Mapping[str, str], body: bytes) -> Any:
        if query["do"] == "compare":
            write, send = self.collection.compare(json.loads(body))
            self.heard |= not send
            return {"write": write, "send": send}
        if query["do"] == "file":
            revision, file = self.collection.file(query["key"])
            return revision.encode() + b"\n" + file
        try:
            self.collection.restore(query["key"], query["revision"], body)
            if query["do"] == "too large":
                raise FacecoreError("It is larger than this server, or its proxy, accepts.")
        except FacecoreError as error:
            self.unread = True
            self.problems.append(f"A gallery in this browser cannot be opened. {error}")
        return None


def _store() -> _Store:
    store: _Store = st.session_state.setdefault("browser store", _Store(galleries.own()))
    return store


def sync(notices: Any, *, home: bool) -> None:
    """Draw this on every page, before anything reads a gallery."""
    store, wanted = _store(), links.shared().get("gallery", "")

    def changed() -> None:
        news = st.session_state["store"].news
        store.heard, store.refused = True, news["refused"]
        if home and galleries.is_own(news.get("resume", "")):
            galleries.switch_to(news["resume"])

    waiting = not store.heard and wanted.startswith(PREFIX) and not galleries.is_own(wanted)
    data = {
        "address": inbox.address("store", store, megabytes=300),
        "revisions": store.collection.revisions,
        "shown": wanted,
        "waiting": waiting,
        "refused": store.refused,
    }
    component("store", "server.js")(
        key="store", data=data, on_news_change=changed, on_reconnected_change=lambda: None
    )
    if waiting:
        markup.block(markup.notice("Opening your gallery from this browser…"))
        st.stop()
    with notices:
        if store.refused and any(map(len, store.collection.galleries.values())):
            st.warning(
                "Your work is unsaved: this browser refuses to store it. Save it as a file on the "
                "Gallery page before you close or reload this tab."
            )
        while store.problems:
            st.warning(markup.plain(store.problems.pop()))


def _promise() -> str:
    if _store().refused:
        return "This browser refuses storage, so your galleries last only as long as this tab."
    return "Your galleries are kept in this browser, and never on the server’s disk."


def offer_to_forget(key: str = "forget") -> None:
    """Say where the visitor's photos are, with the way to remove them."""
    markup.block(markup.notice(f"{_promise()} For learning, not for security."), style="extra")
    mine = galleries.own()
    held = mine.galleries or mine.done or mine.undone or _store().unread
    if not (held or uploads.tray().upload or rooms.visit().shares):
        return
    if st.button("Forget my photos", icon=":material/delete:", type="tertiary", key=key):
        _confirm_forgetting()


@st.dialog("Forget my photos")
def _confirm_forgetting() -> None:
    st.write(
        "This removes all your galleries and photos from this browser, this page and any class "
        "room. It cannot be undone. Files that you have saved stay where they are."
    )
    if st.button("Forget them all", type="primary"):
        galleries.own().forget()
        rooms.withdraw()
        cache.forget_visitor()
        _store().unread = False
        galleries.switch_to(galleries.opening())
        # Whatever else the session holds may have come from a photo.
        for key in set(st.session_state) - {"own galleries", "browser store", "inbox store"}:
            del st.session_state[key]
        st.session_state["done"] = "Your photos are forgotten."
        st.rerun()
