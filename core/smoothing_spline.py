"""The cubic smoothing spline: the curve g with the least RSS + λ ∫ g″(x)² dx."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .checks import Floats, Integers, as_amount, as_floats, as_pairs, check_predictions, frozen, shaped_like
from .family import Family, Fit
from .messages import number, say, say_count
from .refusal import Refusal
from .spline_filter import Smoothed
from .spline_penalty import (
    CONDENSED_RUNS,
    MAX_CONDENSED_DF,
    MAX_UNCONDENSED_X,
    penalty_by_leave_one_out,
    scaled_gaps,
    spline_with_df,
    spline_with_penalty,
)
from .ties import DistinctX, condense, gather_ties

# The least gap, as a share of the range of x, whose powers the filter can hold in a float.
_LEAST_GAP = 1e-20


@dataclass(frozen=True)
class SmoothingSpline(Family):
    """Give the `penalty` λ, with x in its own units, or `df`. With neither, leave-one-out chooses λ."""

    penalty: float | None = None
    df: float | None = None

    def __post_init__(self) -> None:
        if self.penalty is not None and self.df is not None:
            raise Refusal("The penalty and the degrees of freedom each set the other. Give only one of them.")
        if self.penalty is not None:
            as_amount(self.penalty, "penalty")
        if self.df is not None and as_amount(self.df, "number of degrees of freedom") < 2:
            raise Refusal(
                say(
                    "The smoothest smoothing spline is a straight line, which has 2 degrees of freedom. Ask "
                    "for 2 or more, not {df}.",
                    df=number(f"{self.df:g}"),
                )
            )

    def fit(self, x: ArrayLike, y: ArrayLike) -> "SmoothingSplineFit":
        return self._fit(gather_ties(*as_pairs(x, y)))

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        """Each y less the spline of the other rows, at the penalty of the fit to all rows."""
        residuals = self.fit(x, y).left_out_residuals
        return None if residuals is None else residuals.copy()

    @classmethod
    def fold_errors(
        cls, settings: Sequence[Self], x: Floats, y: Floats, fold_of: Integers
    ) -> Iterable[Floats]:
        """A large fold is condensed once for all the settings."""
        if x.ndim > 1 or len(x) <= MAX_UNCONDENSED_X:
            yield from super().fold_errors(settings, x, y, fold_of)
            return
        order = x.argsort(kind="stable")
        x, y, fold_of = x[order], y[order], fold_of[order]

        @cache
        def condensed(fold: int) -> DistinctX | None:
            rows = gather_ties(x[fold_of != fold], y[fold_of != fold])
            return condense(rows, CONDENSED_RUNS) if len(rows) > MAX_UNCONDENSED_X else None

        def error(family: Self, fold: int) -> float:
            held, fit = fold_of == fold, None
            if family._may_condense and (few := condensed(fold)):
                with suppress(Refusal):
                    fit = family._fit(few)
            try:
                if fit is None or round(fit.df) > MAX_CONDENSED_DF:
                    fit = family.fit(x[~held], y[~held])
                with np.errstate(over="ignore"):
                    return float(np.square(y[held] - fit(x[held])).mean())
            except Refusal:
                return np.nan

        for family in settings:
            yield np.array([error(family, fold) for fold in range(fold_of.max() + 1)])

    def why_folds_approximate(self, x: Floats, fold_of: Integers) -> str | None:
        distinct = (len(np.unique(x[fold_of != fold])) for fold in range(fold_of.max() + 1))
        if not self._may_condense or all(count <= MAX_UNCONDENSED_X for count in distinct):
            return None
        return (
            f"The {fold_of.max() + 1}-fold MSE of a smoothing spline with at most {MAX_CONDENSED_DF} degrees "
            f"of freedom is approximate here, to about 8 digits. Past {MAX_UNCONDENSED_X:,} different x, "
            "each fold is fitted with neighbouring x merged."
        )

    @property
    def _may_condense(self) -> bool:
        return (self.df, self.penalty) != (None, None) and (self.df or 0) <= MAX_CONDENSED_DF

    def is_simpler_than(self, other: Self) -> bool:
        if self.df is not None and other.df is not None:
            return self.df < other.df
        return self.penalty is not None and other.penalty is not None and self.penalty > other.penalty

    def _fit(self, rows: DistinctX) -> "SmoothingSplineFit":
        penalty, spline = self._solve(rows)
        slopes = spline.slopes[0] / (rows.x[-1] - rows.x[0])
        residuals = None
        if len(rows) > 2 or rows.counts.min() > 1:
            means, inflations = spline.left_out_means[0], spline.inflations[0]
            residuals = frozen(means[rows.places] + inflations[rows.places] * rows.deviations)
        df, heights = float(spline.leverages.sum()), frozen(spline.heights[0])
        return SmoothingSplineFit(
            self, df, penalty, frozen(rows.x), residuals, rows.level, heights, frozen(slopes)
        )

    def _solve(self, rows: DistinctX) -> tuple[float, Smoothed]:
        if len(rows) < 2:
            raise Refusal(
                say(
                    "x takes only one value, so the slope of a smoothing spline is not determined. Add rows "
                    "at other values of x, or use fewer for validation."
                )
            )
        gaps, cube = scaled_gaps(rows), float(rows.x[-1] - rows.x[0]) ** 3
        if gaps.min() < _LEAST_GAP:
            raise Refusal(
                say(
                    "Some x lie so far from the others that rounding would decide the curve. Remove those "
                    "rows, or use the logarithm of x."
                )
            )
        if not 1e-200 < cube < 1e200:
            raise Refusal(
                say("The values of x are too large or too small to have a penalty. Change their unit.")
            )
        if self.penalty is not None:
            penalty = float(self.penalty)
        elif self.df is None:
            penalty = penalty_by_leave_one_out(rows) * cube
        elif self.df <= len(rows):
            scaled, spline = spline_with_df(rows, self.df)
            return scaled * cube, spline
        else:
            raise Refusal(
                say_count(
                    "x takes only {count} different value, too few for {df} degrees of freedom. Ask for "
                    "{most} or fewer.",
                    "x takes only {count} different values, too few for {df} degrees of freedom. Ask for "
                    "{most} or fewer.",
                    len(rows),
                    df=number(f"{self.df:g}"),
                    most=number(f"{len(rows):,}"),
                )
            )
        return penalty, spline_with_penalty(rows, penalty / cube)


@dataclass(frozen=True, eq=False)
class SmoothingSplineFit(Fit):
    """A cubic between each pair of knots, and a straight line beyond the ends. Call it to predict."""

    family: SmoothingSpline
    penalty: float
    """λ in the units of x cubed, whether it was given or found."""
    knots: Floats = field(repr=False)
    """The distinct values of x."""
    left_out_residuals: Floats | None = field(repr=False)
    """Each training y less the spline of the other rows, at this penalty. None if a row cannot be spared."""
    _level: float = field(repr=False)
    _heights: Floats = field(repr=False)
    _slopes: Floats = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        values = as_floats(x, "x")
        flat, knots, heights, slopes = values.reshape(-1), self.knots, self._heights, self._slopes
        inside = flat.clip(knots[0], knots[-1])
        left = knots[1:-1].searchsorted(inside, side="right")
        gap = knots[left + 1] - knots[left]
        after, before = (inside - knots[left]) / gap, (knots[left + 1] - inside) / gap
        # Hermite's cubic, from the heights and slopes at both ends of the gap.
        curve = before**2 * (heights[left] * (1 + 2 * after) + slopes[left] * gap * after)
        curve += after**2 * (heights[left + 1] * (1 + 2 * before) - slopes[left + 1] * gap * before)
        with np.errstate(over="ignore"):
            curve += (flat - inside) * np.where(flat < inside, slopes[0], slopes[-1])
        check_predictions(curve)
        return shaped_like(curve + self._level, values)

    def why_no_intervals(self) -> str:
        return say(
            "The penalty flattens peaks and valleys on purpose, so an interval around this curve would miss "
            "the true one too often. Use a regression spline, or the bootstrap to see how much it varies."
        )
