"""A family that is defined in one file reaches everything, with no other file knowing of it."""

import json
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

from polyplay import core
from polyplay.app import families
from polyplay.app.cli import main
from polyplay.app.families import catalogue
from polyplay.datasets import load

WAVES = '''
from dataclasses import dataclass

import numpy as np

from polyplay import core
from polyplay.app.families.digits import sum_of
from polyplay.app.families.entry import Comparable, Entry, Option


def cosines(x, count):
    return np.cos(np.outer(np.ravel(x), np.arange(1, count + 1)) / 70)


@dataclass(frozen=True, eq=False)
class WavesFit(core.Fit):
    columns: core.ColumnsFit

    def __call__(self, x):
        return self.columns(cosines(x, self.family.count))


@dataclass(frozen=True)
class Waves(core.Family):
    count: int = 1

    def fit(self, x, y):
        return WavesFit(self, self.count + 1, core.fit_columns(cosines(x, self.count), y))


class WavesEntry(Entry):
    name, family = "waves", Waves
    options = (Option("--waves", "count", "how many cosines", int, "N", grid=range(1, 4)),)
    comparable = (Comparable("waves", "waves", lambda x, y, df: Waves(df - 1)),)
    python = """columns = np.cos(np.outer(x, range({{ family.count + 1 }})) / 70)
fitted = columns @ np.linalg.lstsq(columns[~held], y[~held])[0]"""
    r = """columns <- cos(outer(x, 0:{{ family.count }}) / 70)
fitted <- drop(columns %*% qr.solve(columns[!held, ], y[!held]))"""

    def describe(self, fit):
        return f"A sum of {fit.family.count} cosines"

    def equation(self, fit, data):
        terms = [f"cos({k} × {data.x.name} / 70)" for k in range(1, fit.family.count + 1)]
        return f"{data.y.name} = {sum_of(fit.columns.coefficients, ['', *terms])}"


ENTRY = WavesEntry()
'''

DATA = load("people")
X, Y = DATA.x.values[~DATA.held], DATA.y.values[~DATA.held]


def columns(x, count):
    return np.cos(np.outer(x, np.arange(1, count + 1)) / 70)


def left_out_mse(count):
    options = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    return -cross_val_score(LinearRegression(), columns(X, count), Y, **options).mean()


@pytest.fixture
def waves(tmp_path, monkeypatch):
    """The file is dropped into the package, and the family is then taken from the comparison."""
    (tmp_path / "waves.py").write_text(WAVES, encoding="utf-8")
    monkeypatch.setattr(families, "__path__", [*families.__path__, str(tmp_path)])
    catalogue._found.cache_clear()
    (entry,) = (each for each in families.comparable() if each.label == "waves")
    yield lambda count: entry.at_df(X, Y, count + 1)
    catalogue._found.cache_clear()
    del sys.modules["polyplay.app.families.waves"]


def test_it_reaches_cross_validation_and_the_bootstrap(waves):
    found = core.cross_validate([waves(1), waves(2), core.Polynomial(0)], X, Y, folds=None)
    assert found.errors[:2] == pytest.approx([left_out_mse(1), left_out_mse(2)])
    rows = core.resample(len(X), 0)
    wanted = LinearRegression().fit(columns(X[rows], 2), Y[rows]).predict(columns([150], 2))
    assert core.bootstrap(waves(2), X, Y, [150], 1).curves[0] == pytest.approx(wanted)


def test_it_reaches_the_widget_of_folds(waves):
    widget = runpy.run_path(find_spec("polyplay.app.widgets.folds").origin)["WIDGET"]
    assert list(widget.dials["choose"].stops)[-2:] == ["span", "waves"]
    table = widget.frame({"choose": "waves", "k": "loo"})["error_table"]
    options = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    scores = cross_val_score(LinearRegression(), columns(DATA.x.values, 2), DATA.y.values, **options)
    assert table["columns"][0][1] == "3"
    assert float(table["columns"][1][1]) == pytest.approx(-scores.mean(), rel=1e-3)


def test_it_reaches_the_command_line_and_its_equation(waves, capsys):
    assert main(["fit", "people", "--model", "waves", "--choose", "waves", "--folds", "15", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["choice"]["mse"] == pytest.approx([left_out_mse(count) for count in (1, 2, 3)])
    assert main(["fit", "people", "--model", "waves", "--waves", "2"]) == 0
    table = capsys.readouterr().out
    assert "A sum of 2 cosines" in table
    assert "cos(2 × height / 70)" in table
    assert main(["fit", "people", "--waves", "2"]) == 2
    assert "use --model waves" in capsys.readouterr().err


@pytest.mark.parametrize("language", ["python", "r"])
def test_it_reaches_the_scripts(waves, language, tmp_path, capsys):
    fit, script = families.fit(waves(2), DATA), tmp_path / "script"
    (tmp_path / families.rows_file(fit, DATA)).write_text(families.rows_csv(fit, DATA), encoding="utf-8")
    script.write_text(getattr(families, f"{language}_script")(fit, DATA), encoding="utf-8")
    if language == "python":
        runpy.run_path(str(script))
        printed = capsys.readouterr().out
    else:
        rscript = shutil.which("Rscript") or pytest.skip("Rscript is not on PATH.")
        printed = subprocess.run([rscript, script], capture_output=True, text=True, check=True).stdout
    wanted = LinearRegression().fit(columns(X, 2), Y).score(columns(X, 2), Y)
    assert float(printed.split()[2]) == pytest.approx(wanted)


@pytest.mark.parametrize("entry", families.comparable(), ids=lambda entry: entry.label)
def test_every_family_can_be_had_at_given_degrees_of_freedom(entry):
    engel = load("engel")
    x, y = engel.x.values, engel.y.values
    assert entry.at_df(x, y, 6).fit(x, y).df == pytest.approx(6, abs=0.15)


def test_the_general_help_does_not_wait_for_the_families():
    code = "import sys; from polyplay.app.cli import main; main(['--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0
