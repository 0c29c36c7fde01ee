import json

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from polyplay.app.cli import main


@pytest.fixture
def fit(capsys):
    def run(words, *source):
        assert main(["fit", *map(str, source), *words.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def file(tmp_path):
    def write(content):
        (path := tmp_path / "mine.csv").write_text(content)
        return path

    return write


@pytest.mark.parametrize(
    ("words", "fitted", "held"),
    [
        ("people", 0.9620, 0.9512),
        ("people --degree 14", 1, -43736.00),
        ("people --degree 14 --penalty 0.001", 0.9881, 0.9631),
        ("people --x HEIGHT --y Weight --degree 3 --penalty 100 --scale none --holdout none", 0.977374, None),
        ("people --model steps --depth 3 --holdout none", 0.990159, None),
    ],
)
def test_the_lessons_scores(fit, words, fitted, held):
    result = fit(words)
    assert result["train_r2"] == pytest.approx(fitted, abs=5e-5)
    assert result["holdout_r2"] == (held and pytest.approx(held, abs=5e-5, rel=2e-7))


def test_the_json_of_a_polynomial(fit):
    result = fit("people --degree 2 --holdout none --at -1e3 --at 104")
    assert (result["rows"], result["dropped"], len(result["fitted"])) == (22, 0, 22)
    assert result["terms"] == ["intercept", "height", "height²"]
    assert result["loo_mse"] == pytest.approx(19.62, abs=0.005)
    assert result["at"] == pytest.approx(np.polyval(result["coefficients"][::-1], [-1000, 104]))
    assert result["at"][1] == pytest.approx(result["fitted"][0])


def test_two_inputs(fit):
    words = "builds --x height --x girth --degree 2 --at 150,66 --at 150,96"
    slim, stout = fit(words)["at"]
    assert stout - slim == pytest.approx(44.59, abs=0.005)
    assert fit(words + " --no-products")["squared_misses"] == pytest.approx(28.07, abs=0.005)


def test_negative_knots(fit, file):
    result = fit("--model bins --knots -3,2 --at -3", file("x,y\n-5,1\n-4,3\n-3,10\n0,20\n2,7\n"))
    assert result["fitted"] == pytest.approx([2, 2, 15, 15, 7])
    assert (result["at"], result["coefficients"], result["loo_mse"]) == ([15], None, None)


def test_a_tree_is_grown_again_for_each_row_left_out(fit, file):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    path = file("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    guesses = cross_val_predict(DecisionTreeRegressor(max_depth=2), x[:, None], y, cv=LeaveOneOut())
    assert fit("--model steps --depth 2", path)["loo_mse"] == pytest.approx(np.mean((y - guesses) ** 2))


def test_a_random_holdout_follows_its_seed(fit):
    first, again, other = (fit(f"nile --holdout 0.2 --seed {seed}")["held_back"] for seed in (1, 1, 2))
    assert first == again != other
    assert sum(first) == 20


def test_what_is_undefined_is_null(fit, file):
    result = fit("", file("y,x\n5,1\n5,2\n,3\n"))
    assert [result[key] for key in ("train_r2", "holdout_r2", "loo_mse", "dropped")] == [None, None, None, 1]


def test_the_table(capsys):
    assert main(["fit", "people", "--degree", "14", "--at", "131"]) == 0
    table = capsys.readouterr().out
    assert all(
        figure in table for figure in ("−43,736.00", "−11,934.42", "height¹⁴", "15 fitted, 7 held back")
    )


def test_the_published_wage_fits(fit, reference):
    def wage(words):
        return fit("--x age --y wage " + words, reference / "Wage.csv")

    expected = [-184.1542, 21.24552, -0.5638593, 6.810688e-3, -3.203830e-5]
    assert wage("--degree 4")["coefficients"] == pytest.approx(expected, rel=1e-6)
    first, *others = wage("--model bins --knots 33.75,42,51")["levels"]
    assert [first, *np.subtract(others, first)] == pytest.approx(
        [94.1584, 22.3490, 24.8076, 22.7814], abs=1e-4
    )
    ends = wage("--model spline --knots 25,40,60 --at 18 --at 80")["at"]
    assert ends == pytest.approx([60.4937, 60.4937 + 16.6061], abs=2e-4)


def test_the_published_auto_fit_from_the_file_with_gaps(fit, reference):
    result = fit("--x horsepower --y mpg --degree 2", reference / "auto_mpg.csv")
    assert result["coefficients"] == pytest.approx([56.900099702, -0.466189630, 0.001230536], rel=1e-6)
    assert (result["loo_mse"], result["dropped"]) == (pytest.approx(19.24821, abs=1e-5), 6)


def test_columns_named_x_and_y_need_no_options_whatever_their_order(fit, reference):
    result = fit("", reference / "nist" / "Norris.csv")
    assert result["coefficients"] == pytest.approx([-0.262323073774029, 1.00211681802045], rel=1e-10)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nowhere.csv", "Cannot read nowhere.csv"),
        (".", "Cannot read ."),
        ("people --x age", "no column called “age”"),
        ("people --x weight", "chosen twice"),
        ("people --degree 15", "16 numbers"),
        ("people --degree -1", "degree must be"),
        ("people --degree two", "--degree"),
        ("people --penalty nan", "not a finite number"),
        ("people --penalty -1", "penalty must be"),
        ("people --holdout 30", "fraction below 1"),
        ("people --seed 1", "needs --holdout"),
        ("people --depth 2", "--depth does not apply to --model poly"),
        ("people --model spline --penalty 0", "--penalty does not apply"),
        ("people --model steps --no-products", "--no-products does not apply"),
        ("people --model bins", "needs --knots"),
        ("people --model spline --knots 300", "knot at 300"),
        ("people --model steps --x height --x girth", "takes one x"),
        ("people --at 150,60", "one value for each x"),
        ("people --degree 9 --at 1e300", "overflows"),
    ],
)
def test_a_refusal_is_one_plain_line(capsys, words, message):
    assert main(["fit", *words.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
