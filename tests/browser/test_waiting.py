"""A long wait shows its progress to everyone who shares it, and ends when they have gone.

What would not fit in memory is refused.
"""

import time
from dataclasses import replace
from http.client import HTTPConnection

import numpy as np
import psutil
from playwright.sync_api import expect

from facecore.galleries.framing import Framing
from facecore.galleries.storage import to_bytes
from tests.browser.driver import serve
from tests.helpers import encode

SLOW = "compare?methods=ica,svm,cca&split=leave-one-out"


def rests_within(server, seconds):
    process, deadline = psutil.Process(server.pid), time.monotonic() + seconds
    while time.monotonic() < deadline:
        if process.cpu_percent(0.5) < 3:
            return True
    return False


def test_two_visitors_share_a_wait_and_it_ends_with_the_last(arrive, tmp_path):
    with serve(tmp_path) as (address, server):
        first, second = arrive(address), arrive(address)
        for visitor in (first, second):
            visitor.page.goto(f"{address}/{SLOW}")
            expect(visitor.page.get_by_role("progressbar", name="Comparing")).to_be_visible()
        first.page.locator(".st-key-waiting").get_by_role("button", name="Stop").click()
        first.sees("Stopped.")
        assert not rests_within(server, 3)
        second.page.close()
        assert rests_within(server, 15)
        first.page.get_by_role("button", name="Run again").click()
        expect(first.page.get_by_role("progressbar", name="Comparing")).to_be_visible()


def test_a_server_that_is_short_of_memory_refuses_large_uploads_and_goes_on(arrive, orl, tmp_path):
    blank = np.zeros((3000, 256, 256), np.uint8)  # 200 MB, in a file of 1 MB
    large = replace(
        orl, images=blank, photos=(orl.photos * 8)[:3000], framing=Framing.of_faces((256, 256))
    )
    with serve(tmp_path, FACECORE_MEMORY_GB="0.8") as (address, _):
        visitor = arrive(address).open("gallery?do=open").upload({"large.faces": to_bytes(large)})
        visitor.sees("This needs about 0.6 GB")
        visitor.go("Recognise").upload({"giant.png": encode(np.zeros((8900, 8900), np.uint8))})
        visitor.sees("giant.png: This needs about 0.6 GB")
        connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
        length = {"Content-Length": str(290 * 10**6)}
        connection.request("POST", "/inbox/any", (bytes(10**6) for _ in range(290)), length)
        assert b"This needs about 0.6 GB" in connection.getresponse().read()
        visitor.method("PCA").hears("s5", "Full PCA")
