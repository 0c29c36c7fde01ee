"""Numbers such as −99.99 that may stand for a missing value."""

import re
from itertools import product

import numpy as np
from numpy.typing import NDArray

_NINES = re.compile(r"9+(\.9+)?")
_MOST_AT_AN_END = 3
_FILL_VALUE = 1e15
"""How many times the range of the rest a value such as 1e30 lies away from it."""


def suspected_codes(values: NDArray[np.float64]) -> list[float]:
    """The values at either end that are far from all the rest, and are all nines or repeated."""
    if not _has_far_end(values):
        return []
    distinct, counts = np.unique(values, return_counts=True)
    ends = product(range(_MOST_AT_AN_END + 1), repeat=2)
    for low, high in sorted(ends, key=sum, reverse=True):
        rest = distinct[low : max(len(distinct) - high, 0)]
        suspects = [*range(low), *range(len(distinct) - high, len(distinct))]
        if len(rest) > 1 and all(_is_code(float(distinct[i]), int(counts[i]), rest) for i in suspects):
            return [float(distinct[index]) for index in suspects]
    return []


def _has_far_end(values: NDArray[np.float64]) -> bool:
    """The least that `_is_code` asks of any suspect. It needs no sorting, which is slow in the browser."""
    least, most = low, high = values.min(), values.max()
    for _ in range(_MOST_AT_AN_END):
        if not len(values := values[(values > low) & (values < high)]):
            return True
        low, high = values.min(), values.max()
    return bool(least < 0 <= low or max(low - least, most - high) > (high - low) / 2)


def _is_code(value: float, count: int, rest: NDArray[np.float64]) -> bool:
    distance, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
    digits = f"{abs(value):.15g}"
    nines = digits.count("9") if _NINES.fullmatch(digits) else 0
    # Among prices of 9.99 and 49.99, one of 999.99 is no code.
    if value > 0 and len(rest) > 2 and all(f"{each:.15g}".endswith("9") for each in rest):
        nines = 0
    only_negative = value < 0 <= rest[0]
    if distance > _FILL_VALUE * spread:
        return True
    if not nines and (count == 1 or len(rest) < 3):
        return False
    steps = np.diff(rest)
    # Doses of 1, 10, 100 and 1,000 are each far from the last, but evenly so.
    rising = nines < 3 and len(rest) > 2 and value > rest[-1] > rest[-2] > 0
    if rising and value / rest[-1] <= 1.5 * rest[-1] / rest[-2] and distance < 30 * steps[-1]:
        return False
    if nines > 1 or (nines and value < 0):
        far = distance > (0.5 if nines > 2 or value < 0 else 1) * spread
        return bool(distance > 2 * steps.max() and far) or bool(
            only_negative and distance > 5 * np.median(steps)
        )
    if count == 1:
        return False
    if only_negative and value % 1 == 0 and distance > 15 * np.median(steps):
        return True
    return bool(distance > 3 * steps.max() and distance > (0.75 if value <= 0 or nines else 4) * spread)
