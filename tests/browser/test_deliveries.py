"""One definition of a widget, delivered three ways."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from driving import connected, drawn, fitted_score, held_score, plotted, slide, spot, tells_the_story
from playwright.sync_api import expect
from serving import BIN, ROOT, panel_server, polyplay_server, static_host

from polyplay.app.cli import main
from polyplay.datasets import people


@pytest.mark.parametrize("path", ["/", "/playground", "/app", "/app?view=playground"])
def test_served(server, visit, path):
    tells_the_story(drawn(visit(server.url + path)).locator("#playground"))


def test_plain_panel_serve(visit):
    with panel_server() as plain:
        page = connected(visit(plain.url + "/app"))
        tells_the_story(page.locator("#playground"))
        page.locator("#playground").get_by_label("Data").select_option("nile")
        expect(page.locator("#playground .y-title").first).to_contain_text("flow")
        page.close()


def test_one_file_from_disk(visit, tmp_path):
    assert main(["export", "playground", "-o", str(tmp_path / "play.html")]) == 0
    page = drawn(visit((tmp_path / "play.html").as_uri(), offline=True))
    tells_the_story(page)
    page.get_by_label("Data").select_option("engel")
    expect(page.locator(".x-title")).to_contain_text("income")


def test_an_export_bakes_in_its_settings(visit, tmp_path):
    options = ["--set", "degree=14", "--set", "penalty=1e-3", "--hide", "penalty", "--veil"]
    assert main(["export", "playground", "-o", str(tmp_path / "play.html"), *options]) == 0
    page = drawn(visit((tmp_path / "play.html").as_uri()))
    expect(page.get_by_role("slider", name="Penalty")).to_have_count(0)
    page.get_by_role("button", name="Reveal").click()
    expect(held_score(page)).to_have_text("0.9631")


def test_the_site_from_disk_and_under_a_sub_path(site, visit):
    with static_host(site.parents[1]) as host:
        for base in (site.as_uri(), f"{host}/course/lesson"):
            page = drawn(visit(f"{base}/index.html", calm=True))
            tells_the_story(page.locator("#playground"))
            page.get_by_role("link", name="Next Powers and products").click()
            page.locator("#growth").scroll_into_view_if_needed()
            expect(page.locator("#growth .sentence")).to_contain_text("19 columns")


def test_what_is_drawn_is_the_fit(server, visit):
    data = people()
    x, y, held = data.x.values, data.y.values, data.held
    cubic = np.polynomial.Polynomial.fit(x[~held], y[~held], 3)
    page = drawn(visit(server.url + "/playground?degree=3"))
    curve, rings, misses = plotted(page, "curve"), plotted(page, "held"), plotted(page, "miss_held", 1)
    np.testing.assert_allclose(curve["ys"][0], cubic(np.array(curve["xs"][0])), atol=0.03)
    np.testing.assert_allclose([rings["x"], rings["y"]], [x[held], y[held]], atol=0.01)
    np.testing.assert_allclose(misses["y"], (y - cubic(x))[held], atol=0.03)


def test_dials_ask_nothing_of_the_network(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.context.set_offline(True)
    tells_the_story(page)


def test_pointing_at_a_person_lights_them_in_both_charts(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.mouse.move(*spot(page, 104, 16.1))
    expect(page.locator(".halo:visible")).to_have_count(2)
    expect(page.locator(".tip:visible")).to_contain_text("7.80")


@pytest.mark.parametrize("path", ["/playground?", "/app?view=playground&"])
def test_a_bad_value_falls_back_with_a_note_and_the_rest_apply(server, visit, path):
    hostile = "<img src=x onerror=alert(1)>"
    page = drawn(visit(f"{server.url}{path}penalty={hostile}&degree=4&data=moon&theme=pink&hide=nope"))
    expect(held_score(page)).to_have_text("0.9762")
    expect(page.locator(".widget .notes")).to_contain_text("moon")
    for word in (hostile, "pink", "nope"):
        expect(page.locator(".widget .notes")).to_contain_text(word)


def test_the_address_follows_the_dials_without_growing_the_history(server, visit):
    page = drawn(visit(server.url + "/playground"))
    entries = page.evaluate("history.length")
    slide(page, "Degree", 4)
    page.get_by_label("Data").select_option("crowd")
    page.get_by_role("button", name="Another crowd").click()
    expect(page).to_have_url(server.url + "/playground?degree=4&data=crowd&seed=2")
    assert page.evaluate("history.length") == entries
    expect(fitted_score(visit(page.url))).to_have_text(fitted_score(drawn(page)).inner_text())
    page.get_by_role("button", name="Reset").click()
    expect(page).to_have_url(server.url + "/playground")
    expect(fitted_score(page)).to_have_text("0.9620")


def test_a_seed_that_is_not_prebuilt_links_to_the_live_app(server, visit):
    page = drawn(visit(server.url + "/playground?data=crowd&seed=77&degree=2"))
    link = page.get_by_role("link", name="Open it live").get_attribute("href")
    assert link == server.url + "/app?view=playground&degree=2&data=crowd&seed=77"


def test_the_guide_to_adding_a_widget(visit, tmp_path):
    for package in ("app", "core", "datasets"):
        shutil.copytree(ROOT / package, tmp_path / "polyplay" / package)
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)[1]
    (tmp_path / "polyplay/app/widgets/mean.py").write_text(source)
    registry = tmp_path / "polyplay/app/widgets/__init__.py"
    registry.write_text(registry.read_text().replace("NAMES = (", 'NAMES = ("mean",'))
    copy = {"PYTHONPATH": str(tmp_path), "POLYPLAY_CACHE": str(tmp_path / "cache")}
    export = [BIN / "polyplay", "export", "mean", "-o", tmp_path / "mean.html"]
    subprocess.run(export, env=os.environ | copy, check=True)
    with polyplay_server(env=copy) as server:
        for url in ((tmp_path / "mean.html").as_uri(), f"{server.url}/mean", f"{server.url}/app?view=mean"):
            page = drawn(visit(url))
            expect(fitted_score(page)).to_have_text("0.0000")
            slide(page, "Shift", 10)
            weights = people().y.values[~people().held]
            expect(fitted_score(page)).to_have_text(f"−{100 / weights.var():.4f}")
            page.close()
