"""The playground against its Streamlit and marimo twins, in Chromium."""

import re
import statistics
import time

from harness import RIVALS, against, at_most, key_to_paint, table, timed_page, usable, wait_for_quiet
from serving import polyplay_server
from slow_link import SlowLink

RUNS = 5
# Pages note their own times. Asking sooner would load Playwright's scripts into them as they start.
UNWATCHED = 1500
LAYOUT_SHIFT = """() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  return observer.takeRecords().reduce((sum, { value }) => sum + value, 0);
}"""


# Turns the first dial as soon as there is one, and notes when its curve and its score have both answered.
EARLY_TURN = """{
  const parts = [".still [data-mark=curve]", ".readouts dd"];
  const shown = () => parts.map((part) => document.querySelector(part)?.innerHTML);
  let before;
  const observer = new MutationObserver(() => {
    const dial = document.querySelector("input[type=range]");
    if (!before && dial && shown().every(Boolean)) {
      before = shown();
      dial.stepUp();
      dial.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (before && shown().every((now, place) => now !== before[place])) {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => (window.answered = performance.now())));
    }
  });
  observer.observe(document, { subtree: true, childList: true });
}"""


def working_dial(browser, link):
    """Seconds until a turn of the dial has redrawn the chart and its scores."""
    with timed_page(browser) as page:
        page.add_init_script(EARLY_TURN)
        page.goto(link.url, wait_until="commit")
        page.wait_for_timeout(UNWATCHED)
        return page.wait_for_function("window.answered").json_value() / 1000


def start_to_usable(browser, make):
    server = make()
    with timed_page(browser) as page:
        began = time.perf_counter()
        with server:
            waited = time.perf_counter() - began
            page.goto(server.url, wait_until="commit")
            return waited + usable(page)


def cold_load(browser, server, is_ours):
    with SlowLink(server.port) as link, timed_page(browser, link.url) as page:
        page.wait_for_timeout(UNWATCHED)
        seconds = usable(page)
        page.wait_for_timeout(1500)
        moved = link.received / 1e6
    with SlowLink(server.port) as link:
        # A twin's dial is taken to work as soon as its chart is there.
        return working_dial(browser, link) if is_ours else seconds, seconds, moved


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
        loads = [cold_load(browser, server, make is polyplay_server) for _ in range(RUNS)]
        with SlowLink(server.port) as link:
            times = [repaint(browser, server.url, 300), repaint(browser, link.url, 400)]
    starts = [start_to_usable(browser, make) for _ in range(RUNS)]
    return [*times, *map(statistics.median, [*zip(*loads, strict=True), starts])]


def crowded_link(server):
    return SlowLink(server.port, 0.1, 1.6e6)


def weight(browser, server, scripts, proof):
    """Kilobytes of a page that may load only these scripts, and that shows this proof with them."""
    with crowded_link(server) as link, timed_page(browser) as page:
        page.route(re.compile(rf"/assets/\w+-(?!({'|'.join(scripts)})\b)"), lambda route: route.abort())
        page.goto(link.url)
        page.wait_for_selector(proof)
        page.get_by_text("0.9620").first.wait_for()
        return link.received / 1e3


def weights(browser):
    with polyplay_server() as server:
        wait_for_quiet()
        scripts = ["site", "widgets", "font", "bokeh"]
        still = weight(browser, server, ["none"], ".widget .still circle")
        dial = weight(browser, server, scripts[:-1], ".widget.ready")
        whole = weight(browser, server, scripts, ".chart.painted")
        with crowded_link(server) as link:
            answered = working_dial(browser, link)
        with crowded_link(server) as link, timed_page(browser, link.url) as page:
            page.wait_for_timeout(UNWATCHED)
            alive, jump = usable(page), page.evaluate(LAYOUT_SHIFT)
            shown = page.evaluate("stopwatch.firstScore")
    rows = [
        ["The first chart and its scores", at_most(still, 40), f"{shown / 1000:.2f}"],
        ["A dial redraws the chart", at_most(dial, 280), f"{answered:.2f}"],
        ["Bokeh has taken over", at_most(whole, 280), f"{alive:.2f}"],
    ]
    table(f"The first page at 1.6 Mbit/s and 100 ms (layout shift {jump:.3f})", ["", "kB", "s"], rows)


def measure(browser):
    figures = [one(browser, make) for make in RIVALS.values()]
    rows = [
        ("Key press to paint, loopback (ms)", ".0f", 6),
        ("Key press to paint, 100 ms round trip (ms)", ".0f", 10),
        ("Cold load to a working dial, 10 Mbit/s and 100 ms (s)", ".2f", 8),
        ("The same, until the chart library has painted (s)", ".2f", 4),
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
