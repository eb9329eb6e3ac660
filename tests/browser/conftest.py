import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CAMERA, QUIET, Visitor, film, serve
from tests.mirror import mirror


@pytest.fixture(scope="session")
def launch():
    chromium = os.environ.get("FACECORE_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium: put it on the PATH or set FACECORE_CHROMIUM")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, *CAMERA, *flags]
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


@pytest.fixture
def arrive(launch, browser, request, tmp_path):
    visitors, filmed = [], []

    def arrive(url=None, camera=None, **options):
        """`camera` is a list of frames of one size, which the visitor's camera shows in a loop."""
        if camera is not None:
            filmed.append(launch(film(camera, tmp_path / f"camera-{len(filmed)}.mjpeg")))
        url = url or request.getfixturevalue("address")
        visitors.append(Visitor(browser if camera is None else filmed[-1], url, **options))
        return visitors[-1]

    yield arrive
    for opened in (*(visitor.context for visitor in visitors), *filmed):
        opened.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
