import json
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import f_oneway
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.tree import DecisionTreeRegressor

from polyplay.app import families
from polyplay.app.cli import main
from polyplay.core import Polynomial, assign_folds
from polyplay.datasets import load, people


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
        figure in table
        for figure in (
            "−43,736.00",
            "−11,934.42",
            "height¹⁴",
            "15 training, 7 validation",
            "no row is left over",
        )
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


def test_intervals_and_the_f_table_of_wage_are_those_of_r(fit, reference):
    result = fit("--x age --y wage --degree 4 --at 80", reference / "Wage.csv")
    assert (result["df"], result["cv_mse"]) == (5, None)
    assert result["standard_errors"][::4] == pytest.approx([60.040377, 1.6413588e-5], rel=1e-7)
    ends = [*result["at_confidence"][0], *result["at_prediction"][0]]
    assert ends == pytest.approx([54.846643, 108.295458, -1.129116, 164.27122], abs=5e-6)
    table = fit("--x age --y wage --degree 5 --f-table", reference / "Wage.csv")["f_table"]
    assert [line["f"] for line in table[2:]] == pytest.approx([143.5931, 9.8888, 3.8098, 0.8050], abs=1e-4)


def test_the_level_sets_the_intervals(fit):
    x, y = people().x.values, people().y.values
    wanted = sm.OLS(y, sm.add_constant(x)).fit().get_prediction([[1, 150]]).conf_int(obs=True, alpha=0.5)
    assert fit("people --holdout none --level 0.5 --at 150")["at_prediction"] == pytest.approx(wanted)


@pytest.mark.parametrize("words", ["--penalty 1", "--model steps", "--degree 14"])
def test_intervals_that_would_mislead_are_null_with_a_reason(fit, words):
    result = fit(f"people --at 150 {words}")
    assert result["at_confidence"] is result["at_prediction"] is result["standard_errors"] is None
    assert result["why_no_intervals"]


def test_folds_use_only_the_training_rows(fit):
    x, y = (column.values[~people().held] for column in (people().x, people().y))
    folds = PredefinedSplit(assign_folds(15, 4, seed=3))
    wanted = -cross_val_score(LinearRegression(), x[:, None], y, cv=folds, scoring="neg_mean_squared_error")
    assert fit("people --folds 4 --seed 3")["cv_mse"] == pytest.approx(wanted.mean())
    assert fit("people --folds 15")["cv_mse"] == pytest.approx(fit("people")["loo_mse"])


def test_the_published_choice_of_degree_for_auto(fit, reference):
    words = "--x horsepower --y mpg --choose degree=1..5"
    result = fit(words, reference / "Auto.csv")
    assert result["choice"]["mse"] == pytest.approx(
        [24.23151, 19.24821, 19.33498, 19.42443, 19.03321], abs=1e-5
    )
    assert (result["df"], fit(words + " --one-se", reference / "Auto.csv")["df"]) == (6, 3)


@pytest.mark.parametrize(
    "words", ["--degree 9 --choose penalty", "--model bins --choose bins", "--model spline --choose df"]
)
def test_any_setting_can_be_chosen_and_is_then_fitted(fit, words):
    result = fit(f"engel --folds 5 {words}")
    assert result["cv_mse"] == pytest.approx(min(filter(None, result["choice"]["mse"])))


def test_the_published_wage_fit_with_education(fit, reference):
    result = fit("--x age --x education --y wage --degree 2", reference / "Wage.csv")
    wanted = [-11.816746, 4.211808, -0.042047, 10.801914, 23.230573, 38.009661, 62.764518]
    assert result["coefficients"] == pytest.approx(wanted, abs=1e-6)
    assert (result["model"], result["terms"][3]) == ("poly", "education = 2. HS Grad")


