"""One widget, from a server, a static host, a sandboxed frame, a disk and a single file."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from driving import (
    EVERY_STOP,
    drawn,
    plotted,
    press,
    slide,
    spot,
    tells_the_story,
    training_score,
    upload,
    validation_score,
)
from playwright.sync_api import expect
from serving import BIN, ROOT, get, static_host
from sklearn.metrics import r2_score

from polyplay.app.cli import main
from polyplay.datasets import crowd, people


@pytest.fixture(scope="module")
def host(site):
    (site.parents[1] / "favicon.ico").touch()
    with static_host(site.parents[1]) as url:
        yield f"{url}/course/lesson"


def crowd_score(seed, degree, removed):
    data = crowd(seed)
    training = ~data.held & (np.arange(len(data)) != removed)
    x, y = data.x.values[training], data.y.values[training]
    return f"{r2_score(y, np.polynomial.Polynomial.fit(x, y, degree)(x)):.4f}"


@pytest.mark.parametrize("where", ["server", "host"])
def test_released_addresses_open_the_same_state(request, visit, where):
    base = request.getfixturevalue("server").url if where == "server" else request.getfixturevalue("host")
    page = visit(base + "/")
    for path in (
        "/?",
        "/playground?",
        "/playground/?",
        "/playground.html?",
        "/app?",
        "/app?view=PlayGround&",
    ):
        page.goto(f"{base}{path}degree=4")
        expect(validation_score(page)).to_have_text("0.9762")
    for path in ("/chapter-2?", "/app?chapter=2&"):
        page.goto(f"{base}{path}growth.degree=4")
        page.locator("#growth").scroll_into_view_if_needed()
        expect(page.locator("#growth .sentence")).to_contain_text("35 ")
    page.goto(base + "/app?view=nowhere")
    expect(page.locator(".widget > .notes").first).to_contain_text("There is no view “nowhere”")
    page.goto(base + "/app?view=playground&degree=2&data=crowd&seed=4294967295&edits=1")
    expect(training_score(page)).to_have_text(crowd_score(2**32 - 1, 2, removed=1))


@pytest.mark.parametrize("where", ["disk", "sandbox", "one file"])
def test_every_feature_with_no_server(site, host, visit, tmp_path, where):
    if where == "one file":
        assert main(["export", "playground", "--with-python", "-o", str(tmp_path / "play.html")]) == 0
        inner = visit((tmp_path / "play.html").as_uri(), offline=True)
    elif where == "disk":
        inner = visit((site / "playground.html").as_uri(), calm=False)
    else:
        page = visit(host + "/glossary.html", calm=False)
        page.set_content(
            f'<iframe sandbox="allow-scripts" width="1200" height="750" src="{host}/playground.html">'
        )
        inner = page.frames[1]
    tells_the_story(drawn(inner))
    press(inner, "Reset")
    press(inner, "Add a point")
    expect(inner.locator(".sentence")).to_contain_text("16 training rows")
    upload(inner, b"dose;effect\n1;2,5\n2;4,5\n3;6,5\n4;8,5\n")
    press(inner, "Get code")
    expect(inner.get_by_label("Equation")).to_have_value("effect = 0.5 + 2 × dose")


def test_another_crowd_goes_on_past_the_prebuilt_ones_and_only_then_loads_python(server, visit):
    page = drawn(visit(server.url + "/playground?data=crowd"))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for seed in (2, 3):
        press(page, "Another crowd")
        slide(page, "Degree", seed)
        expect(training_score(page)).to_have_text(crowd_score(seed, seed, removed=-1))
    assert not any("python" in url for url in requests)
    press(page, "Another crowd")
    expect(drawn(page)).to_have_url(re.compile(r"seed=\d\d+"))
    expect(training_score(page)).to_have_text(crowd_score(int(page.url.rpartition("=")[2]), 3, removed=-1))


def test_an_export_honours_every_choice_that_it_offers(visit, tmp_path):
    assert main(["export", "compare", "--set", "seed=42", "-o", str(tmp_path / "compare.html")]) == 0
    page = drawn(visit((tmp_path / "compare.html").as_uri()))
    menu, seen = page.get_by_label("Data", exact=True), set()
    for index in range(menu.locator("option").count()):
        menu.select_option(index=index)
        seen.add(drawn(page).locator(".readouts").inner_text())
    assert len(seen) == index + 1
    menu.select_option(index=1)
    press(page, "Another sample")
    assert drawn(page).locator(".readouts").inner_text() not in seen
    expect(page.locator(".widget > .notes")).to_be_empty()
    expect(page.get_by_role("button", name=re.compile("Your data|Get code|Add a"))).to_have_count(0)


def test_one_file_from_disk(visit, tmp_path):
    assert main(["export", "playground", "-o", str(tmp_path / "play.html")]) == 0
    page = drawn(visit((tmp_path / "play.html").as_uri(), offline=True))
    tells_the_story(page)
    page.get_by_label("Data", exact=True).select_option("engel")
    expect(page.locator(".x-title")).to_contain_text("income")


def test_an_export_bakes_in_its_settings(visit, tmp_path):
    options = ["--set", "degree=14", "--set", "penalty=1e-3", "--hide", "penalty", "--veil"]
    assert main(["export", "playground", "-o", str(tmp_path / "play.html"), *options]) == 0
    page = drawn(visit((tmp_path / "play.html").as_uri()))
    expect(page.get_by_role("slider", name="Penalty")).to_have_count(0)
    page.get_by_role("button", name="Reveal").click()
    expect(validation_score(page)).to_have_text("0.9631")


def test_what_is_drawn_is_the_fit(server, visit):
    data = people()
    x, y, held = data.x.values, data.y.values, data.held
    cubic = np.polynomial.Polynomial.fit(x[~held], y[~held], 3)
    page = drawn(visit(server.url + "/playground?degree=3"))
    curve, rings, residuals = (
        plotted(page, "curve"),
        plotted(page, "validation"),
        plotted(page, "validation_residuals", 1),
    )
    np.testing.assert_allclose(curve["ys"][0], cubic(np.array(curve["xs"][0])), atol=0.03)
    np.testing.assert_allclose([rings["x"], rings["y"]], [x[held], y[held]], atol=0.01)
    np.testing.assert_allclose(residuals["y"], (y - cubic(x))[held], atol=0.03)


def test_dials_ask_nothing_of_the_network(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.wait_for_function(EVERY_STOP)
    page.context.set_offline(True)
    tells_the_story(page)


def test_pointing_at_a_person_lights_them_in_both_charts(server, visit):
    page = drawn(visit(server.url + "/playground"))
    page.mouse.move(*spot(page, 104, 16.1))
    expect(page.locator(".halo:visible")).to_have_count(2)
    expect(page.locator(".tip:visible")).to_contain_text("7.80")


def test_a_bad_value_falls_back_with_a_note_and_the_rest_apply(server, visit):
    hostile = "<img src=x onerror=alert(1)>"
    page = drawn(visit(f"{server.url}/playground?penalty={hostile}&degree=4&data=moon&theme=pink&hide=nope"))
    expect(validation_score(page)).to_have_text("0.9762")
    expect(page.locator(".widget > .notes")).to_contain_text("moon")
    for word in (hostile, "pink", "nope"):
        expect(page.locator(".widget > .notes")).to_contain_text(word)


def test_the_address_follows_the_dials_without_growing_the_history(server, visit):
    page = drawn(visit(server.url + "/playground"))
    entries = page.evaluate("history.length")
    slide(page, "Degree", 4)
    page.get_by_label("Data", exact=True).select_option("crowd")
    page.get_by_role("button", name="Another crowd").click()
    expect(page).to_have_url(server.url + "/playground?degree=4&data=crowd&seed=2")
    assert page.evaluate("history.length") == entries
    expect(training_score(visit(page.url))).to_have_text(training_score(drawn(page)).inner_text())
    page.get_by_role("button", name="Reset").click()
    expect(page).to_have_url(server.url + "/playground")
    expect(training_score(page)).to_have_text("0.9620")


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
    page = drawn(visit((tmp_path / "mean.html").as_uri()))
    expect(training_score(page)).to_have_text("0.0000")
    slide(page, "Shift", 10)
    weights = people().y.values[~people().held]
    expect(training_score(page)).to_have_text(f"−{100 / weights.var():.4f}")


def test_the_page_alone_shows_the_chart_and_its_scores_and_nothing_jumps_when_it_comes_alive(server, visit):
    _, _, html = get(server.url + "/", **{"Accept-Encoding": "gzip"})
    assert len(html) <= 40_000
    page, held = visit(server.url + "/glossary"), []
    page.route("**/assets/*", lambda route: held.append(route))
    page.goto(server.url + "/", wait_until="commit")
    widget = page.locator("#playground")
    parts = [widget.locator(".plot").first, training_score(widget), widget.get_by_role("slider").first]
    expect(widget.locator(".still circle").first).to_be_in_viewport()
    expect(training_score(widget)).to_have_text("0.9620", use_inner_text=True)
    before = [part.bounding_box() for part in parts]
    widget.get_by_role("slider").first.press("ArrowRight")

    assert not any("bokeh" in route.request.url for route in held), "it would slow the dials' scripts"
    for route in list(held):
        route.continue_()
    # The turn that came early counts, and the still chart follows it until Bokeh is there.
    expect(validation_score(widget)).to_have_text("0.9623")
    assert widget.locator('.still [data-mark="curve"] path').get_attribute("d").count(" ") > 20
    page.unroute("**/assets/*")
    expect(drawn(page).locator("#playground .still").first).to_be_hidden()
    for part, box in zip(parts, before, strict=True):
        assert part.bounding_box() == pytest.approx(box, abs=2)


def test_what_came_with_the_page_does_not_pass_for_what_the_address_asks_for(server, visit):
    page = visit(server.url + "/glossary", calm=False)
    page.route("**/assets/*", lambda route: None)
    page.goto(server.url + "/playground?degree=14&veil=1", wait_until="commit")
    expect(training_score(page)).to_be_attached()
    assert "0.9512" not in page.locator("main").inner_text()
