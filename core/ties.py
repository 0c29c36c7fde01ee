"""Rows gathered by their value of x, which is all that a smoother needs to know of them."""

from dataclasses import dataclass

import numpy as np

from .bands import order_of, possible_cuts
from .checks import EPSILON, Floats, Integers
from .scaling import mean_of


@dataclass(frozen=True, eq=False)
class DistinctX:
    x: Floats
    """The m distinct values, in order."""
    counts: Floats
    means: Floats
    """The mean of y at each value, less `level`."""
    level: float
    """The mean of all y. Taking it off keeps a large offset from costing digits."""
    places: Integers
    """For each row, in the order given, the index of its value."""
    deviations: Floats
    """For each row, y less the mean of the rows that share its x."""

    def __len__(self) -> int:
        return len(self.x)


def gather_ties(x: Floats, y: Floats) -> DistinctX:
    """Values that differ only by rounding are one value, so that a change of unit makes no new ones."""
    order = order_of(x)
    ordered = x[order]
    below, places = possible_cuts(ordered)[1], np.empty(len(x), np.intp)
    if len(below) == len(x) - 1:
        places[order], level = np.arange(len(x)), mean_of(y)
        return DistinctX(ordered.copy(), np.ones(len(x)), y[order] - level, level, places, np.zeros(len(x)))
    firsts = np.concatenate([[0], below])
    places[order] = np.arange(len(firsts)).repeat(np.diff(firsts, append=len(x)))
    return gather(ordered[firsts], places, y)


def gather(values: Floats, places: Integers, y: Floats) -> DistinctX:
    """Row i is put at `values[places[i]]`. Every value must have a row."""
    level = mean_of(y)
    centred, counts = y - level, np.bincount(places).astype(np.float64)
    means = np.bincount(places, centred) / counts
    return DistinctX(values, counts, means, level, places, centred - means[places])


def merge_neighbours(rows: DistinctX, most: int) -> DistinctX:
    """Move each run of neighbouring x to its mean, which leaves at most that many."""
    firsts, widths = _runs(rows, most)
    offsets = rows.x - rows.x[firsts].repeat(widths)
    shifts = np.add.reduceat(rows.counts * offsets, firsts) / np.add.reduceat(rows.counts, firsts)
    places = np.arange(len(firsts)).repeat(widths)[rows.places]
    return gather(rows.x[firsts] + shifts, places, rows.means[rows.places] + rows.deviations)


def condense(rows: DistinctX, runs: int) -> DistinctX:
    """Two weighted points for each run of neighbouring x, which a smooth curve can hardly tell from it.

    They have the run's count, the mean, variance and skew of its x (Gauss's rule), and its least-squares
    line. They stand for no rows in particular, so `places` and `deviations` are empty.
    """
    firsts, widths = _runs(rows, runs)
    counts = np.add.reduceat(rows.counts, firsts)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(rows.counts * values, firsts) / counts

    offsets = rows.x - rows.x[firsts].repeat(widths)
    centres, single = mean(offsets), widths == 1
    offsets -= centres.repeat(widths)
    squares = np.square(offsets)
    variances = mean(squares) + single
    lean = mean(squares * offsets) / variances / 2
    places = lean + np.sqrt(lean**2 + variances) * [[-1], [1]]
    single |= places[1] - places[0] <= 8 * EPSILON * np.abs(rows.x[firsts])
    places[:, single] = 0
    shares = np.divide(np.abs(places[::-1]), places[1] - places[0], out=np.ones_like(places), where=~single)
    heights = mean(rows.means) + mean(offsets * rows.means) / variances * places
    kept = np.stack([np.ones_like(single), ~single], axis=1)
    x, weights, means = (
        each.T[kept] for each in (rows.x[firsts] + (centres + places), counts * shares, heights)
    )
    return DistinctX(x, weights, means, rows.level, rows.places[:0].copy(), np.zeros(0))


def _runs(rows: DistinctX, most: int) -> tuple[Integers, Integers]:
    """Where each starts, and its number of values. A run is short both in distance and in that number."""
    along = (rows.x - rows.x[0]) / (rows.x[-1] - rows.x[0])
    run = np.floor((along + np.linspace(0, 1, len(rows))) / 2 * (most - 1))
    firsts = np.append(0, (run[1:] > run[:-1]).nonzero()[0] + 1)
    return firsts, np.diff(firsts, append=len(rows))
