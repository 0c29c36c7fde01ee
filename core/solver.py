"""Least squares and ridge by QR: the one solver behind every basis.

Everything works on the *triangle*, the R factor of the columns with y beside them:

    [X | y] = Q [R | q]
                [0 | ρ]

Since Q keeps lengths, |Xc − y|² = |Rc − q|² + ρ² for any c, and the rows are never needed again. The
leading k × k corner is the triangle of the first k columns alone, so one triangle holds every smaller
fit too. Leading axes are batches of problems.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .checks import EPSILON, Floats, Integers, Mask

MAX_DOUBT = 1e-6
"""A fit is refused when rounding could move its numbers by more than this share."""

_BLOCK_CELLS = 8192
_FEW_COLUMNS, _FEW_CELLS = 8, 4000
# A table that is built and reduced this much at a time never leaves the processor's cache.
_CACHED_CELLS = 120_000
# For columns whose largest entry is 1. Past either, small rows would be lost without full pivoting.
_MAX_NESTED_SIZE, _MAX_NESTED_CONDITION = 1e8, 1e3


def triangle_of(columns: Floats, y: Floats) -> Floats:
    """(..., n, k) and (..., n) to (..., k + 1, k + 1)."""
    *batch, rows, width = columns.shape
    if rows > (step := max(_CACHED_CELLS // (width + 1), 32 * width)):
        parts = (slice(start, start + step) for start in range(0, rows, step))
        return reduce_rows(
            np.concatenate([triangle_of(columns[..., part, :], y[..., part]) for part in parts], -2)
        )
    # Stored column by column, which is how LAPACK wants it, and with rows of zeros to make it square.
    table = np.empty((*batch, width + 1, max(rows, width + 1))).mT
    table[..., :rows, :-1], table[..., :rows, -1] = columns, y
    if rows <= width:
        table[..., rows:, :] = 0
    return reduce_rows(table)


def reduce_rows(table: Floats) -> Floats:
    """The square R factor of (..., n, k)."""
    *batch, rows, width = table.shape
    block = max(_BLOCK_CELLS // width, 2 * width)
    if rows > 3 * block:
        # Small blocks stay in the processor's cache and on one thread. Their factors are reduced next.
        whole = rows - rows % block
        factors = _r_factor(table[..., :whole, :].reshape(*batch, -1, block, width))
        return reduce_rows(np.concatenate([factors.reshape(*batch, -1, width), table[..., whole:, :]], -2))
    if rows < width:
        table = np.concatenate([table, np.zeros((*batch, width - rows, width))], axis=-2)
    return _r_factor(table)


def reduce_runs(table: Callable[[Integers, Integers, Mask], Floats], counts: Integers, width: int) -> Floats:
    """(runs, k, k): the R factor of each run of neighbouring rows, `counts` long, in equal blocks.

    `table` makes (blocks, length, k) from each block's run, its rows, and which of those are not padding.
    """
    longest, mean = int(counts.max()), int(counts.sum()) // len(counts)
    length = max(longest, width) if longest <= 8 * width else max(min(mean, 512), 4 * width)
    blocks = np.maximum(-(-counts // length), 1)
    run, place, _ = spread_out(blocks)
    stops = counts.cumsum()
    firsts, step = (stops - counts)[run] + place * length, max(_CACHED_CELLS // (length * width), 1)
    factors = np.empty((len(run), width, width))
    for part in (slice(start, start + step) for start in range(0, len(run), step)):
        rows = firsts[part, None] + np.arange(length)
        factors[part] = _r_factor(table(run[part], rows, rows < stops[run[part], None]))
    if len(run) == len(counts):
        return factors
    stacked = np.zeros((len(counts), blocks.max(), width, width))
    stacked[run, place] = factors
    several = blocks > 1
    stacked[several, 0] = reduce_rows(stacked[several].reshape(several.sum(), -1, width))
    return stacked[:, 0]


def spread_out(counts: Integers) -> tuple[Integers, Integers, Integers]:
    """For runs of these lengths laid end to end: each entry's run, its place in it, and where runs start."""
    offsets = counts.cumsum() - counts
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - offsets[run], offsets


