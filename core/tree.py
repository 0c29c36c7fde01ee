"""A regression tree on one predictor: bins whose cuts are chosen greedily, by squared error."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .bands import midpoints, neighbours_apart, order_of, slack_in_order
from .bins import StepFit, band_means
from .checks import EPSILON, MAX_COLUMNS, Floats, Integers, Mask, as_pairs, as_vector, as_whole
from .family import MAX_REFITTED_ROWS, Family
from .messages import say
from .scaling import mean_of
from .tree_left_out import TIE, left_out_residuals

MAX_DEPTH = 30
_ROWS_AT_ONCE = 32_000
_BLOCK = 64


class _Counted:
    """y less its mean, in whole units as small as 64 bits allow, so that running totals lose nothing."""

    def __init__(self, y: Floats) -> None:
        self.centred = y - mean_of(y)
        self.unit = float(np.abs(self.centred).sum()) / 2**62 or 1.0
        self.whole: NDArray[np.int64] = np.rint(self.centred / self.unit).astype(np.int64)
        self.rounding = 8 * EPSILON * float(np.abs(y).max()) / self.unit + 1
        """How many units rounding in y can add to a mean or a gain."""


@dataclass(frozen=True, eq=False)
class _Edges:
    """Every place where a band can start or end, in x order, with the rows and the total y below it."""

    rows: Floats
    totals: NDArray[np.int64]
    rounding: float

    def means(self, edges: Integers) -> Floats:
        totals, rows = self.totals[edges], self.rows[edges]
        return (totals[1:] - totals[:-1]) / (rows[1:] - rows[:-1])

    def best_cuts(self, edges: Integers) -> tuple[Integers, Floats]:
        """For each band between neighbouring edges: the edge to add, and its gain, which is 0 for none.

        A cut lowers the RSS by S² n / (n₁ n₂), where S sums the residuals of the n₁ rows below it.
        The gain is the root of that.
        """
        rows, totals = self.rows[edges], self.totals[edges]
        sizes, sums = rows[1:] - rows[:-1], totals[1:] - totals[:-1]
        tried = self._worth_trying(edges) if edges[-1] - edges[0] > _ROWS_AT_ONCE else None
        inside = slice(edges[0], edges[-1]) if tried is None else tried
        bounds = edges - edges[0] if tried is None else tried.searchsorted(edges)
        starts, widths = bounds[:-1], bounds[1:] - bounds[:-1]

        # Worked in place, since each pass over the rows counts.
        below, sums_below = rows[:-1].repeat(widths), totals[:-1].repeat(widths)
        np.subtract(self.rows[inside], below, out=below)
        np.subtract(self.totals[inside], sums_below, out=sums_below)
        squares = (sums / sizes).repeat(widths)
        squares *= below
        squares -= sums_below
        np.square(squares, out=squares)
        products = sizes.repeat(widths)
        products -= below
        products *= below
        products[starts] = 1
        squares /= products
        del products
        best = np.sqrt(np.maximum.reduceat(squares, starts) * sizes)
        # Of cuts that are equally good but for rounding, the lowest wins in every unit.
        enough = np.square(np.maximum(self.nearly(best), 0)) / sizes
        good = (squares >= enough.repeat(widths)).nonzero()[0]
        cuts = good[good.searchsorted(starts)]
        # A cut helps only if the means on its two sides differ by more than rounding.
        lower, upper, lower_sums = below[cuts], sizes - below[cuts], sums_below[cuts]
        helps = np.abs(lower_sums * upper - (sums - lower_sums) * lower) > self.rounding * lower * upper
        return edges[0] + cuts if tried is None else tried[cuts], best * helps

    def _worth_trying(self, edges: Integers) -> Integers:
        """The edges, and every block of places in which a cut might match the best at the blocks' ends."""
        ends = np.arange(-(-edges[0] // _BLOCK) * _BLOCK, edges[-1], _BLOCK)
        band = edges.searchsorted(ends, side="right") - 1
        rows, low, high = self.rows[ends], edges[band], edges[band + 1]
        below, above = rows - self.rows[low], self.rows[high] - rows
        sums = np.abs(self.totals[ends] - self.totals[low] - self.means(edges)[band] * below)
        scales = np.sqrt((below + above) / np.maximum(below * above, 1))
        reached = np.zeros(len(edges))
        np.maximum.at(reached, band, sums * scales)
        # Within a block, S strays only so far from its values at the ends, where the scale is largest too.
        blocks = ends[:-1] // _BLOCK
        most = (np.maximum(sums[:-1], sums[1:]) + self._strays[blocks]) * np.maximum(scales[:-1], scales[1:])
        is_tried = np.zeros(len(self.rows) // _BLOCK + 1, np.bool_)
        is_tried[blocks] = most >= self.nearly(self.nearly(reached))[band[:-1]]
        is_tried[edges[:-1] // _BLOCK] = is_tried[(edges[1:] - 1) // _BLOCK] = True
        places = (is_tried.nonzero()[0][:, None] * _BLOCK + np.arange(_BLOCK)).reshape(-1)
        return places[places.searchsorted(edges[0]) : places.searchsorted(edges[-1])]

    @cached_property
    def _strays(self) -> Floats:
        """For each block, the farthest that the totals lie from the straight line between its ends."""
        rows, totals = self.rows[::_BLOCK], self.totals[::_BLOCK]
        whole = (len(rows) - 1) * _BLOCK
        line = self.rows[:whole].reshape(-1, _BLOCK) - rows[:-1, None]
        line *= (np.diff(totals) / np.diff(rows))[:, None]
        line -= self.totals[:whole].reshape(-1, _BLOCK) - totals[:-1, None]
        return np.maximum.reduceat(np.abs(line, out=line).reshape(-1), np.arange(0, whole, _BLOCK))

    def nearly(self, gains: Floats) -> Floats:
        return gains * (1 - TIE) - self.rounding


@dataclass(frozen=True)
class Tree(Family):
    """Cut every band in two, `depth` times over, midway between neighbours. A band may hold one row."""

    depth: int = 3
    leaves: int | None = None
    """When given, it replaces the depth: the best cut in any band is made until there are this many bands."""

    def fit(self, x: ArrayLike, y: ArrayLike) -> "TreeFit":
        xs, ys = as_pairs(x, y)
        order = order_of(xs)
        ordered, counted = xs[order], _Counted(ys[order])
        possible, root = _possible_edges([ordered], [counted.whole], counted.rounding)
        *_, edges = self._growth(possible, root)
        above = possible.rows[edges[1:-1]].astype(np.intp)
        cuts, levels, counts, slack, _ = band_means(
            ordered, ys[order], midpoints(ordered[above - 1], ordered[above])
        )
        return TreeFit(self, len(levels), cuts, levels, counts, slack)

    def leave_one_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Floats | None:
        xs, ys = as_pairs(x, y)
        if self.leaves is not None or not 1 < len(xs) <= MAX_REFITTED_ROWS:
            return super().leave_one_out_residuals(xs, ys) if len(xs) > 1 else None
        return left_out_residuals(xs, ys, self._steps)

    @classmethod
    def fold_errors(
        cls, settings: Sequence[Self], x: Floats, y: Floats, fold_of: Integers
    ) -> Iterable[Floats]:
        """A smaller tree is an earlier stage of a larger one, so each fold grows only the largest."""
        order = np.argsort(as_vector(x, "x"))
        x, counted, fold_of = x[order], _Counted(y[order]), fold_of[order]
        folds = np.arange(fold_of.max() + 1)[:, None]
        for by_depth, alike in groupby(settings, lambda tree: tree.leaves is None):
            trees, step = list(alike), max(_ROWS_AT_ONCE // len(y), 1) if by_depth else 1
            batches = (fold_of == folds[first : first + step] for first in range(0, len(folds), step))
            yield from np.hstack([_validation_errors(trees, x, counted, held) for held in batches])

    def is_simpler_than(self, other: Self) -> bool:
        return (self.leaves is None) == (other.leaves is None) and self._steps <= other._steps

    @property
    def _steps(self) -> int:
        if self.leaves is None:
            return as_whole(self.depth, "depth", 0, MAX_DEPTH)
        return as_whole(self.leaves, "number of leaves", 1, MAX_COLUMNS) - 1

    def _growth(self, possible: _Edges, edges: Integers) -> Iterator[Integers]:
        """The edges of the bands before the first step and after each."""
        return islice((_by_depth if self.leaves is None else _best_first)(possible, edges), self._steps + 1)


@dataclass(frozen=True, eq=False)
class TreeFit(StepFit):
    """Its `df` counts only its leaves, though choosing the cuts spends some too."""

    family: Tree

    def why_no_intervals(self) -> str:
        return say(
            "A tree chooses its cuts by looking at y, so the usual intervals would be too narrow. Use bins, "
            "or the bootstrap."
        )


def fit_steps(x: ArrayLike, y: ArrayLike, depth: int) -> TreeFit:
    """Cut every band in two, `depth` times over."""
    return Tree(depth).fit(x, y)


def fit_leaves(x: ArrayLike, y: ArrayLike, leaves: int) -> TreeFit:
    """Make the best cut in any band until there are `leaves` bands, or no cut helps."""
    return Tree(leaves=as_whole(leaves, "number of leaves", 1, MAX_COLUMNS)).fit(x, y)


def _by_depth(possible: _Edges, edges: Integers) -> Iterator[Integers]:
    while True:
        yield edges
        new, gains = possible.best_cuts(edges)
        if not len(new := new[gains > 0]):
            return
        edges = np.sort(np.concatenate([edges, new]))


def _best_first(possible: _Edges, edges: Integers) -> Iterator[Integers]:
    yield edges
    offers, gains = possible.best_cuts(edges)
    while gains.any():
        band = int(((gains > 0) & (gains >= possible.nearly(gains).max())).argmax())
        edges = np.insert(edges, band + 1, offers[band])
        yield edges
        new_offers, new_gains = possible.best_cuts(edges[band : band + 3])
        offers = np.concatenate([offers[:band], new_offers, offers[band + 1 :]])
        gains = np.concatenate([gains[:band], new_gains, gains[band + 1 :]])


def _possible_edges(
    xs: Sequence[Floats], ys: Sequence[NDArray[np.int64]], rounding: float
) -> tuple[_Edges, Integers]:
    """For sets of sorted rows that lie end to end, with the edges between the sets."""
    # The totals of several sets may wrap around, which leaves the differences within a set as they are.
    totals = np.concatenate([[0], *ys])
    totals.cumsum(out=totals)
    rows, firsts = np.arange(len(totals), dtype=np.float64), np.cumsum([0, *map(len, xs)])
    is_edge = np.ones(len(totals), np.bool_)
    for x, first in zip(xs, firsts.tolist(), strict=False):
        is_edge[first + 1 : first + len(x)] = neighbours_apart(x)
    if not is_edge.all():
        rows, totals = rows[is_edge], totals[is_edge]
    return _Edges(rows, totals, rounding), rows.searchsorted(firsts)


def _validation_errors(trees: Sequence[Tree], x: Floats, y: _Counted, held: Mask) -> Floats:
    """(trees, folds), for sorted x. The folds' training rows are the first bands of one tree."""
    training = ~held
    xs = [x[rows] for rows in training]
    possible, roots = _possible_edges(xs, [y.whole[rows] for rows in training], y.rounding)
    steps = [tree._steps for tree in trees]
    stages = list(trees[steps.index(max(steps))]._growth(possible, roots))

    # The validation rows lie end to end too. `places` counts those below each edge of the largest tree.
    finest, validation = stages[-1], [rows.nonzero()[0] for rows in held]
    sizes = np.array([len(rows) for rows in validation])
    firsts, below = sizes.cumsum() - sizes, possible.rows[finest].astype(np.intp)
    ends = finest.searchsorted(roots)
    places = np.append(firsts.repeat(ends[1:] - ends[:-1]), sizes.sum())
    for own, rows, (start, stop) in zip(xs, validation, pairwise(ends.tolist()), strict=True):
        above = below[start + 1 : stop] - below[start]
        cuts = midpoints(own[above - 1], own[above])
        places[start + 1 : stop] += x[rows].searchsorted(cuts - slack_in_order(cuts, own))

    residuals = np.empty((len(trees), places[-1]))
    for row, step in zip(residuals, steps, strict=True):
        edges = stages[min(step, len(stages) - 1)]
        bounds = places[finest.searchsorted(edges)]
        row[:] = possible.means(edges).repeat(bounds[1:] - bounds[:-1])
    residuals *= y.unit
    residuals -= y.centred[np.concatenate(validation)]
    errors: Floats = np.add.reduceat(np.square(residuals, out=residuals), firsts, axis=1) / sizes
    return errors
