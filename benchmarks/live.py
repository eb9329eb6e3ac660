"""Live mode in Chromium, on the same cores as the server, with a 640x480 fake camera.

python -m benchmarks.live [SECONDS]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.common import row
from facecore.galleries.orl import orl_frames
from tests.browser.driver import CAMERA, QUIET, Visitor, film, serve
from tests.helpers import scene


def swaying(photos):
    """A second of each photo, mirrored so that it is new to the gallery, in a grainy video."""
    random = np.random.default_rng(0)
    for photo in photos:
        for phase in np.linspace(0, 2 * np.pi, 30, endpoint=False):
            frame = np.roll(
                scene(photo[:, ::-1], tilt=6 * np.sin(phase)), int(30 * np.cos(phase)), 1
            )
            frame = np.asarray(Image.fromarray(frame).resize((640, 480)))
            yield np.clip(frame + random.normal(0, 3, frame.shape), 0, 255).astype(np.uint8)


def watch(visitor, server, seconds):
    """Answers a second, and the server's processor time for each."""

    def reading():
        answers = int(visitor.page.locator(".live").get_attribute("data-answers"))
        return np.array([answers, time.perf_counter(), sum(server.cpu_times()[:2])])

    visitor.click("Live camera").page.locator(".live .box span:not(:empty)").wait_for()
    before = reading()
    visitor.page.wait_for_timeout(1000 * seconds)
    answers, elapsed, busy = reading() - before
    visitor.click("Stop the camera")
    return f"{answers / elapsed:.1f}", float(busy / answers)


def main(browser, address, server, seconds):
    visitor = Visitor(browser, address).open()
    row("Gallery", "Answers a second", "Server time an answer")
    row("ORL", *watch(visitor, server, seconds))
    row("ORL, looking at edges", *watch(visitor.open("?features=edges"), server, seconds))
    visitor.open().click("Teach it your face").type("Name", "Ada")
    start = time.perf_counter()
    visitor.page.get_by_role("button", name="Take photos").click()
    visitor.page.get_by_role("button", name="Live camera").click(timeout=60_000)
    visitor.page.locator(".live .box span:not(:empty)").wait_for()
    taught = time.perf_counter() - start
    row("ORL and one visitor", *watch(visitor.click("Stop the camera"), server, seconds))
    row("From Take photos to an answer on the video", taught)


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        camera = film(swaying(orl_frames()[0][60:64]), Path(scratch, "camera.mjpeg"))
        flags = [*QUIET, *CAMERA, camera]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        with serve(scratch) as (url, process):
            main(
                chromium,
                url,
                psutil.Process(process.pid),
                float(sys.argv[1]) if sys.argv[1:] else 10,
            )
