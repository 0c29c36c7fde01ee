"""k-fold errors for splines that differ only in their number of knots, from one pass over each fold's rows.

All their knots together cut x into short intervals, on each of which every one of the splines is a single
polynomial. So an interval's rows are reduced once, to the triangle of its own powers, and serve them all.
Arrays here begin with the axes (folds, splines).
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from . import solver
from .bsplines import de_boor
from .checks import EPSILON, Floats, Integers, Mask
from .scaling import mean_of

MAX_SHARED_DEGREE, MAX_SHARED_WIDTH, MAX_SHARED_SPLINES = 5, 30, 12
_CELLS = 300_000
# A fit whose columns are more alike than this, or whose knots are this near, is left to `Spline.fit`.
_MAX_CONDITION = 3e4
_LEAST_GAP = 1e-8


def spline_fold_errors(
    x: Floats, y: Floats, fold_of: Integers, knots: Integers, degree: int, natural: bool
) -> Floats:
    """(splines, folds): the validation MSE, and NaN where this shortcut cannot be trusted. x is sorted.

    `knots` counts each spline's, which are at quantiles. They are as smooth as can be, and straight beyond.
    """
    size = len(knots) * (knots.sum() + 1) * (degree + 1) * (knots.max() + degree + 2)
    folds = np.arange(fold_of.max() + 1)
    # One pass for all the folds pays when it leaves far fewer rows than it was given.
    together = 2 * len(folds) ** 2 * int(knots.sum() + 2) * (degree + 2) < len(x)
    step = len(folds) if together else max(_CELLS // max(int(size), 8 * len(x)), 1)
    with np.errstate(all="ignore"):
        centred = y - mean_of(y)
        batches = (fold_of == folds[start : start + step, None] for start in folds[::step])
        return np.concatenate(
            [_errors(x, centred, held, knots, degree, natural, together) for held in batches]
        ).T


def _errors(
    x: Floats, y: Floats, held: Mask, knots: Integers, degree: int, natural: bool, together: bool
) -> Floats:
    pieces = knots[:, None] + 1
    # Each spline's knot sequence, with its repeated ends, as shares of the rows and as places in `edges`.
    steps = (np.arange(knots.max() + 2 * degree + 2) - degree).clip(0, pieces)
    shares, firsts, places = np.unique(steps / pieces, return_index=True, return_inverse=True)
    edges, training, validation = _intervals(
        x, y, held, steps.flat[firsts], pieces[firsts // steps.shape[1], 0], degree, together
    )
    sequences = edges[:, places.reshape(steps.shape)]
    bands = (steps[:, degree + 1 :] / pieces <= shares[:-1, None, None]).sum(axis=2).T
    powers = _on_powers(edges, sequences, bands, degree)
    allowed = _allowed(sequences, knots, degree, natural)
    if natural:
        powers = (powers.reshape(*allowed.shape[:2], -1, allowed.shape[2]) @ allowed).reshape(powers.shape)

    (folds, splines, _, _, width), training = powers.shape, training[:, None, :, :-1]
    table = np.zeros((folds, splines, (len(shares) - 1) * (degree + 1) + width, width + 1))
    table[:, :, :-width, :-1] = (training[..., :-1] @ powers).reshape(folds, splines, -1, width)
    table[:, :, :-width, -1] = training[..., -1].reshape(folds, 1, -1)
    # A weight that a spline does not have is held at zero by a row of its own.
    table[:, :, -width:, :-1] = np.eye(width) * ~allowed.any(axis=2, keepdims=True)
    triangle = solver.reduce_rows(table)
    inverse = solver.least_squares(triangle).orthogonalise(np.eye(width))
    solution = inverse @ triangle[..., :-1, -1:]

    curve = np.zeros((folds, splines, len(shares) + 1, degree + 2))
    curve[..., -1] = -1
    curve[:, :, 1:-1, :-1] = (powers.reshape(folds, splines, -1, width) @ solution).reshape(
        folds, splines, -1, degree + 1
    )
    # At an end the height is the end weight, and the slope follows from the one beside it.
    weights, each, last = (allowed @ solution)[..., 0], np.arange(splines), knots + degree
    gaps = np.diff(sequences[..., degree:]) / (edges[:, -1] - edges[:, 0])[:, None, None]
    curve[:, :, 0, 0], curve[:, :, -1, 0] = weights[..., 0], weights[:, each, last]
    curve[:, :, 0, 1] = degree * (weights[..., 1] - weights[..., 0]) / gaps[..., 0]
    curve[:, :, -1, 1] = degree * (weights[:, each, last] - weights[:, each, last - 1]) / gaps[:, each, knots]
    rss = np.square(validation @ curve.transpose(0, 2, 3, 1)).sum(axis=(1, 2))

    rows = np.array([[np.count_nonzero(each)] for each in held])
    least = _LEAST_GAP + 100 * EPSILON * np.abs(edges).max(axis=1) / (edges[:, -1] - edges[:, 0])
    sound = ((gaps > least[:, None, None]) | (np.arange(gaps.shape[2]) >= pieces)).all(axis=2)
    sound &= np.diagonal(triangle, axis1=2, axis2=3)[..., :-1].all(axis=2)
    sound &= np.square(inverse).sum(axis=(2, 3)) * (len(x) - rows) < _MAX_CONDITION**2
    return np.where(sound, rss / rows, np.nan)


class _Spans(NamedTuple):
    """Stretches of x, in each of which the powers are of (x − origin) / unit − shift."""

    origins: Floats
    units: Floats
    shifts: Floats


def _intervals(
    x: Floats, y: Floats, held: Mask, steps: Integers, pieces: Integers, degree: int, together: bool
) -> tuple[Floats, Floats, Floats]:
    """Each fold's edges, at the shares steps / pieces, and each interval's training and validation triangles.

    Validation has one more interval beyond each end. Powers are of x scaled to −1 to 1 in an interval, and
    beyond an end they are of the distance from it, as a share of the range.
    """
    (folds, rows), listed = held.shape, np.flatnonzero(held)
    edges = _training_quantiles(x, listed, folds, steps, pieces)
    ends = np.empty((folds, len(steps) + 2), np.intp)
    ends[:, 0], ends[:, 1:-1], ends[:, -1] = 0, x.searchsorted(edges), rows
    ends[:, -2] = x.searchsorted(edges[:, -1], side="right")
    origins, units, shifts = spans = _Spans(*np.zeros((3, folds, len(steps) + 1)))
    origins[:, 0], origins[:, 1:] = edges[:, 0], edges
    units[:, 1:-1], units[:, [0, -1]] = np.diff(edges) / 2, edges[:, -1:] - edges[:, :1]
    shifts[:, 1:-1] = 1
    units[units == 0] = 1
    if together:
        training, validation = _through_cells(x, y, listed, ends, spans, degree)
    else:
        both = np.flatnonzero([~held, held])
        training, validation = _triangles(x, y, both, np.array([ends, ends]), spans, degree)
    return edges, training[:, 1:-1], validation


def _training_quantiles(x: Floats, held: Integers, folds: int, steps: Integers, pieces: Integers) -> Floats:
    """As `quantiles_at` gives them, by counting past the rows that each fold holds back."""
    counts = len(x) - np.diff(held.searchsorted(len(x) * np.arange(folds + 1)))[:, None]
    ranks, rests = np.divmod(steps.astype(np.int64) * (counts - 1), pieces)
    ranks = np.array([ranks, ranks + (rests > 0)]) + (counts.cumsum(axis=0) - counts)
    lower, upper = x[(ranks + (held - np.arange(len(held))).searchsorted(ranks, side="right")) % len(x)]
    return np.asarray(lower + (upper - lower) * rests / pieces)


def _triangles(x: Floats, y: Floats, listed: Integers, ends: Integers, spans: _Spans, degree: int) -> Floats:
    """(..., spans, k, k): for each set of rows, those from each of its `ends` (..., spans + 1) to the next.

    `listed` holds the rows of set i, each plus i × n, as one sorted list.
    """
    firsts = len(x) * np.arange(ends[..., 0].size)
    counts = np.diff(listed.searchsorted(ends + firsts.reshape(*ends.shape[:-1], 1)))
    chosen = listed - firsts.repeat(counts.sum(axis=-1).ravel())
    xs, ys = x.take(chosen), y.take(chosen)
    origins, units, shifts = (np.full(counts.shape, each).reshape(-1, 1) for each in spans)

    def table(run: Integers, row: Integers, present: Mask) -> Floats:
        columns = np.empty((degree + 2, *row.shape))
        u = xs.take(row, mode="clip")
        u -= origins[run]
        u /= units[run]
        u -= shifts[run]
        columns[0] = present
        for power in range(degree):
            np.multiply(columns[power], u, out=columns[power + 1])
        np.multiply(columns[0], ys.take(row, mode="clip"), out=columns[-1])
        return columns.transpose(1, 2, 0)

    return solver.reduce_runs(table, counts.ravel(), degree + 2).reshape(*counts.shape, degree + 2, -1)


def _through_cells(
    x: Floats, y: Floats, held: Integers, ends: Integers, spans: _Spans, degree: int
) -> list[Floats]:
    """The training and validation `_triangles` of all the folds, from one pass over the rows.

    Every fold's ends together cut x into cells, which lie inside one interval of any fold. Each fold's
    rows in a cell are reduced on the cell's own powers, and those few rows stand for them after that.
    """
    folds, width, bounds = len(ends), degree + 2, np.unique(ends)
    lows = x[bounds[:-1]]
    halves = (x[bounds[1:] - 1] - lows) / 2
    own = _Spans(lows, np.where(halves, halves, 1), np.ones(1))
    cells = _triangles(x, y, held, np.tile(bounds, (folds, 1)), own, degree)

    places = bounds.searchsorted(ends)
    counts = np.diff(places).ravel()
    origins, units, shifts = (each.repeat(counts).reshape(folds, -1, 1) for each in spans)
    nodes, to_powers = _interpolation(degree)
    at_nodes = (lows[:, None] - origins + (nodes + 1) * halves[:, None]) / units - shifts
    change = np.zeros_like(cells)
    change[..., :-1, :-1] = to_powers @ np.vander(at_nodes.ravel(), degree + 1, True).reshape(
        folds, -1, degree + 1, degree + 1
    )
    change[..., -1, -1] = 1

    def reduced(stacks: Floats) -> Floats:
        """From (folds, cells, rows, k)."""
        rows = (stacks @ change).reshape(-1, width)
        found = solver.reduce_runs(
            lambda _, row, present: rows.take(row, axis=0, mode="clip") * present[..., None],
            counts * stacks.shape[2],
            width,
        )
        return found.reshape(folds, -1, width, width)

    others = (np.arange(folds)[:, None] + np.arange(1, folds)) % folds
    return [reduced(cells[others].swapaxes(1, 2).reshape(folds, len(lows), -1, width)), reduced(cells)]


@cache
def _interpolation(degree: int) -> tuple[Floats, Floats]:
    """Nodes from −1 to 1, and what turns a polynomial's values there into its coefficients."""
    nodes = np.cos(np.pi * np.arange(degree + 1) / degree)
    return nodes, np.asarray(np.linalg.inv(np.vander(nodes, increasing=True)))


