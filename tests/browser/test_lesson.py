"""Each link of docs/lesson.md opens the view that it describes."""

import re
from pathlib import Path

from playwright.sync_api import expect

SHOWS = {
    "room": "Open a room",
    "": "279 components",
    "by_hand": "89.96",
    "eigenfaces?view=mixer": "Each slider adds one eigenface",
    "eigenfaces?view=rebuild": "Start from the mean and add eigenfaces",
    "rankings?task=glasses&component=1": "25.6% of the variance, and is 1st by Eigenvalue and 61st",
    "rankings?task=glasses&keep=none": "Keep a component.",
    "rankings?task=glasses&keep=dpca:3&check=true": "55.0%",
    "face_space?task=expression": "smiling",
    "rankings?task=expression&part=walk": "From neutral to smiling",
    "rankings?part=wins": "51.0% to 39.0%, more than chance",
    "rankings?task=glasses&part=wins": "66.2% to 63.2%, which may be chance",
    "ladder?photos=1&step=edges": "The largest step up is Edges",
    "break_it?damage=shade": "Shade",
    "?why=true": "held-out strangers let through",
    "compare": "Raw pixels",
}
# Links that are already in lecturers' slides.
SPELT_BY_TITLE = {
    "eigenfaces?view=Face+mixer": "Each slider adds one eigenface",
    "face_space?solid=true": "Tip",
    "face_space?look=Why+this+match%3F": "of the distance",
    "rankings?task=expression&part=Walk+the+hyperplane": "From neutral to smiling",
}


def test_the_lessons_links_open_the_views_that_they_name(look):
    lesson = (Path(__file__).parents[2] / "docs/lesson.md").read_text("utf-8")
    assert set(re.findall(r"\(http://127.0.0.1:8501/(.*?)\)", lesson)) == set(SHOWS)
    for link, text in (SHOWS | SPELT_BY_TITLE).items():
        main = look(link).page.get_by_test_id("stMain")
        expect(main.get_by_text(text).first, link).to_be_visible()
        assert main.locator(".refusal").count() == 0, link
