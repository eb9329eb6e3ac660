"""Every view, on small and large screens and galleries: no crash, overflow or axe finding."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.helpers import class_folders, zipped

PAGES = {
    None: ["Recognise", "Gallery"],
    "How it works": ["Eigenfaces", "Rankings", "Face space", "By hand", "Other methods"],
    "Experiments": ["Break it", "Compare", "Published results"],
}
OURS = ".fc, [data-testid=stBidiComponentIsolated]"


def each_tab(visitor):
    tabs = visitor.page.get_by_role("tab")
    yield
    for number in range(1, tabs.count()):
        tabs.nth(number).click()
        visitor.settle()
        yield


@pytest.mark.parametrize(("size", "scheme"), [((1366, 768), "light"), ((390, 844), "dark")])
@pytest.mark.parametrize(
    "page", sorted(p.stem for p in (Path(__file__).parents[2] / "pages").glob("*.py"))
)
def test_our_markup_is_accessible_and_fits(arrive, page, size, scheme):
    visitor = arrive(size=size, color_scheme=scheme).open(page.replace("recognise", ""))
    for _ in each_tab(visitor):
        found = Axe().run(visitor.page, context=OURS).response
        assert [(v["id"], v["nodes"][0]["html"][:200]) for v in found["violations"]] == []
        assert found["passes"]
        assert (
            visitor.page.get_by_test_id("stMain").evaluate("m => m.scrollWidth - m.clientWidth")
            <= 0
        )


@pytest.mark.parametrize("photos", [1, 2, 4])
def test_every_view_works_on_two_people(arrive, frames, photos):
    files = class_folders(frames, photos=photos)
    visitor = arrive().open("gallery?do=Import+or+open").upload({"two.zip": zipped(files)})
    visitor.click(re.compile("^Import$"))
    visitor.go("Recognise").upload({"probe.png": files["bo/1.png"]}).hears("bo", "DPCA")
    visitor.sees("too small to calibrate")
    for section in ("How it works", "Experiments"):
        for title in set(PAGES[section]) - {"By hand", "Published results"}:
            for _ in each_tab(visitor.go(title)):
                assert not re.search(
                    r"\b(nan|inf)\b", visitor.page.get_by_test_id("stMain").inner_text()
                )


def test_the_lessons_links_open_the_views_that_they_name(arrive):
    lesson = (Path(__file__).parents[2] / "docs/lesson.md").read_text("utf-8")
    visitor, shown = arrive(), ""
    for link in dict.fromkeys(re.findall(r"\(http://127.0.0.1:8501/(.*?)\)", lesson)):
        # The app drops a value that it does not know from the address.
        assert parse_qs(urlsplit(visitor.open(link).page.url).query) == parse_qs(
            urlsplit(link).query
        )
        assert visitor.page.get_by_text("Page not found").count() == 0
        shown += visitor.page.get_by_test_id("stMain").inner_text()
    for answer in ("279 components", "No. 5 leads", "SVM rank 61"):
        assert answer in lesson
        assert answer in shown