def _on_powers(edges: Floats, sequences: Floats, bands: Integers, degree: int) -> Floats:
    """(folds, splines, intervals, powers, B-splines): each B-spline as a polynomial on each interval."""
    (folds, splines, length), each = sequences.shape, np.arange(len(bands))[:, None]
    nodes, to_powers = _interpolation(degree)
    near = sequences[:, each, bands + np.arange(1, 2 * degree + 1)[:, None, None]] - edges[:, None, None, :-1]
    at = (nodes + 1)[:, None, None, None] * np.diff(edges)[:, None] / 2
    values = de_boor(near.swapaxes(0, 1)[:, None], at)
    own = to_powers @ values.reshape(degree + 1, degree + 1, -1)
    powers = np.zeros((folds, splines, bands.shape[1], degree + 1, length - degree - 1))
    powers[:, each, np.arange(bands.shape[1]), :, bands + np.arange(degree + 1)[:, None, None]] = own.reshape(
        values.shape
    ).transpose(0, 3, 4, 2, 1)
    return powers


def _allowed(sequences: Floats, knots: Integers, degree: int, natural: bool) -> Floats:
    """As `BSplineBasis.allowed`, but square, with a column of zeros for each weight that is not free."""
    folds, splines, length = sequences.shape
    width, each, last = length - degree - 1, np.arange(splines), knots + degree
    allowed = np.tile(np.eye(width) * (np.arange(width) <= last[:, None, None]), (folds, 1, 1, 1))
    if natural:
        for end, inwards, place in ((0 * last, 1, 0 * last + degree), (last, -1, last + 1)):
            edge, first, second = (sequences[:, each, place + step * inwards] for step in range(3))
            ratio = (first - edge) / (second - edge)
            allowed[:, each, end, end] = 0
            allowed[:, each, end, end + inwards] = 1 + ratio
            allowed[:, each, end, end + 2 * inwards] = -ratio
    return allowed
