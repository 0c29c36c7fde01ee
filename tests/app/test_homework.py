import html
import json
import re
from decimal import Decimal

import numpy as np
import pytest

from polyplay.app.cli import main
from polyplay.datasets import crowd


def homework(folder, words):
    return main(["homework", *words.split(), "-o", str(folder)])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_key_agrees_with_fit_on_each_students_file(tmp_path, capsys):
    assert homework(tmp_path, "--students 3 --seed 1") == 0
    entries = re.findall(r"<tbody>.*?</tbody>", (tmp_path / "answer-key.html").read_text("utf-8"), re.DOTALL)

    def fit(path, degree, penalty=0):
        capsys.readouterr()
        assert main(["fit", str(path), f"--degree={degree}", f"--penalty={penalty}", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    def number(shown):
        plain = shown.translate(str.maketrans("−⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ",")).replace(" × 10", "e")
        return pytest.approx(float(plain), abs=0.51 * 10.0 ** Decimal(plain).as_tuple().exponent)

    for entry, path in zip(entries, sorted(tmp_path.glob("students/*.csv")), strict=True):
        by_degree = {degree: fit(path, degree) for degree in range(1, 15)}
        asked = [by_degree[degree] for degree in (1, 2, 3, 6, 10, 14)]
        asked += [fit(path, 14, penalty) for penalty in (0.001, 0.1, 10, 1000)]
        for kind, score in [("fitted", "train_r2"), ("held", "holdout_r2")]:
            shown = re.findall(f'<td class="{kind}">(.*?)</td>', entry)
            assert [result[score] for result in asked] == list(map(number, shown))
        held = {degree: round(result["holdout_r2"], 4) for degree, result in by_degree.items()}
        top = max(held.values())
        assert re.findall(r'<td rowspan="2">(.*?)</td>', entry) == [
            " or ".join(str(degree) for degree in held if held[degree] == top),
            str(min(degree for degree in held if held[degree] > top - 0.01001)),
        ]


def test_each_link_opens_the_crowd_in_that_students_file(tmp_path):
    assert homework(tmp_path, "--students 4 --url https://example.edu/stats/") == 0
    seeds = set()
    for sheet in tmp_path.glob("students/*.html"):
        link = r'href="https://example.edu/stats/app\?view=playground&data=crowd&seed=(\d+)"'
        seeds.add(seed := int(re.search(link, html.unescape(sheet.read_text("utf-8")))[1]))
        data = crowd(seed)
        rows = np.loadtxt(sheet.with_suffix(".csv"), delimiter=",", skiprows=1)
        assert np.array_equal(rows.T, [data.x.values, data.y.values, data.held])
    assert len(seeds) == 4


def test_the_seed_decides_the_sheets_and_a_latecomer_changes_nobody_elses(tmp_path):
    for name, words in [("a", "2 --seed 7"), ("b", "2 --seed 7"), ("c", "2 --seed 8"), ("d", "3 --seed 7")]:
        assert homework(tmp_path / name, f"--students {words}") == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")
    assert contents(tmp_path / "a/students").items() < contents(tmp_path / "d/students").items()


def test_roster_names_stay_text(tmp_path):
    roster = tmp_path / "names.csv"
    roster.write_text("name\n<script>x</script>\n../../up\nCON\nÉ É\nÉ É\n???\n", encoding="utf-8")
    assert main(["homework", "--roster", str(roster), "-o", str(tmp_path / "out")]) == 0
    stems = sorted(path.stem for path in tmp_path.glob("out/students/*.html"))
    assert stems == ["01-script-x-script", "02-up", "03-con", "04-é-é", "05-é-é", "06-student"]
    for page in ("answer-key.html", "all-sheets.html", "students/01-script-x-script.html"):
        written = (tmp_path / "out" / page).read_text("utf-8")
        assert "&lt;script&gt;x" in written
        assert "<script" not in written


def test_a_teachers_own_file_is_kept_and_nothing_is_half_written(tmp_path, capsys):
    (tmp_path / "answer-key.html").write_text("mine")
    assert homework(tmp_path, "--students 2") == 2
    assert "did not write" in capsys.readouterr().err
    assert contents(tmp_path) == {"answer-key.html": b"mine"}


@pytest.mark.parametrize(
    "words",
    [
        "",
        "--students 0",
        "--students 99999999999",
        "--students 2 --seed -1",
        "--students 2 --url javascript:alert(1)",
        "--students 2 --roster names.csv",
        "--roster nowhere.csv",
    ],
)
def test_refusals_write_nothing(tmp_path, capsys, words):
    assert homework(tmp_path / "out", words) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert not any(tmp_path.iterdir())
