"""The playground against its Streamlit and marimo twins, in Chromium."""

import statistics
import time

from harness import RIVALS, against, key_to_paint, table, timed_page, usable, wait_for_quiet
from slow_link import SlowLink

RUNS = 3


def start_to_usable(browser, make):
    server = make()
    with timed_page(browser) as page:
        began = time.perf_counter()
        with server:
            waited = time.perf_counter() - began
            page.goto(server.url, wait_until="commit")
            return waited + usable(page)


def cold_load(browser, server):
    with SlowLink(server.port) as link, timed_page(browser, link.url) as page:
        seconds = usable(page)
        page.wait_for_timeout(1500)
        return seconds, link.received / 1e6


def repaint(browser, url, quiet):
    with timed_page(browser, url) as page:
        usable(page)
        return key_to_paint(page, quiet=quiet)


def one(browser, make):
    with make() as server:
        # Every server has had a visitor, and has finished whatever it does after starting.
        with timed_page(browser, server.url) as page:
            usable(page)
        wait_for_quiet()
        loads = [cold_load(browser, server) for _ in range(RUNS)]
        with SlowLink(server.port) as link:
            times = [repaint(browser, server.url, 300), repaint(browser, link.url, 400)]
    starts = [start_to_usable(browser, make) for _ in range(RUNS)]
    return [*times, *map(statistics.median, [*zip(*loads, strict=True), starts])]


def measure(browser):
    figures = [one(browser, make) for make in RIVALS.values()]
    rows = [
        ("Key press to paint, loopback (ms)", ".0f", 6),
        ("Key press to paint, 100 ms round trip (ms)", ".0f", 10),
        ("Cold load, 10 Mbit/s and 100 ms (s)", ".2f", 3),
        ("Moved by that load (MB)", ".2f", None),
        ("Command to usable playground (s)", ".2f", 2),
    ]
    table(
        "The playground against its twins",
        ["", *RIVALS, "Against the faster twin", "Target"],
        [
            [
                what,
                *(format(figure, style) for figure in (ours, *theirs)),
                *(
                    against(ours, min(theirs), target)
                    if target
                    else ("", "1 MB" + " **missed**" * (ours > 1))
                ),
            ]
            for (what, style, target), (ours, *theirs) in zip(rows, zip(*figures, strict=True), strict=True)
        ],
    )
