"""The rankings board, from click to painted, on ORL and on larger galleries.

python -m benchmarks.board [FACES...]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.clicks import summary
from benchmarks.common import enlarged, row
from facecore import save_gallery
from tests.browser.driver import QUIET, Visitor, serve

# From the input event until the element's content has changed and a frame is drawn.
WATCH = """element => {
    const before = element.innerHTML;
    let start;
    for (const kind of ["pointerup", "keydown"])
        addEventListener(kind, event => (start = event.timeStamp), { capture: true, once: true });
    window.painted = new Promise(done => {
        const look = () => element.innerHTML !== before
            ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        look();
    });
}"""


def timed(visitor, selector, acts):
    times = []
    for act in acts:
        visitor.page.locator(selector).evaluate(WATCH)
        act()
        times.append(visitor.page.evaluate("window.painted") / 1000)
        visitor.settle()
    return summary(times)


def measure(visitor):
    page = visitor.open("rankings").page
    page.locator(".seen img").first.wait_for(timeout=120_000)
    count = page.locator(".rest").first.inner_text().lstrip("… ")
    tiles = [page.locator(".row0 .tile").nth(n) for n in range(1, 8)]
    slider = page.get_by_role("slider", name="Keep the first by SVM weight")
    row(
        count,
        timed(visitor, ".outcome", [tile.get_by_role("checkbox").click for tile in tiles]),
        timed(visitor, ".outcome", [partial(slider.press, "ArrowRight")] * 7),
        timed(visitor, ".outcome", [partial(slider.press, key) for key in ("End", "ArrowLeft")]),
        timed(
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
