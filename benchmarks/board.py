"""The rankings board, from click to painted, on ORL and on larger galleries.

python -m benchmarks.board [FACES...]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.clicks import summary, timed
from benchmarks.common import enlarged, row
from facecore import save_gallery
from tests.browser.driver import QUIET, Visitor, serve


def times(visitor, selector, acts):
    return summary([timed(visitor, act, selector) for act in acts])


def measure(visitor):
    page = visitor.open("rankings").page
    page.locator(".seen img").first.wait_for(timeout=120_000)
    count = page.locator(".rest").first.inner_text().lstrip("… ")
    tiles = [page.locator(".row0 .tile").nth(n) for n in range(1, 8)]
    slider = page.get_by_role("slider", name="Keep the first by SVM weight")
    row(
        count,
        times(visitor, ".outcome", [tile.get_by_role("checkbox").click for tile in tiles]),
        times(visitor, ".outcome", [partial(slider.press, "ArrowRight")] * 7),
        times(visitor, ".outcome", [partial(slider.press, key) for key in ("End", "ArrowLeft")]),
        times(
            visitor, ".st-key-close-up", [tile.get_by_role("button").click for tile in tiles[3:6]]
        ),
    )


if __name__ == "__main__":
    row("Components", "Switch one", "Take the first few", "Take nearly all", "Open a close-up")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for faces in map(int, sys.argv[1:] or (400, 2160)):
            save_gallery(enlarged(faces), path := Path(scratch, f"{faces}.faces"))
            with serve(scratch, ("facecore", "app", "--gallery", str(path))) as (address, _):
                visitor = Visitor(chromium, address)
                measure(visitor)
                visitor.context.close()
