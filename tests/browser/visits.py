"""Open pages as new visitors, and collect whatever goes wrong in the browser or on the server."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from scripts.harness import settle
from tests.browser.tab import Tab


class Visits:
    """One test's visits. They go through `network`, so that every server has the idle tabs' address."""

    def __init__(self, profile, idle_tabs, network, server):
        self._profile, self._idle, self._network, self._server = profile, idle_tabs, network, server
        self._tabs, self._faults, self._logs = [], [], {}

    def open(self, path="", *, at=None, direct=False, locale=None, width=1366, **query):
        """`at` is another server. A `direct` visit loads a new tab from the server's own address."""
        server = at or self._server
        self.watch(server)
        if not self._tabs:
            self._network.lead_to(server)
        direct = direct or self._network.target != server
        url = (server if direct else self._network).url
        tab = self._idle.pop() if self._idle and not direct else Tab(self._profile)
        listeners = {
            "pageerror": lambda error: self._faults.append(error),
            "request": lambda request: self._check_host(request.url, url),
        }
        for event, listener in listeners.items():
            tab.page.on(event, listener)
        self._tabs.append((tab, listeners))
        tab.arrive(f"{url}/{path}" + (f"?{urlencode(query)}" if query else ""), width, locale)
        expect(tab.page.get_by_role("heading", level=1)).to_be_visible()
        settle(tab.page)
        return tab.page

    def reopen(self, page, path, storage):
        """As a new visitor, whose tab has kept these items."""
        page.evaluate("testTab.leave()")
        page.evaluate(
            "([url, items]) => testTab.arrive(url, items)", [f"{self._network.url}/{path}", storage]
        )
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        settle(page)

    def watch(self, server):
        """From now on, an exception in its log is a fault."""
        self._logs.setdefault(server, len(server.output()))

    def end(self, keep_tabs=True):
        """Every fault: exceptions on a page or in a server's log, and requests to another host."""
        self._profile.set_offline(False)
        # The first, which is the most used, ends up on top.
        for tab, listeners in reversed(self._tabs):
            if not tab.page.is_closed():
                self._faults += tab.page.get_by_test_id("stException").all_inner_texts()
                for event, listener in listeners.items():
                    tab.page.remove_listener(event, listener)
                if keep_tabs and tab.leave(self._network.url):
                    self._idle.append(tab)
                else:
                    tab.page.close()
        self._profile.clear_cookies(name="tokenprism")
        outputs = (server.output()[start:] for server, start in self._logs.items())
        return self._faults + [output for output in outputs if "Traceback" in output]

    def _check_host(self, requested, own):
        if not requested.startswith((own, f"blob:{own}", "data:")):
            self._faults.append(requested)
