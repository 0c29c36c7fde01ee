"""Where a table's names are, and where its data start."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import say
from polyplay.core.refusal import Refusal
from polyplay.datasets.names import listed
from polyplay.datasets.reader.cells import Kind, kind_of
from polyplay.datasets.reader.grid import Grid, is_blank, is_marked
from polyplay.datasets.reader.header import Header, are_units, choose_header, names_in
from polyplay.datasets.reader.numbers import WrittenNumbers
from polyplay.datasets.reader.options import Question
from polyplay.datasets.reader.shape import Shape, find_shape

_Verdict = Literal["names", "unclear", "data"]

_YEARS = np.arange(1700, 2101)
_MOST_LABEL_ROWS = 6


@dataclass(frozen=True)
class Layout:
    shape: Shape
    header: Header
    start: int
    """The first row of data."""
    doubt: Question | None = None
    """What must be answered before this layout can be trusted."""


def find_layout(grid: Grid, stated: int | Literal["none"] | None) -> Layout:
    named = _row_on_line(grid, stated) if isinstance(stated, int) else None
    top = 0 if named is None else named + 1
    shape = find_shape(grid, top)
    if shape is None and top:
        cause = say("{place} has no rows of numbers below it.", place=grid.place(top - 1))
        raise Question(cause, "Give the line of the names with --header LINE.", "header")
    if shape is None:
        raise Refusal(
            say(
                "There are no rows of numbers in this file. It needs a column of numbers for x and "
                "another for y."
            )
        )
    first = _first_data(grid, shape, top, named is None)
    labels = _label_rows(grid, shape, top, first)
    if named is not None:
        below = [
            row for row in labels if not is_marked(grid.rows[row]) and not shape.tally(grid.rows[row])[0]
        ]
        header = choose_header(grid, shape, [named, *below], named)
        return Layout(shape, header, max([named, *below]) + 1)
    if stated == "none":
        return Layout(shape, choose_header(grid, shape, []), first)

    doubt = None
    named_above = [row for row in labels if _names_every_column(grid, shape, row)]
    verdict = _numbers_as_names(grid, shape, first, named_above[-1] if named_above else None)
    if verdict == "names":
        header = choose_header(grid, shape, [*named_above[-1:], first], first)
        note = say("{place} has numbers that were read as names.", place=grid.place(first))
        return Layout(shape, replace(header, notes=[*header.notes, note]), first + 1)
    if verdict == "unclear":
        cells = listed([cell for index, cell in enumerate(grid.rows[first]) if index in shape.kinds][:3])
        doubt = Question(
            say(
                "{place} has {cells}, unlike the rows below it, so it could be names or data.",
                place=grid.place(first),
                cells=cells,
            ),
            f"Say which with --header {grid.numbers[first]} or --header none.",
            "header",
        )
    return Layout(shape, choose_header(grid, shape, labels), labels[-1] + 1 if labels else first, doubt)


def _row_on_line(grid: Grid, line: int) -> int:
    if line not in grid.numbers or is_blank(grid.rows[grid.numbers.index(line)]):
        cause = say("{place} has no names.", place=grid.place_of(line))
        raise Question(cause, "Give another line with --header LINE.", "header")
    return grid.numbers.index(line)


def _is_data(grid: Grid, shape: Shape, row: int, least: int) -> bool:
    cells = grid.rows[row]
    fitting, other = shape.tally(cells)
    if shape.is_comment(cells) or (grid.separator == " " and other and len(cells) != shape.width):
        return False
    return fitting > other and fitting >= min(least, len(shape.kinds))


def _first_data(grid: Grid, shape: Shape, top: int, may_skip: bool) -> int:
    """The first row that is plainly data, past any few numbers that belong to the titles."""
    rows = range(top, shape.sample[-1] + 1)
    data = [row for row in rows if _is_data(grid, shape, row, 2)]
    data = data or [row for row in rows if _is_data(grid, shape, row, 1)] or [shape.sample[0]]
    for count, (before, row) in enumerate(pairwise(data), start=1):
        if not may_skip or 2 * count > len(data):
            break
        names = [i for i in _label_rows(grid, shape, before + 1, row) if _names_every_column(grid, shape, i)]
        names = [i for i in names if not is_marked(grid.rows[i]) and grid.rows[i] not in grid.rows[: data[0]]]
        if not names:
            continue
        earlier = _label_rows(grid, shape, top, data[0])
        has_own = any(_names_every_column(grid, shape, i) for i in earlier)
        apart = any(is_blank(grid.rows[i]) for i in range(before + 1, names[0]))
        if not has_own or (apart and 3 * count <= len(data)):
            return row
    return data[0]


def _label_rows(grid: Grid, shape: Shape, top: int, first: int) -> list[int]:
    """The rows just above the data that have words where values belong: names, units and descriptions."""
    pure: list[int] = []
    mixed: list[int] = []
    comments: list[int] = []
    for row in range(top, first):
        cells = grid.rows[row]
        if is_blank(cells):
            continue
        names = names_in(grid, shape, row)
        fitting, other = shape.tally(names or [])
        filled = sum(bool(cell.strip()) for cell in names or [])
        if is_marked(cells):
            if any(character.isalnum() for character in "".join(cells)):
                brief = names and max(len(name.split()) for name in names) <= 4
                usable = other and not fitting and (brief or len(names or []) > 2)
                # Only the last comment can be the names, unless it holds their units.
                above = [row - 1] if comments[-1:] == [row - 1] and are_units(names or []) else []
                comments = [*above, row] if usable else []
        elif other and not fitting and (filled > 1 or len(shape.kinds) == 1 or pure[-1:] == [row - 1]):
            pure.append(row)
        elif other and fitting:
            mixed.append(row)
        elif pure[-1:] == [row - 1] and "-" in "".join(cells) and set("".join(cells)) <= set("-=: "):
            pure.append(row)
    # Below a row of pure words, a mix of words and numbers is data with a slip in it.
    if mixed and not any(_names_every_column(grid, shape, row) for row in pure):
        sentences = all(not _names_every_column(grid, shape, row, mixed=True) for row in mixed)
        named = [row for row in mixed if _names_every_column(grid, shape, row, mixed=True)]
        pure = sorted(pure + (mixed[:1] if sentences and not pure else named[-1:]))
    if comments and not any(_names_every_column(grid, shape, row) for row in pure):
        return sorted(pure + comments)[-_MOST_LABEL_ROWS:]
    return pure[-_MOST_LABEL_ROWS:]


def _names_every_column(grid: Grid, shape: Shape, row: int, mixed: bool = False) -> bool:
    """Whether words stand above nearly all of the values. An index column has no name."""
    names = names_in(grid, shape, row) or []
    fitting, other = shape.tally(names)
    count = other + fitting * mixed
    different = len({names[index].strip() for index in shape.kinds if index < len(names)} - {""})
    wanted = len(shape.kinds) - (len(shape.kinds) > 2)
    return count >= max(min(2, len(shape.kinds)), 0.75 * wanted) and different >= min(2, len(shape.kinds))


def _numbers_as_names(grid: Grid, shape: Shape, first: int, above: int | None) -> _Verdict:
    """Years or doses can be names. They run in order, and do not look like the numbers below them.

    `above` is a row of words that would otherwise be the names.
    """
    cells = grid.rows[first]
    below = [grid.rows[row] for row in shape.sample if row > first and len(grid.rows[row]) == shape.width]
    columns = [i for i in shape.kinds if i < len(cells) and kind_of(cells[i]) is Kind.NUMBER]
    if len(below) < 2 or len(columns) < min(2, len(shape.kinds)) or not columns:
        return "data"
    values = WrittenNumbers.of([cells[index] for index in columns]).guess()
    steps = np.diff(values)
    if not ((steps > 0).all() or (steps < 0).all()):
        return "data"
    data = [WrittenNumbers.of([row[index] for row in below]).guess() for index in columns]
    strange = [_is_strange(value, column) for value, column in zip(values, data, strict=True)]
    worded = any(kind_of(cell) is Kind.WORDS for cell in cells)
    corner = not cells[0].strip() and all(row[0].strip() for row in below)
    years = all(cells[index].strip().isdigit() for index in columns) and _are_years(values).all()
    share_of_years = max(_are_years(column).mean() for column in data)
    years_below = share_of_years > 0.5
    if above is not None:
        # Words with an empty corner above a row of years are the names of groups.
        grouped = worded and len(columns) > 1 and not grid.rows[above][0].strip()
        return "names" if grouped and years and all(strange) and not years_below else "data"
    if len(columns) > 1 and values.tolist() == list(range(len(columns))):
        # As pandas numbers columns that have no names.
        sure = corner or (len(columns) > 2 and sum(strange) > 1)
        return "names" if sure else "unclear" if all(strange) else "data"
    if years:
        if corner or 2 * sum(strange) > len(strange) or (worded and len(columns) > 1 and not years_below):
            return "names"
        return "unclear" if any(strange) or share_of_years < 0.9 else "data"
    if shape.tally(cells)[1] or corner:
        return "names" if len(columns) > 1 else "data"
    return "unclear" if all(strange) and len(columns) > 1 and len(below) > 2 and worded else "data"


def _are_years(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.isin(values, _YEARS)


def _is_strange(value: float, column: NDArray[np.float64]) -> bool:
    """Whether it lies well outside the column, or is whole above fractions that do not run on from it."""
    known = np.unique(column[np.isfinite(column)])
    if len(known) < 2:
        return value not in known
    outside = max(known[0] - value, value - known[-1])
    runs_on = np.isclose(column[0] - value, column[1] - column[0])
    whole = float(value).is_integer() and len(known) > 3 and (known % 1 > 0).mean() > 0.75 and not runs_on
    return bool(outside > 2 * np.diff(known).max() or whole)
