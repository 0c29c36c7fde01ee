"""A loopback proxy that adds a round trip and a shared bandwidth limit, and counts what it carries."""

import asyncio
import contextlib
import threading
import time


class SlowLink:
    def __init__(self, port, round_trip=0.1, bits_per_second=10e6):
        self.target, self.delay, self.rate = port, round_trip / 2, bits_per_second / 8
        self.received = 0
        self._free_at = {"up": 0.0, "down": 0.0}

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *error):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        ready.set()
        await self._stop.wait()
        server.close()

    async def _connect(self, from_client, to_client):
        with contextlib.suppress(OSError, asyncio.CancelledError):
            # TCP's handshake.
            await asyncio.sleep(2 * self.delay)
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target)
            await asyncio.gather(
                self._carry(from_client, to_server, "up"), self._carry(from_server, to_client, "down")
            )

    async def _carry(self, reader, writer, direction):
        while chunk := await reader.read(16384):
            self.received += len(chunk) * (direction == "down")
            sent = self._free_at[direction] = (
                max(self._free_at[direction], time.monotonic()) + len(chunk) / self.rate
            )
            self._loop.call_at(
                sent + self.delay, lambda chunk=chunk: writer.is_closing() or writer.write(chunk)
            )
            # Reading no faster than the link carries lets its connections take turns.
            await asyncio.sleep(sent - time.monotonic() - 0.02)
        self._loop.call_at(max(self._free_at[direction], time.monotonic()) + self.delay + 0.001, writer.close)
