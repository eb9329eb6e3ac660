"""The look that every chart shares."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Floats, Labels
from facecore.figures.colours import BLUE as BLUE
from facecore.figures.colours import GREEN as GREEN
from facecore.figures.colours import GREY as GREY
from facecore.figures.colours import ORANGE as ORANGE
from facecore.figures.colours import PINK, SKY, VERMILION, looks
from facecore.words import shortened

COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION)  # of classes
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
LOG_COUNTS = {"type": "log", "tickvals": [n * 10**p for p in range(4) for n in (1, 2, 5)]}
BLUES = [[0, "rgba(47,134,209,0.05)"], [1, BLUE]]


def plain(text: object) -> str:
    """Plotly reads some HTML tags in labels; this keeps a name as it was typed."""
    return html.escape(str(text), quote=False)


def chart(traces: Sequence[Any], x: str, y: str, **layout: Any) -> Any:
    axis = {"tickfont": {"size": 13}, "automargin": True, "zeroline": False}
    figure = go.Figure(
        list(traces),
        {
            "height": 290,
            "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
            "font": {"size": 14},
            "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "font": {"size": 13}},
            "xaxis": {"title": {"text": x, "standoff": 8}, **axis},
            "yaxis": {"title": {"text": y, "standoff": 16}, **axis},
            "dragmode": False,  # a finger on a chart should scroll the page
        },
    )
    return figure.update_layout(**layout) if layout else figure


def enlarged(figure: Any) -> Any:
    """A copy whose text can be read from the back row."""
    font = {"size": 18}
    copy = (
        go.Figure(figure).update_layout(font=font, legend_font=font).update_annotations(font=font)
    )
    return copy.update_xaxes(tickfont=font, title_font=font).update_yaxes(
        tickfont=font, title_font=font
    )


def lines(curves: Mapping[str, tuple[Any, Any]], x: str, y: str, **layout: Any) -> Any:
    """A curve that is named for a method has that method's look."""
    traces = [
        go.Scatter(
            x=list(xs),
            y=list(ys),
            name=plain(name),
            mode="lines+markers" if len(xs) <= 12 else "lines",
            line={"color": look.colour, "dash": look.dash, "width": 2.5},
            marker={"symbol": look.symbol, "size": 7},
        )
        for (name, (xs, ys)), look in zip(curves.items(), looks(curves), strict=True)
    ]
    return chart(traces, x, y, **layout)


def accuracy_lines(curves: Mapping[str, tuple[Any, Any]], x: str, **layout: Any) -> Any:
    percent = {"tickformat": ".0%", "range": [0, 1.03]}
    return lines(curves, x, "Accuracy", yaxis=percent, showlegend=True, **layout)


def mark(figure: Any, *marks: tuple[float, str, str]) -> Any:
    """Add a vertical line for each place, label and colour."""
    # Each line is shorter than the one on its left, so that none crosses a label.
    for number, (x, text, colour) in enumerate(sorted(marks)):
        top, line = 1 - 0.2 * number, {"color": colour, "dash": "dash", "width": 2}
        figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=top, yref="paper", line=line)
        place = {"x": x, "y": top, "yref": "paper", "xanchor": "left", "yanchor": "top"}
        figure.add_annotation(text=text, showarrow=False, xshift=4, **place)
    return figure


def class_points(points: Floats, labels: Labels, most: int = 6) -> list[Any]:
    """A scatter trace for each of the first classes, and a grey one for all the others."""
    names = list(dict.fromkeys(labels))[:most]
    groups = [("others", ~np.isin(labels, names), {"color": GREY, "size": 5, "opacity": 0.45})]
    for n, (name, short) in enumerate(zip(names, shortened(names), strict=True)):
        groups.append(
            (short, labels == name, {"color": COLOURS[n], "symbol": SYMBOLS[n], "size": 8})
        )
    return [
        go.Scatter(
            x=points[inside, 0],
            y=points[inside, 1],
            name=plain(name),
            text=[plain(label) for label in shortened(labels[inside], 40)],
            hoverinfo="text",
            mode="markers",
            marker=marker,
        )
        for name, inside, marker in groups
        if inside.any()
    ]


def named_ticks(names: Labels, most: int = 14) -> dict[str, Any]:
    """Label whole-number positions with names, so that a name like 007 stays a name."""
    places = list(range(0, len(names), -(-len(names) // most)))
    short = shortened(names)
    return {"tickvals": places, "ticktext": [plain(short[at]) for at in places], "showgrid": False}
