"""Local regression: at each x₀, a polynomial fitted to the nearest rows, with more weight on the nearer."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from .bands import slack_in_order
from .checks import (
    Floats,
    Integers,
    as_amount,
    as_floats,
    as_pairs,
    as_vector,
    as_whole,
    check_predictions,
    frozen,
    shaped_like,
)
from .family import Family, Fit
from .messages import number, say
from .refusal import Refusal
from .ties import DistinctX, gather_ties
from .tricube import LocalSmoother, Windows

MAX_DIRECT_X = 5000
"""Past this many distinct x, the curve is computed at some of them and joined by straight lines between."""

# How many of those there are in half a window.
_VERTICES = 64
# For those fits, neighbouring x are merged into this many between one and the next.
_MERGED = 16
# Above this leverage, dividing by 1 − leverage would magnify errors, so the row is really left out.
_HIGH_LEVERAGE = 0.5


@dataclass(frozen=True)
class LocalRegression(Family):
    """Tricube weights over the nearest ⌊span × n⌋ rows. It is R's `loess` with `surface = "direct"`."""

    span: float = 0.5
    degree: int = 1

    def __post_init__(self) -> None:
        if not (isinstance(self.span, (float, Real)) and 0 < self.span <= 1):
            raise Refusal(
                f"The span is the share of the rows in each window. It must be above 0 and at most 1, "
                f"not {self.span}."
            )
        object.__setattr__(self, "degree", as_whole(self.degree, "degree of local regression", 0, 2))

    @classmethod
    def with_df(cls, x: ArrayLike, df: float, degree: int = 1) -> "LocalRegression":
        """The span that comes nearest to `df` on these x. Windows hold whole rows, so it is seldom exact."""
        xs, df = as_vector(x, "x"), as_amount(df, "number of degrees of freedom")
        widest = cls(1, degree).fit(xs, np.zeros(len(xs)))
        if df < degree + 1:
            raise Refusal(
                say(
                    "Local regression of degree {degree} has more than {df} degrees of freedom at any span. "
                    "Ask for {least} or more.",
                    degree=degree,
                    df=number(f"{df:g}"),
                    least=degree + 1,
                )
            )
        low, high = _least_neighbours(widest._rows, degree), len(xs)
        tried: dict[int, float] = {}
        # A window's share of the rows and the degrees of freedom are roughly in inverse proportion.
        guess = len(xs) * (degree + 1) / df
        while low <= high:
            neighbours = min(max(round(guess), low), high)
            found = tried[neighbours] = replace(widest, neighbours=neighbours).df
            if abs(found - df) < 0.01:
                break
            low, high = (neighbours + 1, high) if found > df else (low, neighbours - 1)
            guess = neighbours * (found - 0.5) / (df - 0.5) if len(tried) < 6 else (low + high) / 2
        if max(tried.values()) < df - 1 and min(tried) == _least_neighbours(widest._rows, degree):
            raise Refusal(
                say(
                    "On these rows, local regression of degree {degree} has at most {most} degrees of "
                    "freedom. Ask for fewer.",
                    degree=degree,
                    most=number(f"{max(tried.values()):.1f}"),
                )
            )
        return cls(min(tried, key=lambda neighbours: abs(tried[neighbours] - df)) / len(xs), degree)

    def fit(self, x: ArrayLike, y: ArrayLike) -> "LocalRegressionFit":
        rows = gather_ties(*as_pairs(x, y))
        total, needed = len(rows.places), _least_neighbours(rows, self.degree)
        neighbours = self._neighbours(total)
        if neighbours >= needed:
            return LocalRegressionFit(self, neighbours, rows)
        lower = " " + say("You can also lower the degree.") if self.degree else ""
        if needed > total:
            raise Refusal(
                say(
                    "Local regression of degree {degree} needs {needed} different values of x, because the "
                    "farthest rows get no weight. Add rows at other values of x.",
                    degree=self.degree,
                    needed=self.degree + 2,
                )
                + lower
            )
        raise Refusal(
            say(
                "A span of {span} puts {neighbours} of the {rows} rows in each window, and the farthest get "
                "no weight. In some windows that leaves too few different values of x for degree {degree}. "
                "Raise the span to {least} or more.",
                span=number(f"{self.span:g}"),
                neighbours=number(f"{neighbours:,}"),
                rows=number(f"{total:,}"),
                degree=self.degree,
                least=number(f"{_round_up(needed / total):g}"),
            )
            + lower
        )

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        """Each y less the fit to the other rows, whose windows hold ⌊span × (n − 1)⌋ of them."""
        fit = self.fit(x, y)
        rows = fit._rows
        neighbours = self._neighbours(len(rows.places) - 1)
        if neighbours < _least_neighbours_without_one(rows, self.degree):
            return None
        # A row is its own nearest neighbour, so with it the same window holds one more.
        wider = replace(fit, neighbours=neighbours + 1)
        fitted, leverages = wider._at_rows
        high = leverages > _HIGH_LEVERAGE
        inflations = 1 / np.where(high, 1, 1 - leverages)
        left_out_means = (rows.means - fitted) * inflations
        if high.any():
            fitted, leverages = wider._smoother.fit(wider._smoother.x[high], without_one=True)
            left_out_means[high], inflations[high] = rows.means[high] - fitted, 1 + leverages
        return np.asarray(left_out_means[rows.places] + inflations[rows.places] * rows.deviations)

    def _neighbours(self, rows: int) -> int:
        # 0.29 × 100 is a little under 29 in floating point.
        return math.floor(self.span * rows * (1 + 1e-12))


