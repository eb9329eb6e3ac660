"""The Gallery page's controls for bringing in whole sets: an upload, a download or a join."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from facecore import work
from facecore.errors import FacecoreError
from facecore.galleries.array_sets import FeaturesError
from facecore.galleries.downloads import GALLERY_SETS, SETS, download
from facecore.galleries.importer import Saved, assemble, gather, parse_size
from facecore.galleries.report import Report
from facecore.galleries.sources import upload_sources
from facecore.galleries.survey import Survey
from facecore.ui import arrivals, galleries, import_preview, markup, uploads
from facecore.ui.progress import StoppedError
from facecore.ui.settings import Settings
from facecore.ui.uploads import Files
from facecore.words import counted

FRAMINGS = {"auto": "Judge by the set", "faces": "Find and crop faces", "whole": "Use as they are"}
MOST_LISTED = 500
FILES, WAITING = "import files", "import waiting"
AR_FEATURES = "study ar"  # where Published results looks for them
NOT_TAKEN = (
    "A file in red did not arrive. It is over 300 MB, the connection was cut, or the server has no "
    "room for it just now. Try again, or with less."
)


@dataclass(eq=False)
class Waiting:
    """An upload that is surveyed, until the visitor imports it or lets it go."""

    found: list[Saved | Survey]
    number: int  # keeps its controls apart from those of the upload before
    missing: Sequence[str]  # files that were chosen, but did not arrive
    previews: import_preview.Previews = field(default_factory=dict)


def import_set(settings: Settings) -> None:
    try:
        if FILES in st.session_state:
            _look_at(settings, *st.session_state[FILES])
        if WAITING in st.session_state:
            _confirm(st.session_state[WAITING])
            return
    except StoppedError:  # let the upload go, or nothing else could be brought in
        st.session_state.pop(FILES, None)
        st.session_state.pop(WAITING, None)
        st.rerun()
    _ask_for_files(settings)
    if settings.gallery.report:
        _report(settings.gallery.title, settings.gallery.report)


def _ask_for_files(settings: Settings) -> None:
    def hold(files: Files) -> None:
        st.session_state[FILES] = files, arrivals.missing(name for name, _ in files)

    arrivals.expect()
    markup.block(
        markup.notice(
            "Bring a face set as you found it: photos with or without a table of names, a ZIP or "
            "tar file, .mat, .npy or .npz arrays, or a CSV of pixels. You see how it is read "
            "first. Several saved galleries are joined. Up to 10,000 photos and 300 MB."
        )
    )
    left, right = st.columns(2)
    with left:
        label = "Files, archives or saved galleries"
        uploads.receive(st.file_uploader, label, "files", hold, accept_multiple_files=True)
    with right:
        uploads.receive(
            st.file_uploader, "A folder", "folder", hold, accept_multiple_files="directory"
        )
    st.html(f'<p class="refusal not-taken">{NOT_TAKEN}</p>')
    if galleries.is_room(settings.source):
        return
    sources = {s: title for s, title in galleries.titles().items() if not galleries.is_room(s)}
    others = {s: title for s, title in sources.items() if s != settings.source}
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(settings.gallery):
            label = markup.plain(f"Join what I upload to {settings.gallery.title}")
            st.toggle(label, key="import joins")
        if others:
            with st.popover("Join another gallery", icon=":material/merge:"):
                other = st.selectbox(
                    "Gallery to join", list(others), format_func=lambda s: others[s]
                )
                if st.button("Look at both"):
                    _wait([_open(settings), Saved(others[other], galleries.open_gallery(other))])
                    st.rerun()


def _open(settings: Settings) -> Saved:
    return Saved(settings.gallery.title, settings.gallery)


def _wait(found: list[Saved | Survey], missing: Sequence[str] = ()) -> None:
    number = st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    st.session_state[WAITING] = Waiting(found, number, missing)


def _look_at(settings: Settings, files: Files, missing: list[str]) -> None:
    """Survey an upload. A saved gallery alone leaves nothing to decide, so it opens at once."""
    joins = st.session_state.get("import joins") and not galleries.is_room(settings.source)
    joined = [_open(settings)] if joins else []
    try:
        look = lambda: gather([*joined, *upload_sources(files)])  # noqa: E731
        _wait(work.watched(look, "Looking through the files"), missing)
    except FeaturesError as features:
        st.session_state[AR_FEATURES] = features.entry.content()
        st.success("These are the AR features. They are not images, so they make no gallery.")
        markup.link("published", "Published results now uses them", study="svm")
    except FacecoreError as error:
        st.error(markup.plain(str(error)), title="Nothing was imported")
    # Only now, because a click during the work starts the page again.
    del st.session_state[FILES]
    waiting = st.session_state.get(WAITING)
    if waiting and not missing and len(waiting.found) == 1 and isinstance(waiting.found[0], Saved):
        gallery, report = assemble(st.session_state.pop(WAITING).found, [])
        galleries.add(replace(gallery, report=gallery.report or report))
        st.session_state["done"] = report.summary(gallery)
        st.rerun()


def _confirm(waiting: Waiting) -> None:
    surveys = [each for each in waiting.found if isinstance(each, Survey)]
    saved = [each for each in waiting.found if isinstance(each, Saved)]
    key = f"import {waiting.number}"
    actions, shown = st.container(), st.container()
    framing, size, apart = "auto", "", False
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if surveys:
            framing = st.selectbox(
                "Framing", list(FRAMINGS), format_func=lambda f: FRAMINGS[f], width=220
            )
            size = st.text_input("Working size", placeholder="64, or 92x112", width=160)
        if len(waiting.found) > 1:
            apart = st.checkbox("A name in two sources means two people")
    readings, shape = [], None
    with shown:
        if waiting.missing:
            count, first = counted(len(waiting.missing), "file"), ", ".join(waiting.missing[:3])
            more = "…" * (len(waiting.missing) > 3)
            advice = "Cancel and bring the set again, or go on without."
            st.warning(markup.plain(f"{count} did not arrive ({first}{more}). {advice}"))
        if saved:
            listed = (f"{each.name} ({counted(len(each.gallery), 'photo')})" for each in saved)
            markup.block(markup.notice(f"To be joined: {', '.join(listed)}."))
        try:
            shape = parse_size(size) if size.strip() else None
            for at, survey in enumerate(surveys):
                readings.append(
                    import_preview.choose(survey, f"{key} {at}", framing, shape, waiting.previews)
                )
        except FacecoreError as error:
            st.error(markup.plain(str(error)))
    chosen = [reading for reading in readings if reading]
    with actions:
        with st.container(horizontal=True):
            verb = "Import" if len(waiting.found) == 1 else f"Join {len(waiting.found)} sources"
            go = st.button(
                verb, type="primary", disabled=len(chosen) < len(surveys), key="import-go"
            )
            st.button("Cancel", on_click=st.session_state.pop, args=(WAITING, None))
        if not go:
            return
        try:
            gallery, _ = work.watched(
                lambda: assemble(
                    waiting.found,
                    chosen,
                    framing=framing,
                    shape=shape,
                    keep_apart=apart,
                    progress=work.report,
                ),
                "Importing",
            )
        except FacecoreError as error:
            st.error(markup.plain(str(error)), title="Nothing was imported")
            return
    del st.session_state[WAITING]  # and with it the original files
    galleries.add(gallery)
    st.session_state["done"] = f"Imported {counted(len(gallery), 'photo')}."
    st.rerun()


def _report(title: str, report: Report) -> None:
    st.header(markup.plain(f"How {title} was read"), anchor=False)
    counts = f"{len(report.skipped):,} skipped"
    if report.shared:
        counts += f", {counted(len(report.shared), 'name')} in more than one source"
    rows = [
        {"Name": name, "What happened": outcome, "Why": why} for outcome, name, why in report.rows()
    ]
    more = f" The first {MOST_LISTED} of {len(rows):,} remarks follow." * (len(rows) > MOST_LISTED)
    markup.block(
        markup.notice(f"It was read as {report.reading}: {counts}.{more}"),
        markup.table(rows[:MOST_LISTED], "Import report") if rows else "",
    )


def research_set(name: str) -> None:
    """The terms first, then the button."""
    wanted = SETS[name]
    st.header(wanted.credit.title, anchor=False)
    markup.block(
        markup.notice(wanted.credit.credit), markup.notice(f"Terms: {wanted.credit.terms}")
    )
    cached = wanted.path.exists()
    if cached and name not in GALLERY_SETS:
        st.caption("Downloaded. The Published results page uses it.")
    elif st.button("Open" if cached else "Accept the terms and download", key=f"download-{name}"):
        try:
            work.watched(partial(download, name, work.report), "Downloading and checking")
        except FacecoreError as error:
            st.error(markup.plain(str(error)))
            return
        if name in GALLERY_SETS:
            galleries.switch_to(name)
        st.rerun()
