"""Draw a Plotly chart again in Matplotlib: the kinds of trace and setting that exhibits use."""

import base64
import html
import io
import re
from typing import Any

import numpy as np
from matplotlib import colors, ticker
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.transforms import blended_transform_factory
from PIL import Image

from facecore.errors import FacecoreError

POINTS = 0.75  # in a pixel
DASHES = {"dash": "--", "dot": ":", "dashdot": "-.", "longdash": (0, (8, 3))}
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "x": "X", "cross": "P", "star": "*"}
MARKERS |= {"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"}
MARKERS |= {"pentagon": "p", "hexagon": "h"}


def redraw(chart: Any, figure: Figure, room: dict[str, Any]) -> None:
    """`room` bounds the chart within the figure. Subplots go side by side."""
    solid = any(trace.type == "scatter3d" for trace in chart.data)
    pairs = list(dict.fromkeys(map(_axes_of, chart.data))) or [("x", "y")]
    row = figure.subplots(
        1,
        len(pairs),
        squeeze=False,
        gridspec_kw=room,
        subplot_kw={"projection": "3d"} if solid else {},
    )[0]
    plots, layout = dict(zip(pairs, row, strict=True)), chart.layout
    for trace in chart.data:
        if trace.type not in TRACES:
            raise FacecoreError(f"A chart with a {trace.type} trace cannot be saved as a picture.")
        TRACES[trace.type](plots[_axes_of(trace)], trace)
    if solid:
        row[0].set(xlabel="x", ylabel="y", zlabel="z")
        row[0].view_init(elev=14)
    for (x, y), axes in {} if solid else plots.items():
        _style_axis(axes, "x", layout[f"xaxis{x[1:]}"])
        _style_axis(axes, "y", layout[f"yaxis{y[1:]}"])
    by_x = {x: axes for (x, _), axes in plots.items()}
    for items, draw in (
        (layout.shapes, _shape),
        (layout.annotations, _note),
        (layout.images, _image),
    ):
        for item in items:
            draw(by_x.get((item.xref or "x").split()[0], row[0]), item)
    handles = {h.get_gid(): h for a in row for h in (*a.lines, *a.collections, *a.patches)}
    handles.pop(None, None)
    if handles and (len(handles) > 1 if layout.showlegend is None else layout.showlegend):
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        row[-1].legend(handles.values(), handles, fontsize=10, **place)


def _axes_of(trace: Any) -> tuple[str, str]:
    return getattr(trace, "xaxis", None) or "x", getattr(trace, "yaxis", None) or "y"


def _text(markup: object) -> str:
    return html.unescape(re.sub(r"<.*?>", "", str(markup or "").replace("<br>", "\n")))


def _colour(css: Any) -> Any:
    if css is None or not isinstance(css, str):
        return "#2F86D1" if css is None else [_colour(each) for each in css]
    if not css.startswith("rgb"):
        return css
    red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", css))
    return colors.to_hex((red / 255, green / 255, blue / 255, [*alpha, 1][0]), keep_alpha=True)


def _listed(trace: Any) -> dict[str, Any]:
    """Mark a drawing for the legend. Matplotlib's own labels would hide a name like _ann."""
    return {"gid": _text(trace.name)} if trace.name and trace.showlegend is not False else {}


def _line(line: Any) -> dict[str, Any]:
    width = POINTS * (2 if line.width is None else line.width)
    return {"color": _colour(line.color), "linestyle": DASHES.get(line.dash, "-"), "lw": width}


def _marker(marker: Any) -> str:
    symbol = marker.symbol if isinstance(marker.symbol, str) else "circle"
    return MARKERS.get(symbol.removesuffix("-open"), "o")


def _values(values: Any) -> Any:
    return np.array([np.nan if value is None else value for value in values])


def _across(trace: Any) -> Any:
    """A trace with no x counts its places from x0, in steps of dx."""
    if trace.x is None:
        return (trace.x0 or 0) + (trace.dx or 1) * np.arange(len(trace.y))
    return _values(trace.x)


