"""The ladder: from pixel PCA to Best, one idea a step, on the same test photos."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from facecore.arrays import Mask, Progress
from facecore.errors import DeclinedError
from facecore.experiments.evaluate import compare
from facecore.experiments.scores import Result, paired_test
from facecore.figures import ideas
from facecore.figures.charts import GREY, chart
from facecore.figures.colours import method_colour
from facecore.figures.exhibit import Exhibit, Tile
from facecore.figures.saving import Savable
from facecore.galleries.framing import spread
from facecore.galleries.task import Task
from facecore.recipe import PRESETS, TITLES, Recipe
from facecore.training.fold import Fold
from facecore.words import counted

MOST_PHOTOS = 12


class Step(NamedTuple):
    title: str
    recipe: Recipe
    idea: Callable[[Fold], Exhibit]


def _steps() -> dict[str, Step]:
    """Each step changes one option of the recipe below it."""
    changes = {
        "weights": ("Weights", {"selection": "wdpca"}, ideas.weights),
        "cosine": ("Cosine", {"distance": "cosine"}, ideas.cosine),
        "edges": ("Edges", {"features": "hog"}, ideas.edges),
        "texture": ("Texture", {"features": "texture"}, ideas.texture),
        "whitening": ("Whitening", {"subspace": "whiten"}, ideas.whitening),
        "patterns": ("Fine patterns", {"features": "patterns"}, ideas.patterns),
        "background": ("Background", {"subspace": "background"}, ideas.background),
    }
    recipe = PRESETS["pca"]
    steps = {"pixels": Step("Pixel PCA", recipe, ideas.pixels)}
    for name, (title, change, idea) in changes.items():
        recipe = recipe.tuned(**change)
        steps[name] = Step(title, recipe, idea)
    return steps | {"best": Step("Class means: Best", PRESETS["best"], ideas.class_mean)}


STEPS = _steps()


@dataclass(frozen=True, eq=False)
class Ladder(Savable):
    """Each step's result by its name in `STEPS`, or the reason that it has none."""

    results: dict[str, Result | DeclinedError]

    @property
    def working(self) -> dict[str, Result]:
        return {name: r for name, r in self.results.items() if isinstance(r, Result)}

    def still(self, chosen: str = "") -> Exhibit:
        """A bar for each step, with the `chosen` one marked."""
        working, methods = self.working, {r: TITLES[name] for name, r in PRESETS.items()}
        names, results = list(working), list(working.values())
        heights = np.array([result.accuracy for result in results])
        low, high = np.transpose([result.interval for result in results])
        places = [list(STEPS).index(name) for name in names]
        colours = [
            method_colour(methods[r.recipe]) if r.recipe in methods else GREY for r in results
        ]
        bars = go.Bar(
            x=heights,
            y=places,
            name="Accuracy",
            orientation="h",
            customdata=names,
            error_x={"array": high - heights, "arrayminus": heights - low, "thickness": 1.5},
            marker={"color": colours, "opacity": [1 if chosen in ("", n) else 0.5 for n in names]},
            unselected={"marker": {"opacity": 0.5}},
            hovertemplate="%{x:.1%}<extra></extra>",
        )
        ticks = [
            f"{'+ ' * (place > 0)}{step.title}  "
            + (f"<b>{working[name].accuracy:.1%}</b>" if name in working else "declines")
            for place, (name, step) in enumerate(STEPS.items())
        ]
        axes = {
            "xaxis": {"tickformat": ".0%", "range": [0, 1.02]},
            "yaxis": {"tickvals": list(range(len(STEPS))), "ticktext": ticks, "showgrid": False},
        }
        first, gains = results[0], np.diff(heights)
        notice = f"On {counted(first.n_test, 'test')}, accuracy goes from {heights[0]:.1%} to "
        notice += f"{heights[-1]:.1%}."
        if gains.max(initial=0) > 0:
            most = STEPS[names[gains.argmax() + 1]].title
            notice += f" The largest step up is {most}, at {100 * gains.max():.1f} points."
        return Exhibit(
            "From pixels to Best",
            notice,
            f"Every step meets the split `{first.split}`. Lines are 95% intervals by person.",
            chart([bars], "Accuracy", "", height=400, margin={"t": 4}, showlegend=False, **axes),
        )

    def changes(self, name: str) -> Exhibit:
        """The test photos that a step fixed and broke, against the working step below it."""
        result, title = self.results[name], "What it fixed and broke"
        formula = "The paired test lets each person's lead go either way."
        if isinstance(result, DeclinedError):
            return Exhibit(title, f"This step declines. {result}", formula)
        names = list(self.working)
        if name == names[0]:
            wrong = counted(int(np.sum(~result.correct)), "photo")
            notice = f"It gets {wrong} wrong, which the steps above can fix."
            tiles = _photos(result, ~result.correct, "✗", "says", MOST_PHOTOS)
            return Exhibit("What it gets wrong", notice, formula, tiles=tiles)
        below = self.working[names[names.index(name) - 1]]
        fixed, broke = result.correct & ~below.correct, below.correct & ~result.correct
        if not (fixed | broke).any():
            return Exhibit(title, "The same photos are right as on the step below.", formula)
        notice = f"It fixed {counted(int(fixed.sum()), 'photo')} and broke {broke.sum():,}"
        if fixed.sum() != broke.sum():
            beyond = paired_test(result, below)[2] < 0.05
            notice += ", which is more than chance" if beyond else ", which may be chance"
        tiles = _photos(below, fixed, "✓", "was", MOST_PHOTOS)
        tiles += _photos(result, broke, "✗", "now", MOST_PHOTOS)
        if len(tiles) < fixed.sum() + broke.sum():
            notice += f". Up to {MOST_PHOTOS} of each are shown"
        return Exhibit(title, f"{notice}.", formula, tiles=tiles)


def _photos(erring: Result, which: Mask, sign: str, verb: str, most: int) -> list[Tile]:
    """Each photo under its true class, with the wrong answer that `erring` gave."""
    rows, task = np.flatnonzero(which), erring.task
    return [
        Tile(
            task.images[erring.tested[row]],
            f"{sign} {erring.classes[erring.truth[row]]}",
            f"{verb} {erring.classes[erring.answers[row]]}"
            if erring.answers[row] >= 0
            else "no face",
        )
        for row in rows[spread(len(rows), most)]
    ]


def climb(task: Task, split: str | None = None, progress: Progress | None = None) -> Ladder:
    """Test every step, by default on the task's usual split."""
    results = compare(task, [step.recipe for step in STEPS.values()], split, progress)
    ladder = Ladder(dict(zip(STEPS, results, strict=True)))
    if not ladder.working:
        raise DeclinedError(str(results[0]))
    return ladder


def idea(fold: Fold, name: str) -> Exhibit:
    """What a step adds, shown on the fold's training photos."""
    step = STEPS[name]
    shown = step.idea(fold)
    return replace(shown, formula=f"{shown.formula}\n\n`{step.recipe!r}`")
