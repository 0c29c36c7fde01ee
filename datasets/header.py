"""Finding the table among the first rows of a file: its names, its units and its first row of data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import is_gap, is_number
from polyplay.datasets.limits import MAX_COLUMNS
from polyplay.datasets.names import tidy

Row = Sequence[str]

SAMPLE_ROWS = 60
"""How many rows with numbers in them are enough to tell a file's layout."""
SEARCHED_ROWS = 2000

_UNIT = re.compile(
    r"\(.*\)|\[.*\]|-*|[%$€£]|°[CF]?|[kcmµ]?[mgsl][²³23]?(/\w+[²³]?)?|[kM]?(W|J|N|Pa|Hz)|m?[VAL]|K"
    r"|in|ft|lbs?|oz|h|min|yrs?|years|days|ppm|mph|mol|USD|EUR|GBP"
    r"|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er)|second)s?|kilos|inches|feet|pounds|hours|minutes"
)


@dataclass(frozen=True)
class Header:
    cells: list[str]
    """One for each column; empty where the file gives no name."""
    units: list[str]
    numeric: frozenset[int]
    """The columns that hold mostly numbers in the first rows."""
    start: int
    """The index of the first row of data."""
    notes: list[str]


def is_comment(row: Row) -> bool:
    first = row[0].strip() if row else ""
    return first.startswith("#") and not is_gap(first)


def has_numbers(row: Row) -> bool:
    return any(map(is_number, row))


def find_header(rows: Sequence[Row], word: str) -> Header:
    """`word` is what the file's rows are called: "line" or "row"."""
    body = [row for row in rows if has_numbers(row)]
    body = [row for row in body if not is_comment(row)] or body
    if not body:
        raise Refusal(
            "There are no rows of numbers in this file. It needs a column of numbers for x and another for y."
        )
    # The earlier half may be all titles and export details.
    later = body[len(body) // 2 :]
    width = Counter(map(len, later)).most_common(1)[0][0]
    numeric = frozenset(
        index for index in range(width) if _mostly_numbers(later, index) or _mostly_numbers(body, index)
    )
    labels = _label_rows(rows, numeric)
    if not labels:
        start = next((index for index, row in enumerate(rows) if _is_data(row, numeric, 1)), 0)
        note = f"No row of names was found, so the data start at {word} {start + 1} and columns are numbered."
        return Header([""] * width, [""] * width, numeric, start, [note])

    start, notes, units = labels[-1] + 1, [], list[str]()
    if len(labels) > 1 and labels[-2] == labels[-1] - 1 and _are_units(rows[labels[-1]], rows[labels[-2]]):
        units = [tidy(cell).strip("()[]-") for cell in rows[labels.pop()]]
    # Of the rows just above the data, titles and group names have fewer different cells than the names.
    named = max(reversed(labels[-3:]), key=lambda index: _count_names(rows[index], numeric))
    if named:
        notes.append(f"The names are on {word} {named + 1}; what is above them was skipped.")
    if units:
        notes.append(f"{word.title()} {start} was read as units.")
    elif start > named + 1:
        notes.append(f"The words below the names were skipped, down to {word} {start}.")
    first, *others = rows[named]
    cells = [first.lstrip("# ") or first, *others]
    return Header(cells, (units + [""] * len(cells))[: len(cells)], numeric, start, notes)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            f"This table has {columns:,} columns, and the limit is {MAX_COLUMNS}. Keep the ones you need."
        )


def _mostly_numbers(rows: Sequence[Row], index: int) -> bool:
    cells = [row[index] for row in rows if index < len(row) and not is_gap(row[index])]
    return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)


def _tally(row: Row, numeric: frozenset[int]) -> tuple[int, int]:
    """How many numbers and how many words the row has where numbers belong."""
    cells = [row[index] for index in numeric if index < len(row) and not is_gap(row[index])]
    numbers = sum(map(is_number, cells))
    return numbers, len(cells) - numbers


def _is_data(row: Row, numeric: frozenset[int], least: int) -> bool:
    numbers, words = _tally(row, numeric)
    return numbers > words and numbers >= min(least, len(numeric))


def _label_rows(rows: Sequence[Row], numeric: frozenset[int]) -> list[int]:
    """The rows of words above the first row that is plainly data."""
    end = next((index for index, row in enumerate(rows) if _is_data(row, numeric, 2)), len(rows))
    pure: list[int] = []
    mixed: list[int] = []
    for index, row in enumerate(rows[:end]):
        numbers, words = _tally(row, numeric)
        filled = sum(bool(cell.strip()) for cell in row)
        if filled < min(2, len(numeric)) and len(row) < 2:
            continue
        if is_comment(row) and (len(row) != len(rows[min(end, len(rows) - 1)]) or numbers):
            continue
        if words and numbers:
            mixed.append(index)
        elif words or (filled and pure[-1:] == [index - 1] and set("".join(row)) <= set("- ")):
            pure.append(index)
    # Below a row of pure words, a mix of words and numbers is data with a slip in it.
    widest = max((_count_names(rows[index], numeric) for index in pure), default=0)
    return pure if widest >= min(2, len(numeric)) else sorted(pure + mixed[:1])


def _count_names(row: Row, numeric: frozenset[int]) -> int:
    return len({row[index].strip() for index in numeric if index < len(row)} - {""})


def _are_units(row: Row, above: Row) -> bool:
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in (row, above)]
    named_above = filled[1] >= max(filled[0], 2) and not is_comment(above)
    return named_above and all(_UNIT.fullmatch(cell.strip()) for cell in row)
