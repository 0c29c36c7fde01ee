"""Passing live visitors on to the Panel process, so that they never hold up a prebuilt page."""

import asyncio
import contextlib
import gzip
from typing import ClassVar

from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest, HTTPResponse
from tornado.web import HTTPError
from tornado.websocket import (
    WebSocketClientConnection,
    WebSocketClosedError,
    WebSocketHandler,
    websocket_connect,
)

from polyplay.app.server.backstage import Backstage
from polyplay.app.server.prebuilt import FOR_EVER, Handler
from polyplay.app.server.processes import MAX_MESSAGE, TRUSTED_ORIGIN
from polyplay.app.server.shelf import Shelf

_KEPT_BUNDLES = 64


class RelayHandler(Handler):
    def initialize(self, backstage: Backstage, shelf: Shelf) -> None:
        self.backstage, self.shelf = backstage, shelf

    async def get(self) -> None:
        self.send_gzipped(*await self.fetch(str(self.request.uri)), "no-store")

    async def fetch(self, uri: str) -> tuple[bytes, str]:
        """Panel's answer, gzipped, and its type."""
        url = f"http://{await self.backstage.host()}{uri}"
        try:
            response: HTTPResponse = await AsyncHTTPClient().fetch(
                url, connect_timeout=120, request_timeout=120
            )
        except (HTTPClientError, OSError) as error:
            raise HTTPError(404 if getattr(error, "code", None) in (403, 404) else 502) from None
        return await asyncio.to_thread(gzip.compress, response.body, 5), response.headers["Content-Type"]


class LivePageHandler(RelayHandler):
    async def get(self) -> None:
        if self.backstage.admit():
            return await super().get()
        view = self.get_argument("view", "")
        page = view if f"{view}.html" in await self.shelf.paths() else ""
        self.set_status(503)
        self.set_header("Retry-After", "30")
        self.send_notice(
            "The live app is full",
            f"It holds {self.backstage.capacity} at a time. The prebuilt page has the same dials and room "
            "for everyone; it lacks only uploads and dragging.",
            f"{self.backstage.prefix}/{page}?{self.request.query}",
            "Open the prebuilt page",
        )


class BundleHandler(RelayHandler):
    """Panel's and Bokeh's own files, which Panel would send uncompressed."""

    _bundles: ClassVar[dict[str, asyncio.Task[tuple[bytes, str]]]] = {}

    async def get(self) -> None:
        path = self.request.path
        task = self._bundles.pop(path, None) or asyncio.create_task(self.fetch(path))
        self._bundles[path] = task
        if len(self._bundles) > _KEPT_BUNDLES:
            del self._bundles[next(iter(self._bundles))]
        try:
            self.send_gzipped(*await task, FOR_EVER if "v" in self.request.arguments else "max-age=3600")
        except HTTPError:
            self._bundles.pop(path, None)
            raise


class SocketRelay(WebSocketHandler):
    """Tornado accepts only a socket whose Origin is this very host, whatever name the room knows it by."""

    upstream: WebSocketClientConnection | None = None

    def initialize(self, backstage: Backstage, shelf: Shelf) -> None:
        self.backstage = backstage
        self.protocols: list[str] = []

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        # Bokeh sends its name and the session's token this way.
        self.protocols = subprotocols
        return subprotocols[0] if subprotocols else None

    async def open(self, *args: str, **kwargs: str) -> None:
        if not self.backstage.seat(self):
            return self.close(1013, "The live app is full")
        self.set_nodelay(True)
        request = HTTPRequest(
            f"ws://{await self.backstage.host()}{self.request.uri}",
            headers={"Origin": f"http://{TRUSTED_ORIGIN}"},
            connect_timeout=120,
            request_timeout=120,
        )
        try:
            self.upstream = await websocket_connect(
                request, subprotocols=self.protocols, max_message_size=5 * MAX_MESSAGE
            )
        except (HTTPClientError, OSError):
            return self.close(1011, "The live app is not answering")
        self._pumping = asyncio.create_task(self._pump(self.upstream))
        if self not in self.backstage.sockets:
            self.upstream.close()

    async def _pump(self, upstream: WebSocketClientConnection) -> None:
        if upstream.protocol:
            upstream.protocol.set_nodelay(True)
        with contextlib.suppress(WebSocketClosedError):
            while (message := await upstream.read_message()) is not None:
                await self.write_message(message, binary=isinstance(message, bytes))
        self.close()

    async def on_message(self, message: str | bytes) -> None:
        if self.upstream:
            with contextlib.suppress(WebSocketClosedError):
                await self.upstream.write_message(message, binary=isinstance(message, bytes))

    def on_close(self) -> None:
        self.backstage.leave(self)
        if self.upstream:
            self.upstream.close()
