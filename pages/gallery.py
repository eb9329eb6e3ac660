"""Browse, add to, import and save a gallery."""

import streamlit as st

from facecore.galleries.downloads import SETS
from facecore.ui import controls, editing, importing, markup
from facecore.ui.settings import current
from facecore.words import counted

settings = current()
gallery = settings.gallery
height, width = gallery.framing.shape
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.title("Gallery", anchor=False)
    editing.toolbar(settings)
markup.block(
    markup.notice(
        f"{settings.subject} · {counted(len(gallery), 'photo')} at {width}×{height}, "
        f"{'used as they came' if gallery.framing.whole else 'cropped to the face'}. "
        f"{gallery.credit} {gallery.terms}"
    )
)

browse, add, bring, research = controls.tabs(
    "do", browse="Browse", add="Add photos", open="Import or open", research="Research sets"
)
if browse.open:
    with browse:
        editing.browse(settings)
if add.open:
    with add:
        editing.teach(settings)
        if person := editing.just_learnt(gallery):
            markup.block(markup.notice(f"Added as {person.name}:"), editing.kept_photos(person))
if bring.open:
    with bring:
        importing.import_set(settings)
if research.open:
    with research:
        st.caption("If a download fails, get the file yourself and upload it under Import or open.")
        for name, cell in zip(
            SETS, [*st.columns(2, border=True), *st.columns(2, border=True)], strict=True
        ):
            with cell:
                importing.research_set(name)
