import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CAMERA, LAPTOP, QUIET, film, serve
from tests.browser.tabs import BlankTabs, OpenTabs, new_visitor

# A test's page is gone before optimising its scripts, or tidying its memory, has paid off.
THRIFTY = (
    "--js-flags=--no-turbofan --no-maglev --no-flush-bytecode --no-memory-reducer"
    " --min-semi-space-size=32 --initial-old-space-size=400 --single-threaded-gc",
    "--in-process-gpu",
)


@pytest.fixture(scope="session")
def launch():
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    chromium = os.environ.get("FACECORE_CHROMIUM") or found
    if not chromium:
        pytest.skip("needs Chromium: put it on the PATH or set FACECORE_CHROMIUM")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, *CAMERA, *THRIFTY, *flags]
        )


@pytest.fixture(scope="session")
def browser(launch):
    return launch()


@pytest.fixture(scope="session")
def address(launch, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("cache")) as (url, _):
        yield url


@pytest.fixture(scope="session")
def blank_tabs(browser, address):
    return BlankTabs(browser, address)


@pytest.fixture(scope="session")
def open_tabs(browser, address):
    return OpenTabs(browser, address)


@pytest.fixture
def visitors():
    """Those of this test. None of their pages may raise an error or call another site."""
    yield (visitors := [])
    faults = [visitor.faults.pop() for visitor in visitors for _ in visitor.faults[:]]
    assert faults == []


@pytest.fixture
def look(open_tabs, visitors):
    """Open a link at once, for a test that uploads, stores and stops nothing."""

    def look(link="", size=LAPTOP):
        visitors.append(open_tabs.show(link, size))
        return visitors[-1]

    return look


@pytest.fixture
def arrive(request, launch, browser, visitors, tmp_path):
    with ExitStack() as leaving:

        def arrive(url=None, camera=None, size=LAPTOP):
            """`camera` is a list of frames of one size, which the camera shows in a loop."""
            if url is None and camera is None:
                visitor = leaving.enter_context(request.getfixturevalue("blank_tabs").lend(size))
            else:
                own = browser
                if camera is not None:
                    reel = film(camera, tmp_path / f"camera-{len(visitors)}.mjpeg")
                    own = launch(reel)
                    leaving.callback(own.close)
                url = url or request.getfixturevalue("address")
                visitor = new_visitor(own, url, size=size)
                leaving.callback(visitor.context.close)
            visitors.append(visitor)
            return visitor

        yield arrive