def _scatter(axes: Any, trace: Any) -> None:
    x, y, marker = _across(trace), _values(trace.y), trace.marker
    mode = trace.mode or ("lines+markers" if len(x) < 20 else "lines")
    colour = _colour(trace.line.color if marker.color is None else marker.color)
    size = POINTS * np.asarray(6 if marker.size is None else marker.size)
    is_open = str(marker.symbol).endswith("-open")
    if trace.fill:
        shade = {"color": _colour(trace.fillcolor), "lw": 0}
        if trace.fill == "toself":
            axes.fill(x, y, **shade)
        else:
            floor = axes.lines[-1].get_ydata() if trace.fill == "tonexty" else 0
            axes.fill_between(x, y, floor, **shade)
    if "lines" in mode:
        dots = {"marker": _marker(marker), "ms": size.max()} if "markers" in mode else {}
        face = {"markerfacecolor": "none"} if is_open else {}
        axes.plot(x, y, alpha=trace.opacity, **_line(trace.line), **dots, **face, **_listed(trace))
    elif "markers" in mode and len(x):
        paint = {"facecolors": "none", "edgecolors": colour} if is_open else {"c": colour, "lw": 0}
        opacity = trace.opacity if marker.opacity is None else marker.opacity
        axes.scatter(
            x, y, size**2, marker=_marker(marker), alpha=opacity, **paint, **_listed(trace)
        )
    if "text" in mode:
        lift = 9 * (("top" in str(trace.textposition)) - ("bottom" in str(trace.textposition)))
        for *place, text in zip(x, y, np.broadcast_to(trace.text, len(x)), strict=True):
            where = {"textcoords": "offset points", "ha": "center", "va": "center"}
            axes.annotate(_text(text), place, (0, lift), **where)
    _errors(axes, trace)


def _errors(axes: Any, trace: Any) -> None:
    for name, bars in (("xerr", trace.error_x), ("yerr", trace.error_y)):
        if bars.array is not None:
            below = bars.array if bars.arrayminus is None else bars.arrayminus
            reach = {name: np.abs([below, bars.array])}
            axes.errorbar(trace.x, trace.y, fmt="none", ecolor="#4A5260", capsize=3, **reach)


def _bar(axes: Any, trace: Any) -> None:
    draw, places, lengths = (
        (axes.barh, trace.y, trace.x)
        if trace.orientation == "h"
        else (axes.bar, _across(trace), trace.y)
    )
    opacity = trace.opacity if trace.marker.opacity is None else trace.marker.opacity
    is_numbered = len(places) > 1 and not isinstance(places[0], str)
    step = np.abs(np.diff(places)).min() if is_numbered else 1
    thickness = trace.width or step * (1 if len(places) > 60 else 0.8)
    bars = draw(places, lengths, thickness, color=_colour(trace.marker.color), lw=0)
    for bar, alpha in zip(bars, np.broadcast_to(opacity, len(bars)), strict=True):
        bar.set(alpha=alpha, hatch=trace.marker.pattern.shape, **_listed(trace))
    if trace.text is not None and trace.textposition != "none":
        axes.bar_label(bars, [_text(text) for text in trace.text], padding=3)
    _errors(axes, trace)


def _heatmap(axes: Any, trace: Any) -> None:
    z = np.asarray(trace.z, dtype=float)
    x = np.arange(z.shape[1]) if trace.x is None else trace.x
    y = np.arange(z.shape[0]) if trace.y is None else trace.y
    stops = [(at, _colour(colour)) for at, colour in trace.colorscale]
    scale = colors.LinearSegmentedColormap.from_list("", stops)
    limits = {"vmin": trace.zmin, "vmax": trace.zmax}
    cells = axes.pcolormesh(x, y, z, cmap=scale, alpha=trace.opacity, rasterized=True, **limits)
    if trace.showscale is not False:
        axes.figure.colorbar(cells, ax=axes)


def _scatter3d(axes: Any, trace: Any) -> None:
    paint = {"c": _colour(trace.marker.color), "marker": _marker(trace.marker)}
    axes.scatter(trace.x, trace.y, trace.z, **paint, **_listed(trace))


def _surface(axes: Any, trace: Any) -> None:
    grids = map(np.asarray, (trace.x, trace.y, trace.z))
    axes.plot_surface(*grids, color=_colour(trace.colorscale[0][1]), alpha=trace.opacity)


