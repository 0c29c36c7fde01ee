"""The downloaded scripts really run, and print the scores that polyplay showed."""

import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from polyplay.app.takeaway import ROWS_FILE, Model, python_script, r_script, rows_csv
from polyplay.app.takeaway.model import scores
from polyplay.datasets import builds, co2, engel, load, nile, people

HEIGHT = load("people")
METRES = replace(HEIGHT, inputs=(replace(HEIGHT.x, values=HEIGHT.x.values / 100),))
# The two shortest and the three tallest are held back, so both ends are beyond the fitted rows.
MIDDLE = replace(HEIGHT, held=(HEIGHT.x.values < 115) | (HEIGHT.x.values > 186))
TIMESTAMPS = replace(HEIGHT, inputs=(replace(HEIGHT.x, values=1.7e9 + 3600 * HEIGHT.x.values),))
HOSTILE = replace(
    HEIGHT,
    inputs=(replace(HEIGHT.x, name='"""\nraise SystemExit(1)\rstop("x") # coding: é,\\'),),
    y=replace(HEIGHT.y, name="=cmd|'/c';`\u2028quit()\0{{ 1 }}"),
)
CONSTANT = replace(people(), inputs=(HEIGHT.x, replace(HEIGHT.x, name="one", values=np.ones(22))))

CASES = [
    *((Model(degree=degree), HEIGHT) for degree in (0, 1, 3, 9, 12, 14)),
    *(
        (Model(degree=degree, penalty=penalty, scale=scale), data)
        for degree, penalty in [(1, 1), (3, 100), (9, 1e-6), (14, 1e-6), (14, 0.001), (14, 1000)]
        for scale, data in [("standard", HEIGHT), ("none", HEIGHT), ("none", METRES)]
    ),
    (Model(degree=14, scale="none"), HEIGHT),
    (Model(degree=14), co2()),
    (Model(degree=14), engel()),
    (Model(degree=14, penalty=0.001), engel()),
    (Model(degree=6, penalty=1, scale="none"), nile()),
    (Model(degree=5), TIMESTAMPS),
    (Model(degree=2), builds()),
    (Model(degree=2, penalty=1), CONSTANT),
    *(
        (Model(degree=degree, penalty=penalty, scale=scale, products=products), people())
        for degree, penalty, scale in [
            (2, 0, "none"),
            (3, 0, "standard"),
            (6, 0.1, "standard"),
            (4, 1, "none"),
        ]
        for products in (True, False)
    ),
    *((Model("steps", depth=depth), data) for depth in (0, 1, 3, 5) for data in (HEIGHT, METRES, nile())),
    (Model("steps", depth=4), engel()),
    (Model("bins"), HEIGHT),
    (Model("bins", knots=(175, 131, 154)), HEIGHT),
    (Model("bins", knots=(1.31, 1.54, 1.7500000000000002)), METRES),
    *(
        (Model("spline", degree, knots=(154,), continuity=continuity, beyond=beyond), MIDDLE)
        for degree, beyond in product(range(4), ("continue", "linear", "constant"))
        for continuity in range(-1, degree)
    ),
    *(
        (Model("spline", 3, knots=knots, continuity=continuity, natural=True, beyond=beyond), MIDDLE)
        for knots, continuity in [((), None), ((140, 166), None), ((154,), 0)]
        for beyond in ("continue", "linear", "constant")
    ),
    (Model("spline", 1, knots=(1.5400000000000003,), continuity=-1), METRES),
    (Model("spline", 3, knots=tuple(np.linspace(1997.25, 1999.75, 11))), co2()),
    (Model(degree=2), HOSTILE),
    (Model("steps"), HOSTILE),
]


def label(case):
    model, data = case
    changed = [f"{name}={value}" for name, value in vars(model).items() if value != vars(Model())[name]]
    return " ".join([*changed, data.title])[:90]


def check(printed, model, data):
    found = re.fullmatch(r"Fitted score: (\S+)\nHeld-back score: (\S+)\n", printed)
    assert found, printed
    for word, score in zip(found.groups(), scores(model.fit(data), data), strict=True):
        assert (
            word == "undefined" if score is None else float(word) == pytest.approx(score, rel=1e-6, abs=1e-8)
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=map(label, CASES))
def test_python(case, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ROWS_FILE).write_text(rows_csv(*case), encoding="utf-8")
    script = python_script(*case)
    assert not re.search(r"(import|from) polyplay", script)
    exec(script.encode(), {})
    check(capsys.readouterr().out, *case)


@pytest.fixture(scope="module")
def printed_by_r(tmp_path_factory):
    """One R process runs them all, each in a folder and an environment of its own."""
    if not shutil.which("Rscript"):
        pytest.skip("Rscript is not on PATH. On Debian: apt-get install r-base-core")
    root = tmp_path_factory.mktemp("r")
    for number, case in enumerate(CASES):
        (folder := root / str(number)).mkdir()
        (folder / ROWS_FILE).write_text(rows_csv(*case), encoding="utf-8")
        (folder / "fit.R").write_text(r_script(*case), encoding="utf-8")
    driver = """options(warn = 2)
    for (folder in list.dirs(recursive = FALSE)) capture.output(file = file.path(folder, "out"),
      invisible(try(source(file.path(folder, "fit.R"), new.env(), chdir = TRUE), outFile = stdout())))"""
    subprocess.run(["Rscript", "-e", driver], cwd=root, check=True)
    return [(root / str(number) / "out").read_text(encoding="utf-8") for number in range(len(CASES))]


@pytest.mark.parametrize("number", range(len(CASES)), ids=map(label, CASES))
def test_r(number, printed_by_r):
    check(printed_by_r[number], *CASES[number])
