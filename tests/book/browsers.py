"""Chromium and Firefox behind the same few calls, and the checks of a page's layout."""

import json
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

#: A script for the first words of whatever is cut off at the side with no hint that it scrolls.
CUT_OFF = """[...document.querySelectorAll('.bd-article :is(table, div.math mjx-math)')].filter((item) => {
    const box = item.closest('.table-scroll, .pst-scrollable-table-container, div.math');
    const edge = Math.min(box.getBoundingClientRect().right, innerWidth);
    const hinted = box.previousElementSibling?.matches('.scroll-hint:not([hidden])');
    return item.checkVisibility() && item.getBoundingClientRect().right > edge + 2 && !hinted;
}).map((item) => item.parentElement.textContent.trim().slice(0, 40))"""


def eventually(condition, seconds=20):
    """Wait until ``condition()`` is true."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Chromium:
    def __init__(self, visit, downloads):
        self.visit = visit
        self.downloads = downloads

    def open(self, path, query="", width=1280):
        self.page = self.visit(path, query, width)
        self.page.on("download", lambda file: file.save_as(self.downloads / file.suggested_filename))

    def evaluate(self, script):
        return self.page.evaluate(script)


class Firefox:
    """Speaks WebDriver BiDi, since Playwright needs commands that only its own build of Firefox has."""

    def __init__(self, socket, downloads):
        self.socket = socket
        self.downloads = downloads
        self.errors = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self.tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, path, query="", width=1280):
        self._send("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": 900})
        self._send("browsingContext.navigate", context=self.tab, url=path.as_uri() + query, wait="complete")

    def evaluate(self, script):
        expression = f"JSON.stringify(({script}) ?? null)"
        target = {"context": self.tab}
        done = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=False, userActivation=True
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def _send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def running_firefox(program, profile, downloads):
    """A headless Firefox that works offline, with an empty ``profile``."""
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--offline", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announcement = profile / "WebDriverBiDiServer.json"
            eventually(lambda: announcement.exists() and announcement.stat().st_size, seconds=90)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announcement.read_text()))
            with closing(websocket.create_connection(address, timeout=90, suppress_origin=True)) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
