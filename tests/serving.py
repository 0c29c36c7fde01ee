"""Real servers and a real browser, on free loopback ports. The benchmarks use these too."""

import functools
import http.server
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
# Each window would start two more processes for these, which cost a third as much as our page.
UNUSED_FEATURES = "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def get(url, **headers):
    """The status, headers and body, whatever the status."""
    try:
        response = urllib.request.urlopen(urllib.request.Request(url, headers=headers), timeout=120)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read()


def until(condition, seconds=60, every=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(every)
    return result


class Server:
    """A command that serves on `port`, and can be stopped and started again."""

    def __init__(self, command, port, ready, prefix="", env=None, quiet=False):
        self.command, self.port, self.ready = [str(word) for word in command], port, ready
        self.url = f"http://127.0.0.1:{port}{prefix}"
        self.env, self.quiet = {**os.environ, **(env or {})}, quiet

    def launch(self):
        errors = subprocess.DEVNULL if self.quiet else None
        self.process = subprocess.Popen(
            self.command, cwd=ROOT, env=self.env, stdout=subprocess.DEVNULL, stderr=errors
        )

    def is_up(self):
        assert self.process.poll() is None, f"{self.command[0]} ended"
        try:
            return get(self.url + self.ready)[0] == 200
        except OSError:
            return False

    def start(self):
        self.launch()
        until(self.is_up, 120, 0.01)
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


def polyplay_server(*options, prefix="", **settings):
    port = free_port()
    command = [BIN / "polyplay", "serve", "--port", port, "--no-browser", "--prefix", prefix, *options]
    return Server(command, port, "/health", prefix, **settings)


@contextmanager
def static_host(folder):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=folder)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://localhost:{host.server_port}"
        host.shutdown()


def launch_chromium(playwright, *flags):
    """The Chromium on PATH, else Playwright's own, else None."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = next(found, playwright.chromium.executable_path)
    if not Path(path).exists():
        return None
    # A second list would replace Playwright's own, which keeps the browser from calling its makers.
    probe = playwright.chromium.launch(executable_path=path)
    line = probe.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    probe.close()
    disabled = re.findall(r"--disable-features=\S+", line)[-1]
    return playwright.chromium.launch(executable_path=path, args=[f"{disabled},{UNUSED_FEATURES}", *flags])
