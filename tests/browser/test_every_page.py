"""Every view, on small and large screens and galleries: no crash, overflow or axe finding."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from facecore.ui.places import PLACES
from tests.browser.driver import LAPTOP, PHONE

OURS = ".fc, [data-testid=stBidiComponentIsolated]"
ROOT = Path(__file__).parents[2]
AUDIT = """async (ours) => {
    const found = await axe.run({ resultTypes: ["violations"], elementRef: true });
    const isOurs = (node) => (node.getRootNode().host ?? node).closest(ours);
    const faults = found.violations.flatMap(({ id, nodes }) => nodes
        .filter(({ impact, element }) => /serious|critical/.test(impact) || isOurs(element))
        .map(({ html }) => [id, html.slice(0, 200)]));
    const main = document.querySelector("[data-testid=stMain]");
    if (main.scrollWidth > main.clientWidth) faults.push(["scrolls sideways"]);
    if (!found.passes.length) faults.push(["nothing was checked"]);
    return faults;
}"""


def each_tab(visitor):
    tabs = visitor.page.get_by_role("tab")
    yield
    for number in range(1, tabs.count()):
        tabs.nth(number).click()
        visitor.settle()
        yield


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_every_view_is_accessible_and_fits(look, size):
    """Our own markup has no axe finding at all, and the whole page no serious one."""
    assert {place.file for place in PLACES} == {page.stem for page in ROOT.glob("pages/*.py")}
    visitor, faults = look(size=size), []
    visitor.page.evaluate(Axe().axe_script)
    for place in PLACES:
        for _ in each_tab(visitor.go(place.title)):
            faults += [(visitor.link, *fault) for fault in visitor.page.evaluate(AUDIT, OURS)]
    assert not faults, "\n".join(map(str, faults))
