"""The Gallery page's controls for looking at and changing a gallery."""

from functools import partial

import streamlit as st

from facecore.figures.exhibit import Tile
from facecore.galleries import storage
from facecore.galleries.gallery import Gallery, clean
from facecore.galleries.task import PERSON
from facecore.ui import markup, shelf, uploads
from facecore.ui.settings import Settings
from facecore.ui.uploads import Files, Upload
from facecore.words import counted

PAGE_SIZE, MOST_STAGED = 120, 40


def toolbar(settings: Settings) -> None:
    gallery, mine = settings.gallery, shelf.own().get(settings.source)

    def saved() -> None:
        if mine:
            mine.saved = gallery.digest

    unsaved = bool(mine and mine.unsaved)
    if mine:
        st.badge(
            "Unsaved" if unsaved else "No unsaved changes", color="orange" if unsaved else "green"
        )
    st.download_button(
        "Save gallery",
        partial(storage.to_bytes, gallery),
        f"gallery{storage.SUFFIX}",
        "application/octet-stream",
        on_click=saved,
        type="primary" if unsaved else "secondary",
        icon=":material/download:",
        disabled=not len(gallery),
    )
    if mine and mine.previous is not None and st.button("Undo", icon=":material/undo:"):
        mine.gallery, mine.previous = mine.previous, None
        st.rerun()
    st.button(
        "New empty gallery", icon=":material/add:", on_click=shelf.add, args=(Gallery.empty(),)
    )
    if (
        mine
        and not unsaved
        and st.button("Close", help="Let this gallery go. It has no unsaved work.")
    ):
        del shelf.own()[settings.source]
        shelf.switch_to("orl")
        st.rerun()


def browse(settings: Settings) -> None:
    gallery, label = settings.gallery, settings.label
    classes = gallery.classes(label)
    if not classes:
        st.info("This gallery is empty. Add photos, or import a set.")
        return
    names = {name: f"{name or '(no label)'} · {len(members)}" for name, members in classes.items()}
    name = st.selectbox(
        "Open a class to see, rename, relabel or remove its photos",
        list(classes),
        None,
        lambda name: names[name],
        placeholder=f"All {len(set(classes) - {''})} classes",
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
    if name is not None:
        _edit_class(settings, classes[name], members)


def _edit_class(settings: Settings, everyone: list[int], shown: list[int]) -> None:
    gallery = settings.gallery
    chosen = (
        st.multiselect(
            "Photos to change",
            shown,
            format_func=lambda at: gallery.photos[at].name,
            placeholder=f"All {len(everyone)}, which renames or removes the class",
            key=f"chosen {gallery.digest} {shown[0]}",
        )
        or everyone
    )
    photos = counted(len(chosen), "photo")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        value = st.text_input("New name", width=300)
        if st.button("Rename" if chosen is everyone else "Relabel"):
            if clean(value):
                edited = gallery.relabel(chosen, settings.label, value)
                shelf.update(settings.source, edited, f"Labelled {photos} as {value}.")
            st.error("Type the new name first.")
        if st.button(f"Remove {len(chosen)}", icon=":material/delete:"):
            shelf.update(settings.source, gallery.remove(chosen), f"Removed {photos}.")


def add_photos(settings: Settings) -> None:
    gallery = settings.gallery
    staged: list[Upload] = st.session_state.setdefault("staged", [])

    def stage(files: Files) -> None:
        room = MOST_STAGED - len(staged)
        staged.extend(uploads.decode_all(files[:room]))
        if len(files) > room:
            st.session_state["upload errors"].append(
                f"Left out {counted(len(files) - room, 'photo')}: {MOST_STAGED} fit here at a "
                "time. Import takes more."
            )

    markup.block(markup.notice("Five varied photos work well. Check each crop, then name them."))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads.receive(
            st.file_uploader,
            "Photos to add",
            "adding",
            stage,
            accept_multiple_files=True,
            max_upload_size=50,
        )
        uploads.camera("adding-shot", stage)
    uploads.show_errors()
    crops = {upload: upload.crop(gallery) for upload in staged}
    ready = {upload: crop for upload, crop in crops.items() if crop is not None}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox(
            "Label",
            gallery.label_names or [PERSON],
            max(0, [*gallery.label_names, settings.label].index(settings.label)),
            gallery.label_title,
            accept_new_options=True,
            width=220,
            help="Type to make a new label, such as gesture.",
        )
        name = st.text_input("Name or class", key="new name", persist_state="session", width=260)
        photos = counted(len(ready), "photo")
        if st.button(f"Add {photos}", type="primary", disabled=not ready):
            edited = gallery.add(list(ready.values()), {str(label): name})
            staged[:] = [upload for upload in staged if upload not in ready]
            shelf.update(settings.source, edited, f"Added {photos} as {name}.")
    with st.container(horizontal=True):
        for upload, crop in crops.items():
            with st.container(border=True, width=250, gap="xsmall"):
                photo = Tile(upload.preview(gallery), upload.name, "No face found" * (crop is None))
                markup.block(
                    markup.tiles(
                        [photo] if crop is None else [photo, Tile(crop, "Crop")], "tiles large"
                    )
                )
                uploads.pick_face(upload, gallery)
                uploads.crop_button(upload, gallery)
                st.button(
                    "Discard",
                    key=f"discard-{upload.key}",
                    on_click=staged.remove,
                    args=(upload,),
                    type="tertiary",
                )


def add_probe(settings: Settings, upload: Upload) -> None:
    """Recognise's one-step "add this photo as"."""
    with (
        st.form("add probe", border=False, width="content"),
        st.container(horizontal=True, gap="xsmall"),
    ):
        name = st.text_input(
            "Add this photo as",
            placeholder="Add this photo as…",
            label_visibility="collapsed",
            width=220,
        )
        added = st.form_submit_button("Add to gallery", icon=":material/person_add:")
    if added and (crop := upload.crop(settings.gallery)) is not None:
        edited = settings.gallery.add([crop], {settings.label: name})
        shelf.update(settings.source, edited, f"Added as {name}. Now try another photo.")
