"""A sequence of pictures, computed in full so that a slider can run through it at once."""

from dataclasses import dataclass, replace

from facecore.arrays import Pixels
from facecore.figures.exhibit import Exhibit, Tile
from facecore.figures.saving import Savable
from facecore.galleries.framing import spread

STILL_STEPS = 8


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture for every step, or a single one that stays. Captions go likewise."""

    title: str
    frames: Pixels
    captions: tuple[str, ...] = ("",)


@dataclass(frozen=True, eq=False)
class Flipbook(Savable):
    exhibit: Exhibit
    slider: str
    steps: list[str]
    panels: list[Panel]
    start: int = 0

    def still(self) -> Exhibit:
        """A row for each panel that moves, at evenly spaced steps; then those that stay."""
        steps = spread(len(self.steps), STILL_STEPS)
        moving = [
            Tile(panel.frames[at], panel.title, f"{self.slider}: {self.steps[at]}\n{caption}")
            for panel in self.panels
            if len(panel.frames) > 1
            for at in steps
            for caption in [panel.captions[min(at, len(panel.captions) - 1)]]
        ]
        staying = [
            Tile(p.frames[0], p.title, p.captions[0]) for p in self.panels if len(p.frames) == 1
        ]
        return replace(self.exhibit, tiles=[*moving, *staying], columns=len(steps))
