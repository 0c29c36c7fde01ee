"""Cross-validation and the bootstrap for every family, against refitting by hand and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from polyplay import core

FAMILIES = [
    *(core.Polynomial(degree) for degree in (0, 1, 4, 9)),
    *(
        core.Polynomial(d, penalty, scale)
        for scale in core.scaling.SCALES
        for d, penalty in ((2, 1), (6, 0.01))
    ),
    *(core.Tree(depth) for depth in (0, 1, 3, 30)),
    core.Tree(leaves=2),
    core.Tree(leaves=5),
    core.Bins(count=1),
    core.Bins(count=4),
    core.Bins(count=3, spacing="width"),
    core.Spline(df=5),
    core.Spline(df=3, natural=True),
    core.Spline(degree=1, df=3, beyond="constant"),
]


def sample(kind, rows=40, seed=0):
    random = np.random.default_rng(seed)
    u = random.uniform(0, 10, rows)
    y = np.sin(u) + random.normal(0, 0.5, rows)
    if kind == "ties":
        return u.round(), y.round()
    return {"plain": u, "years": 2000 + u.round(1), "skewed": np.exp(u / 2), "timestamps": 1.7e9 + 60 * u}[
        kind
    ], y


def by_hand(family, x, y, fold_of):
    residuals = np.full(len(y), np.nan)
    for fold in np.unique(fold_of):
        held = fold_of == fold
        try:
            residuals[held] = y[held] - family.fit(x[~held], y[~held])(x[held])
        except core.Refusal:
            continue
    return residuals


KINDS = ["plain", "ties", "years", "skewed", "timestamps"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("folds", [2, 7])
def test_k_fold_equals_refitting_each_fold(kind, folds):
    x, y = sample(kind)
    families = [*FAMILIES, core.Bins(np.sort(x)[[15, 30]]), core.Bins([x.max()]), core.Spline([x.mean()])]
    found = core.cross_validate(families, x, y, folds, seed=3)
    assert found.fold_of.tolist() == core.assign_folds(len(x), folds, 3).tolist()
    for family, errors in zip(families, found.fold_errors, strict=True):
        squares = by_hand(family, x, y, found.fold_of) ** 2
        wanted = np.bincount(found.fold_of, squares) / np.bincount(found.fold_of)
        assert errors == pytest.approx(wanted, rel=1e-8, nan_ok=True), family


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("blocks", [False, True])
def test_splines_on_many_rows_share_one_pass_and_equal_refitting_each_fold(kind, blocks):
    """Folds that are blocks of x put the knots far apart, and the validation rows beyond the ends."""
    x, y = sample(kind, 4000)
    fold_of = x.argsort().argsort() * 3 // len(x) if blocks else core.assign_folds(len(x), 3)
    families = [core.Spline(df=df, natural=natural) for natural in (False, True) for df in (3, 5, 8)]
    families.append(core.Spline(degree=1, df=4))
    for family, errors in zip(
        families, core.cross_validate(families, x, y, fold_of).fold_errors, strict=True
    ):
        wanted = np.bincount(fold_of, by_hand(family, x, y, fold_of) ** 2) / np.bincount(fold_of)
        assert errors == pytest.approx(wanted, rel=1e-8, nan_ok=True), family


@pytest.mark.parametrize("kind", KINDS)
def test_leave_one_out_equals_refitting_each_row(kind):
    x, y = sample(kind, 30)
    for family in FAMILIES:
        wanted, found = by_hand(family, x, y, np.arange(len(x))), family.leave_one_out_residuals(x, y)
        if np.isnan(wanted).any():
            assert found is None, family
        else:
            assert found == pytest.approx(wanted, rel=1e-8, abs=1e-9), family


@pytest.mark.parametrize("seed", range(30))
def test_leave_one_out_of_trees_and_placed_bins_on_awkward_rows(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(2, 30))
    x = random.integers(0, 2 + seed * 2, rows) * 0.1
    y = random.integers(0, 1 + seed % 4, rows) * 0.3 if seed % 2 else random.standard_cauchy(rows)
    for family in (core.Tree(1 + seed % 6), core.Bins(count=min(1 + seed % 5, len(set(x))))):
        wanted, found = by_hand(family, x, y, np.arange(rows)), family.leave_one_out_residuals(x, y)
        assert found is None if np.isnan(wanted).any() else found == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize("family", [core.Tree(30), core.Polynomial(8, 50.0), core.Polynomial(3, 1e4)])
def test_leave_one_out_on_thousands_of_rows_equals_refitting(family):
    x, y = sample("skewed", 4000)
    found = family.leave_one_out_residuals(x, y)
    for row in [*range(12), x.argmin(), x.argmax()]:
        wanted = y[row] - family.fit(np.delete(x, row), np.delete(y, row))(x[row])
        assert found[row] == pytest.approx(wanted, abs=1e-11)


@pytest.mark.parametrize("scale", ["standard", "columns"])
def test_ridge_agrees_with_grid_search(scale):
    x, y = sample("years", 60)
    penalties = [0.01, 1, 100]
    found = core.cross_validate([core.Polynomial(5, penalty, scale) for penalty in penalties], x, y, 4)
    steps = [StandardScaler(), PolynomialFeatures(5, include_bias=False)] + [StandardScaler()] * (
        scale == "columns"
    )
    search = GridSearchCV(
        make_pipeline(*steps, Ridge(solver="svd")),
        {"ridge__alpha": penalties},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit(found.fold_of),
    ).fit(x[:, None], y)
    assert found.errors == pytest.approx(-search.cv_results_["mean_test_score"], rel=1e-9)
    assert found.standard_errors == pytest.approx(search.cv_results_["std_test_score"] / 3**0.5, rel=1e-8)
    assert found.best.penalty == search.best_params_["ridge__alpha"]
    assert found.best.fit(x, y)(x) == pytest.approx(search.predict(x[:, None]), abs=1e-9)
    ridge = search.best_estimator_[-1]
    assert found.best.fit(x, y).weights == pytest.approx([ridge.intercept_, *ridge.coef_], rel=1e-7)


def test_tree_depths_agree_with_grid_search():
    x, y = sample("plain", 80)
    found = core.cross_validate(map(core.Tree, range(1, 5)), x, y, np.arange(80) % 4 + 1)
    search = GridSearchCV(
        DecisionTreeRegressor(),
        {"max_depth": range(1, 5)},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit(np.arange(80) % 4),
    ).fit(x[:, None], y)
    assert found.errors == pytest.approx(-search.cv_results_["mean_test_score"], rel=1e-9)


def test_the_one_standard_error_choice_has_the_fewest_degrees_of_freedom_in_any_order():
    x, y = sample("plain", 80)
    families = [core.Polynomial(9, penalty, "columns") for penalty in 10.0 ** np.arange(-6, 3, 0.5)]
    found = core.cross_validate(families, x, y, 10)
    least = int(np.argmin(found.errors))
    near = np.array(found.errors) <= found.errors[least] + found.standard_errors[least]
    assert found.best == families[least] != found.choice == families[np.flatnonzero(near)[-1]]
    assert core.cross_validate(families[::-1], x, y, 10).choice == found.choice


def test_leave_one_out_that_would_take_too_long_is_refused_and_not_left_unscored():
    x, y = sample("plain", 5001)
    with pytest.raises(core.Refusal, match="stops at 5,000 rows"):
        core.cross_validate([core.Tree(2)], x, y, None)


@pytest.mark.parametrize(
    ("families", "folds"), [([], 5), ([3], 5), ([core.Tree()], 1), ([core.Tree()], [0, 1])]
)
def test_bad_requests_are_refused(families, folds):
    with pytest.raises(core.Refusal):
        core.cross_validate(families, *sample("plain"), folds)


def test_bootstrap_curves_are_refits_of_the_seeded_resamples():
    (x, y), at = sample("plain", 200), [1, 5, 9]
    found = core.bootstrap(core.Polynomial(5), x, y, at, 300, seed=2)
    rows = core.resample(200, 7, seed=2)
    assert found.curves[7] == pytest.approx(np.polynomial.Polynomial.fit(x[rows], y[rows], 5)(np.array(at)))
    assert (
        core.bootstrap(core.Polynomial(5), x, y, at, 8, seed=2).curves.tolist() == found.curves[:8].tolist()
    )
    fit = core.Polynomial(5).fit(x, y)
    assert found.standard_error() == pytest.approx(fit.standard_error(at), rel=0.25)
    assert np.array(found.band()) == pytest.approx(np.array(fit.confidence(at)), abs=0.07)


def test_a_seed_always_gives_the_same_resample():
    assert core.resample(10, 0, seed=1).tolist() == [5, 9, 1, 9, 3, 4, 8, 4, 5, 0]


def test_a_resample_that_cannot_be_fitted_is_counted_and_explained():
    x, y = sample("plain", 8)
    found = core.bootstrap(core.Polynomial(4), x, y, [5], 40)
    assert found.fitted.tolist() == [len(set(core.resample(8, index))) > 4 for index in range(40)]
    assert "different values" in found.refusal
    with pytest.raises(core.Refusal, match="Fewer than two"):
        core.bootstrap(core.Polynomial(7), x, y, [5], 3).band()
