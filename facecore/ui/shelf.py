"""The galleries that one visitor can choose from. Their own never leave their session."""

from dataclasses import dataclass

import streamlit as st

from facecore.galleries.downloads import GALLERY_SETS, SETS
from facecore.galleries.gallery import Gallery
from facecore.ui import links
from facecore.ui.cache import public_gallery


@dataclass
class Own:
    """A visitor's gallery, the version before its last edit, and the version last saved."""

    gallery: Gallery
    previous: Gallery | None = None
    saved: str = ""

    @property
    def unsaved(self) -> bool:
        return len(self.gallery) > 0 and self.saved != self.gallery.digest


def own() -> dict[str, Own]:
    galleries: dict[str, Own] = st.session_state.setdefault("own galleries", {})
    return galleries


def titles() -> dict[str, str]:
    """Titles go into links, so a visitor's galleries are only numbered."""
    cached = {name: SETS[name].credit.title for name in GALLERY_SETS if SETS[name].path.exists()}
    return {"orl": "ORL", **cached, **{name: name for name in own()}}


def open_gallery(name: str) -> Gallery:
    return own()[name].gallery if name in own() else public_gallery(name)


def switch_to(name: str) -> None:
    """Takes effect on the next run."""
    links.write(gallery=name, task=None, sample=None)


def add(gallery: Gallery, *, saved: bool = False) -> None:
    number = st.session_state["galleries made"] = st.session_state.get("galleries made", 0) + 1
    own()[f"My gallery {number}"] = Own(gallery, saved=gallery.digest if saved else "")
    switch_to(f"My gallery {number}")


def update(name: str, edited: Gallery, message: str) -> None:
    """Keep an edit and redraw. Editing a shared gallery makes the visitor a copy."""
    if name in own():
        own()[name].previous, own()[name].gallery = own()[name].gallery, edited
    else:
        add(edited)
    st.session_state["done"] = message
    st.rerun()
