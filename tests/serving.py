"""Real servers and a real browser, on free loopback ports. The benchmarks use these too."""

import functools
import http.server
import json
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

from websockets.sync.client import connect

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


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


def panel_server():
    port = free_port()
    command = [BIN / "panel", "serve", "app", "--port", port, "--address", "127.0.0.1"]
    server = Server(command, port, "/app/metadata", quiet=True)
    # With no further flags, Panel opens its socket to this name alone.
    server.url = f"http://localhost:{port}"
    return server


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


def launch_chromium(playwright):
    """The Chromium on PATH, else Playwright's own, else None."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = next(found, playwright.chromium.executable_path)
    return playwright.chromium.launch(executable_path=path) if Path(path).exists() else None


class LiveVisitor:
    """A live visitor without a browser, speaking Bokeh's protocol to the page's bridge."""

    def __init__(self, socket):
        self.socket, self.asked = socket, 0
        self.receive()
        self.send("PULL-DOC-REQ", {})
        self.document = self.receive()["doc"]
        self.bridge = next(root["id"] for root in self.document["roots"] if "ESM" in root["name"])

    def send(self, kind, content):
        for part in ({"msgid": str(self.asked), "msgtype": kind}, {}, content):
            self.socket.send(json.dumps(part))

    def receive(self):
        return [json.loads(self.socket.recv(120)) for _ in range(3)][-1]

    def ask(self, **message):
        self.asked += 1
        values = {"model": {"id": self.bridge}, "data": json.dumps({**message, "id": self.asked})}
        event = {"type": "event", "name": "data_event", "values": values}
        self.send(
            "PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]}
        )
        while True:
            for sent in self.receive().get("events", []):
                reply = json.loads(dict(sent["msg_data"]["values"]["entries"])["data"])
                if "progress" not in reply:
                    return reply


@contextmanager
def join_live(url, origin=None, query="", page_from=None):
    page = get((page_from or url) + "/app?view=playground" + query)[2].decode()
    token = re.search(r'"token":\s*"(.*?)"', page)[1]
    origin = origin or "/".join(url.split("/")[:3])
    with connect(
        f"ws{url[4:]}/app/ws", origin=origin, subprotocols=["bokeh", token], max_size=None, open_timeout=120
    ) as socket:
        yield LiveVisitor(socket)
