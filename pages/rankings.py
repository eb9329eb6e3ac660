"""How DPCA's ranking of components differs from PCA's."""

from functools import partial

import streamlit as st

from facecore.figures import hyperplane, rankings
from facecore.figures.pictures import PCA
from facecore.galleries.task import PERSON
from facecore.ui import controls, hands_on, links, markup
from facecore.ui.probe import header
from facecore.ui.settings import current


def follow_click(key: str) -> None:
    for point in st.session_state[key].selection.points[-1:]:
        links.write(component=int(point["customdata"]))


settings = current()
probe = header("Rankings", settings)
lesson, fold, cutoff = settings.lesson, probe.fold, settings.cutoff
orders, effect, walk = controls.tabs(
    "part", orders="Two rankings", effect="What they change", walk="Walk the hyperplane"
)
if orders.open:
    with orders:
        charts, (left, right) = st.columns(2, gap="medium"), st.columns([4, 3], gap="medium")
        faces = left.container()
        count = fold.eigenspace(PCA).size
        with left:
            chosen = (
                controls.number("Component to look at", "component", 1, count, 1, width=200) - 1
            )
        for column, figure in zip(
            charts, (rankings.rank_against_rank, rankings.weights), strict=True
        ):
            with column:
                key = figure.__name__
                exhibit = lesson.exhibit(figure, fold, cutoff, chosen)
                markup.show(
                    exhibit, key=key, on_select=partial(follow_click, key), selection_mode="points"
                )
        with faces:
            markup.show(rankings.component_faces(fold, chosen), "tiles large")
        with right:
            markup.show(rankings.separation(fold, chosen))
if effect.open:
    with effect:
        markup.side_by_side(*(lesson.exhibit(rankings.top_two, fold, m) for m in ("pca", "dpca")))
        markup.side_by_side(
            lesson.exhibit(rankings.class_weights, fold),
            lesson.exhibit(rankings.accuracy_against_k, fold, settings.distance),
        )
if walk.open:
    with walk:
        names = sorted(set(fold.labels.tolist()))
        # By number, so that a link carries nobody's name.
        number = controls.number("Towards class", "class", 1, len(names), len(names), width=200)
        hands_on.flipbook(hyperplane.walk(fold, probe.image, names[number - 1]), "walk")
        if settings.label == PERSON and settings.source == "orl":
            st.caption("Set the task to expression or glasses to add a smile or take glasses off.")
