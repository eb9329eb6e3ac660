"""A long wait shows its progress to everyone who shares it, and ends when they have gone.

What would not fit in memory is refused.
"""

import time
from dataclasses import replace
from http.client import HTTPConnection

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from facecore.galleries.framing import Framing
from facecore.galleries.storage import to_bytes
from tests.browser.driver import serve
from tests.helpers import encode, written

SLOW = "compare?methods=slow&split=leave-one-out"
# Minutes of work that keep the server measurably busy, but leave the cores to other tests.
PLUGIN = """
import time
from facecore import Recipe

def slowly(probes, faces):
    until = time.thread_time() + 0.03
    while time.thread_time() < until:
        pass
    time.sleep(0.15)
    return abs(probes[:, :1] - faces[:, 0])

RECIPES = {"Slow": Recipe(features="dct", subspace="none", distance=slowly)}
"""


@pytest.fixture(scope="module")
def small_server(browser, tmp_path_factory):
    folder = written(tmp_path_factory.mktemp("waiting"), {"slow.py": PLUGIN.encode()})
    command = ("facecore", "app", "--plugin", str(folder / "slow.py"))
    with serve(folder, command, FACECORE_MEMORY_GB="0.8") as running:
        yield running


def rests_within(server, seconds):
    process, deadline = psutil.Process(server.pid), time.monotonic() + seconds
    while time.monotonic() < deadline:
        if process.cpu_percent(0.5) < 3:
            return True
    return False


def test_two_visitors_share_a_wait_and_it_ends_with_the_last(arrive, small_server):
    address, server = small_server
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


def test_a_server_that_is_short_of_memory_refuses_large_uploads_and_goes_on(
    arrive, orl, small_server
):
    blank = np.zeros((3000, 256, 256), np.uint8)  # 200 MB, in a file of 1 MB
    large = replace(
        orl, images=blank, photos=(orl.photos * 8)[:3000], framing=Framing.of_faces((256, 256))
    )
    address, _ = small_server
    visitor = arrive(address).open("gallery?do=open").upload({"large.faces": to_bytes(large)})
    visitor.sees("This needs about 0.6 GB")
    visitor.go("Recognise").upload({"giant.png": encode(np.zeros((8900, 8900), np.uint8))})
    visitor.sees("giant.png: This needs about 0.6 GB")
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    length = {"Content-Length": str(290 * 10**6)}
    connection.request("POST", "/inbox/any", (bytes(10**6) for _ in range(290)), length)
    assert b"This needs about 0.6 GB" in connection.getresponse().read()
    visitor.method("PCA").hears("s5", "Full PCA")
