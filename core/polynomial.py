"""Polynomial regression in any number of predictors, with or without a ridge penalty."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .checks import (
    EPSILON,
    Floats,
    Integers,
    Mask,
    as_amount,
    as_degree,
    as_floats,
    as_table,
    as_vector,
    check_choice,
    check_predictions,
    frozen,
)
from .coefficients import on_powers, rounding_errors
from .design import Design, PolynomialBasis, learn_design
from .family import Family
from .inference import LinearFit, lengths
from .left_out import left_out_residuals, mean_square, shortcut
from .messages import say
from .polynomial_folds import polynomial_fold_errors, several_predictor_fold_errors
from .refusal import Refusal
from .ridge_left_out import rescaled_shortcut
from .scaling import SCALES, Scaling, no_scaling
from .terms import by_name, term_names

PENALISED_ROUNDING = 1e-10
"""The greatest share by which rounding moves a penalised fit's weight or coefficient."""
_REMEMBERED_X = 2000


@dataclass(frozen=True)
class Polynomial(Family):
    """Minimise RSS + penalty × Σ coefficient², with the intercept free. x is (n,) or (n, p)."""

    degree: int
    penalty: float = 0.0
    scale: str = "standard"
    """The columns that the penalty sees: powers of standardised x ("standard"), powers of x as it is
    ("none"), or powers of standardised x that are each standardised again ("columns")."""
    products: bool = True

    def fit(self, x: ArrayLike, y: ArrayLike) -> "PolynomialFit":
        return fit_polynomial(x, y, self.degree, self.penalty, scale=self.scale, products=self.products)

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        penalty = as_amount(self.penalty, "penalty")
        design = learn_design(x, y, self.degree, self.scale, self.products)
        factored = design.factor(penalty)
        table, target = as_table(x, "x"), as_vector(y, "y")
        if len(table) <= (1 if penalty else len(design.basis.powers)):
            return None
        if penalty and self.scale != "none":
            residuals, divisors = rescaled_shortcut(design, table, target - design.level, penalty)
        else:
            residuals, divisors = shortcut(factored, design.basis.columns(table), target - design.level)

        def refit(kept: Mask) -> Floats:
            return self.fit(table[kept], target[kept])(table[~kept])

        return left_out_residuals(target, residuals, divisors, refit, len(design.basis.powers))

    @classmethod
    def fold_errors(
        cls, settings: Sequence[Self], x: Floats, y: Floats, fold_of: Integers
    ) -> Iterable[Floats]:
        for family in settings:
            as_degree(family.degree), as_amount(family.penalty, "penalty")
            check_choice(family.scale, "scale", SCALES)
        if x.ndim > 1:
            for (scale, products), same in groupby(settings, lambda family: (family.scale, family.products)):
                cells = [(int(family.degree), family.penalty) for family in same]
                yield from several_predictor_fold_errors(x, y, fold_of, cells, scale, products)
            return
        for scale, alike in groupby(settings, lambda family: family.scale):
            degrees, penalties = np.array([(family.degree, family.penalty) for family in alike], np.float64).T
            yield from polynomial_fold_errors(x, y, fold_of, degrees.astype(np.intp), penalties, scale)

    def is_simpler_than(self, other: Self) -> bool:
        alike = (self.scale, self.products) == (other.scale, other.products)
        return alike and self.degree <= other.degree and self.penalty >= other.penalty


