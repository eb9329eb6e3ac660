"""What lies under the answer: the steps, the methods' verdicts, and the model itself."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from facecore.errors import DeclinedError
from facecore.figures import matching, rankings, spectrum
from facecore.figures.answers import why_missed
from facecore.training.fold import Fold
from facecore.training.threshold import STRANGERS_NAMED
from facecore.training.verdict import Verdict
from facecore.ui import cards, controls, links, markup
from facecore.ui.probe import Probe
from facecore.ui.settings import FRONT, Settings

DEFAULT_PERCENT = round(100 * STRANGERS_NAMED)
EIGENFACES, CHART_HEIGHT = 10, 190


def _passing() -> float | None:
    percent = links.whole("strangers", 0, 100, DEFAULT_PERCENT)
    return None if percent == DEFAULT_PERCENT else percent / 100


def steps(settings: Settings, probe: Probe, strongest: Verdict) -> None:
    recipe, name = settings.recipe, settings.title
    try:
        verdict = cards.judge(probe, recipe, _passing())
    except DeclinedError:  # its card gives the reason
        recipe, name, verdict = settings.recipe_for("best"), settings.title_of("best"), strongest
    exhibit = probe.remember(
        ("steps", recipe, name),
        lambda: matching.steps(probe.fold, recipe, name, probe.image, verdict),
    )
    title, tiles = f"{exhibit.title}, by {name}", [probe.photo, *exhibit.tiles]
    markup.show(replace(exhibit, title=title, tiles=tiles), "strip", brief=True)


def verdicts(settings: Settings, probe: Probe, strongest: Verdict) -> None:
    shown = {settings.title_of(m): settings.recipe_for(m) for m in (*FRONT, settings.method)}
    drawn, given = cards.cards(settings.lesson, probe, shown, settings.title, _passing())
    notes = dict.fromkeys(note for one in (strongest, *given.values()) for note in one.notes)
    if strongest.label is not None and probe.truth in (None, strongest.label):
        by_pixels = {name: one for name, one in given.items() if shown[name].features == "pixels"}
        notes = {why_missed(strongest.label, by_pixels): None, **notes}
    remarks = " ".join(notes).strip()
    markup.block(drawn, markup.notice(remarks) if remarks else "")


def model(settings: Settings, fold: Fold) -> None:
    lesson, recipe, cutoff = settings.lesson, settings.recipe.space, settings.cutoff
    faces, energy, weights = st.container(key="model").columns(3)
    with faces, suppress(DeclinedError):
        basis = lesson.exhibit(spectrum.basis_images, fold, recipe, settings.title, EIGENFACES)
        markup.show(basis, "tiles basis", brief=bool(basis.tiles))
    with energy, suppress(DeclinedError):
        curve = lesson.exhibit(spectrum.energy, fold, cutoff, settings.features)
        markup.show(curve, brief=True, height=CHART_HEIGHT)
    with weights, suppress(DeclinedError):
        bars = lesson.exhibit(rankings.weights, fold, cutoff, None, settings.features)
        markup.show(bars, brief=True, height=CHART_HEIGHT)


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
        verdict = cards.judge(probe, settings.recipe, _passing())
        markup.show(
            matching.threshold(probe.fold, settings.recipe, settings.title, probe.image, verdict)
        )
