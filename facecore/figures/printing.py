"""An exhibit as a PNG or SVG file, on white, for a slide or a thesis.

Plotly's own export needs a copy of Chrome, so Matplotlib draws these.
"""

import io
import threading
from textwrap import wrap
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

from facecore.figures.redraw import redraw
from facecore.words import shortened

if TYPE_CHECKING:
    from facecore.figures.exhibit import Exhibit, Tile

# Inches.
CHART_WIDTH, TILE_WIDTH, CAPTION_LINE, TITLE_HEIGHT, GAP = 7.0, 1.4, 0.19, 0.45, 0.08
# For names in scripts that Matplotlib's own font lacks.
MORE_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_INSTALLED = set(font_manager.get_font_names())
STYLE: Any = {
    "font.family": ["DejaVu Sans", *(f for f in MORE_FONTS if f in _INSTALLED), "sans-serif"],
    "font.size": 11,
    "svg.fonttype": "none",  # text stays text, to be edited or searched
    "text.parse_math": False,  # a name may hold dollar signs
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E7EB",
    "legend.frameon": False,
}
_one_at_a_time = threading.Lock()  # Matplotlib's settings are shared by every thread


def printed(exhibit: "Exhibit", kind: str, *, title: bool = True, dpi: int = 300) -> bytes:
    with _one_at_a_time, mpl.rc_context(mpl.rcParamsDefault | STYLE):
        file = io.BytesIO()
        drawn(exhibit, title=title).savefig(file, format=kind, dpi=dpi, bbox_inches="tight")
    return file.getvalue()


def drawn(exhibit: "Exhibit", *, title: bool = True) -> Figure:
    """The title, then the pictures, then the chart."""
    tiles, chart = exhibit.tiles, exhibit.chart
    rows = -(-len(tiles) // (exhibit.columns or 8))
    columns = min(len(tiles), exhibit.columns or -(-len(tiles) // (rows or 1))) or 1
    details = [_wrapped(tile.detail) for tile in tiles]
    lines = any(tile.caption for tile in tiles) + max(map(len, details), default=0)
    shape = max((t.image.shape[0] / t.image.shape[1] for t in tiles), default=1)
    picture, captions = (TILE_WIDTH - GAP) * shape, lines * CAPTION_LINE + 2 * GAP
    chart_height = 0 if chart is None else max(3.8, (chart.layout.height or 0) / 85)
    width = max(columns * TILE_WIDTH, 0 if chart is None else CHART_WIDTH)
    height = TITLE_HEIGHT + rows * (picture + captions) + chart_height

    figure = Figure((width, height))
    inches = figure.dpi_scale_trans
    if title:
        place = (0, 1 - 0.7 * TITLE_HEIGHT / height)
        figure.text(*place, shortened([exhibit.title], 70)[0], weight="bold", size=13)
    names = shortened((tile.caption for tile in tiles), 17)
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        bottom = height - TITLE_HEIGHT - row * (picture + captions) - picture
        box = mpl.transforms.Bbox.from_bounds(
            column * TILE_WIDTH, bottom, TILE_WIDTH - GAP, picture
        )
        axes = figure.add_axes(box.transformed(inches - figure.transFigure).bounds, anchor="S")
        _draw_tile(axes, tile, names[number], "\n".join(details[number]))
    if chart is not None:
        left, bottom = 0.8 / width, 0.6 / height
        grid = {
            "left": left,
            "right": 0.99,
            "bottom": bottom,
            "top": (chart_height - 0.35) / height,
        }
        redraw(chart, figure, grid)
    return figure


def _wrapped(detail: str) -> list[str]:
    return [
        part
        for line in detail.splitlines()
        for part in wrap(line, 22, max_lines=2, placeholder="…")
    ]


def _draw_tile(axes: Any, tile: "Tile", caption: str, detail: str) -> None:
    axes.imshow(tile.image, cmap="gray", vmin=0, vmax=255, interpolation="none")
    axes.set_axis_off()
    below = {"xy": (0.5, 0), "xycoords": "axes fraction", "textcoords": "offset points"}
    below |= {"ha": "center", "va": "top"}
    axes.annotate(caption, xytext=(0, -4), size=10, **below)
    axes.annotate(detail, xytext=(0, -17 if caption else -4), size=8, color="#4A5260", **below)
