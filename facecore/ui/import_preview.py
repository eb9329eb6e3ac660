"""Show how a set would be read, with the other readings one click away."""

from collections.abc import Hashable
from functools import partial
from html import escape

import streamlit as st

from facecore.arrays import Shape
from facecore.errors import FacecoreError
from facecore.figures.exhibit import data_uri
from facecore.galleries.joining import unique
from facecore.galleries.preview import Preview, preview
from facecore.galleries.readings import NO_LABELS, Reading, distinct, likeliest
from facecore.galleries.survey import Survey
from facecore.paths import ASSETS
from facecore.ui import markup
from facecore.words import counted
from facecore.work import watched

Previews = dict[Hashable, Preview]
MOST_READINGS = 6


def choose(
    survey: Survey, key: str, framing: str, shape: Shape | None, previews: Previews
) -> Reading | None:
    """Return the reading on show, or None while the visitor has yet to choose one."""
    readings = watched(lambda: distinct(survey.readings), "Working out who is who")[:MOST_READINGS]
    if not readings:
        raise FacecoreError(NO_LABELS + survey.remarks)
    likely = likeliest(readings)
    st.html(ASSETS / "import.css")
    st.header(markup.plain(f"Is this how to read {survey.credit.title}?"), anchor=False)
    if not likely:
        st.warning(markup.plain(NO_LABELS + survey.remarks) + " Or choose one of these readings.")
    elif len(likely) > 1:
        st.warning("It can be read in more than one way. Choose the one that the faces bear out.")
    # Streamlit tells options apart by their text.
    titles = unique([reading.outline() for reading in readings])
    at = st.radio(
        "Read it as",
        range(len(readings)),
        0 if len(likely) == 1 else None,
        lambda at: markup.plain(titles[at]),
        key,
        captions=[markup.plain(f"Read as {reading.description}") for reading in readings],
        horizontal=True,
        label_visibility="collapsed",
    )
    for reading in likely if at is None else [readings[at]]:
        wanted = (key, reading.key, framing, shape)
        if wanted not in previews:
            cut = partial(preview, survey, reading, framing, shape)
            previews[wanted] = watched(cut, "Cutting out a few faces")
        _show(reading, previews[wanted])
    return None if at is None else readings[at]


def _show(reading: Reading, shown: Preview) -> None:
    groups = "".join(
        f"<figure><div>{''.join(f'<img src={data_uri(face)!r} alt>' for face in faces)}</div>"
        f"<figcaption>{escape(name)}<small>{counted(count, 'photo')}</small></figcaption></figure>"
        for name, count, faces in shown.groups
    )
    markup.block(
        markup.notice(f"{reading.outline().partition(':')[0]}. {shown.facts}"),
        f'<div class="groups">{groups}</div>',
    )
