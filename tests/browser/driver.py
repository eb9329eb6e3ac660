"""Start the real app, and act in it as a visitor does. The benchmarks use this too."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--no-proxy-server",
    "--host-resolver-rules=MAP faces.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
LAPTOP, PHONE = (1366, 768), (390, 844)
CAMERA = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
# Counts the polls since the page and the server last spoke, and notes a question left unanswered.
LISTEN = """{ window.rest = window.askedAt = 0;
const send = WebSocket.prototype.send, heard = () => (window.rest = window.askedAt = 0);
WebSocket.prototype.send = function (message) {
    window.askedAt = Date.now();
    this.addEventListener("message", heard);
    send.call(this, message);
} }"""
STAY_LOCAL = """new PerformanceObserver((seen) => seen.getEntries().forEach(({ name }) => {
    if (new URL(name).origin !== location.origin) throw Error(`a request left the server: ${name}`);
})).observe({ type: "resource" });"""
FOLLOW = """(address) => {
    history.pushState({}, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
RESTED = """(polls) => {
    const busy = Date.now() - window.askedAt < 3000
        || !document.querySelector("[data-test-script-state=notRunning]")
        || document.querySelector("[data-testid=stSkeleton]");
    window.rest = busy ? 0 : (window.rest || 0) + 1;
    if (window.rest <= polls) return false;
    window.rest = 0;
    if (document.querySelector("[data-testid=stException]")) throw Error("the page crashed");
    return true;
}"""
expect.set_options(timeout=20_000)


def free_port():
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return spare.getsockname()[1]


def wait_for(port, process):
    """Return once the process listens, or has ended."""
    for _ in range(3000):
        with socket.socket() as knock:
            if knock.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                return
        time.sleep(0.02)


@contextmanager
def serve(cache, command=("facecore", "app"), cwd=None, output=None, port=None, **environment):
    """Yield the address and process of a fresh server. What it printed joins the list `output`."""
    port = port or free_port()
    flags = ["--server.headless", "true", "--server.port", str(port)]
    env = {**os.environ, "FACECORE_CACHE": str(cache), "no_proxy": "127.0.0.1", **environment}
    with tempfile.TemporaryDirectory() as elsewhere, tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", *command, *flags],
            cwd=cwd or elsewhere,
            env=env,
            stdout=log,
            stderr=log,
        )
        try:
            wait_for(port, server)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()
            server.wait()
            log.seek(0)
            printed = log.read()
        assert "Traceback" not in printed, printed
        if output is not None:
            output.append(printed)
        assert not list(Path(elsewhere).iterdir()), "the app wrote into its working folder"


def film(frames, path):
    """Write grey or RGB arrays as a film, and return the flag that plays it to the camera."""
    with path.open("wb") as file:
        for frame in frames:
            Image.fromarray(frame).convert("RGB").save(file, "JPEG", quality=92)
    return f"--use-file-for-fake-video-capture={path}"


class Visitor:
    def __init__(self, browser, address, size=LAPTOP, **options):
        """At the size PHONE, the visitor has a touch screen and no mouse."""
        self.address, self.touches = address, size == PHONE
        if self.touches:
            options = {"has_touch": True, "is_mobile": True, **options}
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.context.add_init_script(LISTEN + STAY_LOCAL)
        self.page = self.context.new_page()
        self.page.set_default_timeout(30_000)
        self.faults, self.meddling = [], ExitStack()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))

    def before_each_page(self, script):
        self.meddling.enter_context(self.context.add_init_script(script))
        return self

    def overhear(self):
        """Return a list that gathers every message from the server."""
        received = []

        def listen(socket):
            socket.on("framereceived", lambda data: received.append(data))

        self.page.on("websocket", listen)
        self.meddling.callback(self.page.remove_listener, "websocket", listen)
        return received

    def open(self, link=""):
        self.page.goto(f"{self.address}/{link}")
        self.page.wait_for_selector("h1, [data-testid=stAlert]")
        return self.settle(0.3)  # the browser's stored galleries arrive after the first run

    def follow(self, link=""):
        """Go to a link as the top bar does, without loading the app again."""
        self.page.evaluate(FOLLOW, f"{self.address}/{link}")
        return self.settle()

    def settle(self, seconds=0.12):
        """Wait until the script has rested for a moment, and check that it did not crash."""
        self.page.wait_for_function(RESTED, arg=seconds / 0.02, polling=20, timeout=120_000)
        return self

    @property
    def link(self):
        return self.page.url.removeprefix(f"{self.address}/")

    def back(self):
        self.page.go_back()
        return self.settle()

    def forward(self):
        self.page.go_forward()
        return self.settle()

    def reload(self):
        return self.open(self.link)

    def tap(self, target):
        """Press the middle of something, with a finger or the mouse, whatever lies over it."""
        box, before = target.bounding_box(), None
        while box != before:  # a chart moves while it makes room for its labels
            target.scroll_into_view_if_needed()
            self.page.wait_for_timeout(200)
            box, before = target.bounding_box(), box
        place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        (self.page.touchscreen.tap if self.touches else self.page.mouse.click)(*place)
        return self.settle()

    def click(self, name, role="button"):
        target = self.page.get_by_role(role, name=name).first
        target.tap() if self.touches else target.click()
        return self.settle()

    def go(self, title):
        link = self.page.get_by_role("link", name=title, exact=True)
        if not link.count():
            self.page.locator(".bar summary").click()
        link.first.click()
        expect(self.page.locator("h1")).to_have_text(title)
        return self.settle()

    def method(self, name):
        self.page.locator(".st-key-method").get_by_text(name, exact=True).click()
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def type(self, label, text):
        self.page.get_by_role("textbox", name=label).fill(text)
        self.page.keyboard.press("Tab")
        return self.settle()

    def upload(self, files):
        payload = [
            {"name": n, "mimeType": "application/octet-stream", "buffer": c}
            for n, c in files.items()
        ]
        self.page.locator("input[type=file]").first.set_input_files(payload)
        return self.settle(0.6)

    def download(self, name, figure=None):
        """Press a download button or, for a `figure` by its title, a link in its menu."""
        with self.page.expect_download() as download:
            if figure:
                opener = self.page.get_by_label(f"Download {figure}")
                opener.click()
                self.page.get_by_role("link", name=name, exact=True).click()
                opener.click()
            else:
                self.page.get_by_role("button", name=name).first.click()
        self.settle()
        return download.value.path().read_bytes()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_text(title, exact=True))

    def hears(self, name, method=None):
        """The plain answer names someone, or with None nobody; or else a method's card does."""
        if method:
            expect(self.card(method).locator(".name")).to_have_text(name)
        else:
            words = f"This is {name}" if name else re.compile("^(Not sure|Nobody I know)")
            expect(self.page.locator(".headline")).to_have_text(words)
