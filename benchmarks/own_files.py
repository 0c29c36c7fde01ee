"""A reader's own file in every widget that takes one, in the page's worker and under Panel."""

import base64
import statistics
import tempfile
import time

import pandas as pd
from driving import EVERY_STOP, drawn, press
from engine import TIME_TO_ANSWER
from every_widget import quiet_panel
from harness import SIZES, at_most, settled, table, timed_page, untuned_file, wait_for_quiet
from serving import polyplay_server

from polyplay.app import widgets
from polyplay.app.engine.session import Session

ON_OWN_ROWS = "polyplay.widgets[0].state.data === 'own' && !polyplay.widgets[0].busy"
ANSWERED = "document.querySelector('dialog[open] .picked')?.checkVisibility()"
HEAD = ["", "First frame (s)", "Every stop (s)", "A point moves (ms)", "Get code (s)"]


def bring(page, path):
    """With the engine ready, the seconds until a file's first frame, and until every stop is in hand."""
    page.evaluate(TIME_TO_ANSWER)
    page.wait_for_function(EVERY_STOP, polling=50, timeout=120_000)
    press(page, "Your data")
    # The time in which a person finds their file.
    page.wait_for_timeout(1000)
    began = time.perf_counter()
    page.get_by_label("A CSV").set_input_files(path)
    page.wait_for_function(ANSWERED, polling=5, timeout=120_000)
    reading = time.perf_counter() - began
    page.locator("select[name=x2]").select_option("age")
    page.wait_for_timeout(500)
    began = time.perf_counter()
    page.get_by_role("button", name="Use this data").dispatch_event("click")
    page.wait_for_function(ON_OWN_ROWS, polling=5, timeout=120_000)
    first = reading + time.perf_counter() - began
    page.wait_for_function(EVERY_STOP, polling=50, timeout=300_000)
    return first, reading + time.perf_counter() - began


def in_cpython(name, path):
    """The same questions, with the modules already imported."""
    session, content = Session(widgets.load), base64.b64encode(path.read_bytes()).decode()
    began = time.perf_counter()
    session.answer({"ask": "open", "file": "", "name": path.name, "content": content})
    menus = session.answer({"ask": "preview", "file": "", "choices": {}})["menus"]
    choices = {menu["name"]: menu["value"] for menu in menus} | {"x2": "age"}
    key = session.answer({"ask": "choose", "file": "", "choices": choices})["key"]
    state = {dial: each.spellings[list(each.stops).index(each.default)] for dial, each in _dials(name)}
    assert "pack" in session.answer(
        {"ask": "frame", "view": name, "state": state | {"data": "own", "upload": key}}
    )
    return time.perf_counter() - began


def _dials(name):
    return widgets.load(name).dials.items()


def move_a_point(page):
    """The median from an arrow key to the paint of the refitted curve."""
    if not page.get_by_role("button", name="Next point").count():
        return ""
    press(page, "Next point")
    times = []
    for _ in range(5):
        page.keyboard.press("ArrowUp")
        drawn(page)
        times.append(settled(page, 30))
    return f"{statistics.median(times):.0f}"


def get_code(page):
    if not page.get_by_role("button", name="Get code").count():
        return ""
    began = time.perf_counter()
    page.get_by_role("button", name="Get code").dispatch_event("click")
    page.wait_for_function(ANSWERED, polling=5, timeout=120_000)
    return f"{time.perf_counter() - began:.2f}"


def in_a_page(browser, url, path):
    with timed_page(browser, url) as page:
        first, whole = bring(drawn(page), path)
        return first, [f"{whole:.1f}", move_a_point(page), get_code(page)]


def takers():
    return [name for name in widgets.NAMES if "data" in dict(_dials(name))]


def in_the_worker(browser, server, path, size):
    began = time.perf_counter()
    pd.read_csv(path)
    allowed, rows = round(3 * (time.perf_counter() - began) + 1, 2), []
    for name in takers():
        native = min(in_cpython(name, path) for _ in range(2))
        first, others = in_a_page(browser, f"{server.url}/{name}", path)
        ratio = at_most(first / native, 3, ".1f") if size > 10_000 else f"{first / native:.1f}"
        rows.append([name, at_most(first, allowed, ".2f"), *others, f"{native:.2f}", ratio])
    table(f"A file of {size:,} rows, in the page", [*HEAD, "First frame in CPython (s)", "Ratio"], rows)


def measure(browser):
    with polyplay_server() as server, tempfile.TemporaryDirectory() as folder:
        time.sleep(3)
        wait_for_quiet()
        for size in SIZES:
            in_the_worker(browser, server, untuned_file(folder, size), size)


def measure_panel(browser):
    with quiet_panel() as panel, tempfile.TemporaryDirectory() as folder:
        time.sleep(3)
        wait_for_quiet()
        for size in SIZES:
            path = untuned_file(folder, size)
            times = {name: in_a_page(browser, f"{panel.url}/app?view={name}", path) for name in takers()}
            rows = [[name, f"{first:.2f}", *others] for name, (first, others) in times.items()]
            table(f"A file of {size:,} rows, under Panel", HEAD, rows)
