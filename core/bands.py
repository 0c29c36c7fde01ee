"""Cutting a predictor into bands, and the 0/1 columns that say which band or category a row is in."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import (
    EPSILON,
    MAX_COLUMNS,
    Floats,
    Integers,
    Mask,
    as_floats,
    as_vector,
    as_whole,
    check_size,
)
from .messages import number, say, say_count
from .refusal import Refusal

# The share of x's spread that an earlier change of unit or offset may have lost.
_ROUNDING = 1e-10


def order_of(x: Floats) -> Integers | slice:
    """An index that sorts x. It often is sorted already, and in a browser that makes sorting no quicker."""
    return slice(None) if (x[1:] >= x[:-1]).all() else x.argsort()


def in_order(x: Floats) -> Floats:
    """`x[order_of(x)]`, for less."""
    return x if (x[1:] >= x[:-1]).all() else np.sort(x)


def slack_at(cuts: Floats, x: Floats) -> Floats:
    """How far from each cut a value can be and still be on it: 1.75 m must go where 175 cm goes."""
    return slack_in_order(cuts, in_order(x.ravel()))


def slack_in_order(cuts: Floats, ordered: Floats) -> Floats:
    """`slack_at` for an x that is already sorted."""
    spread, rows = 0.0, len(ordered)
    if rows:
        # The middle half, so that one far outlier does not blur every cut.
        spread = ordered[3 * rows // 4] - ordered[rows // 4] or ordered[-1] - ordered[0]
    slack = np.abs(cuts, dtype=np.float64)
    slack *= 4 * EPSILON
    slack += _ROUNDING * spread
    return slack


def as_cuts(cuts: ArrayLike, x: Floats, *, knots: bool = False) -> tuple[Floats, Floats]:
    """The cuts in order, and the slack of each."""
    ordered = np.sort(as_vector(cuts, "The list of knots" if knots else "The list of cuts"))
    slack = slack_at(ordered, x)
    repeated = ordered[1:][ordered[1:] - ordered[:-1] <= slack[1:]]
    if len(repeated):
        place = number(f"{repeated[0]:.12g}")
        if knots:
            raise Refusal(
                say(
                    "The knot at {place} is repeated. For a sharper bend, lower the continuity. Give each "
                    "knot once.",
                    place=place,
                )
            )
        raise Refusal(
            say("The cut at {place} is repeated. It makes an empty band. Give each cut once.", place=place)
        )
    return ordered, slack


def band_of(x: ArrayLike, cuts: ArrayLike) -> Integers:
    """0 below the lowest cut, 1 from there to the next, and so on. On a cut is in the band above."""
    values = as_floats(x, "x")
    ordered, slack = as_cuts(cuts, values)
    return np.searchsorted(ordered - slack, values, side="right")


def possible_cuts(ordered: Floats) -> tuple[Floats, Integers]:
    """The midpoints between different neighbours in sorted x, and how many rows lie below each."""
    middles, apart = midpoints(ordered[:-1], ordered[1:]), neighbours_apart(ordered)
    if apart.all():
        return middles, np.arange(1, len(ordered))
    return middles[apart], apart.nonzero()[0] + 1


def midpoints(lower: Floats, upper: Floats) -> Floats:
    return lower + (upper - lower) / 2


def neighbours_apart(ordered: Floats) -> Mask:
    """For each gap in sorted x, whether it is more than rounding."""
    gaps = ordered[1:] - ordered[:-1]
    if not len(gaps):
        return gaps > 0
    # No slack is wider than this, so few gaps need a closer look.
    low, high = ordered.item(0), ordered.item(-1)
    apart = gaps > 3 * (4 * EPSILON * max(-low, high) + _ROUNDING * (high - low))
    if np.count_nonzero(apart) < len(gaps):
        close = ((gaps > 0) & ~apart).nonzero()[0]
        apart[close] = gaps[close] > 2.5 * slack_in_order(
            midpoints(ordered[close], ordered[close + 1]), ordered
        )
    return apart


def quantiles_at(ordered: Floats, ranks: ArrayLike, over: ArrayLike) -> Floats:
    """R's default quantile, at ranks / over. In whole numbers, one that is on a row is exactly on it."""
    rank, rest = np.divmod(ranks, over)
    found: Floats = ordered[rank] + (ordered[rank + (rest > 0)] - ordered[rank]) * rest / over
    return found


