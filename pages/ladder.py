"""From pixel PCA to Best, one idea a step."""

from functools import partial

import streamlit as st

from facecore.errors import FacecoreError
from facecore.experiments.splits import default_split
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
lesson = settings.lesson
split = default_split(lesson.task)
with st.container(horizontal=True, vertical_alignment="center"):
    markup.heading("Ladder", settings.subject)
    if split.startswith("first:"):  # with fewer photos, each idea has more left to fix
        usual = int(split.removeprefix("first:"))
        label = "Training photos each"
        split = f"first:{controls.number(label, 'photos', 1, 2 * usual - 1, usual, width=180)}"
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
try:
    climb = partial(ladder.climb, lesson.task, split, report)
    climbed = lesson.memo.get(("ladder", split), climb, "Climbing the ladder")
except FacecoreError as error:
    left.info(markup.plain(f"The steps can be shown here, but not measured. {error}"))
    st.stop()
with left:
    bars = lesson.exhibit(climbed.still, step)
    markup.show(bars, key="ladder", on_select=follow_click, selection_mode="points")
with right:
    markup.show(climbed.changes(step), "tiles named", key="changes")
