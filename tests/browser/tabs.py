"""Lend one test's browser tab to the next. A new tab spends seconds loading the app."""

from collections import defaultdict
from contextlib import contextmanager

from tests.browser.driver import Visitor

# Drawing every frame of a fade takes a tenth of a click.
NO_FADING = """{ const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { transition: none !important; animation: none !important }");
document.adoptedStyleSheets = [sheet]; }"""  # noqa: E501


def new_visitor(browser, address, **options):
    visitor = Visitor(browser, address, **options)
    visitor.context.add_init_script(NO_FADING)
    return visitor


class Tabs:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.wiped, self.on_the_app = defaultdict(list), {}

    @contextmanager
    def blank(self, size):
        """A tab with no page, history or storage. Only its compiled scripts remain."""
        idle = self.wiped[size]
        visitor = idle.pop() if idle else new_visitor(self.browser, self.address, size=size)
        yield visitor
        _wipe(visitor)
        idle.append(visitor)

    def showing(self, link, size):
        """A tab that stays on the app. Its view is all in the address, so a link resets it."""
        if size in self.on_the_app:
            return self.on_the_app[size].follow(link)
        visitor = self.on_the_app[size] = new_visitor(self.browser, self.address, size=size)
        return visitor.open(link)


def _wipe(visitor):
    page, context = visitor.page, visitor.context
    visitor.meddling.close()
    page.unroute_all()
    for other in context.pages[1:]:
        other.close()
    # A page with no script, on the same site: leaving it would lose the compiled code.
    page.goto(f"{visitor.address}/_stcore/health")
    page.evaluate("sessionStorage.clear()")
    tools = context.new_cdp_session(page)
    tools.send(
        "Storage.clearDataForOrigin",
        {"origin": visitor.address, "storageTypes": "cookies,local_storage,indexeddb"},
    )
    tools.send("Page.resetNavigationHistory")
    tools.detach()
