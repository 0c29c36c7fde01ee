"""A user's file once read: named columns, from which a data set is chosen."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyplay.core import Refusal, hold_back
from polyplay.datasets.cells import Mark, is_gap, is_number
from polyplay.datasets.dataset import HELD_BACK, Column, Dataset
from polyplay.datasets.names import distinct_names, find_columns, folded, listed, quoted
from polyplay.datasets.numbers import column_numbers
from polyplay.datasets.sheet import Sheet, check_length

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|summe|gesamt):?", re.IGNORECASE)
# These are also names and codes, so they count only below one of the words above.
_STATISTIC = re.compile(r"(n|count|min(imum)?|max(imum)?|s[de]|std?\.? ?(dev)?|variance):?", re.IGNORECASE)
_LONGEST_FOOTER = 20


class Table:
    title: str
    names: tuple[str, ...]
    """Every column's name, tidied and made distinct."""
    numeric_names: tuple[str, ...]
    """The columns worth offering as x or y."""
    rows: int
    has_split: bool
    """Whether a held_back column gives the file a split of its own."""
    notes: tuple[str, ...]
    """What was skipped or assumed, in sentences."""

    def __init__(self, sheet: Sheet, title: str, stated: Mark | None, notes: Sequence[str] = ()) -> None:
        cells = sheet.cells[~sheet.blank] if sheet.blank.any() else sheet.cells
        footer = _count_footer(cells, sheet.header.numeric)
        notes = [*notes, *sheet.notes, *sheet.header.notes]
        if footer:
            notes.append(f"{sheet.place(cells.index[-footer])} starts totals or notes, which were skipped.")
        if sheet.mark == ",":
            notes.append("Commas were read as decimal marks.")
        self._sheet, self._stated, self._cells = sheet, stated, cells.iloc[: len(cells) - footer]
        self.title, self.rows, self.notes = title, len(self._cells), tuple(notes)
        if not self.rows:
            raise Refusal("There are no rows of numbers below the names in this file.")
        check_length(self.rows, 1)

        filled = self._cells.notna().any().tolist()
        names = distinct_names(sheet.header.cells)
        self._columns = {
            name: index
            for index, name in enumerate(names)
            if filled[index] or sheet.header.cells[index].strip()
        }
        self.names = tuple(self._columns)
        self._split = next((name for name in self.names if folded(name) == folded(HELD_BACK)), None)
        self.has_split = self._split is not None
        self.numeric_names = tuple(
            name
            for name, index in self._columns.items()
            if filled[index] and name != self._split
            if index in sheet.header.numeric or self._cells[index].dtype.kind in "fiu"
        )

    def preview(self, count: int) -> list[list[str]]:
        """The first rows, with one cell for each of `names`. A gap is empty."""
        first = self._cells.head(count)[list(self._columns.values())]
        return [[_shown(cell) for cell in row] for row in first.itertuples(index=False)]

    def dataset(self, inputs: Sequence[str], y: str, holdout: float | None = 0.0, seed: int = 0) -> Dataset:
        """The rows that are complete in these columns.

        `holdout` is the share to hold back at random. None keeps the file's own split, if it has one.
        """
        chosen = [self._column(self.names[index]) for index in find_columns(inputs, y, self.names)]
        complete = ~np.any([np.isnan(column.values) for column in chosen], axis=0)
        rows = int(complete.sum())
        if not rows:
            names = listed([column.name for column in chosen])
            raise Refusal(f"No row has a number in each of {names}. Choose other columns.")
        if holdout is None and self._split:
            held = self._own_split(self._split, complete)
        else:
            held = hold_back(rows, holdout, seed) if holdout else np.zeros(rows, dtype=bool)
        *xs, target = (Column(column.name, column.values[complete], column.unit) for column in chosen)
        return Dataset(self.title, tuple(xs), target, held, dropped=self.rows - rows)

    def _column(self, name: str) -> Column:
        index = self._columns[name]
        values, symbol = column_numbers(self._cells[index], name, self._sheet, self._stated)
        return Column(name, values, self._sheet.header.units[index] or symbol)

    def _own_split(self, name: str, complete: NDArray[np.bool_]) -> NDArray[np.bool_]:
        cells = self._cells[self._columns[name]]
        flags = (cells.to_numpy(float) if cells.dtype.kind == "b" else self._column(name).values)[complete]
        wrong = np.flatnonzero((flags != 0) & (flags != 1))
        if len(wrong):
            place = self._sheet.place(cells.index[complete][wrong[0]])
            raise Refusal(
                f"{place} has neither 0 nor 1 in {quoted(name)}. Correct it, or choose a share to hold back."
            )
        return np.asarray(flags == 1)


def _count_footer(cells: pd.DataFrame, numeric: frozenset[int]) -> int:
    """How many of the last rows are totals, or a lone remark such as a source."""
    last = cells.tail(_LONGEST_FOOTER).to_numpy(dtype=object)[::-1]
    footer = 0
    for count, row in enumerate(last, start=1):
        filled = {index: shown for index, cell in enumerate(row) if not is_gap(shown := _shown(cell))}
        label = next(iter(filled.values()), "")
        remark = len(filled) == 1 and not any(map(is_number, filled.values())) and min(filled) <= min(numeric)
        if _SUMMARY.fullmatch(label) or (remark and footer == count - 1):
            footer = count
        elif not _STATISTIC.fullmatch(label):
            break
    return footer


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is pd.NaT else str(cell).strip()