def equal_width_cuts(x: ArrayLike, bins: int) -> Floats:
    """The bins − 1 cuts that divide the range of x evenly. Some bands may be empty."""
    values, bins = as_vector(x, "x"), as_whole(bins, "number of bins", 1, MAX_COLUMNS)
    if not len(values) or (bins > 1 and np.ptp(values) == 0):
        raise Refusal(say("x has no range to divide, since it needs two different values. Use one bin."))
    return np.linspace(values.min(), values.max(), bins + 1)[1:-1]


def equal_count_cuts(x: ArrayLike, bins: int) -> Floats:
    """bins − 1 cuts, midway between neighbours, with counts as even as ties allow. No band is empty."""
    ordered = in_order(as_vector(x, "x"))
    return even_counts(*possible_cuts(ordered), len(ordered), bins)


def even_counts(cuts: Floats, below: Integers, rows: int, bins: int) -> Floats:
    """`equal_count_cuts`, from the `possible_cuts`."""
    bins = as_whole(bins, "number of bins", 1, MAX_COLUMNS)
    if bins - 1 > len(cuts):
        raise Refusal(
            say_count(
                "x takes only {count} different value, too few for {bins} bins. Use fewer bins.",
                "x takes only {count} different values, too few for {bins} bins. Use fewer bins.",
                len(cuts) + bool(rows),
                bins=bins,
            )
        )
    place = np.arange(bins - 1)
    wanted = (place + 1) * rows / bins
    nearest = np.minimum(np.searchsorted(below, np.ceil(wanted).astype(np.intp)), len(cuts) - 1)
    nearest -= (nearest > 0) & (wanted <= (below[nearest - 1] + below[nearest]) / 2)
    # Where ties send two cuts to one gap, the later ones move along to the next free gaps.
    skipped = np.clip(np.maximum.accumulate(nearest - place), 0, len(cuts) - len(place))
    return np.asarray(cuts[place + skipped])


def indicator_columns(x: ArrayLike, cuts: ArrayLike, *, drop_first: bool = False) -> Floats:
    """(n, bands), with a 1 in each row's band. The full set sums to the intercept, hence `drop_first`."""
    bands = band_of(as_vector(x, "x"), cuts)
    return _indicators(bands, len(as_vector(cuts, "cuts")) + 1, drop_first)


def one_hot(labels: ArrayLike, categories: ArrayLike | None = None, *, drop_first: bool = False) -> Floats:
    """(n, categories), with a 1 in each row's category. By default they are the labels seen, sorted."""
    given = np.asarray(labels, dtype=object)
    if given.ndim != 1:
        raise Refusal(f"labels must be one column, but its shape is {given.shape}.")
    listed = given.tolist()
    try:
        # Only a missing number differs from itself.
        if any(label is None or label != label for label in listed):
            raise TypeError
        known = sorted(set(listed)) if categories is None else np.ravel(categories).tolist()
    except TypeError:
        raise Refusal(
            "labels must be all text or all numbers, with none missing. Fill in any gaps."
        ) from None
    column_of = {category: column for column, category in enumerate(known)}
    if len(column_of) < len(known):
        raise Refusal("A category is repeated. Give each once.")
    if strangers := [label for label in listed if label not in column_of]:
        raise Refusal(f"{strangers[0]!r} is not one of the categories, so it has no column. Add it to them.")
    return _indicators(np.array([column_of[label] for label in listed], np.intp), len(known), drop_first)


def _indicators(groups: Integers, count: int, drop_first: bool) -> Floats:
    check_size(len(groups), count, say("Use fewer groups."))
    columns: Floats = (groups[:, None] == np.arange(int(drop_first), count)).astype(np.float64)
    return columns
