"""Put exhibits, verdicts and tables on the page. Users' text is escaped here and nowhere else."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from facecore.figures.charts import enlarged
from facecore.figures.exhibit import Exhibit, Tile
from facecore.paths import APP_ROOT
from facecore.ui import controls, downloads, links

WIDGETS = Path(__file__).with_name("widgets")


def plain(text: str) -> str:
    """Escape text for the Streamlit elements that read Markdown."""

    # A code span is the one place where neither links, emoji nor arrows are substituted.
    def literal(word: re.Match[str]) -> str:
        fence = "`" * (word[0].count("`") + 1)
        return f"{fence} {word[0]} {fence}"

    return re.sub(r"\S*(?:[\\`*_\[\]<>$~#|&@=]|--|:\S|www\.)\S*", literal, text)


def page(name: str) -> Path:
    return APP_ROOT / "pages" / f"{name}.py"


def link(name: str, label: str, *, icon: str | None = None, **values: object) -> None:
    """Link to a page, with the shared settings and any further `values`. None removes one."""
    query = links.query({**links.shared(), **values})
    st.page_link(page(name), label=label, icon=icon, query_params=query)


def block(*parts: str, style: str = "") -> None:
    st.html(f'<div class="{f"fc {style}".strip()}">{"".join(parts)}</div>')


@cache
def script(name: str) -> str:
    return f"<script>{(WIDGETS / f'{name}.js').read_text('utf-8')}</script>"


def notice(text: str) -> str:
    return f'<p class="notice">{escape(text)}</p>'


def tiles(items: Iterable[Tile], style: str = "tiles") -> str:
    figures = (
        f'<figure><img src="{tile.uri}" alt="{"" if tile.caption else "A face"}">'
        f"<figcaption>{escape(tile.caption)}<small>{escape(tile.detail)}</small></figcaption></figure>"
        for tile in items
    )
    return f'<div class="{style}">{"".join(figures)}</div>'


def heading(title: str, text: str) -> None:
    with st.container(gap=None, key="heading"):
        st.title(title, anchor=False)
        block(notice(text))


def show(
    exhibit: Exhibit,
    style: str = "tiles",
    *,
    brief: bool = False,
    still: Callable[[], Exhibit] | None = None,
    curves: bool = False,
    drawing: str = "",
    **chart: Any,
) -> None:
    """Draw the title with its formula and downloads, the sentence, then the pictures or the chart.

    `brief` puts the sentence away with the formula. Where a script or the HTML of `drawing` stands
    for the pictures, `still` makes what is downloaded, and `curves` says that it has points for a
    CSV. Other keywords go to `st.plotly_chart`.
    """
    key = chart.setdefault("key", f"chart {exhibit.title}")
    with st.container(gap="xsmall"):
        hint = f"{plain(exhibit.notice)}\n\n" * brief + exhibit.formula
        st.header(plain(exhibit.title), help=hint, anchor=False)
        menu = ""
        if still or not exhibit.is_blank:
            menu = downloads.menu(exhibit, still or exhibit.still, key, curves=curves)
        pictures = drawing or (tiles(exhibit.tiles, style) if exhibit.tiles else "")
        block(menu, "" if brief else notice(exhibit.notice), pictures, style="exhibit")
        if exhibit.chart is not None:
            config = {"displayModeBar": False}
            figure = enlarged(exhibit.chart) if links.flag("projector") else exhibit.chart
            st.plotly_chart(figure, config=config, alt=exhibit.notice, **chart)
        if "on_select" in chart:
            st.html(script("taps"), unsafe_allow_javascript=True)


def side_by_side(*exhibits: Exhibit) -> None:
    for column, exhibit in zip(st.columns(len(exhibits), gap="medium"), exhibits, strict=True):
        with column:
            show(exhibit)


def python(write: Callable[[], str]) -> None:
    """Written only when opened: the browser stalls while it loads Streamlit's highlighter."""
    with st.container(key="extra-python"):
        box = controls.expander("Python that reproduces this", "python")
    if box.open:
        with box:
            st.code(write(), wrap_lines=True)


def table(rows: Sequence[Mapping[str, Any]], name: str) -> str:
    """A cell that is a pair shows its second part below, smaller."""

    def cell(column: str, value: Any) -> str:
        main, small = value if isinstance(value, tuple) else (value, "")
        text = escape("" if main is None else str(main))
        return f'<td data-column="{escape(column)}">{text}<small>{escape(small)}</small></td>'

    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in rows[0])
    body = "".join(f"<tr>{''.join(map(cell, row, row.values()))}</tr>" for row in rows)
    return _scrolling(f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>", name)


def matrix(title: str, formula: str, rows: Sequence[Sequence[str]]) -> None:
    cells = ("".join(f"<td>{value}</td>" for value in row) for row in rows)
    st.markdown(f"**{title}** &ensp; {formula}")
    block(f'<div class="matrix">{_scrolling("".join(f"<tr>{c}</tr>" for c in cells), title)}</div>')


def _scrolling(content: str, name: str) -> str:
    region = f'class="scroll" role="region" tabindex="0" aria-label="{escape(name)}"'
    return f"<div {region}><table>{content}</table></div>"
