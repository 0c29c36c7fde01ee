"""The engine in the page: its weight, its start, and drags."""

import statistics
import time

from driving import drawn, plotted, spot
from harness import at_most, settled, table, timed_page, wait_for_quiet
from serving import polyplay_server
from slow_link import SlowLink

RUNS = 3
DRAGS = (("A point", "playground", "training"), ("A knot", "splines", "knot_spots"))
TIME_TO_ANSWER = """async () => {
  const [widget] = polyplay.widgets;
  const began = performance.now();
  await widget.model.frames.engine.ask({ ask: "ping" });
  const ready = performance.now();
  widget.set({ data: "crowd", seed: "99" });
  while (widget.busy) await new Promise((resolve) => setTimeout(resolve, 5));
  return [ready - began, performance.now() - began].map((time) => time / 1000);
}"""


def start(browser, server):
    """Megabytes on the wire for a first use and for three later pages, and their seconds to start."""
    with SlowLink(server.port, 0, 1e10) as link, timed_page(browser) as page:
        moved, times = [], []
        for _ in range(1 + RUNS):
            page.goto(link.url + "/playground")
            drawn(page).wait_for_timeout(500)
            before = link.received
            times.append(page.evaluate(TIME_TO_ANSWER))
            moved.append((link.received - before) / 1e6)
    return moved[0], sum(moved[1:]), *map(statistics.median, zip(*times[1:], strict=True))


def drag(browser, url, field):
    """The median from one move to its paint, and the lag at the end of two seconds of unbroken moves."""
    with timed_page(browser, url) as page:
        handle = plotted(drawn(page), field)
        left, top = spot(page, handle["x"][0], handle["y"][0])
        page.mouse.move(left, top)
        page.mouse.down()
        page.mouse.move(left + 5, top)
        drawn(page)
        times = []
        for step in range(2, 17):
            page.mouse.move(left + 5 * step, top)
            times.append(settled(page, 130))
        for step in range(120):
            page.mouse.move(left + 80 - step / 2, top)
        return statistics.median(times), settled(page, 400)


def measure(browser):
    with polyplay_server() as server:
        time.sleep(3)
        wait_for_quiet()
        first, later, ready, framed = start(browser, server)
        rows = [
            ["On the wire, at first use (MB)", at_most(first, 7.9, ".2f")],
            [f"On the wire, on {RUNS} later pages (MB)", at_most(later, 0.01, ".2f")],
            ["Ready, from the cache (s)", at_most(ready, 2, ".2f")],
            ["The same, with its first frame (s)", f"{framed:.2f}"],
        ]
        for what, view, field in DRAGS:
            with SlowLink(server.port, 0.1, 1e9) as link:
                each, lag = drag(browser, f"{link.url}/{view}", field)
            rows.append([f"{what}, move to paint at a 100 ms round trip (ms)", at_most(each, 35)])
            rows.append([f"{what}, lag after a long drag (ms)", at_most(lag, 50)])
        table("The engine in the page", ["", "Result"], rows)
