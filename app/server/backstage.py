"""The Panel process behind the server, and the count of its visitors."""

import asyncio
import multiprocessing
import time
from collections import deque
from multiprocessing.process import BaseProcess

from polyplay.app.server import processes

# How long a place is kept between a visitor's page and its socket.
_ARRIVAL_SECONDS = 15


class Backstage:
    def __init__(self, prefix: str, capacity: int) -> None:
        self.prefix, self.capacity = prefix, capacity
        self.sockets: set[object] = set()
        self._arrivals: deque[float] = deque()
        self._process: BaseProcess | None = None
        self._port: asyncio.Future[int] | None = None
        self._renewal: asyncio.Task[None] | None = None

    async def host(self) -> str:
        """Where Panel listens. It is started on first use, and again if it has ended."""
        if not (self._port and self._process and self._process.is_alive()):
            context = multiprocessing.get_context("spawn")
            receiver, sender = context.Pipe(duplex=False)
            self._process = context.Process(
                target=processes.serve_live, args=(self.prefix, sender), daemon=True
            )
            self._process.start()
            sender.close()
            self._port = asyncio.get_running_loop().run_in_executor(None, receiver.recv)
        return f"127.0.0.1:{await self._port}"

    def admit(self) -> bool:
        while self._arrivals and time.monotonic() - self._arrivals[0] > _ARRIVAL_SECONDS:
            self._arrivals.popleft()
        if len(self.sockets) + len(self._arrivals) >= self.capacity:
            return False
        self._arrivals.append(time.monotonic())
        self._keep_process()
        return True

    def seat(self, socket: object) -> bool:
        if len(self.sockets) >= self.capacity:
            return False
        if self._arrivals:
            self._arrivals.popleft()
        self.sockets.add(socket)
        self._keep_process()
        return True

    def leave(self, socket: object) -> None:
        if self.sockets == {socket}:
            self._renewal = asyncio.create_task(self._renew_process())
        self.sockets.discard(socket)

    def _keep_process(self) -> None:
        if self._renewal:
            self._renewal.cancel()

    async def _renew_process(self) -> None:
        """Python keeps the memory that it has freed, and only a new process gives it back."""
        await asyncio.sleep(_ARRIVAL_SECONDS)
        used, self._process, self._renewal = self._process, None, None
        if used:
            used.terminate()
            await asyncio.gather(asyncio.to_thread(used.join), self.host())
