"""The Gallery page's controls for bringing in a whole set: an upload or a download."""

import streamlit as st

from facecore.errors import FacecoreError
from facecore.galleries.downloads import GALLERY_SETS, SETS, download
from facecore.galleries.importer import Report, import_gallery, parse_size
from facecore.galleries.sources import from_uploads
from facecore.ui import galleries, markup, uploads
from facecore.ui.progress import progress_bar
from facecore.ui.uploads import Files

FRAMINGS = {"auto": "Judge by the set", "faces": "Find and crop faces", "whole": "Use as they are"}
MOST_LISTED = 500


def import_set() -> None:
    def hold(files: Files) -> None:
        # Kept until the next upload, so that the framing and size can be changed.
        st.session_state.update({"import files": files, "import due": True})

    markup.block(
        markup.notice(
            "A saved gallery, a ZIP or folder with a folder per class, photos with a labels.csv, a "
            ".mat file, or a published set as it comes. Up to 10,000 photos and 300 MB."
        )
    )
    left, right = st.columns(2)
    with left:
        uploads.receive(
            st.file_uploader,
            "Files, a ZIP or a saved gallery",
            "files",
            hold,
            accept_multiple_files=True,
        )
    with right:
        uploads.receive(
            st.file_uploader, "A folder", "folder", hold, accept_multiple_files="directory"
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        framing = st.selectbox(
            "Framing", list(FRAMINGS), format_func=lambda f: FRAMINGS[f], width=220
        )
        size = st.text_input("Working size", placeholder="64, or 92x112", width=160)
        again = st.button(
            "Import again with these", disabled="import files" not in st.session_state
        )
    if again or st.session_state.get("import due"):
        try:
            with progress_bar("Importing") as progress:
                entries = from_uploads(st.session_state["import files"])
                shape = parse_size(size) if size.strip() else None
                gallery, report = import_gallery(
                    entries, framing=framing, shape=shape, progress=progress
                )
        except FacecoreError as error:
            st.session_state["import due"] = False
            st.error(markup.plain(str(error)), title="Nothing was imported")
            return
        st.session_state.update(
            {"import due": False, "import report": (report.summary(gallery), report)}
        )
        galleries.add(gallery)
        st.rerun()
    if "import report" in st.session_state:
        _report(*st.session_state["import report"])


def _report(summary: str, report: Report) -> None:
    st.success(markup.plain(summary))
    rows = [
        {"File": name, "What happened": outcome, "Why": reason}
        for outcome, files in (("Skipped", report.skipped), ("Kept", report.flagged))
        for name, reason in files
    ]
    if rows:
        more = markup.notice(f"The first {MOST_LISTED} of {len(rows):,}.") * (
            len(rows) > MOST_LISTED
        )
        markup.block(more, markup.table(rows[:MOST_LISTED], "Import report"))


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
            with progress_bar("Downloading and checking") as progress:
                download(name, progress)
        except FacecoreError as error:
            st.error(markup.plain(str(error)))
            return
        if name in GALLERY_SETS:
            galleries.switch_to(name)
        st.rerun()
