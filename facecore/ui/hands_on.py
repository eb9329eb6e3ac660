"""Pieces that redraw in the browser. Python computes; the scripts in widgets/ show or blend."""

import base64
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from facecore.arrays import Floats, Pixels
from facecore.figures.charts import COLOURS
from facecore.figures.exhibit import data_uri, montage, signed
from facecore.figures.flipbook import Flipbook
from facecore.figures.maps import FaceMap
from facecore.figures.spaces import Mixer
from facecore.imaging.crop import Face
from facecore.ui import links, markup
from facecore.ui.markup import WIDGETS

SHEET_COLUMNS = 16
MOST_SIGMAS = 4


@cache
def component(name: str, *also: str) -> Any:
    """The piece in widgets/`name`.js, with any other scripts and styles that it needs."""
    files = ("common.js", "widgets.css", *also, f"{name}.js")
    script, style = (
        "".join((WIDGETS / file).read_text("utf-8") for file in files if file.endswith(kind))
        for kind in (".js", ".css")
    )
    return st.components.v2.component(f"facecore_{name}", js=script, css=style)


def _sheet(images: Pixels) -> dict[str, Any]:
    """Many images as one, with what a script needs to cut them apart."""
    count, height, width = images.shape
    columns = min(count, SHEET_COLUMNS)
    uri = data_uri(montage(images, columns))
    return {"uri": uri, "count": count, "columns": columns, "height": height, "width": width}


def _floats(values: Floats) -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype="<f4").tobytes()).decode()


def _draw(name: str, key: str, **data: Any) -> None:
    """`key` is also the name under which the piece keeps its position in the URL."""
    component(name)(key=f"piece-{key}", data={"key": key, **data})


def flipbook(book: Flipbook, key: str) -> None:
    markup.show(book.exhibit, still=book.still)
    links.numbers(
        key, [(0, len(book.steps) - 1)], whole=True
    )  # for the notice; the script reads it
    panels = [
        {"title": p.title, "sheet": _sheet(p.frames), "captions": p.captions} for p in book.panels
    ]
    _draw("flipbook", key, label=book.slider, steps=book.steps, start=book.start, panels=panels)


def mixer(mix: Mixer) -> None:
    markup.show(mix.exhibit, still=mix.still)
    links.numbers("mix", [(-MOST_SIGMAS, MOST_SIGMAS)] * len(mix.axes))
    shape = mix.shape
    _draw(
        "mixer",
        "mix",
        height=shape[0],
        width=shape[1],
        base=_floats(mix.base),
        axes=_floats(mix.axes),
        reach=MOST_SIGMAS,
        start=mix.start.tolist(),
        names=[f"No. {k + 1}" for k in range(len(mix.axes))],
        thumbnails=[data_uri(signed(axis, shape)) for axis in mix.axes],
    )


def face_map(drawn: FaceMap, *, height: int | None = None, brief: bool = False) -> None:
    """`brief` leaves out the sentence and the controls."""
    markup.show(drawn.exhibit, still=drawn.still, brief=brief)
    links.numbers("camera", [(1, 6), (-180, 180), (-90, 90)])
    views = [
        {
            "title": f"By {view.title}",
            "axes": [f"No. {k + 1}" for k in view.components],
            "points": (view.points / np.abs(view.points).max()).round(5).tolist(),
        }
        for view in drawn.views
    ]
    data: dict[str, Any] = {
        "key": "camera",
        "views": views,
        "labels": drawn.labels,
        "palette": COLOURS,
    }
    data |= {"neighbours": drawn.neighbours, "sheet": _sheet(drawn.thumbnails)}
    component("map", "map.css")(key="piece-camera", data=data | {"height": height, "brief": brief})


def cropper(uri: str, shape: tuple[int, ...], start: Face, key: str) -> Face | None:
    """Return the square once the visitor accepts it."""
    data = {"uri": uri, "height": shape[0], "width": shape[1], "face": vars(start)}
    result = component("cropper")(key=f"cropper-{key}", data=data, on_face_change=lambda: None)
    if not result.face:
        return None
    x, y, size, tilt = (float(result.face[part]) for part in ("x", "y", "size", "tilt"))
    return Face(x, y, max(size, 4.0), tilt)


def number_grids(
    key: str, titles: list[str], default: list[list[int]], *, columns: int, most: int, shaded: bool
) -> Floats:
    """Editable tables of numbers from 0 to `most`, one a title, held in the URL."""
    example = np.ravel(default).astype(float)

    def edited() -> None:
        typed = st.session_state[f"grids-{key}"].edit
        links.write(**{key: None if typed == example.tolist() else "_".join(map(str, typed))})

    linked = links.numbers(key, [(0, most)] * len(example))
    values: Floats = np.array(linked or example).reshape(len(default), -1)
    data = {"titles": titles, "values": values.tolist(), "example": default}
    data |= {"columns": columns, "most": most, "shaded": shaded}
    component("grids")(key=f"grids-{key}", data=data, on_edit_change=edited)
    return values
