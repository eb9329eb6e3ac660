"""The controls for looking at and changing a gallery."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from facecore.figures.exhibit import Tile
from facecore.galleries import storage
from facecore.galleries.gallery import Gallery, clean
from facecore.galleries.task import PERSON
from facecore.ui import galleries, markup
from facecore.ui.enrolment import LONGEST_NAME, Enrolled, enrol
from facecore.ui.settings import Settings
from facecore.ui.uploads import Upload
from facecore.words import counted

PAGE_SIZE = 120


def file_name(gallery: Gallery) -> str:
    """The gallery's title, less what a file system would refuse."""
    stem = clean(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", gallery.title))[:60].strip(". ")
    return f"{stem or 'gallery'}{storage.SUFFIX}"


def toolbar(settings: Settings) -> None:
    gallery, mine = settings.gallery, galleries.own()
    for label, steps, act in (
        ("Undo", mine.done, galleries.undo),
        ("Redo", mine.undone, galleries.redo),
    ):
        if steps:
            step = markup.plain(steps[-1].description)
            st.button(label, icon=f":material/{label.lower()}:", help=step, on_click=act)
    if not galleries.is_room(settings.source):
        # A page cannot tell whether a download was kept, so nothing here ever counts as saved.
        st.download_button(
            "Save as a file",
            partial(storage.to_bytes, gallery),
            file_name(gallery),
            "application/octet-stream",
            on_click="ignore",
            icon=":material/download:",
            disabled=not len(gallery),
        )
    if galleries.is_own(settings.source):
        if st.button("Rename gallery", icon=":material/edit:"):
            _rename_gallery(settings)
        if st.button("Close gallery", icon=":material/close:"):
            _close_gallery(settings)
    empty = Gallery.empty("My faces")
    st.button("New gallery", icon=":material/add:", on_click=galleries.add, args=(empty,))


@st.dialog("Rename the gallery")
def _rename_gallery(settings: Settings) -> None:
    with st.form("rename gallery", border=False):
        title = clean(st.text_input("Gallery name", settings.gallery.title, max_chars=80))
        if st.form_submit_button("Use this name", type="primary") and title:
            renamed = replace(settings.gallery, title=title)
            galleries.update(settings.source, renamed, f"Renamed the gallery to {title}.")


@st.dialog("Close the gallery")
def _close_gallery(settings: Settings) -> None:
    markup.block(
        markup.notice(
            f"This removes {settings.gallery.title} from this browser. Undo brings it back until "
            "you leave or reload the page. To keep it for later, save it as a file first."
        )
    )
    if st.button("Close it", type="primary"):
        galleries.close(settings.source)
        st.rerun()


def browse(settings: Settings) -> None:
    gallery, label = settings.gallery, settings.label
    classes = gallery.classes(label)
    if not classes:
        st.info("This gallery is empty. Add photos, or import a set.")
        return
    kind = "person" if label == PERSON else "class"
    names = {name: f"{name or '(no label)'} · {len(members)}" for name, members in classes.items()}
    name = st.selectbox(
        f"Open a {kind} to see, rename, label or remove photos",
        list(classes),
        None,
        lambda name: names[name],
        placeholder=f"All {len(set(classes) - {''})}",
        width=480,
    )
    members = [at[0] for at in classes.values()] if name is None else classes[name]
    if len(members) > PAGE_SIZE:
        page = st.number_input("Page", 1, -(-len(members) // PAGE_SIZE), width=160)
        members = members[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    tiles = []
    for at, image in zip(members, gallery.images_for(label, members), strict=True):
        photo = gallery.photos[at]
        value = photo.labels.get(label, "")
        if name is None:
            tiles.append(Tile(image, value or "(no label)", counted(len(classes[value]), "photo")))
        else:
            tiles.append(Tile(image, photo.name, "" if photo.found else "no face found"))
    markup.block(markup.tiles(tiles))
    if galleries.is_room(settings.source):
        _lead_to_the_room()
    elif name is not None:
        _edit_class(settings, name, classes[name], members)


def _lead_to_the_room() -> None:
    markup.block(markup.notice("The whole class sees this gallery, so it changes in one place."))
    markup.link("room", "Share or take out photos in the Class room", icon=":material/groups:")


def _edit_class(settings: Settings, name: str, everyone: list[int], shown: list[int]) -> None:
    gallery = settings.gallery
    key = f"{gallery.digest} {shown[0]}"  # so that an edit empties these controls
    chosen = (
        st.multiselect(
            "Photos to change",
            shown,
            format_func=lambda at: gallery.photos[at].name,
            placeholder=f"All {len(everyone)}",
            key=f"chosen {key}",
        )
        or everyone
    )
    photos = counted(len(chosen), "photo")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox(
            "Label",
            list(dict.fromkeys([settings.label, *gallery.label_names])),
            format_func=gallery.label_title,
            accept_new_options=True,
            width=220,
            help="Type to make a new label, such as gesture.",
            key=f"label {key}",
        )
        label = clean(label or "") or settings.label
        value = st.text_input("New name", max_chars=LONGEST_NAME, width=300, key=f"name {key}")
        renaming = label == settings.label and len(chosen) == len(everyone)
        if st.button("Rename" if renaming else "Relabel"):
            taken = _existing(gallery, label, value, besides=name * renaming)
            edited = gallery.relabel(chosen, label, taken or value)
            if not clean(value):
                st.error("Type the new name first.")
            elif taken and renaming and name:
                _confirm_merging(settings.source, edited, name, taken)
            else:
                galleries.update(settings.source, edited, f"Labelled {photos} as {taken or value}.")
        if st.button(f"Remove {len(chosen)}", icon=":material/delete:"):
            galleries.update(settings.source, gallery.remove(chosen), f"Removed {photos}.")


def _existing(gallery: Gallery, label: str, name: str, besides: str = "") -> str:
    """The class that a typed name means, if there is one: ada is Ada."""
    name, classes = clean(name), [other for other in gallery.classes(label) if other != besides]
    alike = (other for other in classes if other.casefold() == name.casefold())
    return name if name in classes else next(alike, "")


@st.dialog("Merge the two?")
def _confirm_merging(source: str, merged: Gallery, old: str, new: str) -> None:
    markup.block(markup.notice(f"There is already a {new}. The photos of {old} would join theirs."))
    with st.container(horizontal=True):
        if st.button("Merge", type="primary"):
            galleries.update(source, merged, f"Merged {old} into {new}.")
        if st.button("Keep them apart"):
            st.rerun()


def teach(settings: Settings, offered: Upload | None = None) -> None:
    """Add a person. Whatever the task on show, a name is filed under `person`."""
    gallery = settings.gallery
    if galleries.is_room(settings.source):
        _lead_to_the_room()
    elif person := enrol(gallery, "teach", offered=offered):
        name = _existing(gallery, PERSON, person.name) or person.name
        edited = gallery.add(person.crops, {PERSON: name})
        st.session_state["learnt"] = edited.digest, replace(person, name=name)
        message = f"Added {counted(len(person.crops), 'photo')} of {name}."
        galleries.update(settings.source, edited, message, task=None, teach=None)


def just_learnt(gallery: Gallery) -> Enrolled | None:
    """The person whose photos were the last change to this gallery."""
    digest, person = st.session_state.get("learnt", ("", None))
    return person if digest == gallery.digest else None


def kept_photos(person: Enrolled) -> str:
    notes = "".join(map(markup.notice, person.notes))
    return markup.tiles(map(Tile, person.crops), "tiles kept") + notes
