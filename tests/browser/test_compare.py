"""The Compare page by mouse and by finger, and what can be taken away from a figure."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from facecore import PRESETS, evaluate, load_gallery
from facecore.figures.colours import method_colour
from facecore.galleries.storage import to_bytes
from tests.browser.driver import LAPTOP, PHONE
from tests.helpers import class_folders, written

CATCHES_TAPS = """(toast) => {
    const { x, y, width, height } = toast.getBoundingClientRect();
    const touched = document.elementFromPoint(x + width / 3, y + height / 2);
    return toast.closest("[data-testid=stToastContainer]").contains(touched);
}"""


def cells(visitor):
    return visitor.page.locator(".scatterlayer .trace").last.locator(".point")


def test_the_table_downloads(look, orl):
    result = evaluate(orl.task("glasses"), replace(PRESETS["dpca"], distance="manhattan"))
    visitor = look("compare?task=glasses&distance=Manhattan")
    rows = csv.DictReader(io.StringIO(visitor.download("CSV").decode("utf-8-sig")))
    row = next(r for r in rows if (r["Method"], r["Distance"]) == ("DPCA", "Manhattan"))
    assert (row["Split"], row["Accuracy %"]) == ("people:5", f"{100 * result.accuracy:.1f}")
    assert rb"\begin{tabular}" in visitor.download("LaTeX")
    visitor.follow("compare?split=First:7").sees("of 120 tests")
    visitor.page.get_by_role("spinbutton", name="N", exact=True).press("ArrowUp")
    visitor.sees("of 80 tests")
    assert visitor.link == "compare?split=first%3A8"


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_tap_opens_the_cell_that_was_tapped(look, orl, size):
    result = evaluate(orl.task("glasses"), "dpca")
    names, counts = result.classes, result.confusion()
    visitor = look("compare?task=glasses&show=mistakes&cell=1e400_0", size)
    visitor.sees("Ignored cell=1e400_0")
    for row, column in ((0, 0), (1, 1), (1, 0)):
        visitor.tap(cells(visitor).nth(2 * row + column))
        visitor.sees(f"{counts[row, column]} tests of {names[row]} got the answer {names[column]}.")
        assert visitor.link.endswith(f"cell={row}_{column}")
    visitor.back().sees(f"tests of {names[1]} got the answer {names[1]}.")


def test_long_names_that_differ_in_the_middle_label_the_matrix_apart(arrive, frames, tmp_path):
    gallery = load_gallery(written(tmp_path, class_folders(frames, photos=4)))
    long = {name: "W" * 149 + name.ljust(3, "x") + "W" * 148 for name in ("ann", "bo")}
    photos = [replace(p, labels={"person": long[p.labels["person"]]}) for p in gallery.photos]
    saved = to_bytes(replace(gallery, photos=tuple(photos)))
    visitor = arrive(size=PHONE).open("gallery?do=open").upload({"long.faces": saved})
    assert not visitor.page.get_by_test_id("stToast").evaluate(CATCHES_TAPS)
    visitor.go("Compare").click("Mistakes", "tab")
    ticks = visitor.page.locator(".ytick text")
    expect(ticks).to_have_count(2)
    assert len(set(ticks.all_text_contents())) == 2
    assert visitor.page.locator(".nsewdrag").bounding_box()["width"] > 100
    visitor.tap(cells(visitor).last).sees(f"got the answer {'W' * 26}…{'W' * 13} (2).")
    assert visitor.page.get_by_test_id("stMain").evaluate("m => m.scrollWidth - m.clientWidth") <= 0


def test_charts_strips_and_flipbooks_download(look):
    visitor = look("compare?show=ranks")
    assert b"<svg" in (svg := visitor.download("SVG", "Cumulative match"))
    assert method_colour("DPCA").lower().encode() in svg
    assert b"DPCA,20," in visitor.download("CSV", "Cumulative match")
    visitor.go("Eigenfaces")
    strip = Image.open(io.BytesIO(visitor.download("PNG", "The training faces")))
    assert strip.width > 2000
    assert np.asarray(strip.convert("L")).std() > 50
    visitor.click("Morph", "tab")
    assert visitor.download("SVG", "Morph").count(b"<image") == 10


def test_a_long_run_can_be_stopped(arrive):
    visitor = arrive()
    visitor.page.goto(f"{visitor.address}/compare?split=Leave+one+out&methods=ICA")
    visitor.page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    visitor.sees("Stopped.")
    visitor.choose("Split", "Odd train, even test").sees("of 200 tests")
