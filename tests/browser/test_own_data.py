"""A file in, working code out, and nothing lost on the way."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from driving import drawn, pick, plotted, press, slide, training_score, upload, validation_score
from playwright.sync_api import expect
from sklearn.metrics import r2_score

from polyplay.app.cli import main

HOSTILE = "<img src=x onerror=alert(1)>$$x$$</script>"


def table(rows=60, x="dose", y="effect"):
    random = np.random.default_rng(rows)
    dose = random.uniform(1, 9, rows).round(3)
    return pd.DataFrame({x: dose, y: (np.sin(dose) + dose + random.normal(0, 0.3, rows)).round(3)})


def csv(frame):
    return frame.to_csv(index=False).encode()


def score_of(frame, degree=1):
    x, y = frame.dropna().to_numpy(float).T
    return f"{r2_score(y, np.polynomial.Polynomial.fit(x, y, degree)(x)):.4f}"


def notes(page):
    return page.locator(".widget > .notes").first


def edited(page):
    return page.locator(".edited").first


def shared_link(page):
    link = page.get_by_label("Link", exact=True).input_value()
    page.keyboard.press("Escape")
    return link


def test_an_upload_is_fitted_kept_and_never_leaves_the_device(server, visit):
    frame = table()
    frame.loc[[3, 9], "effect"] = None
    page = drawn(visit(server.url + "/playground?degree=3"))
    requests = []
    page.on("request", lambda request: requests.append((request.method, request.url)))
    press(page, "Your data")
    expect(page.get_by_role("dialog")).to_contain_text("never leaves this device")
    upload(page, ("My trial\n\n" + frame.to_csv(sep=";", decimal=",", index=False)).encode("utf-16"))
    expect(training_score(page)).to_have_text(score_of(frame, 3))
    expect(validation_score(page)).to_have_text("undefined")
    expect(page.locator(".credit")).to_contain_text("left out of the fit: 2")
    sent = [(method, url) for method, url in requests if url.startswith("http")]
    assert sent and all(method == "GET" and "/assets/" in url and "?" not in url for method, url in sent)

    page.get_by_role("link", name="Next").click()
    expect(page.locator(".x-title").first).to_have_text("dose")
    press(page, "Your data")
    press(page, "Forget it")
    expect(page.locator(".x-title").first).to_have_text("height (cm)")
    page.go_back()
    expect(training_score(page)).to_have_text("0.9864")
    expect(drawn(page).get_by_label("Data", exact=True).locator("option[value=own]")).to_have_count(0)


def test_a_link_carries_edits_only_with_the_rows_that_they_were_made_on(server, visit):
    page = upload(drawn(visit(server.url + "/playground")), csv(table()))
    press(page, "Add a point")
    expect(edited(page)).to_have_text("1 point edited")
    score = training_score(drawn(page)).inner_text()

    press(page, "Share")
    stranger = drawn(visit(shared_link(page)))
    expect(notes(stranger)).to_contain_text("this browser does not have it")
    expect(training_score(stranger)).to_have_text("0.9620")
    expect(edited(stranger)).to_be_hidden()

    press(page, "Share")
    page.get_by_label("Put my data in the link").check()
    link = shared_link(page)
    friend = drawn(visit(link))
    expect(training_score(friend)).to_have_text(score)
    expect(edited(friend)).to_have_text("1 point edited")
    expect(friend.get_by_label("Data", exact=True).locator("option:checked")).to_contain_text("trial")
    friend.get_by_role("link", name="Next").click()
    expect(friend.locator(".x-title").first).to_have_text("dose")
    expect(edited(friend)).to_have_text("1 point edited")

    cut_short = drawn(visit(link[:-40]))
    expect(notes(cut_short)).to_contain_text("cut short")
    expect(training_score(cut_short)).to_have_text("0.9620")


def test_a_second_file_takes_nothing_from_the_first(server, visit):
    first, second = table(), table(40)
    page = upload(drawn(visit(server.url + "/playground")), csv(first))
    press(page, "Add a point")
    expect(edited(page)).to_have_text("1 point edited")
    with_edit = training_score(drawn(page)).inner_text()

    press(page, "Your data")
    press(page, "Use this data")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(training_score(drawn(page))).to_have_text(with_edit)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()

    pick(page, csv(second), "unwanted.csv")
    expect(page.locator(".summary")).to_contain_text("unwanted")
    press(page, "Forget it")
    expect(page.locator(".summary")).to_contain_text("trial")
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Next").click()
    upload(drawn(page), csv(second), "second.csv")
    expect(edited(page)).to_be_hidden()
    page.go_back()
    expect(training_score(page)).to_have_text(with_edit)
    press(drawn(page), "Undo")
    expect(training_score(page)).to_have_text(score_of(first))


def test_an_upload_in_a_duplicated_tab_leaves_the_first_tab_its_data(server, visit):
    page = upload(drawn(visit(server.url + "/playground")), csv(table()))
    page.wait_for_url("**upload=*")
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")
    twin = upload(drawn(opened.value), csv(table(40)), "second.csv")
    expect(training_score(twin)).to_have_text(score_of(table(40)))
    page.reload()
    expect(training_score(page)).to_have_text(score_of(table()))

    # The rows that a page was built with must not stand under a refusal of the user's.
    page.goto(server.url + "/terms")
    page.get_by_label("Data", exact=True).select_option("own")
    expect(page.locator(".sentence")).to_contain_text("two predictors")
    expect(page.locator(".stage tbody tr")).to_have_count(0)

    # Neither dialog waits for an engine that never comes.
    page.add_init_script("window.Worker = class extends EventTarget { postMessage() {} terminate() {} }")
    page.goto(server.url + "/playground")
    press(page, "Get code")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Your data")
    press(page, "Forget it")
    expect(training_score(drawn(page))).to_have_text("0.9620")


def test_a_corrected_file_keeps_its_columns_and_a_missing_code_is_asked_about(server, visit):
    frame = table().assign(age=np.arange(60) % 7 + 20, ward=np.arange(60) % 5)
    page = upload(drawn(visit(server.url + "/playground")), csv(frame), x="age", y="dose")
    frame.loc[4, "dose"] = -9999
    pick(page, csv(frame))
    expect(page.get_by_role("dialog").locator(".notes")).to_contain_text("9999")
    page.locator("select[name=missing]").select_option(index=1)
    expect(page.get_by_role("dialog").locator(".notes")).to_be_empty()
    press(page, "Use this data")
    expect(training_score(page)).to_have_text(score_of(frame.drop(4)[["age", "dose"]]))


def test_pasted_cells_with_two_predictors_outlive_a_reload(server, visit):
    frame = table().assign(age=np.arange(60) % 7)[["dose", "age", "effect"]]
    page = drawn(visit(server.url + "/terms"))
    press(page, "Your data")
    page.get_by_label("Or cells pasted").fill(frame.to_csv(sep="\t", index=False))
    page.reload()
    press(drawn(page), "Your data")
    press(page, "Read cells")
    page.locator("select[name=x2]").select_option("age")
    press(page, "Use this data")
    expect(page.locator(".sentence")).to_contain_text("dose, age, dose², dose × age and age²")


def test_names_stay_text_uploaded_and_exported(server, visit, tmp_path):
    content = csv(table(x=HOSTILE, y="=1+1"))
    uploaded = upload(drawn(visit(server.url + "/playground")), content, "<b>bold.csv")
    (tmp_path / "in.csv").write_bytes(content)
    options = ["--data", str(tmp_path / "in.csv"), "--x", HOSTILE, "--y", "=1+1"]
    assert main(["export", "playground", "-o", str(tmp_path / "out.html"), *options]) == 0
    for page in (uploaded, drawn(visit((tmp_path / "out.html").as_uri(), offline=True))):
        expect(page.locator(".x-title")).to_have_text(HOSTILE)
        page.get_by_text("The numbers").click()
        expect(page.locator(".widget th").first).to_have_text(HOSTILE)
        expect(page.locator("img, select b")).to_have_count(0)


def test_a_refused_file_leaves_the_previous_data_and_a_large_one_is_scored_whole(server, visit):
    page = upload(drawn(visit(server.url + "/playground?degree=5")), csv(table()))
    refused = {
        "limit of 10 MB": b"1,2\n" * 2_700_000,
        "200,000": b"1,2\n" * 200_002,
        "numbers": b"name\nAda\n",
    }
    for cause, content in refused.items():
        pick(page, content)
        expect(page.get_by_role("dialog").locator(".notes")).to_contain_text(cause)
        if page.get_by_role("button", name="Forget it").is_visible():
            press(page, "Forget it")
    page.keyboard.press("Escape")
    slide(page, "Degree", 6)
    expect(training_score(page)).to_have_text(score_of(table(), 6))
    upload(page, csv(table(100_000)), "large.csv")
    expect(training_score(page)).to_have_text(score_of(table(100_000), 6))
    expect(page.locator(".credit")).to_contain_text("all 100,000 rows")
    assert len(plotted(page, "training")["x"]) < 10_000


@pytest.mark.parametrize(("address", "fits"), [("splines?knots=130,165", 1), ("steps", 2)])
def test_get_code_names_its_fit_and_its_script_repeats_the_scores(server, visit, tmp_path, address, fits):
    page = drawn(visit(f"{server.url}/{address}"))
    shown = page.locator(".readouts dd").all_inner_texts()
    press(page, "Get code")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("option")).to_have_count(fits)
    expect(dialog.locator(".which" if fits == 1 else "option:checked")).to_contain_text(
        re.compile("degree|tree")
    )
    for button in ("Save the rows", "Save Python"):
        with page.expect_download() as saved:
            dialog.get_by_role("button", name=button).click()
        saved.value.save_as(tmp_path / saved.value.suggested_filename)
    printed = subprocess.check_output([sys.executable, tmp_path / "polyplay-fit.py"], text=True)
    assert f"{float(printed.splitlines()[1].split()[-1]):.4f}" in shown
    if fits > 1:
        plain = dialog.get_by_label("Equation").input_value()
        dialog.get_by_label("Which fit").select_option(index=1)
        expect(dialog.get_by_label("Equation")).not_to_have_value(plain)