@dataclass(frozen=True, eq=False)
class PolynomialFit(LinearFit):
    """A fitted polynomial. Call it to predict."""

    family: Polynomial
    design: Design = field(repr=False)
    solution: Floats = field(repr=False)
    _last_band: dict[object, tuple[Floats, Floats]] = field(default_factory=dict, init=False, repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        """Predict at a number, (n,) or (n, 1); with p predictors, at one row (p,) or at (n, p)."""
        with np.errstate(over="ignore", invalid="ignore"):
            columns, shape = self._columns(x)
            return check_predictions(columns @ self.solution + self.design.level).reshape(shape)[()]

    def orthogonal_columns(self, x: ArrayLike) -> Floats:
        table = as_floats(by_name(x, self.names), "x").reshape(-1, len(self.names))
        return self._factored.orthogonalise(self._basis.columns(table))

    def why_biased(self) -> str | None:
        if self.penalty:
            return say(
                "A penalty pulls the curve away from the truth on purpose, so an interval around it would "
                "cover the truth less often than it claims. Set the penalty to 0."
            )
        return None

    @property
    def degree(self) -> int:
        return self.family.degree

    @property
    def penalty(self) -> float:
        return self.family.penalty

    @property
    def effective_df(self) -> float:
        """The trace of the hat matrix, intercept included: the number of terms when there is no penalty."""
        return self.df

    @property
    def names(self) -> tuple[str, ...]:
        return self.design.names

    @property
    def scaling(self) -> Scaling:
        return self.design.scaling

    @property
    def terms(self) -> tuple[str, ...]:
        return ("intercept", *term_names(self.names, self.degree, self.design.products))

    @cached_property
    def coefficients(self) -> Floats:
        """One for each term, in the data's own units."""
        return self._on_powers(self._own_units)

    @property
    def orthogonal_coefficients(self) -> Floats:
        change = self.to_powers(self._own_units)
        return self._factored.orthogonalise(change) if self.penalty else change.dot(self._inverse)

    def to_powers(self, scaling: Scaling) -> Floats:
        """T, which turns the solution into coefficients on the powers of x under that scaling."""
        return self._basis.to_powers(scaling.centre, scaling.spread, scaling.remainder)

    def rounding_errors(self, scaling: Scaling | None = None) -> Floats:
        """About how far rounding has moved each of the `coefficients`, or T c under another scaling."""
        change = self.to_powers(scaling or self._own_units)
        errors = rounding_errors(self.design, self._factored, change, self.solution)
        if not self.penalty:
            return errors
        # Stacking a penalty costs a digit more, but sums that cancel are worked out again in long numbers.
        if scaling in (None, self.scaling):
            return np.fmin(
                10 * errors, PENALISED_ROUNDING * np.abs(self.weights if scaling else self.coefficients)
            )
        return 10 * errors

    @cached_property
    def residual_sd(self) -> float:
        """0 where the residuals are only rounding."""
        found, y = super().residual_sd, self.design.triangle[:, -1]
        return found if self.rss > (50 * EPSILON) ** 2 * y.dot(y) else 0.0

    @cached_property
    def weights(self) -> Floats:
        """One for each term, on the powers of the scaled predictors. The penalty sees all but the first."""
        weights, columns = self._on_powers(self.scaling), self.design.column_scaling
        intercept = weights[0] + weights[1:] @ columns.centre[1 : len(weights)]
        return frozen(np.append(intercept, weights[1:] * columns.spread[1 : len(weights)]))

    @property
    def _own_units(self) -> Scaling:
        return no_scaling(len(self.names))

    @cached_property
    def _factored(self) -> solver.Factored:
        terms = len(self.solution)
        kept = [*range(terms), -1]
        corner = self.design.triangle.take(kept, 0).take(kept, 1)
        if not self.penalty:
            return solver.least_squares(corner)
        penalty_rows = np.sqrt(self.penalty) * self.design.change[None, :terms, :terms]
        batch = solver.ridge(corner, penalty_rows)
        return solver.Factored(batch.triangle[0], batch.order)

    @cached_property
    def _basis(self) -> PolynomialBasis:
        return self.design.basis.up_to(self.degree)

    @cached_property
    def _inverse(self) -> Floats:
        """R⁻¹, which only a fit with no penalty is asked for."""
        return np.asarray(np.linalg.inv(self.design.triangle[: len(self.solution), : len(self.solution)]))

    def _columns(self, x: ArrayLike) -> tuple[Floats, tuple[int, ...]]:
        """The basis at x, and the shape of the predictions."""
        values, predictors = as_floats(by_name(x, self.names), "x"), len(self.names)
        if predictors > 1 and values.shape[-1:] != (predictors,):
            raise Refusal(
                f"This fit needs {predictors} predictors for each row "
                f"({', '.join(self.names)}), but got {values.shape[-1] if values.ndim else 1}."
            )
        is_table = predictors > 1 or values.shape[1:] == (1,)
        return self._basis.columns(values.reshape(-1, predictors)), values.shape[
            :-1
        ] if is_table else values.shape

    def _mean_and_error(self, x: ArrayLike) -> tuple[Floats, Floats]:
        # The confidence and prediction bands are asked for in turn, at the same x.
        key = None
        if type(x) is np.ndarray and x.dtype == np.float64 and x.size <= _REMEMBERED_X:
            key = x.shape, x.tobytes()
            if known := self._last_band.get(key):
                return known
        with np.errstate(over="ignore", invalid="ignore"):
            columns, shape = self._columns(x)
            mean = check_predictions(columns.dot(self.solution) + self.design.level)
            errors = self.residual_sd * lengths(self._inverse.T.dot(columns.T).T)
        found = (mean, errors) if len(shape) == 1 else (mean.reshape(shape)[()], errors.reshape(shape)[()])
        self._last_band.clear()
        if key:
            self._last_band[key] = found
        return found

    def _on_powers(self, scaling: Scaling) -> Floats:
        return frozen(on_powers(self.design, self._basis, self.penalty, self.solution, scaling))


def fit_polynomial(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    penalty: float = 0.0,
    *,
    scale: str = "standard",
    products: bool = True,
    names: Sequence[str] | None = None,
) -> PolynomialFit:
    """`Polynomial(degree, penalty, scale, products).fit(x, y)`, with a name for each predictor."""
    penalty = as_amount(penalty, "penalty")
    return fit_design(learn_design(x, y, degree, scale, products, names), penalty)


def fit_design(design: Design, penalty: float) -> PolynomialFit:
    factored = design.factor(penalty)
    df = solver.leverage_total(design.triangle, factored) if penalty else len(factored.order)
    solution = frozen(factored.solution())
    family = Polynomial(design.degree, penalty, design.scale, design.products)
    # With no penalty, Rc = q exactly, and only the triangle's corner is left over.
    rss = float(solver.rss_of(design.triangle, solution)) if penalty else design.triangle.item(-1) ** 2
    return PolynomialFit(family, float(df), design.rows, rss, design, solution)


def leave_one_out(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    penalty: float = 0.0,
    *,
    scale: str = "standard",
    products: bool = True,
) -> float | None:
    """The MSE when each row is predicted by a polynomial fitted to all the others.

    None when some row cannot be spared. A fit that is impossible on all the rows is refused.
    """
    return mean_square(leave_one_out_misses(x, y, degree, penalty, scale=scale, products=products))


def leave_one_out_misses(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    penalty: float = 0.0,
    *,
    scale: str = "standard",
    products: bool = True,
) -> Floats | None:
    """Each row's residual when everything, the scaling included, is learned from the other rows."""
    return Polynomial(degree, penalty, scale, products).leave_one_out_residuals(x, y)
