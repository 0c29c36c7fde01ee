"""Many training sets at the same heights: how far their fits are off on average, and how much they vary."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from polyplay import core, datasets
from polyplay.app import text
from polyplay.app.engine import axis, score_charts, shapes
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.layout import Chart, Layout, Readout
from polyplay.app.engine.marks import DASHED, Boxes, Lines
from polyplay.app.engine.polynomials import DEGREES
from polyplay.app.engine.score_charts import DEGREE_AXIS
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import degree_dial, penalty_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say
from polyplay.datasets import true_weight

_DRAWN, _SIMULATED, _TEST_ROWS = 10, 400, 200
_PEOPLE = datasets.people()
_LOW, _HIGH = _PEOPLE.x.values.min(), _PEOPLE.x.values.max()
_ACROSS = axis.around(_PEOPLE.x.label, _PEOPLE.x.values, 0.03, 7)
_UP = axis.around(_PEOPLE.y.label, true_weight(_PEOPLE.x.values), 0.35)
# A squared error is a polynomial in the height, so Gauss's rule gives its mean over the range exactly.
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(DEGREES[-1] + 1)


class Dials:
    degree = degree_dial(9)
    penalty = penalty_dial()
    rows = Dial(
        say("Rows"), (22, 60, 200), control="buttons", paged=True, doc="How many people each fit is given."
    )
    noise = Dial(
        say("Noise"),
        {kg: text.with_unit(text.plain(kg), _PEOPLE.y.unit) for kg in (0.0, 3.0, 6.0, 9.0)},
        6.0,
        term="σ",
        doc="The standard deviation of the noise in each weight.",
    )


class Parts(NamedTuple):
    """Of the expected test MSE, from the bottom of a bar to its top."""

    irreducible: float
    variance: float
    bias_squared: float


def heights(places: Floats) -> Floats:
    """From −1 for the shortest to 1 for the tallest."""
    return np.asarray(_LOW + (_HIGH - _LOW) * (1 + places) / 2)


@cache
def _with_unit_noise(degree: int, penalty: float, rows: int) -> tuple[float, float]:
    x, at = np.linspace(_LOW, _HIGH, rows), heights(_NODES)
    found = core.bias_variance(x, true_weight, 1.0, degree, penalty, at=at)
    squared_bias = np.square(found.mean_curve - true_weight(at))
    return float(found.variances @ _NODE_WEIGHTS / 2), float(squared_bias @ _NODE_WEIGHTS / 2)


def parts(degree: int, penalty: float, rows: int, noise: float) -> Parts:
    """For a new person, who is equally likely to have any height in the range."""
    variance, bias_squared = _with_unit_noise(degree, penalty, rows)
    return Parts(noise**2, noise**2 * variance, bias_squared)


@cache
def totals(penalty: float, rows: int, noise: float) -> dict[int, float]:
    """To the digits that are shown, so that a tie is a tie."""
    return {degree: round(sum(parts(degree, penalty, rows, noise)), 2) for degree in DEGREES}


@cache
def error_axis(penalty: float, rows: int, noise: float) -> axis.Axis:
    """It holds still until a penalty makes a bar too tall for it."""
    usual = totals(0.0, min(Dials.rows.stops), noise)
    tallest = max(*usual.values(), *totals(penalty, rows, noise).values())
    return axis.between(say("expected test MSE (kg²)"), 0, 1.06 * tallest, 3)


def bars(penalty: float, rows: int, noise: float) -> Frame:
    x, up = np.array(DEGREES), error_axis(penalty, rows, noise)
    layers = np.array([parts(degree, penalty, rows, noise) for degree in DEGREES]).T
    tops = np.cumsum([np.zeros(len(x)), *layers], axis=0)
    names = say("irreducible error"), say("variance"), say("bias²"), say("expected test MSE")
    cells = [list(map(text.fixed, values)) for values in (*layers, tops[-1])]
    return {
        "degree_axis": DEGREE_AXIS,
        "error_axis": up,
        **{
            field: shapes.boxes(x - 0.36, x + 0.36, up.snap(tops[layer]), up.snap(tops[layer + 1]))
            for layer, field in enumerate(("noise_bars", "variance_bars", "bias_bars"))
        },
        "errors": shapes.table([(say("degree"), list(map(str, x))), *zip(names, cells, strict=True)]),
    }


class Simulation(NamedTuple):
    grid: Floats
    mean: Floats
    deviations: Floats
    """Of the fits that are drawn from that mean, for noise of 1 kg."""
    mse_terms: Floats
    """Each fit's test MSE, as a polynomial in the noise."""
    numbers: Frame


@cache
def _unit_errors(rows: int) -> list[Floats]:
    """For each simulated fit: in its training rows, and in its test rows."""
    random = np.random.RandomState(0)
    return [random.normal(size=(_SIMULATED, count)) for count in (rows, _TEST_ROWS)]


