"""Regression splines: least squares on piecewise polynomials."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .bands import in_order, order_of, possible_cuts, quantiles_at
from .bsplines import BSplineBasis
from .checks import (
    MAX_COLUMNS,
    Floats,
    Integers,
    Mask,
    as_floats,
    as_pairs,
    as_tuple,
    as_vector,
    as_whole,
    check_choice,
    check_predictions,
    frozen,
    shaped_like,
)
from .family import Family
from .inference import LinearFit, lengths
from .left_out import cuts_without_each, left_out_residuals, mean_square, shortcut
from .messages import number, say, say_count
from .pieces import BEYOND, PiecewiseBasis, fewer_pieces, settle_joins
from .refusal import Refusal
from .scaling import mean_of
from .spline_folds import MAX_SHARED_DEGREE, MAX_SHARED_SPLINES, MAX_SHARED_WIDTH, spline_fold_errors

# Up to this many rows × columns, one table with all its zeros is the quicker way.
_FEW_CELLS = 4000


@dataclass(frozen=True)
class Spline(Family):
    """Least squares on B-splines. Give the `knots`, or `df` for each fit to place them at quantiles of x."""

    knots: ArrayLike = ()
    """In any order, and strictly inside the range of x."""
    degree: int = 3
    continuity: int | None = None
    """How many derivatives are continuous: −1 allows jumps, 0 joins the pieces, and None is degree − 1."""
    natural: bool = False
    """No curvature at the lowest and highest x. It is for degree 3 only."""
    beyond: str = "linear"
    """Past those: "continue" the end polynomial, follow its tangent ("linear"), or stay "constant"."""
    df: int | None = None
    """As in R's bs and ns, which do not count the intercept. The fit's own `df` is one more."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "knots", as_tuple(self.knots, "The list of knots"))
        if self.knots and self.df is not None:
            raise Refusal("Give either the knots or the degrees of freedom, but not both.")

    def fit(self, x: ArrayLike, y: ArrayLike) -> "SplineFit":
        xs, ys = as_pairs(x, y)
        return fit_pieces(self, self._basis(xs, self._knots(xs)), xs, ys)

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        xs, ys = as_pairs(x, y)
        order = np.argsort(xs)
        xs, ys = xs[order], ys[order]
        whole = self.fit(xs, ys)
        residuals, divisors = np.empty((2, len(xs)))
        try:
            for fixed, rows in self.fixed_without_each(xs):
                fit = whole if fixed is self else fixed.fit(xs, ys)
                columns = fit.basis.columns(xs[rows]) @ fit.basis.allowed()
                residuals[rows], divisors[rows] = shortcut(fit._factored, columns, ys[rows] - fit._level)
        except Refusal:
            if self.df is None:
                raise
            return None
        for end in (whole.low, whole.high):
            # Without the only row at an end, the training range shrinks and that row lies beyond it.
            if (xs == end).sum() == 1:
                divisors[xs == end] = 0

        def refit(kept: Mask) -> Floats:
            return self.fit(xs[kept], ys[kept])(xs[~kept])

        found = left_out_residuals(ys, residuals, divisors, refit, whole.basis.width)
        return None if found is None else found[np.argsort(order)]

    @classmethod
    def fold_errors(
        cls, settings: Sequence[Self], x: Floats, y: Floats, fold_of: Integers
    ) -> Iterable[Floats]:
        order = np.argsort(as_vector(x, "x"))
        x, y, fold_of = x[order], y[order], fold_of[order]
        for start in range(0, len(settings), MAX_SHARED_SPLINES):
            splines = settings[start : start + MAX_SHARED_SPLINES]
            errors = np.full((len(splines), fold_of.max() + 1), np.nan)
            alike: dict[tuple[int, bool], dict[int, int]] = {}
            for index, spline in enumerate(splines):
                with suppress(Refusal):
                    if spline._can_share_work():
                        alike.setdefault((int(spline.degree), spline.natural), {})[index] = (
                            spline._knot_count()
                        )
            for kind, knots in alike.items():
                errors[list(knots)] = spline_fold_errors(x, y, fold_of, np.array([*knots.values()]), *kind)
            for spline, found in zip(splines, errors, strict=True):
                for fold in np.flatnonzero(np.isnan(found)):
                    held = fold_of == fold
                    with suppress(Refusal), np.errstate(over="ignore"):
                        found[fold] = np.square(y[held] - spline.fit(x[~held], y[~held])(x[held])).mean()
                yield found

    def _can_share_work(self) -> bool:
        degree, continuity = settle_joins(self.degree, self.continuity, self.natural)
        usual = 0 <= continuity == degree - 1 < MAX_SHARED_DEGREE and self.beyond == "linear"
        return usual and self.df is not None and self._knot_count() + degree < MAX_SHARED_WIDTH

    def fixed_without_each(self, x: Floats) -> Iterable[tuple[Self, Integers]]:
        if self.df is None:
            return super().fixed_without_each(x)
        return [
            (replace(self, knots=knots, df=None), rows)
            for knots, rows in cuts_without_each(x.ravel(), self._knots)
        ]

    def is_simpler_than(self, other: Self) -> bool:
        return self.df is not None and other.df is not None and self.df < other.df

    def _basis(self, x: Floats, knots: Floats) -> BSplineBasis:
        return BSplineBasis.learn(x, knots, self.degree, self.continuity, self.natural, self.beyond)

    def _knot_count(self) -> int:
        """How many knots `df` asks for."""
        degree, continuity = settle_joins(self.degree, self.continuity, self.natural)
        least, each = degree - 2 * self.natural, degree - continuity
        df = as_whole(self.df, "number of degrees of freedom of this spline", 0, MAX_COLUMNS - 3)
        if df < least:
            raise Refusal(
                say(
                    "Even with no knots, this spline has more degrees of freedom than {df}. Ask for {least} "
                    "or more.",
                    df=df,
                    least=least,
                )
            )
        count, spare = divmod(df - least, each)
        if spare:
            raise Refusal(
                say(
                    "With this continuity each knot adds {each} degrees of freedom, so they cannot total "
                    "{df}. Use {fewer} or {more}.",
                    each=each,
                    df=df,
                    fewer=df - spare,
                    more=df - spare + each,
                )
            )
        return count

    def _knots(self, x: Floats) -> Floats:
        if self.df is None:
            return np.array(self.knots)
        count = self._knot_count()
        edges = quantiles_at(in_order(x), np.arange(count + 2, dtype=np.int64) * (len(x) - 1), count + 1)
        if count and (np.diff(edges) <= 0).any():
            raise Refusal(
                say_count(
                    "So many rows share one value of x that {count} knot at its quantiles would fall on one "
                    "another or on an end. Use fewer degrees of freedom, or place the knots yourself.",
                    "So many rows share one value of x that {count} knots at its quantiles would fall on "
                    "one another or on an end. Use fewer degrees of freedom, or place the knots yourself.",
                    count,
                )
            )
        return edges[1:-1]


