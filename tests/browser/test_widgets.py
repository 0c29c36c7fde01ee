"""Each widget in a page. tests/widgets holds their figures to outside fits; here they must reach the screen."""

import pytest
from driving import drawn, plotted, press, readout, slide, spot
from lesson_hosting import lazy_host
from playwright.sync_api import expect

from polyplay.app import lessons, widgets
from polyplay.app.frontend.placement import place
from polyplay.app.site.single_file import single_file

ON_SCREEN = """() => {
  const [widget] = polyplay.widgets;
  const texts = [...widget.element.querySelectorAll(".readouts dd [data-text], .sentence [data-text]")];
  return [widget.state, Object.fromEntries(texts.map((text) => [text.dataset.text, text.textContent]))];
}"""
A_POINT = """(id) => {
  const widget = polyplay.widgets.find(({ spec }) => spec.id === id);
  const chart = widget.charts.find(({ spec }) => spec.handles.includes("point"));
  if (widget.busy || !chart.view?.has_finished() || !widget.frame) return false;
  const { x, y, held } = widget.frame.point_handles;
  const row = held.indexOf(0, Math.floor(x.length / 5));
  const [[left, top], box] = [chart.toPixels(x[row], y[row]), chart.surface.getBoundingClientRect()];
  return [box.left + left, box.top + top, top > box.height / 2 ? -30 : 30];
}"""


@pytest.mark.parametrize("name", widgets.NAMES)
def test_every_control_brings_its_frame_to_the_screen(server, visit, name):
    page, widget = drawn(visit(f"{server.url}/{name}")), widgets.load(name)
    seen = []
    for dial in [dial for dial, each in widget.dials.items() if each.control != "none"]:
        control = page.locator(f"[data-dial={dial}]")
        if control.is_hidden():
            continue
        match widget.dials[dial].control:
            case "slider":
                slider = control.locator("input")
                slider.press(
                    "ArrowLeft" if slider.input_value() == slider.get_attribute("max") else "ArrowRight"
                )
            case "menu":
                control.locator("select").select_option(index=1)
            case "buttons":
                control.locator("input:not(:checked)").first.check()
            case _:
                control.locator("input, button").click()
        state, shown = drawn(page).evaluate(ON_SCREEN)
        frame = widget.frame(state)
        if "refusal" not in frame:
            assert shown == {field: frame.get(field, text) for field, text in shown.items()}, state
        seen.append(str(state))
    assert len(set(seen)) >= len(seen) - 1 >= 0


@pytest.mark.parametrize("name", widgets.NAMES)
def test_a_single_file_is_within_its_limit(name):
    assert len(single_file(place(name)).encode()) <= 3_300_000


def test_a_pointer_drags_a_point_in_every_widget_that_has_them(tmp_path, visit):
    draggable = {name for name in widgets.NAMES if "point" in widgets.load(name).gestures}
    assert {name for name in widgets.NAMES if widgets.load(name).fits} - draggable <= {"guess"}
    # On one page, they share one start of the engine.
    calls = [f'{{{{ widget("{name}") }}}}' for name in sorted(draggable)]
    (tmp_path / "all.md").write_text("\n\n".join(["# All", *calls]))
    with lazy_host(lessons.site_files(lessons.load(tmp_path))) as url:
        page = visit(url, height=1000)
        for name in sorted(draggable):
            widget = page.locator(f"#{name}")
            widget.locator(".plot:has(.grip)").first.scroll_into_view_if_needed()
            left, top, down = page.wait_for_function(A_POINT, arg=name).json_value()
            page.mouse.move(left, top)
            page.mouse.down()
            page.mouse.move(left, top + down, steps=3)
            page.mouse.up()
            expect(widget.locator(".edited"), name).to_have_text("1 point edited")
            # Or the engine would go on to work out every stop for the edited rows.
            press(widget, "Reset")


def test_the_line_is_moved_by_hand_with_no_engine(server, visit):
    page = drawn(visit(server.url + "/guess"))
    page.context.set_offline(True)
    handles = page.evaluate("(({ x, y }) => [[...x], [...y]])(polyplay.widgets[0].frame.dial_handles)")
    for x, y, best in zip(*handles, (22, 76), strict=True):
        page.mouse.move(*spot(page, x, y))
        page.mouse.down()
        page.mouse.move(*spot(page, x, best), steps=3)
        page.mouse.up()
    expect(page.locator(".readouts dd").first).to_have_text("348.08")


def test_tables_and_values_beyond_the_chart(server, visit):
    page = drawn(visit(server.url + "/terms"))
    page.get_by_role("cell", name="9,900").hover()
    expect(page.locator(".cell-tip")).to_have_text("height × girth = 150 × 66 = 9,900")
    page.goto(server.url + "/playground")
    slide(page, "Degree", 14)
    expect(readout(page, "Training RSS")).to_have_text("0.00")
    assert "11,962.02" in plotted(drawn(page), "residual_arrows", 1)["text"]
