"""Dragging points and knots in the live app."""

import re

import numpy as np
import pytest
from driving import connected, drawn, fitted_score, held_score, plotted, readout, slide, spot
from playwright.sync_api import expect
from sklearn.metrics import r2_score
from slow_link import SlowLink

from polyplay.datasets import people


def test_the_curve_follows_a_point_and_the_link_keeps_it(server, visit):
    page = connected(visit(server.url + "/app?view=playground"))
    page.mouse.move(*spot(page, 104, 16.1))
    page.mouse.down()
    page.mouse.move(*spot(page, 120, 80), steps=8)
    expect(fitted_score(page)).not_to_have_text("0.9620")
    page.mouse.up()
    expect(drawn(page)).to_have_url(re.compile(r"edits=0,(119|120)[.\d]*,(79|80)[.\d]*,0$"))
    data = people()
    x, y = data.x.values[~data.held], data.y.values[~data.held]
    x[0], y[0] = map(float, page.url.split(",")[1:3])
    score = f"{r2_score(y, np.polyval(np.polyfit(x, y, 1), x)):.4f}"
    expect(fitted_score(page)).to_have_text(score)
    expect(fitted_score(visit(page.url))).to_have_text(score)
    page.get_by_role("button", name="Undo").click()
    expect(fitted_score(page)).to_have_text("0.9620")


def test_every_edit_by_keyboard(server, visit):
    page = connected(visit(server.url + "/app?view=playground"))
    page.get_by_role("button", name="Next point").press("Enter")
    expect(page.get_by_role("button", name="Point at 104 cm, 16.10 kg, fitted")).to_be_focused()
    page.keyboard.press("h")
    expect(page.locator(".sentence")).to_contain_text("On the 8 held back")
    page.keyboard.press("Delete")
    expect(page.locator(".sentence")).to_contain_text("14 people that it was fitted to. On the 7")
    page.get_by_role("button", name="Add a point").press("Enter")
    expect(page.locator(".sentence")).to_contain_text("15 people")
    page.keyboard.press("ArrowUp")
    expect(page).to_have_url(re.compile(r"edits=0;22,147.5,5[4-6][.\d]*,0$"))
    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(held_score(page)).to_have_text("0.9512")


@pytest.fixture
def far_away(server, visit):
    """The live playground with its first point picked, on a link so slow that keys outrun the server."""
    with SlowLink(server.port, 0.4, 1e9) as link:
        page = connected(visit(link.url + "/app?view=playground"))
        page.get_by_role("button", name="Next point").press("Enter")
        yield page
        page.close()


def test_undo_takes_back_one_edit_at_a_time_however_fast_they_came(far_away):
    page = far_away
    for key in ["h", "ArrowUp", "ArrowUp", "Delete", "Delete", *["Control+z"] * 4]:
        page.keyboard.press(key)
    expect(drawn(page)).to_have_url(re.compile(r"edits=0,104,16.1,1$"))
    for key in ["ArrowUp", "Control+z", "Control+z"]:
        page.keyboard.press(key)
    expect(drawn(page)).to_have_url(re.compile(r"view=playground$"))
    expect(held_score(page)).to_have_text("0.9512")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_an_edit_still_on_its_way_does_not_outlive_a_reset_or_its_data(far_away):
    page = far_away
    page.keyboard.press("h")
    page.get_by_role("button", name="Reset").dispatch_event("click")
    expect(held_score(drawn(page))).to_have_text("0.9512")
    page.keyboard.press("h")
    page.get_by_label("Data").select_option("nile")
    expect(page.locator(".x-title")).to_have_text("year")
    expect(drawn(page)).to_have_url(re.compile(r"view=playground&data=nile$"))


def test_undo_leaves_the_other_dials_alone(far_away):
    page = far_away
    page.keyboard.press("h")
    slide(page, "Degree", 2)
    page.keyboard.press("Control+z")
    expect(held_score(drawn(page))).to_have_text("0.9623")


def test_a_finger_drags_a_point_and_scrolls_anywhere_else(server, visit):
    page = connected(visit(server.url + "/app?view=playground", 360, 640, has_touch=True, is_mobile=True))
    screen = page.context.new_cdp_session(page)

    def swipe(x, y):
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        for step in range(1, 9):
            points = [{"x": x, "y": y - 10 * step}]
            screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(*spot(page, 104, 16.1))
    expect(page).to_have_url(re.compile("edits=0,104,"))
    assert page.evaluate("scrollY") == 0
    swipe(*spot(page, 180, 20))
    page.wait_for_function("scrollY > 0")


def test_the_curve_follows_a_knot_and_the_link_keeps_it(server, visit):
    page = connected(visit(server.url + "/app?view=splines&degree=1"))
    knot, before = plotted(page, "knot_spots"), fitted_score(page).inner_text()
    page.mouse.move(*spot(page, knot["x"][0], knot["y"][0]))
    page.mouse.down()
    page.mouse.move(*spot(page, 130, knot["y"][0]), steps=6)
    expect(fitted_score(page)).not_to_have_text(before)
    page.mouse.up()
    expect(drawn(page)).to_have_url(re.compile(r"knots=(129|130)[.\d]*,170.5$"))
    expect(fitted_score(visit(page.url))).to_have_text(fitted_score(page).inner_text())
    page.keyboard.press("Delete")
    expect(page).to_have_url(re.compile(r"knots=170.5$"))
    expect(page.get_by_role("slider", name="Knots")).to_have_attribute("aria-valuetext", "1, by hand")
    slide(page, "Knots", 3)
    expect(readout(page, "Less constraints")).to_have_text("8 − 3 = 5")


def test_a_new_knot_is_the_one_in_hand(server, visit):
    page = connected(visit(server.url + "/app?view=splines&knots=170,180"))
    page.get_by_role("button", name="Add a knot").click()
    expect(page.get_by_role("button", name="Knot at 137 cm")).to_be_focused()


def test_knots_that_cannot_be_fitted_say_why(server, visit):
    page = connected(visit(server.url + "/app?view=splines&knots=150,150"))
    expect(page.locator(".sentence")).to_contain_text("150 is repeated")
    slide(page, "Knots", 2)
    expect(held_score(page)).to_have_text(re.compile(r"0\.9"))