TRACES = {"scatter": _scatter, "scattergl": _scatter, "bar": _bar, "heatmap": _heatmap}
TRACES |= {"scatter3d": _scatter3d, "surface": _surface}


def _style_axis(axes: Any, name: str, style: Any) -> None:
    axis, is_log = getattr(axes, f"{name}axis"), style.type == "log"
    axis.set_label_text(_text(style.title.text))
    if is_log:
        axes.set(**{f"{name}scale": "log"})
        axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
        axis.set_minor_locator(ticker.NullLocator())
    if (style.tickformat or "").endswith("%"):
        axis.set_major_formatter(lambda value, _: f"{100 * value:.6g}%")
    if style.tickvals is not None:
        axis.set_major_locator(ticker.FixedLocator(style.tickvals))
        if style.ticktext is not None:
            labels = [_text(text) for text in style.ticktext]
            axis.set_major_formatter(ticker.FixedFormatter(labels))
            if name == "x" and len(labels) * max(map(len, labels), default=0) > 55:
                axis.set_tick_params(rotation=90)
    elif style.dtick and not is_log:
        axis.set_major_locator(ticker.MultipleLocator(style.dtick))
    elif not is_log and not axis.have_units():
        axis.set_major_locator(ticker.MaxNLocator(7, steps=[1, 2, 5, 10]))
    if style.range is not None:
        axes.set(**{f"{name}lim": 10.0 ** np.array(style.range) if is_log else style.range})
    elif style.autorange == "reversed":
        axis.set_inverted(True)
    if style.scaleanchor:
        axes.set_aspect("equal")
    axis.grid(style.showgrid is not False)
    axis.set_visible(style.visible is not False)
    axes.spines["bottom" if name == "x" else "left"].set_visible(style.visible is not False)


def _frame(axes: Any, item: Any) -> Any:
    """Each coordinate is in the data's units, or a share of the plot."""
    shares = (re.search("paper|domain", ref or "") for ref in (item.xref, item.yref))
    return blended_transform_factory(*(axes.transAxes if s else axes.transData for s in shares))


def _shape(axes: Any, shape: Any) -> None:
    x, y, frame = [shape.x0, shape.x1], [shape.y0, shape.y1], _frame(axes, shape)
    if shape.type == "line":
        axes.plot(x, y, transform=frame, scalex=False, scaley=False, **_line(shape.line))
    else:
        edge, face = _line(shape.line), _colour(shape.fillcolor or "none")
        paint = {"ec": edge["color"], "lw": edge["lw"], "fc": face, "alpha": shape.opacity}
        axes.fill(np.repeat(x, 2), [*y, *y[::-1]], transform=frame, **paint)


def _note(axes: Any, note: Any) -> None:
    # On a log axis Plotly places a note by its exponent.
    place = [
        10**value if scale == "log" and not re.search("paper|domain", ref or "") else value
        for value, ref, scale in (
            (note.x, note.xref, axes.get_xscale()),
            (note.y, note.yref, axes.get_yscale()),
        )
    ]
    across = note.xanchor if note.xanchor in ("left", "right") else "center"
    up = note.yanchor if note.yanchor in ("top", "bottom") else "center"
    shift = (POINTS * (note.xshift or 0), POINTS * (note.yshift or 0))
    frames = {"xycoords": _frame(axes, note), "textcoords": "offset points"}
    axes.annotate(_text(note.text), place, shift, ha=across, va=up, **frames)


def _image(axes: Any, image: Any) -> None:
    """Centre it on its place, as wide as `sizex`, and keep its shape."""
    picture = Image.open(io.BytesIO(base64.b64decode(image.source.partition(",")[2])))
    frame = _frame(axes, image)
    axes.autoscale_view()
    ends = frame.transform([(image.x, image.y), (image.x + image.sizex, image.y)])
    zoom = abs(ends[1, 0] - ends[0, 0]) * 72 / axes.figure.dpi / picture.width
    shown = OffsetImage(np.asarray(picture.convert("RGBA")), zoom=zoom)
    axes.add_artist(AnnotationBbox(shown, (image.x, image.y), xycoords=frame, frameon=False))
