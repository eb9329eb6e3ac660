"""A long wait shows its progress to everyone who shares it, and ends when they have gone."""

import time

import psutil
from playwright.sync_api import expect

from tests.browser.driver import serve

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