def _least_neighbours(rows: DistinctX, degree: int) -> int:
    """Every window must reach past degree + 1 consecutive values of x, however many rows share them."""
    if len(rows) <= degree + 1:
        return len(rows.places) + 1
    if len(rows) == len(rows.places):
        return degree + 2
    return int(np.convolve(rows.counts, np.ones(degree + 1)).max()) + 1


def _least_neighbours_without_one(rows: DistinctX, degree: int) -> int:
    """Leaving out the only row at some x makes the values on each side of it consecutive."""
    run = np.ones(degree + 2)
    joined = np.convolve(rows.counts, run)[np.convolve(rows.counts == 1, run) > 0]
    return max(_least_neighbours(rows, degree), int(joined.max(initial=0)))


def _round_up(span: float) -> float:
    """To two significant figures."""
    scale = 10.0 ** (1 - math.floor(math.log10(span)))
    return math.ceil(span * scale * (1 - 1e-13)) / scale


@dataclass(frozen=True, eq=False)
class LocalRegressionFit(Fit):
    """Call it to predict. It keeps the rows, since every prediction is a new small fit."""

    def _sum_leverages(self) -> float:
        return float(self._rows.counts @ self._at_rows[1])

    family: LocalRegression
    # It takes a fit at every row, which a refit that is only drawn or scored does not need.
    df: float = field(init=False, repr=False, default=cast(float, cached_property(_sum_leverages)))
    neighbours: int
    """The rows in each window."""
    _rows: DistinctX = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        values = as_floats(x, "x")
        with np.errstate(all="ignore"):
            curve = self._evaluate(self._scaled(values.reshape(-1)))[0]
        return shaped_like(check_predictions(curve) + self._rows.level, values)

    def why_no_intervals(self) -> str:
        return say(
            "A wide window flattens peaks and valleys, so an interval around this curve would miss the true "
            "one too often. Use a regression spline, or the bootstrap to see how much it varies."
        )

    @property
    def direct(self) -> bool:
        """Whether every prediction is computed directly, with none interpolated."""
        return len(self._rows) <= MAX_DIRECT_X

    def window(self, x0: float) -> "LocalWindow":
        """The small fit that gives the curve's value at x₀."""
        centre = as_floats(x0, "x0")
        if centre.size != 1:
            raise Refusal(f"A window has one centre, but x0 holds {centre.size:,} numbers.")
        with np.errstate(all="ignore"):
            windows = self._smoother.windows(self._scaled(centre.reshape(1)))
            weights = check_predictions(self._smoother.weights(windows, slice(None))[0])
        weights[: windows.first[0]] = weights[windows.stop[0] :] = 0
        radius = (windows.high - windows.low).item() / 2 * self._unit
        return LocalWindow(centre.item(), radius, frozen(weights.take(self._rows.places)), self, windows)

    @cached_property
    def _unit(self) -> float:
        """A power of two near the range of x, which divides without rounding."""
        return math.ldexp(1, math.frexp(self._rows.x[-1] - self._rows.x[0])[1])

    def _scaled(self, x: Floats) -> Floats:
        return np.asarray((x - self._rows.x[len(self._rows) // 2]) / self._unit)

    @cached_property
    def _smoother(self) -> LocalSmoother:
        rows, x = self._rows, self._scaled(self._rows.x)
        row_x = x.repeat(rows.counts.astype(np.intp))
        slack = slack_in_order(rows.x, row_x * self._unit) / self._unit
        return LocalSmoother(x, rows.counts, rows.means, row_x, slack, self.neighbours, self.family.degree)

    @cached_property
    def _at_rows(self) -> Floats:
        return self._evaluate(self._smoother.x)

    def _evaluate(self, centres: Floats) -> Floats:
        """(2, centres): the fitted value, and the leverage of a row there."""
        if self.direct:
            return self._smoother.fit_anywhere(centres)
        vertices = self._smoother.x[self._vertices]
        joined = np.concatenate([[False], np.diff(self._vertices) > 1, [False]])
        direct, results = ~joined[vertices.searchsorted(centres)], np.empty((2, len(centres)))
        if not direct.all():
            results[:] = [np.interp(centres, vertices, values) for values in self._at_vertices]
        results[:, direct] = self._smoother.fit_anywhere(centres[direct])
        return results

    @cached_property
    def _steps(self) -> Floats:
        """Each gap between distinct x, as a share of a window's radius or of its rows, whichever is more."""
        smoother = self._smoother
        low, high = smoother.ends(smoother.x)
        radii = (high - low) / 2
        by_distance = np.diff(smoother.x) / np.minimum(radii[:-1], radii[1:])
        return np.asarray(np.maximum(by_distance, 2 * smoother.counts[1:] / self.neighbours))

    def _spaced(self, per_radius: int) -> Integers:
        """Distinct x, about that many to half a window, with both ends and both sides of every wide gap."""
        steps = np.minimum(per_radius * self._steps, 1)
        chosen = np.diff(np.floor(steps.cumsum()), prepend=[-1, 0]) > 0
        chosen[:-1] |= steps == 1
        chosen[-1] = True
        return np.flatnonzero(chosen)

    @cached_property
    def _vertices(self) -> Integers:
        """Which distinct x to compute at."""
        return self._spaced(_VERTICES)

    @cached_property
    def _at_vertices(self) -> Floats:
        return self._smoother.merged(self._spaced(_VERTICES * _MERGED)).fit(self._smoother.x[self._vertices])


@dataclass(frozen=True, eq=False)
class LocalWindow:
    """One weighted polynomial of a local regression. Call it to draw it."""

    centre: float
    radius: float
    """The distance from the centre at which the weight reaches zero."""
    weights: Floats = field(repr=False)
    """From 0 to 1 for each row, in the order given."""
    _fit: LocalRegressionFit = field(repr=False)
    _windows: Windows = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        values, fit = as_floats(x, "x"), self._fit
        with np.errstate(all="ignore"):
            curve = fit._smoother.solve(self._windows, fit._scaled(values.reshape(-1)))[0]
        return shaped_like(check_predictions(curve) + np.full(values.size, fit._rows.level), values)
