"""The browser, from click to painted, on a fresh server. Every click is that setting's first.

python -m benchmarks.clicks [FACES...]      on ORL, or on imported galleries of these sizes
"""

import shutil
import sys
import tempfile
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import Meter, enlarged, row, spell
from facecore.galleries.orl import orl_frames
from facecore.galleries.storage import to_bytes
from tests.browser.driver import QUIET, Visitor, serve
from tests.helpers import encode, scene

# From the last input event until the element's content has changed and a frame is drawn.
WATCH = """selector => {
    const pieces = document.querySelectorAll("[data-testid=stBidiComponentIsolated]");
    const roots = [document, ...[...pieces].map(piece => piece.shadowRoot)];
    const read = () => roots.map(root => root?.querySelector(selector)).find(Boolean)?.innerHTML;
    const before = read();
    let start = performance.now();  // a file's event does not leave its component
    for (const kind of ["pointerup", "keydown", "change"])
        addEventListener(kind, event => (start = event.timeStamp), { capture: true, once: true });
    window.painted = new Promise(done => {
        const look = () => read() && read() !== before
            ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        look();
    });
}"""


def timed(visitor, act, selector=".cards"):
    visitor.page.evaluate(WATCH, selector)
    act()
    took = visitor.page.evaluate("window.painted") / 1000
    visitor.settle()
    return took


def methods(visitor):
    buttons = visitor.page.locator(".st-key-method")
    names = ("PCA", "90% PCA", "DPCA")
    return [timed(visitor, buttons.get_by_text(name, exact=True).click) for name in names]


def options(visitor, label, names):
    times = []
    for name in names:
        visitor.page.get_by_role("combobox", name=label).click()
        visitor.page.wait_for_timeout(300)
        times.append(
            timed(visitor, visitor.page.get_by_role("option", name=name, exact=True).click)
        )
    return times


def uploads(visitor, positions):
    times = []
    for at in positions:
        grey = scene(orl_frames()[0][at], zoom=18)[:3030]  # 3960 x 3030
        grain = np.random.default_rng(at).integers(0, 9, (*grey.shape, 3), dtype=np.uint8)
        with tempfile.NamedTemporaryFile(suffix=".jpg") as file:
            file.write(encode(np.minimum(grey, 246)[..., None] + grain, "JPEG", quality=92))
            file.flush()
            field = visitor.page.locator("input[type=file]")
            times.append(
                timed(visitor, lambda field=field, file=file: field.set_input_files(file.name))
            )
    return times


def arrival(browser, address, start=None):
    visitor = Visitor(browser, address)
    start = start or time.perf_counter()
    visitor.page.goto(address)
    visitor.page.wait_for_function("document.querySelector('.cards')")
    took = time.perf_counter() - start
    visitor.page.wait_for_selector(".profile")
    return visitor.settle(), took


def summary(times):
    return f"{spell(float(np.median(times)))} ({spell(max(times))})"


def start_up(browser, cache):
    """The first visitor's wait from the server's start, and a later visitor's."""
    start = time.perf_counter()
    with serve(cache) as (address, _):
        first, cold = arrival(browser, address, start)
        first.page.wait_for_timeout(3000)
        first.context.close()
        second, warm = arrival(browser, address)
        second.context.close()
    return cold, warm


def on_orl(browser, cache):
    cold, warm = zip(*(start_up(browser, cache) for _ in range(5)), strict=True)
    row("Server start to a painted result", summary(cold))
    row("The next visitor", summary(warm))
    with serve(cache) as (address, _):
        visitor, _ = arrival(browser, address)
        visitor.page.wait_for_timeout(8000)
        row("Change of method", summary([took for _ in range(5) for took in methods(visitor)]))
        distances = ("Manhattan", "Mahalanobis", "Correlation", "Cosine", "Euclidean")
        row("Change of distance", summary(options(visitor, "Distance", distances)))
        slider, chart = (
            visitor.page.get_by_role("slider", name="Cut-off"),
            ".profile .mark",
        )
        row(
            "Change of cut-off, charts redrawn",
            summary([timed(visitor, lambda: slider.press("ArrowLeft"), chart) for _ in range(5)]),
        )
        row(
            "Change of task",
            summary(
                options(
                    visitor, "Task", ("expression", "glasses", "lighting (simulated)", "person")
                )
            ),
        )
        row("12-megapixel JPEG to verdicts", summary(uploads(visitor, (5, 105, 205, 305, 355))))
        visitor.context.close()


def large(browser, cache, count):
    with serve(cache) as (address, server), Meter(server) as meter:
        visitor = Visitor(browser, address)
        visitor.open("gallery?do=Import+or+open").upload({"g.faces": to_bytes(enlarged(count))})
        visitor.sees("read as a saved gallery")
        opening = timed(visitor, visitor.page.get_by_role("link", name="Recognise").click)
        changes, photos = methods(visitor), uploads(visitor, (5, 15, 25))
        row(f"{count:,}", opening, summary(changes), photos[0], summary(photos[1:]), meter.peak)
        visitor.context.close()


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        if sys.argv[1:]:
            row("Faces", "Open Recognise", "Change of method", "First upload", "Later", "Memory")
        else:
            on_orl(chromium, scratch)
        for count in sys.argv[1:]:
            large(chromium, scratch, int(count))
