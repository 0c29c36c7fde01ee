"""Rows that sum up the others. They are known by their arithmetic, so their language does not matter."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from polyplay.datasets.reader.body import Body
from polyplay.datasets.reader.cells import Kind, kind_of, pattern_of

Floats = NDArray[np.float64]
_Label = Literal["none", "like the rest", "its own", "out of place"]

# These words only support the arithmetic: Total is also a company, and Average a rating.
SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(n|count|min(imum)?|max(imum)?|s[de]|std?\.? ?(dev)?|variance):?", re.IGNORECASE)
_STATISTICS: Sequence[Callable[[Floats], Any]] = (
    np.min,
    np.max,
    np.median,
    np.std,
    len,
    lambda values: np.std(values, ddof=1),
    lambda values: np.var(values, ddof=1),
)
_MOST_OPENING, _MOST_CLOSING = 2, 8
_MOST_CELLS = 400_000
_LONGEST_GROUP = 1000
_LABEL_ROWS = 500
# The less a row's label sets it apart, the less likely by luck its sums, or its means, must be.
_LUCK_ALLOWED = {"out of place": (0.3, 0.05), "its own": (6e-3, 2e-4), "none": (1e-3, 2e-6)}
_DOUBT_ASKED_ABOUT = 15
# Below this doubt, or this luck for subtotals, the numbers need no heading to support them.
_CERTAIN_DOUBT, _CERTAIN_LUCK = 0.05, 1e-7
_PLAIN = ("none", "like the rest")


@dataclass(frozen=True)
class Totals:
    """Rows of the body."""

    sure: Sequence[int] = ()
    unclear: Sequence[int] = ()
    """Those that look like one, but whose numbers neither prove nor disprove it."""


def find_totals(body: Body) -> Totals:
    columns = [
        i for i, kind in body.shape.kinds.items() if kind in (Kind.NUMBER, Kind.QUANTITY) and i < body.width
    ]
    columns = columns[: max(_MOST_CELLS // len(body.rows), 4)]
    if not columns:
        return Totals()
    with np.errstate(all="ignore"):
        return _Search(body, columns).run()


class _Search:
    def __init__(self, body: Body, columns: list[int]) -> None:
        self.body, self.columns = body, columns
        self.values = np.array([self._column(column) for column in columns])
        self.values[~np.isfinite(self.values)] = np.nan
        self.novelty = _novelty(self.values[:, :: len(body.rows) // _LABEL_ROWS + 1])
        self.texts = [column for column in range(body.width) if column not in body.shape.kinds]

    def run(self) -> Totals:
        rows = np.flatnonzero(~np.isnan(self.values).all(axis=0))
        subtotals = self._subtotals(rows)
        rows = np.delete(rows, rows.searchsorted(subtotals))
        totals = self._totals(rows)
        rest = np.delete(rows, rows.searchsorted([row for run in totals for row in run]))
        runs = [
            (run, any(self._doubt(row, rest, wary=True) < _CERTAIN_DOUBT for row in run)) for run in totals
        ]
        runs.append((subtotals, self._luck(subtotals[:8], rest, wary=True) < _CERTAIN_LUCK))
        sure: list[int] = []
        unclear: list[int] = []
        for run, certain in runs:
            (sure if certain or any(self._is_headed(row, rest) for row in run) else unclear).extend(run)
        if not totals and len(rows) > 2:
            edges = (rows[0], rows[1:]), (rows[-1], rows[:-1])
            unclear += [int(row) for row, others in edges if self._is_unclear(int(row), others)]
        return Totals(sorted(sure), sorted(unclear))

    def _totals(self, rows: NDArray[np.intp]) -> list[list[int]]:
        """Each run of rows that seems to sum up the rest."""
        for opening in reversed(range(self._unlike_data(rows, _MOST_OPENING) + 1)):
            for closing in reversed(range(self._unlike_data(rows[::-1], _MOST_CLOSING) + 1)):
                rest = rows[opening : max(len(rows) - closing, 0)]
                ends = [rows[:opening].tolist(), rows[len(rows) - closing :].tolist()]
                if len(rest) > 1 and opening + closing and self._sum_up(ends, rest):
                    return ends
        # In a list of countries by name, World is neither first nor last.
        if len(rows) > 4:
            largest = int(rows[np.nansum(np.abs(self.values), axis=0)[rows].argmax()])
            rest = rows[rows != largest]
            if self._label(largest, rest) not in _PLAIN and self._doubt(largest, rest) < 1e-3:
                return [[largest]]
        return []

    def _is_headed(self, row: int, rest: NDArray[np.intp]) -> bool:
        """Whether more sets it apart than having a name of its own, as every person or country has."""
        label, cells = self._label(row, rest), self.body.rows[row]
        nameless = label == "its own" and not any(cells[column].strip() for column in self.texts)
        return nameless or label == "out of place" or bool(SUMMARY.fullmatch(self._heading(row)))

    def _column(self, column: int) -> Floats:
        """Where 1.234 could be either, the reading as thousands is the one that sums can prove."""
        numbers = self.body.numbers(column)
        bare = numbers.where(lambda form: form.marks and not form.doubtful_mark).any()
        points = numbers.where(lambda form: form.doubtful_mark == ".").any()
        thousands = bare and points and not numbers.proven_mark and self.body.grid.separator != ","
        return numbers.values(",") if thousands else numbers.guess()

    def _unlike_data(self, rows: NDArray[np.intp], most: int) -> int:
        """How many of the first rows are worth testing. In a long table, few have a label of their own."""
        if len(rows) <= _LABEL_ROWS:
            return most
        return next((n for n in range(1, most) if self._label(rows[n], rows[most:]) in _PLAIN), most)

    def _sum_up(self, ends: list[list[int]], rest: NDArray[np.intp]) -> bool:
        """Whether each end has a total or a mean of the rest, and beside it only other statistics."""
        if any(self._label(row, rest) == "like the rest" for end in ends for row in end):
            return False
        for end in filter(None, ends):
            least = np.inf
            for row in end:
                doubt = self._doubt(row, rest)
                # What follows a certain total, under a heading of its own, is no longer data.
                follows = least < 1e-3 and end is ends[1] and self._label(row, rest) != "none"
                if doubt > 1 and not follows and not self._is_statistic(row, rest, least <= 1):
                    return False
                least = min(least, doubt)
            if least > 1:
                return False
        return True

    def _doubt(self, row: int, rest: NDArray[np.intp], wary: bool = False) -> float:
        """At most 1 for a row that seems to be the sum or the mean of the rest."""
        label = self._label(row, rest)
        named = bool(SUMMARY.fullmatch(self._heading(row)))
        # The chance that a row of data would match as well as this, by luck.
        as_sum = as_mean = 1.0
        above_all = any_sum = False
        for value, others, step, weight in self._comparisons(row, rest, wary):
            total, spread = float(others.sum()), 2.5 * float(others.std())
            if not spread and value == others[0]:
                continue
            # Rounded parts need not add up exactly.
            slack = max(step / 2, min(step * len(others) ** 0.5, 0.002 * abs(value))) + 1e-12 * abs(value)
            counts_on = _is_steady(np.append(others[-3:], value)) or _is_steady(np.append(value, others[:3]))
            is_sum = abs(value - total) <= slack and not counts_on
            is_mean = abs(value - total / len(others)) <= step / 2 + 1e-12 * abs(value)
            sum_luck = min(2 * slack / max(spread, abs(total), step) / weight, 1)
            mean_luck = min(step / spread / weight, 1) if spread else 1
            # A row of totals may have a mean, or a rate that cannot be checked, where a sum makes no sense.
            as_sum *= sum_luck if is_sum else min(10 * mean_luck, 1.5) if is_mean else 30 if counts_on else 3
            any_sum |= is_sum
            as_mean *= mean_luck if is_mean else 30
            above_all |= value >= 0.9 * total > 0 and value > others.max()
        as_sum = as_sum if any_sum else np.inf
        if named:
            return min(as_sum, as_mean, 1 if above_all else np.inf)
        if label == "none" and (len(rest) < 3 or len(self.columns) < 2):
            return np.inf
        for_sum, for_mean = _LUCK_ALLOWED[label]
        return min(as_sum / for_sum, as_mean / for_mean)

    def _is_statistic(self, row: int, rest: NDArray[np.intp], below_total: bool) -> bool:
        heading = self._heading(row)
        named = _STATISTIC.fullmatch(heading) or SUMMARY.fullmatch(heading)
        if below_total and named:
            return True
        if self._label(row, rest) == "none" or not (below_total or named or self._luck([row], rest) < 1e-4):
            return False
        left = list(_STATISTICS)
        for value, others, step, _ in self._comparisons(row, rest):
            left = [each for each in left if abs(value - each(others)) <= step / 2]
            if not left:
                return False
        return len(left) < len(_STATISTICS)

    def _luck(self, rows: list[int], rest: NDArray[np.intp], wary: bool = False) -> float:
        """The chance that these rows would have just these numbers. Small whole ones match by luck."""
        cells = (cell for row in rows for cell in self._comparisons(row, rest, wary))
        return math.prod(
            step / max(weight * float(np.ptp(others)), step) for _, others, step, weight in cells
        )

    def _is_unclear(self, row: int, rest: NDArray[np.intp]) -> bool:
        """Sums of a few small numbers, or a heading over what may be a weighted mean."""
        label = self._label(row, rest)
        if label == "like the rest":
            return False
        if self._doubt(row, rest) <= _DOUBT_ASKED_ABOUT:
            return True
        if not SUMMARY.fullmatch(self._heading(row)):
            return False
        pairs = self._comparisons(row, rest)
        return all(abs(value - others.mean()) <= np.ptp(others) / 4 for value, others, *_ in pairs)

    def _comparisons(
        self, row: int, rest: NDArray[np.intp], wary: bool = False
    ) -> Iterator[tuple[float, Floats, float, float]]:
        """For each number in the row: itself, the rest of its column, its last digit's size, and a weight.

        To be `wary` is to weigh each column by its `_novelty`.
        """
        for values, column, novelty in zip(self.values, self.columns, self.novelty, strict=True):
            if not np.isnan(value := float(values[row])):
                others = values[rest]
                if len(others := others[~np.isnan(others)]) > 1:
                    yield (
                        value,
                        others,
                        _last_digit(value, self.body.rows[row][column]),
                        novelty if wary else 1,
                    )

    def _heading(self, row: int) -> str:
        return next((cell.strip() for cell in self.body.rows[row] if kind_of(cell) is not Kind.GAP), "")

    def _label(self, row: int, rest: NDArray[np.intp]) -> _Label:
        """How the cells that are not numbers set this row apart."""
        cells = self.body.rows[row]
        if self.body.shape.tally(cells)[1]:
            return "out of place"
        label: _Label = "none"
        for column in sorted({0, *self.texts}):
            cell = cells[column].strip()
            if column in self.texts or not cell:
                others = self.body.rows.take(rest[:: len(rest) // _LABEL_ROWS + 1])
                seen = set(map(str.strip, others.column(column)[0].split("\n")[:-1]))
                if cell in seen:
                    label = "like the rest" if cell else label
                elif not _is_serial(cell, seen):
                    lengths = set(map(len, seen))
                    stands_out = len(seen) > 3 and len(lengths) == 1 and abs(len(cell) - min(lengths)) > 1
                    return "out of place" if stands_out else "its own"
        return label

    def _subtotals(self, rows: NDArray[np.intp]) -> list[int]:
        """Rows that each close a group with its sum, when such groups fill the table."""
        found: list[int] = []
        start = 0
        while start < len(rows) and 2.5 * len(found) < start + 20:
            size = self._group_size(rows[start : start + 30])
            if not (size := size or self._group_size(rows[start : start + _LONGEST_GROUP])):
                break
            start += size
            found.append(int(rows[start - 1]))
        if len(found) < 2 or len(rows) - start > 2 or start <= 2.5 * len(found):
            return []
        labelled = self.texts or self.body.shape.tally(self.body.rows[found[0]])[1]
        return found if labelled and self._luck(found[:8], rows) < 2e-5 else []

    def _group_size(self, rows: NDArray[np.intp]) -> int:
        """How many rows there are down to the first that is the sum of those before it. 0 if none is."""
        group = self.values[:, rows]
        before = np.nancumsum(group, axis=1) - np.nan_to_num(group)
        equal = (np.abs(group - before) <= 1e-9 * np.abs(group)) & (group != 0)
        closes = (equal.sum(axis=0) >= 2) & (equal | np.isnan(group) | (before == 0)).all(axis=0)
        return int(closes.argmax()) + 1 if closes.any() else 0


def _novelty(columns: Floats) -> list[float]:
    """For each column, the share of it that is no multiple of an earlier one.

    A row that adds up in metres adds up in feet too, and that is no further evidence.
    """
    filled = np.nan_to_num(columns)
    units = np.nan_to_num(filled / np.linalg.norm(filled, axis=1, keepdims=True))
    likeness = np.square(np.tril(units @ units.T, -1)).max(axis=1)
    return [math.sqrt(max(1 - each, 1e-16)) for each in likeness.tolist()]


def _is_steady(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(steps[0] and np.allclose(steps, steps[0], atol=0))


def _is_serial(cell: str, others: set[str]) -> bool:
    """Whether it is one more of a numbered series, as P12 is after P11."""
    return "9" in pattern_of(cell) and pattern_of(cell) in map(pattern_of, others)


def _last_digit(value: float, cell: str) -> float:
    """The size of its last digit, such as 0.01 for 2.75, and at most 1."""
    digits, _, power = f"{value:.14e}".partition("e")
    # The zeros of 3.0 count, but those of 3,000 may not be decimals.
    zeros = re.search(r"[.,](\d\d?)\s*$", cell)
    places = max(len(digits.rstrip("0").partition(".")[2]) - int(power), len(zeros[1]) if zeros else 0)
    return float(10.0**-places)
