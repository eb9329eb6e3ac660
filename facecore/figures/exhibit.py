"""A figure with what to notice in it, and the pictures that figures are made of."""

import base64
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.figures.saving import Savable
from facecore.imaging.crop import resize
from facecore.imaging.levels import as_images


@dataclass(frozen=True, eq=False)
class Tile:
    """A picture with a caption and a smaller line below it. All text is plain."""

    image: Pixels
    caption: str = ""
    detail: str = ""

    @cached_property
    def uri(self) -> str:
        return data_uri(self.image)


@dataclass(frozen=True, eq=False)
class Exhibit(Savable):
    """`notice` is plain text, computed from the data; `formula` is Markdown with LaTeX."""

    title: str
    notice: str
    formula: str
    chart: Any = None  # a Plotly figure
    tiles: list[Tile] = field(default_factory=list)
    about: dict[str, Any] = field(default_factory=dict)  # recorded with its exported points
    columns: int = 0  # tiles a row when saved; 0 is up to eight

    @property
    def is_blank(self) -> bool:
        return self.chart is None and not self.tiles

    def still(self) -> "Exhibit":
        return self


def grey(row: Floats, shape: Shape) -> Pixels:
    return np.asarray(as_images(row, shape)[0])


def signed(row: Floats, shape: Shape, limit: float | None = None) -> Pixels:
    """Draw zero as mid-grey, `limit` (default: near the peak) as white, and minus it as black."""
    return grey(
        127.5 + 127.5 * row / (limit or max(float(np.quantile(np.abs(row), 0.995)), 1e-9)), shape
    )


def heat(row: Floats, shape: Shape) -> Pixels:
    """Draw size, whatever its sign, from dark (none) to bright (most), in RGB."""
    size = grey(255 * np.abs(row) / max(float(np.abs(row).max()), 1e-9), shape)
    return np.asarray(cv2.applyColorMap(size, cv2.COLORMAP_INFERNO)[..., ::-1], dtype=np.uint8)


def montage(images: Pixels, columns: int) -> Pixels:
    """Join images (n, height, width) into one, row after row."""
    count, height, width = images.shape
    padded = np.pad(images, ((0, -count % columns), (0, 0), (0, 0)))
    return padded.reshape(-1, columns, height, width).swapaxes(1, 2).reshape(-1, columns * width)


def fitted(photo: Pixels, side: int) -> Pixels:
    """Scale a photo so that its longer side is `side`."""
    shape = photo.shape[:2]
    height, width = (max(1, round(length * side / max(shape))) for length in shape)
    return resize(photo, (height, width))


def data_uri(image: Pixels) -> str:
    """Encode a picture for use inside a page, so that it never has an address of its own."""
    # Grey images are data and stay exact; colour ones are only looked at.
    kind, pixels = ("png", image) if image.ndim == 2 else ("jpeg", image[..., ::-1])
    encoded = cv2.imencode(f".{kind}", np.ascontiguousarray(pixels))[1].tobytes()
    return f"data:image/{kind};base64,{base64.b64encode(encoded).decode()}"
