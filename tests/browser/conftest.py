import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CAMERA, QUIET, Visitor, film, serve
from tests.browser.tabs import Tabs
from tests.mirror import mirror

# A test's page is gone before optimising its scripts has paid for itself.
UNOPTIMISED = "--js-flags=--no-turbofan --no-maglev"


@pytest.fixture(scope="session")
def launch():
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    chromium = os.environ.get("FACECORE_CHROMIUM") or found
    if not chromium:
        pytest.skip("needs Chromium: put it on the PATH or set FACECORE_CHROMIUM")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, *CAMERA, UNOPTIMISED, *flags]
        )


@pytest.fixture(scope="session")
def browser(launch):
    return launch()


@pytest.fixture(scope="session")
def offered():
    """The files that the download mirror has; a test may add to them."""
    return {}


@pytest.fixture(scope="session")
def address(browser, offered, tmp_path_factory):
    with (
        mirror(offered) as site,
        serve(tmp_path_factory.mktemp("cache"), FACECORE_MIRROR=site) as (url, _),
    ):
        yield url


@pytest.fixture(scope="session")
def tabs(browser):
    return Tabs(browser)


@pytest.fixture
def arrive(launch, tabs, address, tmp_path):
    visitors = []
    with ExitStack() as leaving:

        def arrive(url=address, camera=None, **options):
            """`camera` is a list of frames of one size, which the camera shows in a loop."""
            if camera is None and url == address:
                visitor = tabs.lend(url, **options)
                leaving.callback(tabs.take_back, visitor)
            else:
                browser = tabs.browser
                if camera is not None:
                    browser = launch(film(camera, tmp_path / f"camera-{len(visitors)}.mjpeg"))
                    leaving.callback(browser.close)
                visitor = Visitor(browser, url, **options)
                leaving.callback(visitor.context.close)
            visitors.append(visitor)
            return visitor

        yield arrive
        faults = [fault for visitor in visitors for fault in visitor.faults]
    assert faults == []
