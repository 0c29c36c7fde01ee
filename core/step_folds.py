"""Scoring many sets of cuts on one fold, whose rows are sorted only once."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .bands import possible_cuts, slack_in_order
from .checks import Floats, Integers, Mask, as_vector
from .scaling import mean_of


class SortedFold:
    def __init__(self, x: Floats, y: Floats, held: Mask) -> None:
        training, validation = (~held).nonzero()[0], held.nonzero()[0]
        self.x, self.y, self.held_x, self.held_y = x[training], y[training], x[validation], y[validation]

    @cached_property
    def possible_cuts(self) -> tuple[Floats, Integers]:
        return possible_cuts(self.x)

    def validation_mse(self, cuts: Floats) -> float:
        """Of the training rows' mean in each band, or NaN when a band has no training rows."""
        starts = np.concatenate([[-np.inf], cuts - slack_in_order(cuts, self.x), [np.inf]])
        edges, held_edges = self.x.searchsorted(starts), self.held_x.searchsorted(starts)
        counts = edges[1:] - edges[:-1]
        if not counts.all():
            return np.nan
        levels = np.add.reduceat(self.y, edges[:-1]) / counts
        residuals = self.held_y - levels.repeat(held_edges[1:] - held_edges[:-1])
        return float(residuals @ residuals) / len(residuals)


def sorted_folds(x: Floats, y: Floats, fold_of: Integers) -> Iterator[SortedFold]:
    order = np.argsort(as_vector(x, "x"))
    # Taking off the mean keeps a large offset from costing digits.
    x, y, fold_of = x[order], y[order] - mean_of(y), fold_of[order]
    return (SortedFold(x, y, fold_of == fold) for fold in range(fold_of.max() + 1))
