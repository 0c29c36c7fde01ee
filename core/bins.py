"""Regression on indicator columns. They never overlap, so least squares is each band's mean."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .bands import as_cuts, describe_band
from .checks import Floats, Integers, as_floats, as_pairs, frozen, shaped_like
from .left_out import mean_square
from .refusal import Refusal
from .scaling import mean_of


@dataclass(frozen=True, eq=False)
class StepFit:
    """One level for each band. Call it to predict; the end bands go on for ever."""

    cuts: Floats
    levels: Floats
    counts: tuple[int, ...]
    """The fitted rows in each band."""
    _slack: Floats = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        values = as_floats(x, "x")
        return shaped_like(self.levels[self.band_of(values.reshape(-1))], values)

    def band_of(self, x: ArrayLike) -> Integers:
        return np.searchsorted(self.cuts - self._slack, as_floats(x, "x"), side="right")


def fit_bins(x: ArrayLike, y: ArrayLike, cuts: ArrayLike) -> StepFit:
    """The mean of y in each band. A band with no rows is refused."""
    xs, ys = as_pairs(x, y)
    ordered, slack = as_cuts(cuts, xs)
    bands = np.searchsorted(ordered - slack, xs, side="right")
    counts = np.bincount(bands, minlength=len(ordered) + 1)
    if not counts.all():
        raise Refusal(
            f"The band {describe_band(int(counts.argmin()), ordered)} is empty: with no fitted rows it has "
            "no mean. Move or remove a cut."
        )
    level = mean_of(ys)
    levels = level + np.bincount(bands, ys - level) / counts
    return StepFit(frozen(ordered), frozen(levels), tuple(counts.tolist()), frozen(slack))


def leave_one_out_bins(x: ArrayLike, y: ArrayLike, cuts: ArrayLike) -> float | None:
    """The leave-one-out mean squared miss with the cuts held fixed. None when a band has only one row."""
    xs, ys = as_pairs(x, y)
    fit = fit_bins(xs, ys, cuts)
    if min(fit.counts) == 1:
        return None
    leverages = 1 / np.array(fit.counts)[fit.band_of(xs)]
    return mean_square((ys - fit(xs)) / (1 - leverages))