def _r_factor(table: Floats) -> Floats:
    """As mode="r" would give, with two copies fewer."""
    width = table.shape[-1]
    packed: Floats = np.linalg.qr(table, mode="raw")[0].mT[..., :width, :]
    np.copyto(packed, 0.0, where=_below_diagonal(width))
    return packed


@lru_cache(maxsize=32)
def _below_diagonal(width: int) -> Mask:
    return np.tri(width, k=-1, dtype=np.bool_)


@dataclass(frozen=True, eq=False)
class Factored:
    """A problem brought to the form Rc = q, with its columns taken in `order`."""

    triangle: Floats
    order: Integers

    def solution(self) -> Floats:
        """The best c, (..., k), by back substitution. A column of zeros gets 0."""
        square = self.triangle[..., :-1, :-1]
        if square.ndim == 2 and len(square) <= _FEW_COLUMNS:
            # For so few numbers, a call of numpy costs more than the arithmetic.
            rows, order = self.triangle.tolist(), self.order.tolist()
            values = [0 * rows[0][0]] * len(order)
            for k in reversed(range(len(order))):
                row = rows[k]
                left = row[-1]
                for later in range(k + 1, len(order)):
                    left -= row[later] * values[order[later]]
                if row[k]:
                    values[order[k]] = left / row[k]
            return np.array(values)
        if square.ndim == 2 and square.dtype == np.float64 and 0 not in square.diagonal().tolist():
            # On a triangle LAPACK's elimination has nothing to do, and only its back substitution is left.
            return np.asarray(np.linalg.solve(square, self.triangle[:-1, -1])[self.order.argsort()])
        found = np.zeros_like(self.triangle[..., -1, :-1])
        for k in reversed(range(len(self.order))):
            row = self.triangle[..., k, :]
            rest = row[..., -1] - np.einsum("...k,...k->...", row[..., k + 1 : -1], found[..., k + 1 :])
            np.divide(rest, row[..., k], out=found[..., k], where=row[..., k] != 0)
        return found[..., np.argsort(self.order)]

    def orthogonalise(self, columns: Floats) -> Floats:
        """W = X R⁻¹ for any rows (..., n, k). W q predicts them, and Σ W² is a training row's leverage."""
        diagonal = self.triangle.diagonal(0, -2, -1)[..., :-1]
        if self.triangle.ndim == columns.ndim == 2 and columns.size <= _FEW_CELLS and diagonal.all():
            # Reversed, Rᵀ is an upper triangle again, which leaves LAPACK only its back substitution.
            found = np.linalg.solve(self.triangle[-2::-1, -2::-1].T, columns.T[self.order[::-1]])
            return np.ascontiguousarray(found[::-1]).T
        batch = np.broadcast_shapes(self.triangle.shape[:-2], columns.shape[:-2])
        divisors = np.where(diagonal == 0, np.inf, diagonal)
        result = np.empty((*batch, len(self.order), columns.shape[-2]))
        for k, column in enumerate(self.order):
            explained = (self.triangle[..., None, :k, k] @ result[..., :k, :])[..., 0, :]
            result[..., k, :] = (columns[..., column] - explained) / divisors[..., k, None]
        return result.mT


def least_squares(triangle: Floats) -> Factored:
    """Minimise |Xc − y|²."""
    return Factored(triangle, np.arange(triangle.shape[-1] - 1))


