"""Preparing a link, and presenting."""

import io

import zxingcpp
from driving import connected, drawn, fitted_score, held_score, plotted, slide
from PIL import Image
from playwright.sync_api import expect


def test_the_link_snippet_and_code_restore_what_was_prepared(server, visit):
    page = drawn(visit(server.url + "/?theme=dark")).locator("#playground").page
    slide(page.locator("#playground"), "Degree", 4)
    page.locator("#playground").get_by_role("button", name="Share").click()
    panel = page.get_by_role("dialog")
    panel.get_by_label("Penalty").check()
    panel.get_by_label("Held-back rows").check()
    link = panel.get_by_label("Link", exact=True).input_value()
    assert link == server.url + "/playground.html?degree=4&hide=penalty&veil=1&theme=dark"
    assert (
        f'src="{link}&embed=1"'.replace("&", "&amp;") in panel.get_by_label("For a course page").input_value()
    )
    code = Image.open(io.BytesIO(panel.get_by_role("img").screenshot()))
    assert zxingcpp.read_barcode(code).text == link

    student = drawn(visit(link))
    expect(student.get_by_role("slider", name="Penalty")).to_have_count(0)
    expect(fitted_score(student)).to_have_text("0.9864")
    assert plotted(student, "held")["x"] == plotted(student, "miss_held", 1)["x"] == []
    assert not {"0.9762", "97.6%"} & set(student.locator("main").inner_text().replace("%.", "%").split())
    student.get_by_role("button", name="Reveal").click()
    expect(held_score(student)).to_have_text("0.9762", use_inner_text=True)
    assert len(plotted(student, "held")["x"]) == 7


def test_a_live_link_carries_its_random_seed(server, visit):
    page = connected(visit(server.url + "/app?view=playground&data=crowd"))
    before = page.locator(".equation").inner_text()
    page.get_by_role("button", name="Another crowd").click()
    expect(page.locator(".equation")).not_to_have_text(before)
    page.get_by_role("button", name="Share").click()
    again = visit(page.get_by_label("Link", exact=True).input_value())
    expect(again.locator(".equation")).to_have_text(page.locator(".equation").inner_text())


def test_the_picture_holds_the_chart(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the chart").click()
    picture = Image.open(saved.value.path()).convert("RGB")
    counts = {colour: count for count, colour in picture.getcolors(2**24)}
    assert picture.width > 1000
    assert counts[0x0B, 0x6B, 0xB5] > 2000


def test_presenting_by_keys(server, visit):
    page = drawn(visit(server.url + "/playground?present=1", 1024, 768))
    for part in (".stage", ".readouts", ".sentence"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("parseFloat(getComputedStyle(document.querySelector('.sentence')).fontSize)") >= 22
    for key in ["ArrowRight"] * 13 + ["ArrowUp"] * 4:
        page.keyboard.press(key)
    expect(held_score(page)).to_have_text("0.9631")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(server.url + "/residuals.html?present=1")
    drawn(page).keyboard.press("Escape")
    expect(page.get_by_role("navigation", name="Chapters")).to_be_visible()
    expect(page.locator(".stage .canvas > *")).to_have_count(2)
