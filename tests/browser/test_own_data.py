"""A file in, working code out."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from driving import EVERY_STOP, connected, drawn, fitted_score, held_score, readout, slide
from playwright.sync_api import expect
from serving import polyplay_server
from sklearn.metrics import r2_score

from polyplay.app.cli import main

HOSTILE = "<img src=x onerror=alert(1)>$$x$$</script>"


def table(rows=60, x="dose", y="effect"):
    random = np.random.default_rng(rows)
    dose = random.uniform(1, 9, rows).round(3)
    return pd.DataFrame({x: dose, y: (np.sin(dose) + dose + random.normal(0, 0.3, rows)).round(3)})


def score_of(frame, degree):
    x, y = frame.dropna().to_numpy().T
    return f"{r2_score(y, np.polynomial.Polynomial.fit(x, y, degree)(x)):.4f}"


def pick(page, content, name="trial.csv"):
    if not page.get_by_role("dialog").count():
        page.get_by_role("button", name="Your data").first.click()
    page.get_by_label("A CSV").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def upload(page, content, name="trial.csv", hold="Nothing"):
    pick(page, content, name)
    expect(page.locator("#own .summary")).to_contain_text(name.removesuffix(".csv"))
    page.get_by_label("Hold back", exact=True).select_option(label=hold)
    page.get_by_role("button", name="Use this data").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_upload_is_fitted_kept_and_private(server, visit):
    frame = table()
    frame.loc[[3, 9], "effect"] = None
    page = connected(visit(server.url + "/app?view=playground&degree=3"))
    upload(page, ("My trial\n\n" + frame.to_csv(sep=";", decimal=",", index=False)).encode("utf-16"))
    expect(fitted_score(page)).to_have_text(score_of(frame, 3))
    expect(held_score(page)).to_have_text("undefined")
    expect(page.locator(".sentence")).to_contain_text("Nothing is held back")
    expect(page.locator(".credit")).to_contain_text("gap in a chosen column: 2 rows")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("A link does not carry your own data")).to_be_visible()

    stranger = visit(page.get_by_label("Link", exact=True).input_value())
    expect(stranger.locator(".widget .notes")).to_contain_text("a link does not carry it")
    expect(fitted_score(stranger)).to_have_text("0.9864")

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".x-title").first).to_have_text("dose")
    page.get_by_role("button", name="Your data").click()
    page.get_by_role("button", name="Forget it").click()
    expect(page.locator(".x-title").first).to_have_text("height (cm)")
    page.reload()
    expect(drawn(page).get_by_label("Data").locator("option[value=own]")).to_have_count(0)


def test_edits_to_one_file_never_reach_the_next(server, visit):
    page = connected(visit(server.url + "/app?view=playground"))
    upload(page, table().to_csv(index=False).encode())
    page.get_by_role("button", name="Add a point").click()
    expect(page.locator(".sentence")).to_contain_text("61 rows")
    upload(page, table(40).to_csv(index=False).encode(), "second.csv")
    expect(fitted_score(page)).to_have_text(score_of(table(40), 1))
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_pasted_cells_with_two_measurements(server, visit):
    frame = table().assign(age=np.arange(60) % 7)[["dose", "age", "effect"]]
    page = connected(visit(server.url + "/app?view=terms"))
    page.get_by_role("button", name="Your data").click()
    page.get_by_label("Or cells pasted").fill(frame.to_csv(sep="\t", index=False))
    page.get_by_role("button", name="Read cells").click()
    page.get_by_label("Second x").select_option("age")
    page.get_by_role("button", name="Use this data").click()
    expect(page.locator(".sentence")).to_contain_text("dose, age, dose², dose × age and age²")


def test_names_stay_text_live_and_exported(server, visit, tmp_path):
    content = table(x=HOSTILE, y="=1+1").to_csv(index=False).encode()
    live = connected(visit(server.url + "/app?view=playground"))
    upload(live, content, "<b>bold.csv")
    (tmp_path / "in.csv").write_bytes(content)
    options = ["--data", str(tmp_path / "in.csv"), "--x", HOSTILE, "--y", "=1+1"]
    assert main(["export", "playground", "-o", str(tmp_path / "out.html"), *options]) == 0
    for page in (live, drawn(visit((tmp_path / "out.html").as_uri(), offline=True))):
        expect(page.locator(".x-title")).to_have_text(HOSTILE)
        page.get_by_text("The numbers").click()
        expect(page.locator(".widget th").first).to_have_text(HOSTILE)
        expect(page.locator("img, select b")).to_have_count(0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"1,2\n" * 2_700_000, "limit of 10 MB"), (b"1,2\n" * 200_002, "200,000"), (b"name\nAda\n", "numbers")],
    ids=["bytes", "rows", "words"],
)
def test_a_refused_file_leaves_the_previous_data(server, visit, content, cause):
    page = connected(visit(server.url + "/app?view=playground"))
    upload(page, table().to_csv(index=False).encode())
    pick(page, content)
    expect(page.locator("#own .notes")).to_contain_text(cause)
    page.keyboard.press("Escape")
    slide(page, "Degree", 5)
    expect(fitted_score(page)).to_have_text(score_of(table(), 5))


def test_a_large_file_is_scored_whole_and_drawn_in_part(server, visit):
    frame = table(100_000)
    page = connected(visit(server.url + "/app?view=playground&degree=6"))
    upload(page, frame.to_csv(index=False).encode())
    expect(fitted_score(page)).to_have_text(score_of(frame, 6))
    expect(page.locator(".credit")).to_contain_text("all 100,000 rows; charts draw a sample of 250")


def test_the_script_repeats_the_scores_on_screen(server, visit, tmp_path):
    page = connected(visit(server.url + "/app?view=splines&knots=130,165"))
    page.get_by_role("button", name="Get code").click()
    for button in ("Save the rows", "Save Python"):
        with page.expect_download() as saved:
            page.get_by_role("button", name=button).click()
        saved.value.save_as(tmp_path / saved.value.suggested_filename)
    printed = subprocess.check_output([sys.executable, "polyplay-fit.py"], cwd=tmp_path, text=True)
    scores = [f"{float(line.split()[-1]):.4f}" for line in printed.splitlines()]
    assert scores == [fitted_score(page).inner_text(), held_score(page).inner_text()]


def test_a_homework_link_opens_the_students_crowd(server, visit, tmp_path, capsys):
    assert main(["homework", "--students", "1", "--url", server.url, "-o", str(tmp_path)]) == 0
    sheet = visit(next(tmp_path.glob("students/*.html")).as_uri())
    page = connected(visit(sheet.locator("a[href*=seed]").first.get_attribute("href")))
    capsys.readouterr()
    main(["fit", str(next(tmp_path.glob("students/*.csv"))), "--json"])
    expect(held_score(page)).to_have_text(f"{json.loads(capsys.readouterr().out)['holdout_r2']:.4f}")


def test_recovery_after_a_restart_keeps_the_seed_and_the_upload(visit):
    with polyplay_server() as own_server:
        crowd = connected(visit(own_server.url + "/app?view=playground&data=crowd&seed=987", calm=False))
        mine = connected(visit(own_server.url + "/app?view=playground", calm=False))
        upload(mine, table().to_csv(index=False).encode())
        for page in (crowd, mine):
            page.wait_for_function(EVERY_STOP)
        own_server.stop()
        for page in (crowd, mine):
            expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
            slide(page, "Degree", 5)
        expect(fitted_score(mine)).to_have_text(score_of(table(), 5))
        squares = readout(crowd, "Squared misses").inner_text()
        crowd.get_by_role("button", name="Another crowd").click()
        expect(crowd.locator(".widget .notes")).to_contain_text("needs the server")
        own_server.start()
        for page in (crowd, mine):
            connected(page)
        expect(readout(crowd, "Squared misses")).to_have_text(squares)
        expect(fitted_score(mine)).to_have_text(score_of(table(), 5))
