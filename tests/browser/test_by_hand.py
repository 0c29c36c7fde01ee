"""Dragging points and knots."""

import re

import numpy as np
from driving import drag, drawn, plotted, press, slide, spot, training_score, validation_score
from playwright.sync_api import expect
from sklearn.metrics import r2_score

from polyplay.datasets import people


def edited(page):
    return page.locator(".edited").first


def grip(page):
    expect(found := page.locator(".grip")).to_be_focused()
    return found


def test_the_curve_follows_a_point_and_the_link_reload_and_next_page_keep_it(server, visit):
    page = drag(drawn(visit(server.url + "/playground")), (104, 16.1), (120, 80))
    expect(page).to_have_url(re.compile(r"edits=0,(119|120)[.\d]*,(79|80)[.\d]*,0$"))
    data = people()
    x, y = data.x.values[~data.held], data.y.values[~data.held]
    x[0], y[0] = map(float, page.url.split(",")[1:3])
    score = f"{r2_score(y, np.polyval(np.polyfit(x, y, 1), x)):.4f}"
    expect(training_score(page)).to_have_text(score)
    page.get_by_role("link", name="Next").click()
    expect(edited(page)).to_have_text("1 point edited")
    page.get_by_role("link", name="Previous").click()
    expect(training_score(page)).to_have_text(score)
    page.reload()
    press(drawn(page), "Undo")
    expect(training_score(page)).to_have_text("0.9620")
    expect(edited(page)).to_be_hidden()


def test_keys_that_outrun_the_engine_are_applied_in_order_and_undone_one_at_a_time(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.get_by_role("button", name="Next point").press("Enter")
    expect(page.get_by_role("button", name="Point at 104 cm, 16.10 kg, training")).to_be_focused()
    # The first of these starts the engine, and the rest come while it loads.
    for key in ["h", "ArrowUp", "ArrowUp", "Delete", "Delete", *["Control+z"] * 4]:
        page.keyboard.press(key)
    slide(page, "Degree", 2)
    expect(drawn(page)).to_have_url(re.compile(r"degree=2&edits=0,104,16.1,1$"))

    page.get_by_role("button", name="Next point").press("Enter")
    before = grip(page).get_attribute("aria-label")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".grip")).not_to_have_attribute("aria-label", before)
    expect(page.locator(".moved-to[aria-live]")).to_have_text(grip(page).get_attribute("aria-label"))
    page.keyboard.press("Control+z")
    expect(page.locator(".moved-to")).to_have_text(before)

    page.get_by_role("button", name="Add a point").press("Enter")
    page.keyboard.press("ArrowUp")
    expect(page).to_have_url(re.compile(r";22,147.5,5[3-6][.\d]*,0$"))
    for _ in range(3):
        drawn(page).keyboard.press("Control+z")
    expect(validation_score(page)).to_have_text("0.9623")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    press(page, "Next point")
    page.get_by_role("button", name="Remove").dblclick(delay=60)
    expect(edited(drawn(page))).to_have_text("1 point edited")


def test_an_edit_still_on_its_way_does_not_outlive_a_reset_or_its_data(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.get_by_role("button", name="Next point").press("Enter")
    page.keyboard.press("h")
    page.get_by_role("button", name="Reset").dispatch_event("click")
    page.keyboard.press("h")
    page.get_by_label("Data", exact=True).select_option("nile")
    expect(page.locator(".x-title")).to_have_text("year")
    press(page, "Get code")
    expect(page.get_by_label("Equation")).to_have_value(re.compile("year"))
    expect(drawn(page)).to_have_url(re.compile(r"playground\?data=nile$"))


def test_without_an_engine_the_page_says_why_and_the_dials_keep_working(server, visit):
    page = drawn(visit(server.url + "/playground", calm=False))
    page.route("**/assets/python-*", lambda route: route.abort())
    drag(page, (104, 16.1), (120, 80))
    expect(page.locator(".widget > .notes")).to_contain_text("Python could not be loaded")
    slide(page, "Degree", 14)
    expect(validation_score(page)).to_have_text("−43,736.00")
    page.goto(server.url + "/playground?degree=14&data=crowd&seed=99&edits=7")
    expect(page.locator(".widget > .notes")).to_contain_text("Python could not be loaded")
    expect(validation_score(page)).to_have_text("−43,736.00")


def test_a_finger_drags_a_point_and_scrolls_anywhere_else(server, visit):
    page = drawn(visit(server.url + "/playground", 360, 640, has_touch=True, is_mobile=True))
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


def test_the_curve_follows_a_knot_and_undo_brings_it_back_from_the_slider(server, visit):
    page = drawn(visit(server.url + "/splines?degree=1"))
    knot, before = plotted(page, "knot_spots"), training_score(page).inner_text()
    drag(page, (knot["x"][0], knot["y"][0]), (130, knot["y"][0]))
    expect(training_score(page)).not_to_have_text(before)
    expect(page).to_have_url(re.compile(r"knots=(129|130)[.\d]*,170.5$"))
    page.keyboard.press("Delete")
    expect(page).to_have_url(re.compile(r"knots=170.5$"))
    expect(page.get_by_role("slider", name="Knots")).to_have_attribute("aria-valuetext", "1, by hand")
    slide(page, "Knots", 3)
    press(page, "Undo")
    expect(page).to_have_url(re.compile(r"knots=170.5$"))
    press(page, "Add a knot")
    expect(page.get_by_role("button", name="Knot at 137")).to_be_focused()

    page.goto(server.url + "/splines?knots=150,150")
    expect(page.locator(".sentence")).to_contain_text("150 is repeated")
    slide(page, "Knots", 2)
    expect(validation_score(page)).to_have_text(re.compile(r"0\.9"))
