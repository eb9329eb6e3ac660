"""Lend one test's browser tab to the next, wiped. A new tab spends seconds compiling scripts."""

from collections import defaultdict

from tests.browser.driver import Visitor

# What these do cannot be wiped, so a tab that has seen one is closed instead.
LASTING = (
    "add_init_script",
    "route",
    "route_web_socket",
    "set_offline",
    "set_viewport_size",
    "close",
)


class Tabs:
    def __init__(self, browser):
        self.browser, self.idle, self.kinds = browser, defaultdict(list), {}

    def lend(self, address, **options):
        kind = repr(sorted(options.items()))
        if self.idle[kind]:
            visitor = self.idle[kind].pop()
            visitor.address, visitor.faults = address, []
            return visitor
        visitor = Visitor(self.browser, address, **options)
        self.kinds[visitor] = kind
        for owner in (visitor.page, visitor.context):
            for name in set(LASTING) & set(dir(owner)):
                setattr(owner, name, self._retiring(visitor, getattr(owner, name)))
        return visitor

    def _retiring(self, visitor, method):
        def call(*arguments, **keywords):
            self.kinds.pop(visitor, None)
            return method(*arguments, **keywords)

        return call

    def take_back(self, visitor):
        page, context = visitor.page, visitor.context
        if visitor not in self.kinds or context.pages != [page] or page.url == "about:blank":
            context.close()
            return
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
        self.idle[self.kinds[visitor]].append(visitor)
