"""Regression splines: least squares on piecewise polynomials."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .bands import possible_cuts
from .bsplines import BSplineBasis
from .checks import (
    Floats,
    Mask,
    as_floats,
    as_pairs,
    as_vector,
    as_whole,
    check_choice,
    counted,
    frozen,
    shaped_like,
)
from .left_out import left_out_misses, mean_square, shortcut
from .pieces import BEYOND, FEWER_PIECES, PiecewiseBasis
from .refusal import Refusal
from .scaling import mean_of


@dataclass(frozen=True, eq=False)
class SplineFit:
    """A fitted piecewise polynomial. Call it to predict."""

    basis: PiecewiseBasis
    numbers: int
    """How many numbers were free to fit, once the constraints are taken off."""
    _level: float = field(repr=False)
    _solution: Floats = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        return self.derivative(x, 0)

    def derivative(self, x: ArrayLike, order: int = 1) -> Floats:
        """Order 1 is the slope and 2 the curvature. On a knot it is that of the band above."""
        values, order = as_floats(x, "x"), as_whole(order, "order", 0)
        with np.errstate(over="ignore", invalid="ignore"):
            bands, local = self.basis.local(values.reshape(-1), order)
            curve = (local * self._solution[self.basis.places(bands)]).sum(axis=0)
        if not np.isfinite(curve).all():
            raise Refusal("That x is so far from the fitted rows that the prediction overflows. Stay nearer.")
        return shaped_like(curve if order else curve + self._level, values)

    def with_beyond(self, beyond: str) -> "SplineFit":
        """The same curve over the fitted range, with another rule past it."""
        check_choice(beyond, "beyond", BEYOND)
        return replace(self, basis=replace(self.basis, beyond=beyond))

    def pieces(self, x: ArrayLike) -> Floats:
        """(n, weights): each basis function times its weight. A row sums to the curve."""
        return self.basis.columns(as_vector(x, "x")) * self.weights

    @property
    def weights(self) -> Floats:
        """One for each basis function. A natural spline has two more of these than it has free numbers."""
        return self._solution + self._level * self.basis.constant()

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
    """Least squares on B-splines, with the knots in any order and strictly inside the range of x.

    `continuity` counts the continuous derivatives: −1 allows jumps, 0 joins the pieces, and the default is
    degree − 1. `natural` sets the curvature to zero at the lowest and highest x, and is for degree 3 only.
    Past those, `beyond` is "continue" (the end polynomial), "linear" (its tangent) or "constant".
    """
    xs, ys = as_pairs(x, y)
    return fit_pieces(BSplineBasis.learn(xs, knots, degree, continuity, natural, beyond), xs, ys)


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
    """The leave-one-out mean squared miss with the knots held fixed. None when some row cannot be spared."""
    xs, ys = as_pairs(x, y)
    basis = BSplineBasis.learn(xs, knots, degree, continuity, natural, beyond)
    allowed, centred = basis.allowed(), ys - mean_of(ys)
    factored = _factor(basis, allowed, xs, centred)
    misses, divisors = shortcut(factored, basis.columns(xs) @ allowed, centred)
    for end in basis.edges[[0, -1]]:
        # Without the only row at an end, the fitted range shrinks and that row lies beyond it.
        if (xs == end).sum() == 1:
            divisors[xs == end] = 0

    def refit(kept: Mask) -> Floats:
        smaller = BSplineBasis.learn(xs[kept], knots, degree, continuity, natural, beyond)
        return fit_pieces(smaller, xs[kept], ys[kept])(xs[~kept])

    return mean_square(left_out_misses(ys, misses, divisors, refit, basis.width))


def fit_pieces(basis: PiecewiseBasis, x: Floats, y: Floats) -> SplineFit:
    allowed, level = basis.allowed(), mean_of(y)
    solution = allowed @ _factor(basis, allowed, x, y - level).solution()
    return SplineFit(basis, allowed.shape[1], level, frozen(solution))


def _factor(basis: PiecewiseBasis, allowed: Floats, x: Floats, y: Floats) -> solver.Factored:
    """Each band is reduced on its own few columns, so the work does not grow with the number of knots."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    stops = np.searchsorted(x, basis.band_starts)
    reduced = []
    for band, (band_x, band_y) in enumerate(zip(np.split(x, stops), np.split(y, stops), strict=True)):
        small = solver.triangle_of(basis.within(np.array([band]), band_x, 0).T, band_y)
        first = band * basis.stride
        reduced.append(np.hstack([small[:, :-1] @ allowed[first : first + basis.degree + 1], small[:, -1:]]))
    triangle = solver.reduce_rows(np.vstack(reduced))
    factored = solver.least_squares(triangle)
    if solver.doubtful(triangle, factored):
        raise Refusal(_name_the_shortage(basis, x, allowed.shape[1]))
    return factored


def _name_the_shortage(basis: PiecewiseBasis, x: Floats, numbers: int) -> str:
    """Every stretch of k neighbouring B-splines needs k different x under it (Schoenberg and Whitney)."""
    ordered = np.sort(x)
    different = ordered[np.concatenate([[0], possible_cuts(ordered)[1]])]
    if len(different) < numbers:
        return (
            f"This spline has {numbers} numbers to find from only "
            f"{counted(len(different), 'different value')} of x. {FEWER_PIECES}"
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
            low, high = splines.sequence[[start, start + stretch + basis.degree]]
            state = (
                f"holds only {counted(under[start], 'different value')} of x" if under[start] else "is empty"
            )
            return (
                f"The stretch from {low:.12g} to {high:.12g} {state}, so the curve there is not determined. "
                "Move or remove a knot, or lower the degree."
            )
    return (
        "The fitted rows sit so close to the knots or to one another that rounding would decide the curve. "
        + FEWER_PIECES
    )
