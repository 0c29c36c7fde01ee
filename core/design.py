"""A polynomial problem made ready for the solver: its basis, its penalty and its triangle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .checks import MAX_CELLS, Floats, Integers, as_degree, as_table, as_vector, check_data, check_size
from .messages import number, say, say_count
from .newton import NewtonBasis, learn_newton
from .refusal import Refusal
from .scaling import Scaling, learn_scaling, mean_of, no_scaling, scaling_of
from .terms import count_columns, exponents, fewer_columns, names_for

# Penalty rows outside this range of sizes would overflow or vanish on their way through the solver.
_MAX_PENALTY_ENTRY = 1e250
_HUGE = 1e290
_STEADY = 1e-12


@dataclass(frozen=True, eq=False)
class PolynomialBasis:
    """One column for each term, with Nₖ(x) standing in for xᵏ."""

    factors: tuple[NewtonBasis, ...]
    powers: Integers
    """(terms, predictors), intercept first."""

    def columns(self, table: Floats) -> Floats:
        """(n, predictors) to (n, terms)."""
        if len(self.factors) == 1:
            return self.factors[0].columns(table[:, 0])
        columns = np.ones((len(self.powers), len(table)))
        for factor, values, powers in zip(self.factors, table.T, self.powers.T, strict=True):
            own = factor.columns(values).T
            for term in powers.nonzero()[0].tolist():
                columns[term] *= own[powers[term]]
        return columns.T

    def to_powers(self, centre: Floats, spread: Floats, remainder: Floats | float = 0) -> Floats:
        """T, (..., terms, terms), which turns a solution into weights on powers of (x − centre) / spread."""
        if centre.shape == spread.shape == (1,):
            return self.factors[0].to_powers_of(centre.item(), spread.item(), np.asarray(remainder).item())
        change, rest = np.ones(1, dtype=centre.dtype), np.zeros(spread.shape, centre.dtype) + remainder
        with np.errstate(over="ignore", invalid="ignore"):
            for j, (factor, powers) in enumerate(zip(self.factors, self.powers.T, strict=True)):
                own = factor.to_powers(centre[..., j], spread[..., j], rest[..., j])
                change = own if len(self.factors) == 1 else change * own[..., powers[:, None], powers]
        return change

    def up_to(self, degree: int) -> "PolynomialBasis":
        if degree == len(self.factors[0].nodes):
            return self
        factors = tuple(NewtonBasis(factor.nodes[:degree], factor.sizes[:degree]) for factor in self.factors)
        return PolynomialBasis(factors, self.powers[self.powers.sum(axis=1) <= degree])


@dataclass(frozen=True, eq=False)
class Design:
    """All that the fits of this degree and below, at any penalty, need to know about the training rows."""

    basis: PolynomialBasis
    scale: str
    scaling: Scaling
    column_scaling: Scaling
    """Of each power of the scaled x, intercept first. It changes nothing unless the scale is "columns"."""
    names: tuple[str, ...]
    products: bool
    rows: int
    different: tuple[int, ...]
    """How many different values each predictor has, counted up to degree + 1."""
    level: float
    """The mean of y, which is taken out before solving so that an offset costs no digits."""
    triangle: Floats

    @cached_property
    def change(self) -> Floats:
        """T for these scalings, so that the penalty is on T c."""
        own = self.basis.to_powers(self.scaling.centre, self.scaling.spread, self.scaling.remainder)
        return self.column_scaling.spread[:, None] * own

    @property
    def degree(self) -> int:
        return len(self.basis.factors[0].nodes)

    def up_to(self, degree: int) -> "Design":
        """The same rows at a lower degree, whose triangle is a corner of this one."""
        basis, columns = self.basis.up_to(degree), self.column_scaling
        terms = len(basis.powers)
        triangle = solver.reduce_rows(self.triangle[:, [*range(terms), -1]])
        scaling = Scaling(columns.centre[:terms], columns.spread[:terms])
        return replace(self, basis=basis, triangle=triangle, column_scaling=scaling)

    def penalised(self, penalties: Floats, widths: Integers | None = None) -> solver.Factored:
        """One problem for each penalty, on its first `widths` terms."""
        # Cells that `why_not` refuses may overflow here. They are never read.
        with np.errstate(all="ignore"):
            return solver.ridge(self.triangle, self.penalty_rows(penalties), widths)

    def penalty_rows(self, penalties: Floats) -> Floats:
        """√λ T for each penalty."""
        roots = np.sqrt(penalties)[:, None, None]
        return np.where(roots > 0, roots * self.change, 0)

    def triangle_at(self, x: Floats, y: Floats) -> Floats:
        """The triangle of other rows of one predictor, from which their RSS under any solution follows."""
        with np.errstate(all="ignore"):
            # An infinite column would spoil the lower degrees too. A huge one spoils only its own.
            columns = self.basis.columns(x[:, None])
            if not -_HUGE < columns.min(initial=0) <= columns.max(initial=0) < _HUGE:
                columns = np.fmax(np.fmin(columns, _HUGE), -_HUGE)
            return solver.triangle_of(columns, y - self.level)

    @cached_property
    def _extents(self) -> list[tuple[float, float]]:
        """For each degree: T's smallest diagonal entry and largest entry."""
        counts = np.bincount(self.basis.powers.sum(axis=1)).cumsum()
        sizes = np.abs(self.change)
        smallest = np.minimum.accumulate(sizes.diagonal())[counts - 1]
        largest = np.maximum.accumulate(sizes.max(axis=0))[counts - 1]
        return list(zip(smallest.tolist(), largest.tolist(), strict=True))

    def why_not(self, degree: int, penalty: float) -> str | None:
        """Why these rows cannot settle a fit of this degree, as far as counting can tell."""
        if penalty:
            smallest, largest = self._extents[degree]
            root = math.sqrt(penalty)
            if root * largest < _MAX_PENALTY_ENTRY and root * smallest > 1 / _MAX_PENALTY_ENTRY:
                return None
            return say(
                "At degree {degree} the penalised coefficients are too large or too small for a computer's "
                "numbers. Standardise, change the unit or lower the degree.",
                degree=degree,
            )
        return (cause := self._why_undetermined(degree)) and cause + penalty_advice()

    def _why_undetermined(self, degree: int) -> str | None:
        numbers = 1 + (
            degree if len(self.names) == 1 else count_columns(len(self.names), degree, self.products)
        )
        if numbers > self.rows and max(self.different) > 1:
            cause = say_count(
                "Degree {degree} has {coefficients} coefficients to find from only {count} row, so many "
                "curves fit equally well.",
                "Degree {degree} has {coefficients} coefficients to find from only {count} rows, so many "
                "curves fit equally well.",
                self.rows,
                degree=degree,
                coefficients=number(f"{numbers:,}"),
            )
            if len(self.names) > 1:
                return cause + " " + say("Lower the degree or add rows.")
            return (
                cause + " " + say("Lower the degree to {degree} or add rows.", degree=self.different[0] - 1)
            )
        for name, different in zip(self.names, self.different, strict=True):
            if different == 1 and degree:
                return say(
                    "{name} is the same in every training row, so it only repeats the intercept. Use "
                    "another column.",
                    name=name,
                )
            if different <= degree:
                return say(
                    "{name} takes only {values} different values in the training rows, and degree {degree} "
                    "needs {needed}. Lower the degree to {lower}.",
                    name=name,
                    values=different,
                    degree=degree,
                    needed=degree + 1,
                    lower=different - 1,
                )
        return None

    def factor(self, penalty: float) -> solver.Factored:
        """The problem at the full degree and this penalty, or a Refusal."""
        if reason := self.why_not(self.degree, penalty):
            raise Refusal(reason)
        factored = solver.least_squares(self.triangle)
        if penalty:
            batch = self.penalised(np.array([penalty]))
            factored = solver.Factored(batch.triangle[0], batch.order)
        # One predictor's columns are independent by construction. Several can repeat one another.
        if len(self.names) > 1 and solver.doubtful(self.triangle, factored):
            raise Refusal(self._why_doubtful(penalty))
        return factored

    def _why_doubtful(self, penalty: float) -> str:
        if pair := self._repeated_pair():
            cause = say(
                "{second} is {first} plus a constant, or in another unit, so their coefficients are not "
                "determined. Drop one of them.",
                first=pair[0],
                second=pair[1],
            )
        else:
            cause = say(
                "Some of the columns repeat a mix of the others, exactly or to within rounding, so their "
                "coefficients are not determined. Drop a predictor or lower the degree."
            )
        if penalty:
            return cause + " " + say("You can also standardise or raise the penalty.")
        return cause + penalty_advice()

    def _repeated_pair(self) -> tuple[str, str] | None:
        """Two predictors whose centred columns are parallel."""
        linear = np.flatnonzero(self.basis.powers.sum(axis=1) == 1)
        names = [self.names[int(self.basis.powers[term].argmax())] for term in linear]
        centred = self.triangle[1:, linear]
        with np.errstate(all="ignore"):
            unit = centred / np.linalg.norm(centred, axis=0)
        pairs = np.argwhere(np.triu(np.abs(unit.T @ unit) > 1 - 1e-14, 1))
        return (names[pairs[0, 0]], names[pairs[0, 1]]) if len(pairs) else None