@lru_cache(maxsize=1)
def simulate(degree: int, penalty: float, rows: int) -> Simulation:
    """A fit is linear in y: the fit to the truth, plus the noise times the fit to the unit errors."""
    x, (in_training, in_test) = np.linspace(_LOW, _HIGH, rows), _unit_errors(rows)
    grid = heights(core.chebyshev_points(2 if degree == 1 else 14 + 3 * degree))
    test, ticks = heights((2 * np.arange(_TEST_ROWS) + 1) / _TEST_ROWS - 1), np.array(_ACROSS.ticks)
    at, ys = np.concatenate([grid, test, ticks]), np.vstack([true_weight(x), in_training])
    curves = core.fitted_curves(x, ys, at, degree, penalty)
    on_grid, on_test, on_ticks = np.split(curves, [len(grid), -len(ticks)], axis=1)
    bias, random = true_weight(test) - on_test[0], in_test - on_test[1:]
    terms = [np.full(_SIMULATED, bias @ bias), 2 * random @ bias, np.einsum("ij,ij->i", random, random)]
    numbers = {
        _ACROSS.title: _ACROSS.labels,
        say("true curve"): list(map(text.fixed, true_weight(ticks))),
        say("mean of all fits"): list(map(text.fixed, on_ticks[0])),
    }
    drawn = on_grid[1 : _DRAWN + 1]
    return Simulation(grid, on_grid[0], drawn, np.array(terms) / _TEST_ROWS, shapes.table(numbers))


def fits(degree: int, penalty: float, rows: int, noise: float) -> Frame:
    found, simulated = parts(degree, penalty, rows, noise), simulate(degree, penalty, rows)
    measured = noise ** np.arange(3) @ simulated.mse_terms
    curves = _UP.snap(simulated.mean + noise * simulated.deviations)
    check = say(
        "In a simulation, {fits} such fits have a mean test MSE of {mse} (standard error {error}).",
        fits=_SIMULATED,
        mse=text.fixed(measured.mean()),
        error=text.fixed(measured.std(ddof=1) / _SIMULATED**0.5),
    )
    return {
        "fits": {"xs": [simulated.grid] * _DRAWN, "ys": list(curves)},
        "mean": shapes.line(simulated.grid, _UP.clip(simulated.mean)),
        "cursor": score_charts.cursor(degree, error_axis(penalty, rows, noise)),
        "bias": text.fixed(found.bias_squared),
        "variance": text.fixed(found.variance),
        "noise": text.fixed(found.irreducible),
        "total": text.fixed(sum(found)),
        "simulated": text.fixed(measured.mean()),
        "numbers": simulated.numbers,
        "sentence": " ".join([diagnosis(degree, penalty, rows, noise), *[check] * bool(noise)]),
    }


def diagnosis(degree: int, penalty: float, rows: int, noise: float) -> str:
    _, variance, bias = (round(part, 2) for part in parts(degree, penalty, rows, noise))
    here = totals(penalty, rows, noise)
    if bias == variance:
        return say("Bias² and variance are equal.") if bias else say("Bias² and variance both round to zero.")
    if variance > bias:
        if any(here[lower] < here[degree] for lower in range(1, degree)):
            return say("Variance outweighs bias², and a lower degree does better: this is overfitting.")
        return say("Variance outweighs bias², but no lower degree does better.")
    freer = (totals(less, rows, noise) for less in Dials.penalty.stops if less <= penalty)
    if any(each[higher] < here[degree] for each in freer for higher in DEGREES[degree - 1 :]):
        return say("Bias² outweighs variance, and a more flexible fit does better: this is underfitting.")
    return say("Bias² outweighs variance, but no more flexible fit does better.")


def truth() -> Frame:
    grid = np.linspace(_LOW, _HIGH, 60)
    return {
        "x_axis": _ACROSS,
        "y_axis": _UP,
        "truth": shapes.line(grid, true_weight(grid)),
        "credit": say(
            "Generated: weight = k × height³, plus noise. Every training set has the same evenly spaced "
            "heights, and {drawn} of their fits are drawn. Test errors are for new people of any height from "
            "{low} to {high} cm.",
            drawn=_DRAWN,
            low=text.plain(_LOW),
            high=text.plain(_HIGH),
        ),
    }


WIDGET = Widget(
    "variance",
    say("Bias and variance"),
    Dials,
    frames=[truth, bars, fits],
    layout=Layout(
        stage=[
            Chart(
                say("A faint fit for each training set, the mean of all fits, and the true curve"),
                [
                    Lines("fits", "rival", say("one fit"), width=1.25, alpha=0.35),
                    Lines("mean", "curve", say("mean of all fits")),
                    Lines("truth", "training", say("true curve"), width=2, dash=DASHED),
                ],
                "numbers",
                weight=1.9,
            ),
            Chart(
                say("Irreducible error, variance and bias squared, stacked for each degree"),
                [
                    score_charts.cursor_mark(),
                    Boxes("bias_bars", "curve", say("bias² (top)"), alpha=0.9),
                    Boxes("variance_bars", "rival", say("variance"), alpha=0.75),
                    Boxes("noise_bars", "muted", say("irreducible error"), alpha=0.3),
                ],
                "errors",
                x="degree_axis",
                y="error_axis",
                weight=1.5,
            ),
        ],
        readouts=[
            Readout("bias", say("Bias²"), "curve"),
            Readout("variance", say("+ Variance"), "rival"),
            Readout("noise", say("+ Irreducible error"), "muted"),
            Readout("total", say("= Expected test MSE")),
        ],
    ),
)
