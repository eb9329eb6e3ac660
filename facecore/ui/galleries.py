"""The galleries that one visitor can choose from, by source. No other visitor sees their own."""

from dataclasses import replace

import streamlit as st

from facecore.errors import FacecoreError
from facecore.galleries.collection import Collection, Step
from facecore.galleries.downloads import GALLERY_SETS, SETS
from facecore.galleries.gallery import Gallery
from facecore.ui import links, prepared, rooms
from facecore.ui.cache import public_gallery

BUNDLED = "orl"
# A change of task or gallery removes these from the address: they would point at something else.
OF_A_TASK = ("sample", "cell", "class", "towards", "split")
OF_A_GALLERY = ("task", "keep", "component", "place", "photos", *OF_A_TASK)


def opening() -> str:
    """The source of a link that names none."""
    return BUNDLED if prepared.gallery is None else prepared.SOURCE


def own() -> Collection:
    collection: Collection = st.session_state.setdefault("own galleries", Collection())
    return collection


def is_own(source: str) -> bool:
    return source in own().galleries


def is_room(source: str) -> bool:
    """Its photos belong to its members, so nobody may edit it or take a copy."""
    return source == rooms.SOURCE


def source_in_python(source: str) -> str:
    """What a script gives to `load_gallery`. If that is a file, a caption says to save it."""
    if not is_own(source) and source not in (prepared.SOURCE, rooms.SOURCE):
        return source
    st.caption("Save the gallery first, as gallery.faces beside the script.")
    return "gallery.faces"


def titles() -> dict[str, str]:
    """A source may go into a link. The title of a visitor's own gallery may not."""
    cached = {name: SETS[name].credit.title for name in GALLERY_SETS if SETS[name].path.exists()}
    mine = {key: gallery.title for key, gallery in own().galleries.items()}
    first = {} if prepared.gallery is None else {prepared.SOURCE: prepared.gallery.title}
    return {**first, BUNDLED: "Sample faces (ORL)", **cached, **rooms.titles(), **mine}


def open_gallery(source: str) -> Gallery:
    if is_room(source):
        return rooms.gallery()
    mine = prepared.gallery if source == prepared.SOURCE else own().galleries.get(source)
    return public_gallery(source) if mine is None else mine


def switch_to(source: str) -> None:
    """Takes effect on the next run."""
    if source != links.shared().get("gallery", opening()):
        links.write(gallery=None if source == opening() else source, **dict.fromkeys(OF_A_GALLERY))


def add(gallery: Gallery) -> None:
    switch_to(own().change(opening(), gallery, f"Opened {gallery.title}."))


def update(source: str, edited: Gallery, message: str, **link: object) -> None:
    """Keep an edit and redraw, with any changes to the `link`. A shared gallery is copied."""
    if is_room(source):
        raise FacecoreError("The class room cannot be edited or copied. Its own page takes photos.")
    if not is_own(source):
        copied = "the samples" if source == BUNDLED else edited.title
        edited = replace(edited, title=f"My copy of {copied}")
    links.write(gallery=own().change(source, edited, message), **link)
    st.session_state["done"] = message
    st.rerun()


def close(source: str) -> None:
    message = st.session_state["done"] = f"Closed {titles()[source]}."
    own().change(source, None, message)
    switch_to(opening())


def undo() -> None:
    if own().done:
        _show(own().undo(), "Undone")


def redo() -> None:
    if own().undone:
        _show(own().redo(), "Redone")


def _show(step: Step, word: str) -> None:
    switch_to(next(key for key in (step.key, step.shown, opening()) if key in titles()))
    st.session_state["done"] = f"{word}: {step.description}"
