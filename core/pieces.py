"""What every piecewise polynomial has in common: its bands, its joins and its rule beyond the data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .bands import as_cuts, in_order, slack_in_order
from .checks import EPSILON, Floats, Integers, as_degree, as_whole, check_choice, check_size, frozen
from .messages import number, say
from .refusal import Refusal

BEYOND = ("continue", "linear", "constant")


@dataclass(frozen=True, eq=False)
class PiecewiseBasis(ABC):
    """Columns of which only degree + 1 neighbours are non-zero in any one band."""

    edges: Floats
    """The lowest training x, the knots and the highest training x."""
    degree: int
    continuity: int
    natural: bool
    beyond: str
    slack: Floats = field(repr=False)

    @property
    @abstractmethod
    def stride(self) -> int:
        """How many columns along the next band's first column is."""

    @abstractmethod
    def within(self, bands: Integers, x: Floats, order: int) -> Floats:
        """(degree + 1, n): that derivative of the non-zero columns, by the polynomials of the given bands."""

    @abstractmethod
    def allowed(self) -> Floats:
        """Z, (width, free numbers): the weights that meet the constraints are Z times any numbers."""

    @abstractmethod
    def constant(self) -> Floats:
        """The weights that make the curve 1 everywhere."""

    @property
    def width(self) -> int:
        return self.degree + 1 + self.stride * (len(self.edges) - 2)

    @cached_property
    def band_starts(self) -> Floats:
        """The knots, each lowered by its slack."""
        return (self.edges - self.slack)[1:-1]

    @classmethod
    def learn(
        cls,
        x: Floats,
        knots: ArrayLike,
        degree: int,
        continuity: int | None = None,
        natural: bool = False,
        beyond: str = "linear",
    ) -> Self:
        degree, continuity = settle_joins(degree, continuity, natural)
        check_choice(beyond, "beyond", BEYOND)
        x = in_order(x)
        if not len(x) or x[-1] - x[0] <= 8 * EPSILON * max(-x[0], x[-1]):
            raise Refusal(say("A spline needs at least two different values of x. Give it more rows."))
        ordered, _ = as_cuts(knots, x, knots=True)
        edges = np.concatenate([x[:1], ordered, x[-1:]])
        slack = slack_in_order(edges, x)
        outside = ordered[(ordered <= edges[0] + 2 * slack[0]) | (ordered >= edges[-1] - 2 * slack[-1])]
        if len(outside):
            raise Refusal(
                say(
                    "The knot at {place} is on or past the edge of the training rows, which run from {low} "
                    "to {high}. Move it inside or remove it.",
                    place=number(f"{outside[0]:.12g}"),
                    low=number(f"{edges[0]:.12g}"),
                    high=number(f"{edges[-1]:.12g}"),
                )
            )
        basis = cls(frozen(edges), degree, continuity, bool(natural), beyond, frozen(slack))
        check_size(0, basis.width, fewer_pieces())
        return basis

    def local(self, x: Floats, order: int = 0) -> tuple[Integers, Floats]:
        """Each x's band, and `within` there, with the `beyond` rule applied outside the training range."""
        bands = np.searchsorted(self.band_starts, x, side="right")
        if order > self.degree:
            return bands, np.zeros((self.degree + 1, len(x)))
        if self.beyond == "continue":
            return bands, self.within(bands, x, order)
        inside = np.minimum(np.maximum(x, self.edges[0]), self.edges[-1])
        values = self.within(bands, inside, order)
        (past,) = ((x < self.edges[0] - self.slack[0]) | (x > self.edges[-1] + self.slack[-1])).nonzero()
        if order > (self.beyond == "linear"):
            values[:, past] = 0
        elif order == 0 and self.beyond == "linear" and self.degree and len(past):
            values[:, past] += (x - inside)[past] * self.within(bands[past], inside[past], 1)
        return bands, values

    def columns(self, x: Floats, order: int = 0) -> Floats:
        """(n, width), zeros and all."""
        check_size(len(x), self.width, fewer_pieces())
        bands, values = self.local(x, order)
        columns = np.zeros((self.width, len(x)))
        columns[self.places(bands), np.arange(len(x))] = values
        return columns.T

    def places(self, bands: Integers) -> Integers:
        """(degree + 1, n): which columns are the non-zero ones."""
        return self.stride * bands + np.arange(self.degree + 1)[:, None]


def fewer_pieces() -> str:
    return say("Use fewer knots or a lower degree.")


def settle_joins(degree: int, continuity: int | None, natural: bool) -> tuple[int, int]:
    """The degree and the continuity, checked, with the default filled in."""
    degree = as_degree(degree)
    continuity = degree - 1 if continuity is None else as_whole(continuity, "continuity", -1)
    if continuity >= degree:
        raise Refusal(
            say(
                "Pieces of degree {degree} with continuity {continuity} are all one polynomial, so the "
                "knots do nothing. Use a continuity from −1 (jumps allowed) to {most}.",
                degree=degree,
                continuity=continuity,
                most=str(degree - 1).replace("-", "−"),
            )
        )
    if natural and degree != 3:
        raise Refusal(
            say(
                "A natural spline is a cubic with no curvature at its ends, so it cannot have degree "
                "{degree}. Use degree 3, or turn natural off.",
                degree=degree,
            )
        )
    return degree, continuity
