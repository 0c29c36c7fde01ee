"""B-splines: bumps that sum to one, with the continuity built in."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .checks import Floats, Integers, as_vector
from .pieces import PiecewiseBasis


class BSplineBasis(PiecewiseBasis):
    @property
    def stride(self) -> int:
        """Each time a knot is repeated, one more derivative may jump there."""
        return self.degree - self.continuity

    @cached_property
    def sequence(self) -> Floats:
        """The knots with their repeats. B-spline i lives between entries i and i + degree + 1."""
        ends = self.degree + 1
        return np.repeat(self.edges, [ends, *[self.stride] * (len(self.edges) - 2), ends])

    @cached_property
    def _around(self) -> Floats:
        """(4 + 2 × degree, bands): each band's two edges, their slack, and the knots that shape it."""
        bands = np.arange(len(self.edges) - 1)
        knots = self.sequence[self.stride * bands + np.arange(1, 2 * self.degree + 1)[:, None]]
        return np.concatenate([[self.edges[:-1], self.edges[1:], self.slack[:-1], self.slack[1:]], knots])

    def within(self, bands: Integers, x: Floats, order: int) -> Floats:
        around = self._around.take(bands, axis=1)
        for edge, slack in zip(around[:2], around[2:4], strict=True):
            # On a knot but for rounding is on it, or a B-spline that starts there would seem to have a row.
            x = np.where(np.abs(x - edge) <= slack, edge, x)
        return de_boor(around[4:], x, order)

    def allowed(self) -> Floats:
        """With no curvature at an end, the end weight follows from its two neighbours."""
        if not self.natural:
            return np.eye(self.width)
        low, high = self.columns(self.edges[[0, -1]], order=2)
        return np.vstack([-low[1:-1] / low[0], np.eye(self.width - 2), -high[1:-1] / high[-1]])

    def constant(self) -> Floats:
        return np.ones(self.width)


def de_boor(knots: Floats, x: Floats, order: int = 0) -> Floats:
    """Cox and de Boor's recurrence, whose last `order` steps differentiate.

    From the 2 × degree knots around each x to the degree + 1 B-splines there, both along the first axis.
    """
    degree = len(knots) // 2
    distances = knots - x
    values = np.zeros((degree + 1, *distances.shape[1:]))
    values[0] = 1
    for step in range(1, degree + 1):
        starts, stops = slice(degree - step, degree), slice(degree, degree + step)
        shares = values[:step] / (knots[stops] - knots[starts])
        differentiate = step > degree - order
        np.multiply(shares, -step if differentiate else distances[stops], out=values[:step])
        shares *= -step if differentiate else distances[starts]
        values[1 : step + 1] -= shares
    return values


def bspline_columns(
    x: ArrayLike,
    knots: ArrayLike,
    degree: int = 3,
    *,
    continuity: int | None = None,
    natural: bool = False,
    beyond: str = "linear",
    at: ArrayLike | None = None,
) -> Floats:
    """(n, free numbers): the B-splines on the range of x, at x or at `at`. They include the intercept."""
    xs = as_vector(x, "x")
    basis = BSplineBasis.learn(xs, knots, degree, continuity, natural, beyond)
    columns = basis.columns(xs if at is None else as_vector(at, "at"))
    return columns @ basis.allowed() if natural else columns


def natural_columns(x: ArrayLike, knots: ArrayLike, *, at: ArrayLike | None = None) -> Floats:
    """(n, knots + 2): cubic splines with no curvature at the ends of x, and straight beyond them."""
    return bspline_columns(x, knots, natural=True, at=at)
