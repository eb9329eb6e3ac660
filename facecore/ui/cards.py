"""The verdicts of the teaching methods, as cards side by side."""

from collections.abc import Mapping
from functools import partial
from html import escape

from facecore.errors import DeclinedError, NoRoomError
from facecore.figures.colours import method_colour
from facecore.figures.exhibit import Tile
from facecore.figures.matching import number
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe
from facecore.training.record import track_record
from facecore.training.threshold import calibrate
from facecore.training.verdict import Verdict, recognise
from facecore.ui import markup
from facecore.ui.probe import Probe
from facecore.words import counted

NEAREST = 3


def judge(probe: Probe, recipe: Recipe, passing: float | None = None) -> Verdict:
    """`passing` moves the threshold, to name that share of the held-out strangers."""

    def compute() -> Verdict:
        moved = passing is not None and probe.fold.task.label == PERSON
        threshold = calibrate(probe.fold, recipe).passing(passing or 0) if moved else None
        return recognise(probe.fold, recipe, probe.image, threshold=threshold)

    return probe.remember(("verdict", recipe, passing), compute)


def cards(
    probe: Probe, recipes: Mapping[str, Recipe], chosen: str, passing: float | None
) -> tuple[str, dict[str, Verdict]]:
    """Return the cards, and the verdict of each method that gives one."""
    drawn, verdicts = [], {}
    for name, recipe in recipes.items():
        try:
            key, make = ("card", recipe, passing), partial(_card, probe, recipe, passing)
            verdicts[name], size, body = probe.remember(key, make)
        except DeclinedError as error:
            size = ""
            body = f'<p class="answer">Declines</p><p class="fact">{escape(str(error))}</p>'
        header = f"<header><b>{escape(name)}</b><span>{size}</span></header>"
        look = f'class="card{" chosen" * (name == chosen)}" style="--ink:{method_colour(name)}"'
        drawn.append(f"<div {look}>{header}{body}</div>")
    return f'<div class="cards">{"".join(drawn)}</div>', verdicts


def _card(probe: Probe, recipe: Recipe, passing: float | None) -> tuple[Verdict, str, str]:
    verdict = judge(probe, recipe, passing)
    kind = "component" if {"components", "picked"} & set(recipe.options) else "feature"
    body = f'{_body(probe, verdict)}<p class="fact extra">{_record(probe, recipe)}</p>'
    return verdict, counted(len(verdict.scores), kind), body


def _body(probe: Probe, verdict: Verdict) -> str:
    task, name, tag = probe.fold.task, escape(verdict.label or "Unknown"), ""
    if verdict.known and probe.truth is not None:
        kind, mark = ("right", "✓") if verdict.label == probe.truth else ("wrong", "✗")
        tag = f'<span class="tag {kind}">{mark} {kind}</span>'
    facts = []
    if verdict.limit is not None:
        side = "≤" if verdict.known else "&gt;"
        judged, limit = number(verdict.judged), number(verdict.limit)
        compared = f"{judged} {side} threshold {limit}"
        facts.append(f"By Best: {judged} {side} {limit}" if verdict.by_best else compared)
    if verdict.probability is not None:
        facts.append(f"Probability {verdict.probability:.0%}")
    nearest = (
        Tile(task.images[at], str(task.labels[at]), number(distance))
        for at, distance in zip(verdict.nearest[:NEAREST], verdict.distances, strict=False)
    )
    return (
        f'<div class="verdict"><div><p class="answer"><span class="name" title="{name}">{name}'
        f"</span>{tag}</p>"
        + "".join(f'<p class="fact">{fact}</p>' for fact in facts)
        + f"</div>{markup.tiles(nearest, 'nearest')}</div>"
    )


def _record(probe: Probe, recipe: Recipe) -> str:
    """How often the method is right, as far as that holds for this kind of photo."""
    try:
        record = track_record(probe.measured, recipe)
    except NoRoomError:
        return "Too little memory is free to measure how often it is right."
    except DeclinedError:  # with photos set aside, too few are left to fit
        record = None
    if record is None:
        return "Too few photos to say how often it is right."
    foreign = probe.upload is not None and not record.carries_over
    if probe.fold.task.label != PERSON:
        return (
            "No figure holds for a photo from elsewhere."
            if foreign
            else f"Right on <b>{record.right:.0%}</b> of {record.photos:,} photos not trained on."
        )
    known = (
        f"<b>{record.right:.0%}</b> right, {record.unknown:.0%} unknown, {record.wrong:.0%} wrong"
    )
    more = [] if record.strangers is None else [f"Names {record.strangers:.0%} of strangers."]
    if foreign:
        more.append(f'<b title="{escape(record.caveat)}">Gallery photos only.</b>')
    return f"Known people: {known}.<br>{' '.join(more)}"
