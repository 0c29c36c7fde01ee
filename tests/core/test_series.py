import exact
import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy.special import eval_legendre
from scipy.stats import pearsonr

from polyplay import core

TRUTHS = {
    "sin": lambda x: mpmath.sin(mpmath.pi * x),
    "exp": lambda x: mpmath.exp(2 * x),
    "runge": lambda x: 1 / (1 + 25 * x**2),
}


@pytest.mark.parametrize("name", TRUTHS)
def test_taylor_series_agree_with_mpmath(name):
    expected = [float(term) for term in mpmath.taylor(TRUTHS[name], 0, 14)]
    series, function = core.taylor(name, 14), core.FUNCTIONS[name]
    assert series.coefficients == approx(expected, rel=1e-9, abs=1e-7)
    assert series(0.7) == approx(np.polynomial.Polynomial(expected)(0.7))
    assert function(0.7) == approx(float(TRUTHS[name](0.7)))


def test_only_runges_series_has_a_radius():
    assert [function.radius for function in core.FUNCTIONS.values()] == [np.inf, np.inf, 0.2]
    errors = [
        abs(core.taylor("runge", d)([0.19, 0.21]) - core.FUNCTIONS["runge"]([0.19, 0.21])) for d in (10, 40)
    ]
    assert list(errors[1] < errors[0]) == [True, False]


def test_chebyshev_spacing_tames_runges_function():
    assert core.chebyshev_points(15) == approx(np.polynomial.chebyshev.chebpts2(15))
    runge, fine = core.FUNCTIONS["runge"], core.even_points(401)
    even, crowded = (
        np.abs(core.fit_polynomial(x, runge(x), 14)(fine) - runge(fine)).max()
        for x in (core.even_points(15), core.chebyshev_points(15))
    )
    assert even > 7 and crowded < 0.06


def test_legendre_columns_give_the_same_curve_with_a_far_smaller_condition_number():
    x = core.even_points(41)
    legendre, powers, y = core.legendre_columns(x, 14), core.expand(x, 14), core.FUNCTIONS["runge"](x)
    assert legendre == approx(eval_legendre(np.arange(1, 15), x[:, None]))
    for columns in (legendre, powers):
        assert exact.gap(core.fit_columns(columns, y)(columns), exact.predict(x, y, 14, 0, x)) < 1e-9
    assert core.condition_number(legendre, intercept=True) < 10 < 1e4 < core.condition_number(powers)
    assert core.column_correlations(powers)[1, 3] == approx(pearsonr(x**2, x**4).statistic)


def test_condition_number_is_unit_free():
    cosine = 1 / np.sqrt(2)
    assert core.condition_number([[1e9, 1e-9], [0, 1e-9]]) == approx(np.sqrt((1 + cosine) / (1 - cosine)))
    assert core.condition_number([[1, 2], [2, 4]]) is None
    with pytest.raises(core.Refusal, match="Column 2"):
        core.column_correlations([[1, 5], [2, 5]])


def test_the_normal_equations_are_right_at_degree_three_and_rounding_at_fourteen(folk, random):
    x, y = folk.fitted
    assert exact.gap(core.fit_normal_equations(x, y, 3)(folk.x), exact.predict(x, y, 3, 0, folk.x)) < 1e-12
    fits = [core.fit_normal_equations(x[order], y[order], 14) for order in map(random.permutation, [15] * 8)]
    assert np.ptp([fit(131) for fit in fits]) > 100
    assert fits[0].condition > 1e16
