"""The menu that saves an exhibit as a picture, and its curves as a table."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from facecore.experiments.export import curve_rows, to_csv
from facecore.figures.exhibit import Exhibit
from facecore.figures.saving import PICTURE_KINDS

CURVES = ("scatter", "scattergl", "bar")


def button(label: str, make: Callable[[], bytes], file: str, key: str) -> None:
    """The file is made, and exists on the server, only once it is asked for."""
    icon = ":material/download:"
    st.download_button(label, make, file, key=key, on_click="ignore", icon=icon, size="small")


def allow(allowed: bool) -> None:
    """Figures hold faces and names, so on a class room only its lecturer gets the menus."""
    st.session_state["downloads allowed"] = allowed


def menu(exhibit: Exhibit, still: Callable[[], Exhibit], key: str, *, curves: bool = False) -> None:
    if st.session_state.get("downloads allowed", True):
        curves = curves or any(t.type in CURVES for t in getattr(exhibit.chart, "data", ()))
        _menu(exhibit.title, still, key, curves)


@st.fragment
def _menu(title: str, still: Callable[[], Exhibit], key: str, curves: bool) -> None:
    """Its buttons are drawn only while it is open, so a shut menu costs a click almost nothing."""
    name = re.sub(r"\W+", "-", title.lower()).strip("-")[:60]
    label, icon = f"Download {re.sub(r'[^ 0-9A-Za-z]', '', title)}", ":material/download:"
    opener = st.popover(
        label, type="tertiary", icon=icon, key=f"extra-save {key}", on_change="rerun"
    )
    if opener.open:
        with opener.container(horizontal=True, gap="xsmall"):
            for kind in PICTURE_KINDS:
                button(
                    kind.upper(), partial(_picture, still, kind), f"{name}.{kind}", f"{key}.{kind}"
                )
            if curves:
                button("CSV", partial(_table, still), f"{name}.csv", f"{key}.csv")


def _picture(still: Callable[[], Exhibit], kind: str) -> bytes:
    return still().picture(kind)


def _table(still: Callable[[], Exhibit]) -> bytes:
    exhibit = still()
    return to_csv(curve_rows(exhibit.chart, exhibit.about))