def ridge(triangle: Floats, penalty_rows: Floats, widths: Integers | None = None) -> Factored:
    """Minimise |Xc − y|² + |Pc|² for each P in (m, k, k), using only the first `widths` columns.

    There is one triangle for all, or one for each.

    Ridge is least squares with P stacked under the data. P's first row and column are ignored, which leaves
    the intercept free. The rows can differ in size by a hundred powers of ten, so the highest degree goes
    first and each Householder reflection pivots on its largest row. LAPACK would lose the small rows.
    """
    batch, width, _ = penalty_rows.shape
    free = width - 1
    order = np.array([0, *range(free, 0, -1)], dtype=np.intp)
    # The batch goes last, so that each step runs over long stretches of memory.
    stacked = np.zeros((2 * free + 1, width + 1, batch), dtype=penalty_rows.dtype)
    stacked[:width] = np.atleast_3d(triangle.T)[[*order, width], :width].swapaxes(0, 1)
    stacked[width:, :width] = penalty_rows[:, 1:, order].transpose(1, 2, 0)
    if widths is not None:
        np.copyto(stacked[:, :width], 0, where=order[:, None] >= widths)
    reduced = np.zeros((batch, width + 1, width + 1), dtype=penalty_rows.dtype)
    reduced[:, 0] = stacked[0].T
    # Problems before the first one that uses a column are left alone.
    firsts = [0] * width if widths is None else (widths > order[:, None]).argmax(axis=1).tolist()
    for k in range(1, width):
        first = firsts[k]
        rows, each = stacked[1:, k:, first:], np.arange(batch - first)
        column = rows[:, 0]
        pivot = np.abs(column).argmax(axis=0)
        largest = column[pivot, each]
        unused = largest == 0
        mirror = column / (largest + unused)
        length = np.sqrt(np.einsum("ib,ib->b", mirror, mirror))
        mirror[pivot, each] += length
        shares = np.einsum("ib,ijb->jb", mirror, rows)
        shares /= length * (length + 1) + unused
        rows -= np.einsum("ib,jb->ijb", mirror, shares)
        finished = rows[pivot, :, each]
        kept = finished * unused[:, None]
        reduced[first:, k, k:], rows[pivot, :, each] = finished - kept, kept
    return Factored(reduced, order)


def nested_ridge(triangle: Floats, penalty_rows: Floats) -> tuple[Floats, Floats, Mask]:
    """`ridge` at every width at once, for each upper triangular P in (m, k, k).

    In the columns' own order each smaller problem is a corner of the largest, and LAPACK can do the work.
    It gives the solutions (m, widths, k), their total leverages, and for which P that order is safe.
    """
    batch, width, _ = penalty_rows.shape
    data, extra = triangle[:-1], np.zeros((batch, width, width + 1))
    extra[:, 1:, :-1] = penalty_rows[:, 1:]
    # Of the two rows that begin at a column, the larger is its pivot.
    swap = (np.abs(extra.diagonal(0, 1, 2)) > np.abs(data.diagonal()))[..., None]
    reduced = reduce_rows(np.concatenate([np.where(swap, extra, data), np.where(swap, data, extra)], axis=1))
    squares = np.square(reduced[..., :-1]).sum(axis=1)
    safe = reduced.diagonal(0, 1, 2)[:, :-1].all(axis=1) & (squares < _MAX_NESTED_SIZE**2).all(axis=1)
    inverse = np.linalg.inv(np.where(safe[:, None, None], reduced[:, :-1, :-1], np.eye(width)))
    safe &= np.einsum("mi,mij,mij->m", squares, inverse, inverse) < _MAX_NESTED_CONDITION**2
    solutions = (inverse * reduced[:, None, :-1, -1]).cumsum(axis=2).mT
    return solutions, np.square(data[:, :-1] @ inverse).sum(axis=1).cumsum(axis=1), safe


def rss_of(triangle: Floats, solutions: Floats) -> Floats:
    """|Xc − y|² for each c in (..., k)."""
    residuals = solutions @ triangle[:, :-1].T - triangle[:, -1]
    rss: Floats = np.vecdot(residuals, residuals)
    return rss


def leverage_total(triangle: Floats, factored: Factored) -> Floats:
    """The trace of the hat matrix. The triangle's rows have the same total leverage as X's."""
    total: Floats = np.square(factored.orthogonalise(triangle[:-1, :-1])).sum(axis=(-2, -1))
    return total


def doubtful(triangle: Floats, factored: Factored) -> bool:
    """Whether rounding could move the solution too far, by the usual bound ε (κ + κ² √RSS / |c|).

    Columns count at unit length, so that their units do not matter.
    """
    if not np.diagonal(factored.triangle)[:-1].all():
        return True
    lengths = np.linalg.norm(triangle, axis=0)
    with np.errstate(all="ignore"):
        condition = np.linalg.norm(factored.orthogonalise(np.diag(lengths[:-1])))
        solution = factored.solution()
        size = max(np.linalg.norm(lengths[:-1] * solution), lengths[-1])
        left = np.sqrt(rss_of(triangle, solution))
        return not EPSILON * condition * (1 + (condition * left / size if size else 0)) < MAX_DOUBT
