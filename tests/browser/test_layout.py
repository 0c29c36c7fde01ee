"""What is seen together on a phone and in a frame, for every widget, at both ends of each dial."""

import pytest
from driving import drawn, slide
from playwright.sync_api import expect

from polyplay.app.widgets import NAMES

# The widget's own page on a phone, then the Share snippet's frame in a wide column and in a phone's.
SCREENS = [(360, 640, False), (750, 450, True), (340, 450, True)]

FAULTS = """async (embedded) => {
  document.documentElement.classList.toggle("embed", embedded);
  const [widget] = polyplay.widgets;
  const shown = (selector) => [...widget.element.querySelectorAll(selector)].filter((part) => part.offsetHeight);
  const box = (part) => part.getBoundingClientRect();
  const faults = new Set();
  const check = () => {
    const [main, dial] = [shown(".leading")[0], shown(".dial")[0]];
    for (const part of [main, dial, ...shown(".readouts > div, .refused .sentence")]) {
      if (box(part).top < 0 || box(part).bottom > innerHeight) faults.add(`out of view: ${part.className || "score"}`);
    }
    for (const plot of shown(".plot")) if (box(plot).height < 114) faults.add("a chart is too low to read");
    for (const part of shown(".readouts > div, .readouts dd, .x-title, .y-title, .dial, .legend")) {
      if (part.scrollWidth > part.clientWidth + 1) faults.add(`cut off: ${part.textContent.trim()}`);
    }
    if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  };
  for (const [name, { dial, element }] of Object.entries(widget.controls)) {
    if (dial.paged || element.hidden) continue;
    const { top } = box(element);
    // Each dial is left at its far end, so the last settings are the most extreme.
    for (const stop of [dial.stops[0], dial.stops[dial.stops.length >> 1], dial.stops.at(-1)]) {
      widget.turn(name, stop);
      while (widget.busy) await new Promise(requestAnimationFrame);
      check();
      if (Math.abs(box(element).top - top) > 0.5) faults.add(`moves under a finger: ${name}`);
    }
  }
  widget.set(widget.spec.start);
  return [...faults];
}"""

CUT_NUMBERS = """(scroller) => {
  const { left, right } = scroller.getBoundingClientRect();
  const range = new Range();
  return [...scroller.querySelectorAll("th, td")].filter((cell) => {
    range.selectNodeContents(cell);
    const text = range.getBoundingClientRect();
    const inked = getComputedStyle(cell).webkitTextFillColor !== "rgba(0, 0, 0, 0)";
    return inked && [left, right].some((edge) => text.left < edge - 1 && text.right > edge + 1);
  }).map((cell) => cell.textContent);
}"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.mark.parametrize("name", NAMES)
def test_chart_scores_and_first_dial_are_seen_together_and_dials_hold_still(server, visit, name):
    page = drawn(visit(f"{server.url}/{name}.html", 360, 640, has_touch=True))
    faults = {}
    for width, height, embedded in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        faults[width] = page.evaluate(FAULTS, embedded)
    assert not any(faults.values()), faults


def test_a_refusal_stands_over_the_main_chart(server, visit):
    page = drawn(visit(f"{server.url}/bins.html", 360, 640))
    page.get_by_role("slider").first.press("End")
    expect(page.locator(".widget")).to_contain_class("refused")
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 640})
        refusal, chart = (page.locator(part).first.bounding_box() for part in (".sentence", ".chart"))
        assert chart["y"] < refusal["y"] < refusal["y"] + refusal["height"] < chart["y"] + chart["height"]


def test_a_note_is_in_view_and_moves_no_dial_when_it_goes(server, visit):
    page = drawn(visit(f"{server.url}/playground.html?degree=many", 360, 640))
    expect(page.get_by_text("degree cannot be")).to_be_in_viewport(ratio=1)
    before = page.locator(".dial").first.evaluate("(dial) => dial.offsetTop")
    slide(page, "Degree", 2)
    expect(page.get_by_text("degree cannot be")).to_have_count(0)
    assert page.locator(".dial").first.evaluate("(dial) => dial.offsetTop") == before


def test_a_narrow_column_of_a_wide_page_gets_the_narrow_layout(server, visit):
    page = drawn(visit(f"{server.url}/playground.html"))
    page.locator(".widget").evaluate("(widget) => (widget.style.width = '320px')")
    parts = [page.locator(".chart").first, page.locator(".readouts"), page.locator(".dials")]
    tops = [part.bounding_box()["y"] for part in [*parts, page.locator(".chart").nth(1)]]
    assert tops == sorted(set(tops))


def test_a_table_shows_that_it_scrolls_and_cuts_no_number(server, visit):
    page = drawn(visit(f"{server.url}/terms.html", 360, 640))
    page.get_by_role("slider").first.press("End")
    scroller = page.locator(".stage .scroller")
    expect(scroller).to_contain_class("more-right")
    for left in (0, 23, 57, 10_000):
        scroller.evaluate("(scroller, left) => (scroller.scrollLeft = left)", left)
        page.evaluate(PAINTED)
        assert scroller.evaluate(CUT_NUMBERS) == []
    expect(scroller).not_to_contain_class("more-right")
    expect(scroller.locator("td").last).not_to_have_attribute("data-cut", "")
