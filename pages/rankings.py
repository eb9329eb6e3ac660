"""Which components matter: see two rankings, pick by hand, and test the pick."""

from functools import partial

import streamlit as st

from facecore.errors import FacecoreError
from facecore.figures import component, hyperplane, pixel_maps, rankings
from facecore.figures.orders import ranked
from facecore.galleries.task import PERSON
from facecore.paths import ASSETS
from facecore.ui import board, controls, hands_on, inbox, markup
from facecore.ui.probe import offer
from facecore.ui.rule_menus import rule_menus
from facecore.ui.settings import current, hide
from facecore.work import report

settings = current()
st.html(ASSETS / "rankings.css")
probe = offer("Rankings", settings)
# One fold for every photo, so that a component's number means one thing.
lesson, fold, features = settings.lesson, settings.lesson.held_out, settings.features
image = probe.image if probe else fold.task.images[fold.train[0]]
menus = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="rules")
rows, wins, walk = controls.tabs(
    "part", board="The board", wins="Where it wins", walk="Walk the hyperplane"
)
if not walk.open:
    with menus:
        rules = rule_menus()
if rows.open:
    with rows:
        left, right = st.columns([2, 1], gap="medium")
        order = ranked(fold, rules[1], features).ranking_.tolist()
        close_up = right.container(key="close-up", gap="xsmall")
        with right:
            chosen = (
                controls.number("Look at component", "component", 1, len(order), order[0] + 1) - 1
            )
        with left, st.container(gap="xsmall", key="board"):
            pick = board.draw(settings, image, rules, chosen)
        with close_up:
            faces = lesson.exhibit(component.faces, fold, chosen, rules, features)
            markup.show(faces, "tiles fours", key="close-up faces")
            markup.show(lesson.exhibit(component.class_scores, fold, chosen, features))
        if pick:
            with left, st.container(gap="xsmall", key="extra-take-away"):
                board.take_away(settings, pick)
else:
    inbox.close("board")
if wins.open:
    with wins:
        left, right = st.columns(2, gap="medium")
        with right:
            markup.show(lesson.exhibit(rankings.weight_against_separation, fold, features))
        maps = lesson.exhibit(pixel_maps.pixel_maps, fold, rules, features, settings.cutoff)
        markup.show(maps, "tiles eights")
        with left:
            asked = ((*rules, "wdpca"), features, settings.distance)
            curves = partial(rankings.accuracy_against_k, lesson.task, *asked, progress=report)
            try:
                markup.show(lesson.memo.get(("against k", asked), curves, "Testing each count"))
            except FacecoreError as error:
                st.info(markup.plain(f"Accuracy cannot be measured here. {error}"))
if walk.open:
    hide("features", "cutoff", "distance")
    # By number, so that a link carries nobody's name.
    names = {str(n): name for n, name in enumerate(sorted(set(fold.labels.tolist())), start=1)}
    with menus:
        st.markdown("Towards", width="content")
        last, hidden = str(len(names)), "collapsed"
        number = controls.select("Class", names, "class", last, width=200, label_visibility=hidden)
    with walk:
        hands_on.flipbook(hyperplane.walk(fold, image, names[number]), "walk")
        if settings.label == PERSON and settings.source == "orl":
            st.caption("Set the task to expression or glasses to add a smile or take glasses off.")
