"""From pixel PCA to Best, one idea a step."""

import streamlit as st

from facecore.figures import ladder
from facecore.paths import ASSETS
from facecore.ui import controls, links, markup
from facecore.ui.settings import current
from facecore.work import report


def follow_click() -> None:
    for point in st.session_state["ladder"].selection.points[-1:]:
        links.write(step=point["customdata"])


settings = current()
st.html(ASSETS / "rankings.css")
markup.heading("Ladder", settings.subject)
lesson = settings.lesson
step = controls.buttons(
    "Step",
    {name: step.title for name, step in ladder.STEPS.items()},
    "step",
    label_visibility="collapsed",
    size="small",
)
left, right = st.columns(2, gap="medium")
with right:
    markup.show(lesson.exhibit(ladder.idea, lesson.held_out, step), "tiles fours", key="idea")
climbed = lesson.memo.get("ladder", lambda: ladder.climb(lesson.task, None, report), "Climbing")
with left:
    bars = lesson.exhibit(climbed.still, step)
    markup.show(bars, key="ladder", on_select=follow_click, selection_mode="points")
with right:
    markup.show(climbed.changes(step), "tiles named", key="changes")