@dataclass(frozen=True, eq=False)
class SplineFit(LinearFit):
    """A fitted piecewise polynomial. Call it to predict."""

    family: Spline
    basis: PiecewiseBasis
    _level: float = field(repr=False)
    _solution: Floats = field(repr=False)
    _factored: solver.Factored = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        return self.derivative(x, 0)

    def derivative(self, x: ArrayLike, order: int = 1) -> Floats:
        """Order 1 is the slope and 2 the curvature. On a knot it is that of the band above."""
        values, order = as_floats(x, "x"), as_whole(order, "order", 0)
        with np.errstate(over="ignore", invalid="ignore"):
            bands, local = self.basis.local(values.reshape(-1), order)
            local *= self._solution.take(self.basis.places(bands))
            curve = np.add.reduce(local)
        check_predictions(curve)
        return shaped_like(curve if order else curve + self._level, values)

    def with_beyond(self, beyond: str) -> "SplineFit":
        """The same curve over the training range, with another rule past it."""
        check_choice(beyond, "beyond", BEYOND)
        return replace(
            self, family=replace(self.family, beyond=beyond), basis=replace(self.basis, beyond=beyond)
        )

    def orthogonal_columns(self, x: ArrayLike) -> Floats:
        spread = self._factored.orthogonalise(self.basis.allowed())
        return self.basis.columns(as_floats(x, "x").reshape(-1)) @ spread

    @property
    def numbers(self) -> int:
        """How many coefficients were free to fit, once the constraints are taken off."""
        return round(self.df)

    def pieces(self, x: ArrayLike) -> Floats:
        """(n, weights): each basis function times its weight. A row sums to the curve."""
        return self.basis.columns(as_vector(x, "x")) * self.weights

    @property
    def weights(self) -> Floats:
        """One for each basis function. A natural spline has two more of these than it has free numbers."""
        return self._solution + self._level * self.basis.constant()

    @property
    def weight_standard_errors(self) -> Floats:
        """One for each of the `weights`."""
        return self.residual_sd * lengths(self._factored.orthogonalise(self.basis.allowed()))

    @property
    def degree(self) -> int:
        return self.basis.degree

    @property
    def continuity(self) -> int:
        return self.basis.continuity

    @property
    def knots(self) -> Floats:
        return self.basis.edges[1:-1]

    @property
    def low(self) -> float:
        return float(self.basis.edges[0])

    @property
    def high(self) -> float:
        return float(self.basis.edges[-1])


