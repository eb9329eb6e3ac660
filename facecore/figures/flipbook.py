"""A sequence of pictures, computed in full so that a slider can run through it at once."""

from dataclasses import dataclass

from facecore.arrays import Pixels
from facecore.figures.exhibit import Exhibit


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture for every step, or a single one that stays. Captions go likewise."""

    title: str
    frames: Pixels
    captions: tuple[str, ...] = ("",)


@dataclass(frozen=True, eq=False)
class Flipbook:
    exhibit: Exhibit
    slider: str
    steps: list[str]
    panels: list[Panel]
    start: int = 0
