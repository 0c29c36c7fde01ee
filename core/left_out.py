"""Leave-one-out error without refitting for every row.

For a fit that is linear in y, the miss of a row that was left out is its ordinary miss / (1 − leverage).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .checks import Floats, Mask, as_amount, as_table, as_vector, counted
from .design import Design, learn_design
from .polynomial import fit_polynomial
from .refusal import Refusal

# Dividing by less than this would cost too many digits, so such a row is really refitted.
_LEAST_DIVISOR = 1e-4
_MAX_WORK = 2e9
_BATCH_CELLS = 60_000


def leave_one_out(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    penalty: float = 0.0,
    *,
    scale: str = "standard",
    products: bool = True,
) -> float | None:
    """The mean squared miss when each row is predicted by a polynomial fitted to all the others.

    None when some row cannot be spared. A fit that is impossible on all the rows is refused.
    """
    return mean_square(leave_one_out_misses(x, y, degree, penalty, scale=scale, products=products))


def leave_one_out_misses(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    penalty: float = 0.0,
    *,
    scale: str = "standard",
    products: bool = True,
) -> Floats | None:
    """Each row's miss when everything, the scaling included, is learned from the other rows."""
    penalty = as_amount(penalty, "penalty")
    design = learn_design(x, y, degree, scale, products)
    factored = design.factor(penalty)
    table, target = as_table(x, "x"), as_vector(y, "y")
    if len(table) <= (1 if penalty else len(design.basis.powers)):
        return None
    if penalty and scale == "standard":
        misses, divisors = _rescaled_shortcut(design, table, target - design.level, penalty)
    else:
        misses, divisors = shortcut(factored, design.basis.columns(table), target - design.level)

    def refit(kept: Mask) -> Floats:
        fit = fit_polynomial(table[kept], target[kept], degree, penalty, scale=scale, products=products)
        return fit(table[~kept])

    return left_out_misses(target, misses, divisors, refit, len(design.basis.powers))


def shortcut(factored: solver.Factored, columns: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The ordinary misses and 1 − leverage of the fitted rows, in any basis."""
    orthogonal = factored.orthogonalise(columns)
    fitted = (orthogonal @ factored.triangle[..., :-1, -1:])[..., 0]
    return y - fitted, 1 - np.einsum("...k,...k->...", orthogonal, orthogonal)


def _rescaled_shortcut(design: Design, table: Floats, y: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Leaving a row out moves the centre and the spread, and so changes what the penalty sees.

    The shortcut is still exact if each row's fit to all the rows takes the penalty that the others would set.
    """
    rows, terms = len(table), len(design.basis.powers)
    _check_work(rows * terms**3, rows, terms)
    centres, spreads, unsure = _scalings_without_each(design, table)
    columns = design.basis.columns(table)
    misses, divisors = np.empty((2, rows, 1))
    step = max(_BATCH_CELLS // terms**2, 1)
    for start in range(0, rows, step):
        part = slice(start, start + step)
        with np.errstate(all="ignore"):
            penalty_rows = np.sqrt(penalty) * design.basis.to_powers(centres[part], spreads[part])
            factored = solver.ridge(design.triangle, penalty_rows)
            misses[part], divisors[part] = shortcut(factored, columns[part, None], y[part, None])
    divisors[unsure] = 0
    return misses[:, 0], divisors[:, 0]


def left_out_misses(
    y: Floats, misses: Floats, divisors: Floats, refit: Callable[[Mask], Floats], terms: int
) -> Floats | None:
    """misses / divisors, but `refit` predicts each row of leverage near 1 from a mask of the others."""
    delicate = np.flatnonzero(~(divisors > _LEAST_DIVISOR))
    _check_work(len(delicate) * (len(y) + terms) * terms**2, len(y), terms)
    left_out = misses / np.maximum(divisors, _LEAST_DIVISOR)
    for row in delicate:
        try:
            left_out[row] = y[row] - refit(np.arange(len(y)) != row)[0]
        except Refusal:
            return None
    return left_out


def mean_square(misses: Floats | None) -> float | None:
    if misses is None:
        return None
    with np.errstate(over="ignore"):
        mean = float(np.square(misses).mean())
    return mean if np.isfinite(mean) else None


def _scalings_without_each(design: Design, table: Floats) -> tuple[Floats, Floats, Mask]:
    """Centres and spreads (n, p), and the rows that hold so much of the spread that these lose digits."""
    rows = len(table)
    deviations = table - design.scaling.centre
    totals = np.square(deviations).sum(axis=0)
    remaining = totals - np.square(deviations) * rows / (rows - 1)
    sound = remaining > _LEAST_DIVISOR * totals
    spreads = np.sqrt(np.where(sound, remaining / (rows - 1), design.scaling.spread**2))
    unsure: Mask = np.asarray((~sound & (totals > 0)).any(axis=1))
    return design.scaling.centre - deviations / (rows - 1), spreads, unsure


def _check_work(work: int, rows: int, terms: int) -> None:
    if work > _MAX_WORK:
        raise Refusal(
            f"Leaving out each of {counted(rows, 'row')} from {terms:,} columns would take too long. "
            "Use fewer columns, or hold back some rows instead."
        )
