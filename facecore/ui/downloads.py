"""The menu that saves an exhibit as a picture, and its curves as a table."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from zlib import crc32

import streamlit as st

from facecore.errors import FacecoreError
from facecore.experiments.export import curve_rows, to_csv
from facecore.figures.exhibit import Exhibit
from facecore.figures.saving import PICTURE_KINDS
from facecore.ui import inbox

CURVES = ("scatter", "scattergl", "bar")


@dataclass(eq=False)
class Figures:
    """Those on a visitor's screen. A file is made only once it is asked for."""

    stills: dict[str, Callable[[], Exhibit]] = field(default_factory=dict)
    address: str = ""  # none where the visitor may not save

    def __call__(self, query: Mapping[str, str], body: bytes) -> bytes:
        still = self.stills.get(query.get("figure", ""))
        if still is None:
            raise FacecoreError("This figure is no longer on the page.")
        exhibit, kind = still(), query.get("as", "")
        if kind == "csv" and exhibit.chart is not None:
            return to_csv(curve_rows(exhibit.chart, exhibit.about))
        return exhibit.picture(kind)


def begin(*, allowed: bool) -> None:
    """Start a run. Figures hold faces and names, so in a class room only the lecturer may save."""
    figures: Figures = st.session_state.setdefault("figures", Figures())
    figures.stills.clear()
    figures.address = inbox.address("figures", figures, megabytes=0) if allowed else ""


def button(label: str, make: Callable[[], bytes], file: str, key: str) -> None:
    icon = ":material/download:"
    st.download_button(label, make, file, key=key, on_click="ignore", icon=icon, size="small")


def menu(exhibit: Exhibit, still: Callable[[], Exhibit], key: str, *, curves: bool = False) -> str:
    """Plain links, since every Streamlit element on a page slows each click on it."""
    figures: Figures = st.session_state["figures"]
    if not figures.address:
        return ""
    number = str(crc32(key.encode()))  # a title may hold a name, which no address may
    figures.stills[number] = still
    curves = curves or any(trace.type in CURVES for trace in getattr(exhibit.chart, "data", ()))
    address = f"{figures.address}?figure={number}"
    name = re.sub(r"\W+", "-", exhibit.title.lower()).strip("-")[:60]
    files = "".join(
        f'<a href="{address}&amp;as={kind}" download="{name}.{kind}">{kind.upper()}</a>'
        for kind in (*PICTURE_KINDS, *["csv"] * curves)
    )
    label = escape(f"Download {exhibit.title}")
    opener = f'<summary class="icon" aria-label="{label}">download</summary>'
    return f'<details class="save extra" name="menu">{opener}<div>{files}</div></details>'
