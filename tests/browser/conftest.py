import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CAMERA, QUIET, Visitor, serve
from tests.mirror import mirror


@pytest.fixture(scope="package")
def browser():
    chromium = os.environ.get("FACECORE_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium: put it on the PATH or set FACECORE_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + CAMERA)


@pytest.fixture(scope="package")
def offered():
    """The files that the download mirror has; a test may add to them."""
    return {}


@pytest.fixture(scope="package")
def address(browser, offered, tmp_path_factory):
    with (
        mirror(offered) as site,
        serve(tmp_path_factory.mktemp("cache"), FACECORE_MIRROR=site) as (url, _),
    ):
        yield url


@pytest.fixture
def arrive(browser, request):
    visitors = []

    def arrive(url=None, **options):
        visitors.append(Visitor(browser, url or request.getfixturevalue("address"), **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
        assert visitor.faults == []
