"""The verdicts of several methods, as cards side by side."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from html import escape

from facecore.errors import DeclinedError
from facecore.figures.exhibit import Tile
from facecore.figures.matching import number
from facecore.galleries.task import PERSON
from facecore.lesson import Lesson
from facecore.recipe import Recipe
from facecore.training.threshold import calibrate
from facecore.training.verdict import Verdict, recognise
from facecore.ui import markup
from facecore.ui.probe import Probe
from facecore.words import counted
from facecore.work import in_parallel


def judge(probe: Probe, recipe: Recipe, passing: float | None = None) -> Verdict:
    """`passing` moves the threshold, to name that share of the held-out strangers."""

    def compute() -> Verdict:
        moved = passing is not None and probe.fold.task.label == PERSON
        threshold = calibrate(probe.fold, recipe).passing(passing or 0) if moved else None
        return recognise(probe.fold, recipe, probe.image, threshold=threshold)

    return probe.remember(("verdict", recipe, passing), compute)


def prepare(lesson: Lesson, probe: Probe, recipes: Iterable[Recipe]) -> None:
    """Work out the cards on every core. A recipe that declines says so when it is drawn."""
    # Recipes with the same rows share their work, so they would only wait for each other.
    families: dict[Hashable, list[Recipe]] = {}
    for recipe in recipes:
        families.setdefault((recipe.light, recipe.features), []).append(recipe)

    def work_out(family: list[Recipe]) -> None:
        for recipe in family:
            with suppress(DeclinedError):
                judge(probe, recipe)
                lesson.accuracy(recipe)

    in_parallel(work_out, families.values())


def cards(
    lesson: Lesson, probe: Probe, recipes: Mapping[str, Recipe], chosen: str, passing: float | None
) -> str:
    drawn: list[str] = []
    notes: dict[str, None] = {}
    for name, recipe in recipes.items():
        try:
            verdict = judge(probe, recipe, passing)
        except DeclinedError as error:
            size, body = (
                "",
                f'<p class="answer">Declines</p><p class="fact">{escape(str(error))}</p>',
            )
        else:
            kind = "component" if "components" in recipe.options else "feature"
            size, body = counted(len(verdict.scores), kind), _body(lesson, probe, recipe, verdict)
            notes |= dict.fromkeys(verdict.notes)
        header = f"<header><b>{escape(name)}</b><span>{size}</span></header>"
        drawn.append(f'<div class="card{" chosen" * (name == chosen)}">{header}{body}</div>')
    remarks = markup.notice(" ".join(notes)) if notes else ""
    return f'{remarks}<div class="cards">{"".join(drawn)}</div>'


def _body(lesson: Lesson, probe: Probe, recipe: Recipe, verdict: Verdict) -> str:
    task, name, tag = lesson.task, escape(verdict.label or "Unknown"), ""
    if not verdict.known:
        tag = f'<span class="tag">nearest: {escape(verdict.candidate)}</span>'
    elif probe.truth is not None:
        right = verdict.label == probe.truth
        tag = (
            '<span class="tag right">✓ right</span>'
            if right
            else '<span class="tag wrong">✗ wrong</span>'
        )
    facts = [_accuracy(lesson, recipe)]
    if task.label != PERSON:
        facts.insert(0, "The labelled group that it resembles")
    elif verdict.limit is not None:
        side = "≤" if verdict.known else "&gt;"
        facts.insert(0, f"{number(verdict.judged)} {side} threshold {number(verdict.limit)}")
    if verdict.probability is not None:
        facts.append(f"Probability {verdict.probability:.0%}")
    nearest = (
        Tile(task.images[at], str(task.labels[at]), number(distance))
        for at, distance in zip(verdict.nearest, verdict.distances, strict=True)
    )
    return (
        f'<p class="answer"><span class="name">{name}</span> {tag}</p>'
        + "".join(f'<p class="fact">{fact}</p>' for fact in facts)
        + markup.tiles(nearest, "five")
    )


def _accuracy(lesson: Lesson, recipe: Recipe) -> str:
    try:
        measured = lesson.accuracy(recipe)
    except DeclinedError:
        measured = None
    if measured is None:
        return "Too few photos to measure accuracy"
    return "Held-out accuracy <b>{:.0%}</b> ({:.0%}–{:.0%})".format(*measured)
