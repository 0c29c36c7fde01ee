"""One split is one noisy reading. This scores every degree on very many."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike

from . import solver
from .checks import EPSILON, Floats, Integers, Mask, as_pairs, as_vector, as_whole
from .messages import number, say
from .newton import learn_newtons
from .refusal import Refusal
from .splits import generator
from .sweeps import as_degrees

Progress = Callable[[float], object]
"""Told the share of the work that is done, from 0 to 1."""

MAX_SPLITS = 200_000
# Splits × rows. Work is counted and not timed, so that every machine gives the same answer.
_MAX_ROWS_SCORED = 6_000_000
_BATCH_ROWS = 6_000
_TIE = 1e-12


@dataclass(frozen=True, eq=False)
class SplitScores:
    degrees: tuple[int, ...]
    held: Mask = field(repr=False)
    """(splits, rows): True where a row is held back."""
    scores: Floats = field(repr=False)
    """(splits, degrees): the validation R². NaN where there is no fit or no score; see `scored`."""
    possible: int | None
    """How many such splits there are, or None past 10¹⁸."""
    complete: bool
    """Whether these are all of them, and not a sample."""

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def scored(self) -> Mask:
        return ~np.isnan(self.scores)

    @cached_property
    def winners(self) -> Integers:
        """Each split's best degree, or −1 if it has no score. The lowest wins a tie."""
        scores = np.where(self.scored, self.scores, -np.inf)
        best = scores.max(axis=1, keepdims=True)
        level = scores >= best - _TIE * np.maximum(np.abs(best), 1)
        lowest = np.where(level, self.degrees, max(self.degrees)).min(axis=1)
        return np.where(self.scored.any(axis=1), lowest, -1)

    @property
    def win_shares(self) -> Floats:
        """For each degree, the share that it wins of the splits that have a winner."""
        wins: Floats = (self.winners[:, None] == self.degrees).sum(axis=0) / max((self.winners >= 0).sum(), 1)
        return wins

    def quantiles(self, degree: int, shares: ArrayLike) -> Floats | None:
        """Of that degree's scores, or None if it has none. 0.5 is the median."""
        points = as_vector(shares, "shares")
        if degree not in self.degrees or ((points < 0) | (points > 1)).any():
            raise Refusal(f"Choose one of the degrees {self.degrees}, and shares from 0 to 1.")
        scores = self.scores[:, self.degrees.index(degree)]
        scores = scores[~np.isnan(scores)]
        return np.asarray(np.quantile(scores, points)) if len(scores) else None


def score_splits(
    x: ArrayLike,
    y: ArrayLike,
    held_rows: int,
    degrees: Iterable[int],
    *,
    seed: int = 0,
    most: int = MAX_SPLITS,
    progress: Progress | None = None,
) -> SplitScores:
    """Score each degree, with no penalty, on every way to hold back `held_rows` rows.

    When there are more than `most` ways, or than a second or two allows, they are sampled at random.
    """
    xs, ys = as_pairs(x, y)
    rows, degrees, random = len(xs), as_degrees(degrees), generator(seed)
    held_rows = as_whole(held_rows, "number of rows held back", 0)
    if not 2 <= held_rows < rows:
        raise Refusal(
            say(
                "With {validation} of {rows} rows for validation there is no score. Use at least two for "
                "validation, and leave some for training.",
                validation=number(f"{held_rows:,}"),
                rows=number(f"{rows:,}"),
            )
        )
    limit = min(as_whole(most, "number of splits", 1), MAX_SPLITS, max(_MAX_ROWS_SCORED // rows, 1))
    possible = _count_splits(rows, held_rows)
    complete = possible is not None and possible <= limit
    if complete:
        chosen = np.fromiter(chain.from_iterable(combinations(range(rows), held_rows)), np.intp)
        chosen = chosen.reshape(-1, held_rows)
    else:
        chosen = random.random_sample((limit, rows)).argpartition(held_rows, axis=1)[:, :held_rows]
    held = np.zeros((len(chosen), rows), np.bool_)
    np.put_along_axis(held, chosen, True, axis=1)

    scores = np.empty((len(held), len(degrees)))
    step = max(_BATCH_ROWS // rows, 1)
    for start in range(0, len(held), step):
        scores[start : start + step] = _score(xs, ys, held[start : start + step], max(degrees))[:, degrees]
        if progress:
            progress(min((start + step) / len(held), 1.0))
    held.flags.writeable = scores.flags.writeable = False
    return SplitScores(degrees, held, scores, possible, complete)


def rows_in(masks: Mask) -> Integers:
    """(splits, rows that are True), where each split has as many."""
    return np.flatnonzero(masks).reshape(len(masks), -1) - np.arange(0, masks.size, masks.shape[1])[:, None]


def _count_splits(rows: int, held_rows: int) -> int | None:
    # Choosing 64 or more is already far past the limit, and slow to count.
    count = math.comb(rows, min(held_rows, rows - held_rows, 64))
    return count if count <= 10**18 else None


def _score(x: Floats, y: Floats, held: Mask, top: int) -> Floats:
    """(splits, top + 1). Each split has its own basis and triangle, just as a single fit would."""
    back, kept = rows_in(held), rows_in(~held)
    basis, columns, different = learn_newtons(x[kept], top)
    level = y[kept[:, :1]]
    factored = solver.least_squares(solver.triangle_of(columns, y[kept] - level))
    held_y = y[back]
    measured = held_y - level
    with np.errstate(all="ignore"):
        # Each degree adds one orthogonal column, and so one term to the prediction.
        terms = factored.orthogonalise(basis.columns(x[back])) * factored.triangle[:, None, :-1, -1]
        rss = np.empty((len(held), top + 1))
        remaining = measured.copy()
        for degree in range(top + 1):
            remaining -= terms[..., degree]
            rss[:, degree] = np.einsum("sr,sr->s", remaining, remaining)
        scores = 1 - rss / (measured.var(axis=1, keepdims=True) * measured.shape[1])
    varied = np.ptp(held_y, axis=1) > 2 * EPSILON * np.abs(held_y).max(axis=1)
    sound = varied[:, None] & (np.arange(top + 1) < different[:, None]) & np.isfinite(scores)
    return np.where(sound, scores, np.nan)
