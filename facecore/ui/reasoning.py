"""What lies under the answer: the steps, the methods' verdicts, and the model itself."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from facecore.errors import DeclinedError
from facecore.figures import cuts, matching, rankings, spectrum
from facecore.figures.answers import why_missed
from facecore.figures.cuts import Cut
from facecore.figures.exhibit import Exhibit
from facecore.galleries.task import PERSON
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.training.record import track_record
from facecore.training.threshold import STRANGERS_NAMED
from facecore.training.verdict import Verdict
from facecore.ui import cards, controls, links, markup
from facecore.ui.probe import Probe
from facecore.ui.settings import FRONT, Settings

DEFAULT_PERCENT = round(100 * STRANGERS_NAMED)
EIGENFACES, PROFILE_STEPS = 10, 160
BRING_INTO_VIEW = (
    '<script>document.querySelector(".st-key-why").scrollIntoView({ block: "nearest" })</script>'
)
# The numbers that are drawn here, and the full chart that is downloaded.
CHARTS: dict[Callable[..., Cut], Callable[..., Exhibit]] = {
    cuts.energy: spectrum.energy,
    cuts.weights: rankings.weights,
}


def _passing() -> float | None:
    percent = links.whole("strangers", 0, 100, DEFAULT_PERCENT)
    return None if percent == DEFAULT_PERCENT else percent / 100


def workable(settings: Settings, fold: Fold) -> tuple[Recipe, str]:
    """The chosen method and its title, or Best where it declines. Its card gives the reason."""
    try:
        fold.model(settings.recipe)
    except DeclinedError:
        return settings.recipe_for("best"), settings.title_of("best")
    return settings.recipe, settings.title


def steps(settings: Settings, probe: Probe) -> None:
    recipe, name = workable(settings, probe.fold)
    verdict = cards.judge(probe, recipe)
    exhibit = probe.remember(
        ("steps", recipe, name),
        lambda: matching.steps(probe.fold, recipe, name, probe.image, verdict),
    )
    title, tiles = f"{exhibit.title}, by {name}", [probe.photo, *exhibit.tiles]
    markup.show(replace(exhibit, title=title, tiles=tiles), "strip", brief=True)


def verdicts(settings: Settings, probe: Probe, strongest: Verdict) -> None:
    shown = {settings.title_of(m): settings.recipe_for(m) for m in (*FRONT, settings.method)}
    drawn, given = cards.cards(probe, shown, settings.title, _passing())
    notes = dict.fromkeys(note for one in (strongest, *given.values()) for note in one.notes)
    if settings.label != PERSON:
        with suppress(DeclinedError):
            if probe.upload and (record := track_record(probe.measured, settings.recipe)):
                notes[record.caveat] = None
    elif strongest.label is not None and probe.truth in (None, strongest.label):
        by_pixels = {name: one for name, one in given.items() if shown[name].features == "pixels"}
        notes = {why_missed(strongest.label, by_pixels): None, **notes}
    remarks = " ".join(notes).strip()
    markup.block(drawn, markup.notice(remarks) if remarks else "")


def model(settings: Settings, fold: Fold) -> None:
    lesson, recipe = settings.lesson, settings.recipe.space
    cutoff, features = settings.cutoff, settings.features
    row = st.container(key="model")
    with row, suppress(DeclinedError):
        basis = lesson.exhibit(spectrum.basis_images, fold, recipe, settings.title, EIGENFACES)
        markup.show(basis, "tiles basis", brief=bool(basis.tiles))
    for numbers, chart in CHARTS.items():
        with row, suppress(DeclinedError):
            cut = lesson.exhibit(numbers, fold, cutoff, features)
            still = partial(chart, fold, cutoff, features=features)
            drawing = lesson.exhibit(_profile, cut)
            markup.show(cut.words, brief=True, still=still, curves=True, drawing=drawing)


def _profile(cut: Cut) -> str:
    """A small chart in plain CSS: Plotly would be most of a click, and of the first paint."""
    count, top = len(cut.shares), float(cut.shares.max()) or 1.0
    edges = np.unique(np.linspace(0, count, PROFILE_STEPS + 1).astype(int))
    outline = "".join(
        f"{start / count:.1%} {depth:.1%},{end / count:.1%} {depth:.1%},"
        for start, end, depth in zip(
            edges, edges[1:], 1 - cut.shares[edges[:-1]] / top, strict=False
        )
    )
    return (
        f'<div class="profile" role="img" aria-label="{escape(cut.words.notice)}" '
        f'style="--ink:{cut.colour};--cut:{cut.kept / count:.1%}">'
        f'<p class="y"><span>{100 * top:.{0 if top > 0.1 else 1}f}%</span>{cut.y}'
        f'<b class="mark">{cut.mark}</b></p>'
        f'<div class="plot"><i style="clip-path:polygon({outline}100% 100%,0 100%)"></i></div>'
        f'<p class="x"><span>1</span>{cut.x}<span>{count:,}</span></p></div>'
    )


def threshold(settings: Settings, probe: Probe) -> None:
    panel = controls.expander("Known or unknown? See and move the threshold", "why")
    if not panel.open:
        return
    with panel:
        controls.slider(
            "Threshold: held-out strangers let through",
            "strangers",
            0,
            100,
            DEFAULT_PERCENT,
            format="%d%%",
            help="This moves the cards, and not the answer above them. The default aims to name "
            "at most 5% of real strangers.",
        )
        recipe, name = workable(settings, probe.fold)
        verdict = cards.judge(probe, recipe, _passing())
        markup.show(matching.threshold(probe.fold, recipe, name, probe.image, verdict))
        st.html(BRING_INTO_VIEW, unsafe_allow_javascript=True)