def penalty_advice() -> str:
    """The end of a refusal that a penalty would lift. A screen with no penalty leaves it off."""
    return " " + say("You can also add a penalty.")


def learn_design(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    scale: str = "standard",
    products: bool = True,
    names: Sequence[str] | None = None,
) -> Design:
    """The one pass over the training rows."""
    table, target, degree = as_table(x, "x"), as_vector(y, "y"), as_degree(degree)
    check_data(x=table, y=target)
    rows, predictors = table.shape
    powers, unscaled = _terms(predictors, degree, bool(products))
    if rows * len(powers) > MAX_CELLS:
        check_size(rows, len(powers) - 1, fewer_columns())
    scaling = scaling_of(table, scale)
    factors, different = [], []
    for j in range(predictors):
        factor, columns, count = learn_newton(np.ascontiguousarray(table[:, j]), degree)
        if count < degree:
            # Columns that are zero at every row are settled by the penalty alone, so they follow its powers.
            nodes = np.where(columns[:, :-1].any(axis=0), factor.nodes, scaling.centre[j])
            factor = NewtonBasis(nodes, factor.sizes)
        factors.append(factor)
        different.append(count)
    basis, level = PolynomialBasis(tuple(factors), powers), mean_of(target)
    column_scaling = learn_scaling(scaled_powers(scaling(table), powers)) if scale == "columns" else unscaled
    return Design(
        basis=basis,
        scale=scale,
        scaling=scaling,
        column_scaling=column_scaling,
        names=names_for(x, predictors, names),
        products=products,
        rows=rows,
        different=tuple(different),
        level=level,
        triangle=solver.triangle_of(columns if predictors == 1 else basis.columns(table), target - level),
    )


@lru_cache(maxsize=64)
def _terms(predictors: int, degree: int, products: bool) -> tuple[Integers, Scaling]:
    """Each term's powers, intercept first, and the scaling that leaves every term as it is."""
    powers = np.concatenate([np.zeros((1, predictors), np.intp), exponents(predictors, degree, products)])
    powers.setflags(write=False)
    return powers, no_scaling(len(powers))


def scaled_powers(z: Floats, powers: Integers) -> Floats:
    """(n, terms) for standardised z, which is too small to overflow. They are measured, and never fitted."""
    columns = np.ones((len(powers), len(z)))
    for values, raised in zip(z.T, powers.T, strict=True):
        ladder = np.ones((raised.max() + 1, len(z)))
        for power in range(1, len(ladder)):
            ladder[power] = ladder[power - 1] * values
        columns *= ladder[raised]
    # A power that is constant but for rounding, as z² is on two values, has no spread to divide by.
    steady = np.ptp(columns, axis=1) <= _STEADY * np.abs(columns[:, 0])
    columns[steady] = columns[steady, :1]
    return columns.T
