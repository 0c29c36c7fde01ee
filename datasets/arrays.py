"""A data set from arrays, Series, a DataFrame or a dict. pandas is recognised by shape, never imported."""

import datetime
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import say
from polyplay.core.refusal import Refusal
from polyplay.datasets.assembly import assemble, text_column, time_column
from polyplay.datasets.dataset import HELD_BACK, Column, Dataset
from polyplay.datasets.dates import WrittenDates
from polyplay.datasets.limits import MAX_MAGNITUDE, MAX_ROWS
from polyplay.datasets.names import listed, quoted
from polyplay.datasets.patterns import Patterned, as_lines


def from_arrays(x: Any, y: Any, table: Any = None, holdout: float | None = 0.3) -> Dataset:
    """x and y are arrays or Series, or with `table` (a DataFrame or a dict) the names of its columns.

    For two predictors x is an (n, 2) array, a DataFrame or two names. Rows with a gap are left out.
    `holdout` is the share to hold back at random. None keeps the table's held_back column, if it has one.
    """
    inputs, targets = _named(x, table, "x"), _named(y, table, "y")
    if len(targets) != 1 or len(inputs) not in (1, 2):
        raise Refusal("Give one or two columns for x, and one for y.")
    columns = [_column(name, values, place == 1) for place, (name, values) in enumerate(inputs)]
    columns.append(_column(*targets[0]))
    if columns[-1].time or columns[-1].levels:
        raise Refusal(f"{quoted(columns[-1].name)} is not a column of plain numbers, which y must be.")
    own_split = holdout is None and table is not None and HELD_BACK in table
    flags = [_column(HELD_BACK, table[HELD_BACK])] if own_split else []
    lengths = sorted({len(column.values) for column in (*columns, *flags)})
    if len(lengths) > 1:
        raise Refusal(f"The columns differ in length: {lengths[0]:,} and {lengths[-1]:,}.")
    if flags and (flags[0].levels or not np.isin(flags[0].values, (0, 1)).all()):
        raise Refusal(f"{HELD_BACK} must be 0 or 1 in every row. Correct it, or give a share to hold back.")
    return assemble(say("Your data"), columns, flags[0].values == 1 if flags else holdout)


def _named(given: Any, table: Any, role: str) -> list[tuple[str, Any]]:
    if table is not None:
        names = list(given) if np.ndim(given) else [given]
        if missing := [name for name in names if name not in table]:
            known = listed([str(name) for name in table])
            raise Refusal(f"There is no column {quoted(str(missing[0]))}. The table has {known}.")
        return [(str(name), table[name]) for name in names]
    if hasattr(given, "columns"):
        return _named(given.columns, given, role)
    if np.ndim(given) == 2:
        return [(f"{role}{place + 1}", values) for place, values in enumerate(np.transpose(given))]
    return [(str(getattr(given, "name", None) or role), given)]


def _column(name: str, given: Any, as_groups: bool = False) -> Column:
    """True and False are 1 and 0. With `as_groups` they are also levels, as are a category's numbers."""
    values = np.asarray(given)
    if values.ndim != 1 or values.dtype.kind in "cV":
        raise Refusal(f"{quoted(name)} is not a column of plain numbers. Convert it first.")
    if len(values) > MAX_ROWS:
        raise Refusal(f"There are {len(values):,} rows, past the limit of {MAX_ROWS:,}. Take a sample.")
    if values.dtype.kind in "mM":
        return time_column(name, values)
    categorical = str(getattr(given, "dtype", "")) == "category"
    if values.dtype.kind in "fiu" and not (categorical and as_groups):
        return _numbers(name, np.ma.filled(np.ma.asarray(given, dtype=float), np.nan))
    cells = [None if _is_gap(cell) else cell for cell in values.tolist()]
    filled = [cell for cell in cells if cell is not None]
    if filled and all(isinstance(cell, bool | np.bool_) for cell in filled):
        column = _numbers(name, np.array(cells, dtype=float))
        return replace(column, levels=("False", "True")) if as_groups else column
    if filled and (moments := _moments(cells, filled)) is not None:
        return time_column(name, moments)
    numbers = {cell: _number(cell) for cell in set(map(str, filled))}
    words = sorted(cell for cell, number in numbers.items() if number is None)
    if not words and not (categorical and as_groups):
        return _numbers(name, np.array([numbers.get(str(cell)) for cell in cells], dtype=float))
    if not categorical and 2 * len(words) <= len(numbers):
        raise Refusal(f"{quoted(name)} has {quoted(words[0])} among its numbers. Correct it, or make it NaN.")
    return text_column(name, ["" if cell is None else _level(cell) for cell in cells])


def _numbers(name: str, values: NDArray[np.float64]) -> Column:
    if (np.abs(values) > MAX_MAGNITUDE).any():
        raise Refusal(f"{quoted(name)} has a value that is infinite, or too large to square. Remove it.")
    return Column(name, values)


def _is_gap(cell: object) -> bool:
    """None, NaN and pandas' NA and NaT."""
    return cell is None or cell == "" if isinstance(cell, str | None) else str(cell) in ("nan", "<NA>", "NaT")


def _number(cell: str) -> float | None:
    try:
        return float(cell)
    except ValueError:
        return None


def _level(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, Real) else str(cell).strip()


def _moments(cells: list[Any], filled: list[Any]) -> NDArray[Any] | None:
    """Dates with a time zone are counted in UTC."""
    if all(isinstance(cell, datetime.date) for cell in filled):
        plain = [
            cell.astimezone(datetime.UTC).replace(tzinfo=None) if getattr(cell, "tzinfo", None) else cell
            for cell in cells
        ]
        return np.array(plain, dtype="M8[us]")
    if all(isinstance(cell, datetime.timedelta) for cell in filled):
        return np.array(cells, dtype="m8[us]")
    if all(isinstance(cell, str) for cell in filled):
        # As read_csv leaves dates. Those whose day and month could be either way round stay text.
        written = WrittenDates(Patterned(as_lines(cell or "" for cell in cells)))
        moments = written.moments("dmy")
        if not written.has("third") and (~np.isnat(moments)).sum() == len(filled):
            return moments
    return None