def test_a_text_column_alone_or_with_a_curve_for_each_group(fit, file):
    path = file("x,kind,y\n1,old,3\n2,old,4\n3,old,5\n1,new,6\n2,new,9\n3,new,12\n")
    assert fit("--x kind --y y --at OLD", path)["at"] == pytest.approx([4])
    one_way = fit("--x kind --y y --f-table", path)["f_table"][1]
    assert (one_way["f"], one_way["p"]) == pytest.approx(tuple(f_oneway([3, 4, 5], [6, 9, 12])))
    result = fit("--x x --x kind --y y --interaction --at 4,new", path)
    assert [*result["coefficients"], *result["at"]] == pytest.approx([3, 3, -1, -2, 15])


@pytest.mark.parametrize("moved", [0, 0.37])
def test_dates_as_x_and_their_rows_read_back_to_the_same_fit(fit, file, moved):
    days = "".join(f"2021-03-{day:02},{abs(day - 10)},{'ab'[day % 2]}\n" for day in range(2, 20))
    path = file("day,y,kind\n" + days)
    words = "--x day --x kind --y y --model spline --degree 1 --knots 2021-03-10 --at 2021-03-25,a"
    assert fit(words, path)["at"] == pytest.approx([15])
    data = load(str(path), ["day", "kind"], "y", 0.2)
    data = replace(data, inputs=(replace(data.x, values=data.x.values + moved), data.inputs[1]))
    drawn = families.fit(Polynomial(2), data)
    again = fit("--x day --x kind --y y --degree 2", file(families.rows_csv(drawn, data)))
    assert again["fitted"] == pytest.approx(drawn(np.column_stack([each.values for each in data.inputs])))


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
        ("people --degree 15", "16 coefficients"),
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
        ("people --at tall", "not a finite number"),
        ("people --level 95", "between 0 and 1"),
        ("people --folds 1", "number of folds"),
        ("people --folds 16", "15 rows cannot fill"),
        ("people --one-se", "rule for --choose"),
        ("people --choose depth", "degree or penalty"),
        ("people --choose degree --degree 2", "both given"),
        ("people --choose degree=9..1", "from 1 to 200"),
        ("people --choose degree=1,x", "not a whole number"),
        ("people --choose degree=14", "in every fold"),
        ("people --choose degree=15..16", "16 coefficients"),
        ("people --choose degree=1..30 --folds 3", "degree must be"),
        ("people --model spline --df 2", "Ask for 3 or more"),
        ("people --model spline --df 5 --knots 150", "not both"),
        ("people --model steps --f-table", "looking at y"),
        ("people --penalty 1 --f-table", "penalty"),
        ("people --interaction", "needs a text column"),
        ("people --degree 9 --at 1e300", "overflows"),
    ],
)
def test_a_refusal_is_one_plain_line(capsys, words, message):
    assert main(["fit", *words.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(("order", "day"), [("dmy", "2020-02-01"), ("mdy", "2020-01-02")])
def test_at_follows_the_order_of_dates(fit, file, order, day):
    path = file("x,y\n" + "".join(f"0{n}/0{n}/2020,{n * n}\n" for n in range(1, 6)))
    assert (
        fit(f"--dates {order} --at 01/02/2020 --at 1.2.20", path)["at"] == 2 * fit(f"--at {day}", path)["at"]
    )


@pytest.mark.parametrize(
    ("distinct", "words", "approximate"),
    [
        (400, "--df 5 --folds 4", True),
        (400, "--df 25 --folds 4", False),
        (400, "--df 5", False),
        (200, "--df 5 --folds 4", False),
    ],
)
def test_approximate_folds_are_noted(capsys, monkeypatch, file, distinct, words, approximate):
    monkeypatch.setattr("polyplay.core.smoothing_spline.MAX_UNCONDENSED_X", 250)
    path = file("x,y\n" + "".join(f"{n % distinct},{np.sin(n):.3f}\n" for n in range(400)))
    assert main(["fit", str(path), "--model", "smooth", *words.split()]) == 0
    assert ("is approximate" in capsys.readouterr().err) == approximate
