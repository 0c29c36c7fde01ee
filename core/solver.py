"""Least squares and ridge by QR: the one solver behind every basis.

Everything works on the *triangle*, the R factor of the columns with y beside them:

    [X | y] = Q [R | q]
                [0 | ρ]

Since Q keeps lengths, |Xc − y|² = |Rc − q|² + ρ² for any c, and the rows are never needed again. The
leading k × k corner is the triangle of the first k columns alone, so one triangle holds every smaller
fit too. Leading axes are batches of problems.
"""

import numpy as np

from .checks import EPSILON, Floats

MAX_DOUBT = 1e-6
"""A fit is refused when rounding could move its numbers by more than this share."""

_BLOCK_CELLS = 8192


def triangle_of(columns: Floats, y: Floats) -> Floats:
    """(..., n, k) and (..., n) to (..., k + 1, k + 1)."""
    # Stored column by column, which is how LAPACK wants it.
    table = np.concatenate([columns.mT, y[..., None, :]], axis=-2).mT
    return reduce_rows(table)


def reduce_rows(table: Floats) -> Floats:
    """The square R factor of (..., n, k)."""
    *batch, rows, width = table.shape
    block = max(_BLOCK_CELLS // width, 8 * width)
    if rows > 2 * block:
        # Blocks that fit in the processor's cache are reduced first, and then their factors together.
        whole = rows - rows % block
        factors = np.linalg.qr(table[..., :whole, :].reshape(*batch, -1, block, width), mode="r")
        return reduce_rows(np.concatenate([factors.reshape(*batch, -1, width), table[..., whole:, :]], -2))
    if rows >= width:
        return np.linalg.qr(table, mode="r")
    square = np.zeros((*batch, width, width))
    if rows:
        square[..., :rows, :] = np.linalg.qr(table, mode="r")
    return square


def penalise(triangle: Floats, penalty_rows: Floats) -> Floats:
    """The triangles that minimise |Xc − y|² + |Pc|², for a batch (m, k, k) of upper triangular P.

    P's first row is ignored, which leaves the intercept free. Ridge is least squares with P stacked under
    the data. P's rows can differ in size by a hundred powers of ten, so each Householder reflection takes
    the row with the largest entry as its pivot; LAPACK does not, and loses the small rows.
    """
    batch, width, _ = penalty_rows.shape
    # The batch goes last, so that each step runs over long stretches of memory.
    work = np.zeros((width, width + 1, batch))
    work[:, :width] = penalty_rows.transpose(1, 2, 0)
    merged = np.zeros((width + 1, width + 1, batch))
    merged[0] = triangle[0, :, None]
    each = np.arange(batch)
    for k in range(1, width):
        rows = work[: k + 1, k:]
        rows[0] = triangle[k, k:, None]
        pivot = np.abs(rows[:, 0]).argmax(axis=0)
        rows[0], rows[pivot, :, each] = rows[pivot, :, each].T, triangle[k, k:]
        mirror = rows[:, 0] / np.where(rows[0, 0] == 0, 1, rows[0, 0])
        mirror[0] = 1
        length = np.sqrt(np.einsum("ib,ib->b", mirror, mirror))
        mirror[0] += length
        rows -= mirror[:, None] * (np.einsum("ib,ijb->jb", mirror, rows) / (length * mirror[0]))
        merged[k, k:] = rows[0]
    merged[width, width] = np.hypot(triangle[width, width], np.linalg.norm(work[1:, width], axis=0))
    return merged.transpose(2, 0, 1)


def _square(triangle: Floats) -> Floats:
    """R, with 1 for any 0 on its diagonal: the fits before that column stay right, and the rest are unused."""
    square = triangle[..., :-1, :-1]
    return square + np.eye(square.shape[-1]) * (square == 0)


def solve(triangle: Floats) -> Floats:
    """The best c, (..., k), from Rc = q."""
    solution: Floats = np.linalg.solve(_square(triangle), triangle[..., :-1, -1:])[..., 0]
    return solution


def solve_nested(triangle: Floats) -> Floats:
    """(..., k, k), whose column j is the best c that uses columns 0 to j alone."""
    width = triangle.shape[-1] - 1
    solutions: Floats = np.linalg.solve(_square(triangle), triangle[..., :-1, -1:] * np.tri(width).T)
    return solutions


def misses_of(triangle: Floats, solutions: Floats) -> Floats:
    """|Xc − y|² for each column c of (..., k, m)."""
    misses: Floats = np.square(triangle[..., :-1] @ solutions - triangle[..., -1:]).sum(axis=-2)
    return misses


def orthogonalise(triangle: Floats, columns: Floats) -> Floats:
    """W = X R⁻¹ for any rows (..., n, k), by substitution.

    W q predicts those rows, and the sum of a fitted row's squares in W is its leverage. Partial sums
    along a row give the same for every smaller fit.
    """
    width = columns.shape[-1]
    batch = np.broadcast_shapes(triangle.shape[:-2], columns.shape[:-2])
    diagonal = np.diagonal(triangle, axis1=-2, axis2=-1)
    divisors = np.where(diagonal == 0, 1, diagonal)
    result = np.empty((*batch, width, columns.shape[-2]))
    for k in range(width):
        explained = (triangle[..., None, :k, k] @ result[..., :k, :])[..., 0, :]
        result[..., k, :] = (columns[..., k] - explained) / divisors[..., k, None]
    return result.mT


def doubt(data: Floats, solved: Floats) -> float:
    """The share by which rounding in the columns could move the solution: ε (κ + κ² |misses| / |c|).

    `solved` is `data` with any penalty merged in. Columns count at unit length, so units do not matter.
    """
    if not np.diagonal(solved)[:-1].all():
        return np.inf
    lengths = np.linalg.norm(data, axis=0)
    with np.errstate(all="ignore"):
        inverse = lengths[:-1, None] * np.linalg.solve(solved[:-1, :-1], np.eye(len(solved) - 1))
        condition = np.linalg.norm(inverse)
        solution = solve(solved)
        size = max(np.linalg.norm(lengths[:-1] * solution), lengths[-1])
        misses = np.sqrt(misses_of(data, solution[:, None])[0])
        bound = EPSILON * condition * (1 + (condition * misses / size if size else 0))
    return float(bound) if np.isfinite(bound) else np.inf
