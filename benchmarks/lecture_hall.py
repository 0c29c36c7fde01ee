"""A whole class at once, on loopback. Every loop here is bounded and ends by itself."""

import asyncio
import base64
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil
from harness import against, streamlit, table, timed_page, untuned_file, usable, wait_for_quiet
from serving import get, join_live, polyplay_server
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

VISITORS, LIVE_VISITORS = 300, 100
STATE = {"degree": "3", "penalty": "0", "data": "crowd", "edits": ""}


def needed_paths(browser, server):
    """What a real browser asks for before the playground is usable."""
    with timed_page(browser) as page:
        urls = []
        page.on("response", lambda response: response.ok and urls.append(response.url))
        page.goto(server.url)
        usable(page)
        return [urlsplit(url).path for url in urls if url.startswith(server.url)]


async def fetch_all(port, paths):
    """One visitor, on one kept-alive connection."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    for path in paths:
        writer.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAccept-Encoding: gzip\r\n\r\n".encode()
        )
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
        assert status.split()[1] == "200", f"{path}: {status}"
        if length := dict(line.split(": ", 1) for line in lines if line).get("content-length"):
            await reader.readexactly(int(length))
        else:
            await reader.readuntil(b"0\r\n\r\n")
    writer.close()


async def run_the_script(port):
    """A Streamlit page is empty until its session has run."""
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(url, open_timeout=300, ping_interval=None, max_size=None) as socket:
        request = BackMsg()
        request.rerun_script.SetInParent()
        await socket.send(request.SerializeToString())
        while ForwardMsg.FromString(await socket.recv()).WhichOneof("type") != "script_finished":
            pass


def arrival(browser, server, session=None):
    paths = needed_paths(browser, server)

    async def visitor():
        await fetch_all(server.port, paths)
        if session:
            await session(server.port)

    async def everyone():
        async with asyncio.timeout(500):
            await asyncio.gather(*(visitor() for _ in range(VISITORS)))

    wait_for_quiet()
    began = time.perf_counter()
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, everyone()).result()
    return time.perf_counter() - began


def memory(server):
    parent = psutil.Process(server.process.pid)
    return sum(process.memory_info().rss for process in [parent, *parent.children()]) / 1e6


def wave(server):
    """Seat the live visitors, each on a crowd of their own, while timing a prebuilt page."""
    with ExitStack() as seats, ThreadPoolExecutor(20) as pool:

        def seat(seed):
            visitor = seats.enter_context(join_live(server.url))
            assert "pack" in visitor.ask(ask="frame", view="playground", state={**STATE, "seed": str(seed)})

        seating, waits = [pool.submit(seat, 100 + seed) for seed in range(LIVE_VISITORS)], []
        while not all(each.done() for each in seating) and len(waits) < 2000:
            began = time.perf_counter()
            assert get(server.url + "/playground", **{"Accept-Encoding": "gzip"})[0] == 200
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.03)
        for each in seating:
            each.result()
        full = memory(server)
    # The live process is renewed once it has been empty for 15 seconds.
    time.sleep(17)
    wait_for_quiet()
    return full, memory(server), waits


def beside_a_large_upload(server):
    """One visitor's waits for a frame, while another brings 100,000 rows to the heaviest widget."""
    with tempfile.TemporaryDirectory() as folder:
        chunk = base64.b64encode(untuned_file(folder, 100_000).read_bytes()).decode()
    with join_live(server.url) as heavy, join_live(server.url) as light, ThreadPoolExecutor(1) as pool:

        def bring():
            heavy.ask(ask="upload", name="large.csv", decimal="", start=0, chunk=chunk, last=True)
            heavy.ask(ask="choose", x="load", x2="", y="wear", holdout="0.3")
            assert "pack" in heavy.ask(ask="pack", view="splines", state={"data": "own"})

        job, waits = pool.submit(bring), []
        while not job.done() and len(waits) < 2000:
            began = time.perf_counter()
            light.ask(ask="frame", view="playground", state={**STATE, "seed": "99"})
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.1)
        job.result()
    return waits


def spread(waits):
    return f"median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms"


def measure(browser):
    with streamlit() as twin:
        theirs = arrival(browser, twin, run_the_script)
    with polyplay_server() as server:
        ours = arrival(browser, server)
        wait_for_quiet()
        empty = memory(server)
        waves = [wave(server) for _ in range(2)]
        neighbour = beside_a_large_upload(server)
    full, _, waits = waves[0]
    ratio, target = against(ours, theirs, 20)
    each = (full - empty) / LIVE_VISITORS
    table(
        "The lecture hall",
        ["", "Result", "Target"],
        [
            [
                f"{VISITORS} visitors at once, all served",
                f"{ours:.2f} s; Streamlit {theirs:.1f} s: {ratio}",
                target,
            ],
            [
                f"A prebuilt page while {LIVE_VISITORS} live visitors arrive",
                spread(waits),
                "",
            ],
            ["A live frame while another visitor uploads and fits 100,000 rows", spread(neighbour), ""],
            ["Memory for each live visitor", f"{each:.2f} MB", "2 MB" + " **missed**" * (each > 2)],
            [
                f"Memory when empty, then after each of two waves of {LIVE_VISITORS} has left",
                ", ".join(f"{size:.0f}" for size in [empty, *(after for _, after, _ in waves)]) + " MB",
                "",
            ],
        ],
    )
