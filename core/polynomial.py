"""Polynomial regression in any number of measurements, with or without a ridge penalty."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .checks import Floats, as_amount, as_floats, counted, frozen, shaped_like
from .coefficients import on_powers
from .design import Design, PolynomialBasis, learn_design
from .refusal import Refusal
from .scaling import Scaling
from .terms import by_name, term_names


@dataclass(frozen=True, eq=False)
class PolynomialFit:
    """A fitted polynomial. Call it to predict."""

    degree: int
    penalty: float
    effective_df: float
    """The trace of the hat matrix, intercept included: the number of terms when there is no penalty."""
    design: Design = field(repr=False)
    solution: Floats = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        """Predict at a number, (n,) or (n, 1); with p measurements, at one row (p,) or at (n, p)."""
        values, measurements = as_floats(by_name(x, self.names), "x"), len(self.names)
        if measurements == 1:
            return shaped_like(self._predict(values.reshape(-1, 1)), values)
        if values.shape[-1:] != (measurements,):
            raise Refusal(
                f"This fit needs {counted(measurements, 'measurement')} for each row "
                f"({', '.join(self.names)}), but got {values.shape[-1] if values.ndim else 1}."
            )
        return self._predict(values.reshape(-1, measurements)).reshape(values.shape[:-1])[()]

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
        return self._on_powers(Scaling(np.zeros(len(self.names)), np.ones(len(self.names))))

    @cached_property
    def weights(self) -> Floats:
        """One for each term, on the powers of the scaled measurements. The penalty sees all but the first."""
        return self._on_powers(self.scaling)

    @cached_property
    def _basis(self) -> PolynomialBasis:
        return self.design.basis.up_to(self.degree)

    def _predict(self, table: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            predicted = self._basis.columns(table) @ self.solution + self.design.level
        if not np.isfinite(predicted).all():
            raise Refusal("That x is so far from the fitted rows that the prediction overflows. Stay nearer.")
        return predicted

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
    """Minimise Σ miss² + penalty × Σ weight², with the intercept free. x is (n,) or (n, p).

    `scale="standard"` standardises each measurement before raising it, and "none" raises it as it is.
    """
    penalty = as_amount(penalty, "penalty")
    return fit_design(learn_design(x, y, degree, scale, products, names), penalty)


def fit_design(design: Design, penalty: float) -> PolynomialFit:
    factored = design.factor(penalty)
    df = solver.leverage_total(design.triangle, factored) if penalty else len(factored.order)
    return PolynomialFit(design.degree, penalty, float(df), design, frozen(factored.solution()))