def fit_spline(
    x: ArrayLike,
    y: ArrayLike,
    knots: ArrayLike,
    degree: int = 3,
    *,
    continuity: int | None = None,
    natural: bool = False,
    beyond: str = "linear",
) -> SplineFit:
    """`Spline(knots, degree, continuity, natural, beyond).fit(x, y)`."""
    return Spline(knots, degree, continuity, natural, beyond).fit(x, y)


def leave_one_out_spline(
    x: ArrayLike,
    y: ArrayLike,
    knots: ArrayLike,
    degree: int = 3,
    *,
    continuity: int | None = None,
    natural: bool = False,
    beyond: str = "linear",
) -> float | None:
    """The leave-one-out MSE with the knots held fixed. None when some row cannot be spared."""
    return mean_square(Spline(knots, degree, continuity, natural, beyond).leave_one_out_residuals(x, y))


def fit_pieces(family: Spline, basis: PiecewiseBasis, x: Floats, y: Floats) -> SplineFit:
    allowed, level = basis.allowed(), mean_of(y)
    factored = _factor(basis, allowed, x, y - level)
    solution, rss = frozen(allowed @ factored.solution()), float(factored.triangle[-1, -1] ** 2)
    return SplineFit(family, allowed.shape[1], len(x), rss, basis, level, solution, factored)


def _factor(basis: PiecewiseBasis, allowed: Floats, x: Floats, y: Floats) -> solver.Factored:
    few = len(x) * basis.width <= _FEW_CELLS
    triangle = (
        solver.triangle_of(basis.columns(x) @ allowed, y) if few else _band_by_band(basis, allowed, x, y)
    )
    factored = solver.least_squares(triangle)
    if solver.doubtful(triangle, factored):
        raise Refusal(_name_the_shortage(basis, x, allowed.shape[1]))
    return factored


def _band_by_band(basis: PiecewiseBasis, allowed: Floats, x: Floats, y: Floats) -> Floats:
    """Each band is reduced on its own few columns, so the work does not grow with the number of knots."""
    order = order_of(x)
    x, y = x[order], y[order]
    stops = np.searchsorted(x, basis.band_starts)
    reduced = []
    for band, (band_x, band_y) in enumerate(zip(np.split(x, stops), np.split(y, stops), strict=True)):
        small = solver.triangle_of(basis.within(np.array([band]), band_x, 0).T, band_y)
        first = band * basis.stride
        reduced.append(np.hstack([small[:, :-1] @ allowed[first : first + basis.degree + 1], small[:, -1:]]))
    return solver.reduce_rows(np.vstack(reduced))


def _name_the_shortage(basis: PiecewiseBasis, x: Floats, numbers: int) -> str:
    """Every stretch of k neighbouring B-splines needs k different x under it (Schoenberg and Whitney)."""
    ordered = np.sort(x)
    different = ordered[np.concatenate([[0], possible_cuts(ordered)[1]])]
    if len(different) < numbers:
        return (
            say_count(
                "This spline has {coefficients} coefficients to find from only {count} different value of x.",
                "This spline has {coefficients} coefficients to find from only {count} different values of "
                "x.",
                len(different),
                coefficients=numbers,
            )
            + " "
            + fewer_pieces()
        )
    splines = BSplineBasis(basis.edges, basis.degree, basis.continuity, False, basis.beyond, basis.slack)
    bands, local = splines.local(different)
    places = splines.places(bands)
    first = np.where(local > 0, places, splines.width).min(axis=0)
    last = np.where(local > 0, places, -1).max(axis=0)
    for stretch in range(1, splines.width + 1):
        starts = np.arange(splines.width - stretch + 1)
        under = np.searchsorted(first, starts + stretch) - np.searchsorted(last, starts)
        needed = stretch - basis.natural * ((starts == 0).astype(int) + (starts == starts[-1]))
        if (under < needed).any():
            start = int((under < needed).argmax())
            low, high = (
                number(f"{end:.12g}") for end in splines.sequence[[start, start + stretch + basis.degree]]
            )
            if not under[start]:
                return say(
                    "The stretch from {low} to {high} is empty, so the curve there is not determined. Move "
                    "or remove a knot, or lower the degree.",
                    low=low,
                    high=high,
                )
            return say_count(
                "The stretch from {low} to {high} holds only {count} different value of x, so the curve "
                "there is not determined. Move or remove a knot, or lower the degree.",
                "The stretch from {low} to {high} holds only {count} different values of x, so the curve "
                "there is not determined. Move or remove a knot, or lower the degree.",
                under[start],
                low=low,
                high=high,
            )
    cause = say(
        "The training rows sit so close to the knots or to one another that rounding would decide the curve."
    )
    return cause + " " + fewer_pieces()
