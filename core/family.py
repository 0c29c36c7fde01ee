"""The one interface that every kind of model has.

A *family* is a frozen dataclass of settings, such as `Polynomial(degree=3)`. Fitting it gives a *fit*, which
holds what was learned from the rows. A new family needs only `fit`; the other methods are shortcuts.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .checks import Floats, Integers, as_floats, as_vector, check_data
from .messages import number, say
from .refusal import Refusal

MAX_REFITTED_ROWS = 5000
"""The most rows for leave-one-out in a family that has no shortcut for it."""


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """What a family learned from its training rows. Call it to predict."""

    family: "Family"
    """The settings that made it."""
    df: float
    """Its degrees of freedom, intercept included. They are effective ones where there is a penalty."""

    @abstractmethod
    def __call__(self, x: ArrayLike) -> Floats: ...

    def why_no_intervals(self) -> str | None:
        """Why the three methods below refuse, or None when they answer."""
        return say("This kind of fit has no formula for its standard errors. Use the bootstrap instead.")

    def standard_error(self, x: ArrayLike) -> Floats:
        """Of the fitted mean at x."""
        raise Refusal(self.why_no_intervals())

    def confidence(self, x: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """The low and high ends of the interval for the mean of y at x."""
        raise Refusal(self.why_no_intervals())

    def prediction(self, x: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """The low and high ends of the interval for one new y at x."""
        raise Refusal(self.why_no_intervals())


@dataclass(frozen=True)
class Family(ABC):
    """Settings alone. Whatever depends on the rows is learned again by each fit."""

    @abstractmethod
    def fit(self, x: ArrayLike, y: ArrayLike) -> Fit:
        """x is (n,) or (n, predictors). A fit that the rows do not determine is refused."""

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        """Each row's y minus its prediction by a fit to the other rows. None if a row cannot be spared."""
        xs, ys = as_rows(x, y)
        self.fit(xs, ys)
        if len(ys) > MAX_REFITTED_ROWS:
            raise Refusal(
                say(
                    "Leave-one-out needs a new fit for each row here, so it stops at {rows} rows. Use "
                    "k-fold cross-validation instead.",
                    rows=number(f"{MAX_REFITTED_ROWS:,}"),
                )
            )
        residuals = self.validation_residuals(xs, ys, np.arange(len(ys)))
        return None if np.isnan(residuals).any() else residuals

    def validation_residuals(self, x: Floats, y: Floats, fold_of: Integers) -> Floats:
        """Each row's residual under a fit to the other folds, and NaN where there is no such fit."""
        residuals = np.full(len(y), np.nan)
        for fold in range(fold_of.max() + 1):
            held = fold_of == fold
            try:
                residuals[held] = y[held] - self.fit(x[~held], y[~held])(x[held])
            except Refusal:
                continue
        return residuals

    @classmethod
    def fold_errors(
        cls, settings: Sequence[Self], x: Floats, y: Floats, fold_of: Integers
    ) -> Iterable[Floats]:
        """For each of the settings, each fold's validation MSE or NaN. Override it to share their work."""
        if x.ndim == 1:
            # Sorted once, so that a family that sorts its rows has little to do.
            order = np.argsort(x, kind="stable")
            x, y, fold_of = x[order], y[order], fold_of[order]
        for family in settings:
            residuals = family.validation_residuals(x, y, fold_of)
            with np.errstate(over="ignore"):
                squares = np.square(residuals)
            yield np.bincount(fold_of, squares) / np.bincount(fold_of)

    def why_folds_approximate(self, x: Floats, fold_of: Integers) -> str | None:
        """How `fold_errors` may differ from refitting on these folds, or None where it does not."""
        return None

    def is_simpler_than(self, other: Self) -> bool:
        """True where the settings alone show that it has no more degrees of freedom, which saves a fit."""
        return False

    def fixed_without_each(self, x: Floats) -> Iterable[tuple[Self, Integers]]:
        """If the rows place the knots: each placing once a row is left out, and the rows that give it."""
        return [(self, np.arange(len(x)))]


def as_rows(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """x as (n,) when there is one predictor and (n, predictors) otherwise, and y as (n,)."""
    xs, ys = as_floats(x, "x"), as_vector(y, "y")
    if xs.ndim != 2 or xs.shape[1] == 1:
        xs = as_vector(xs, "x")
    check_data(x=xs, y=ys)
    return xs, ys
