"""Lend one test's browser tab to the next. A new tab spends seconds loading the app."""

from collections import defaultdict
from contextlib import contextmanager

from tests.browser.driver import PHONE, Visitor

# Drawing every frame of a fade takes a tenth of a click.
NO_FADING = """{ const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { transition: none !important; animation: none !important }");
document.adoptedStyleSheets = [sheet]; }"""  # noqa: E501


def new_visitor(browser, address, **options):
    visitor = Visitor(browser, address, **options)
    visitor.context.add_init_script(NO_FADING)
    return visitor


class BlankTabs:
    """Tabs with no page, history or storage. Only their compiled scripts remain."""

    def __init__(self, browser, address):
        self.browser, self.address, self.idle = browser, address, defaultdict(list)

    @contextmanager
    def lend(self, size):
        idle = self.idle[size]
        visitor = idle.pop() if idle else new_visitor(self.browser, self.address, size=size)
        yield visitor
        _wipe(visitor)
        idle.append(visitor)


class OpenTabs:
    """A light laptop and a dark phone that stay on the app. A link sets their whole view."""

    def __init__(self, browser, address):
        self.browser, self.address, self.visitors = browser, address, {}

    def show(self, link, size):
        if size in self.visitors:
            return self.visitors[size].follow(link)
        scheme = "dark" if size == PHONE else "light"
        visitor = new_visitor(self.browser, self.address, size=size, color_scheme=scheme)
        self.visitors[size] = visitor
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
