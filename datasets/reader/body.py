"""The rows of data below a table's names, apart from the comments and remarks among them."""

from collections.abc import Sequence
from string import digits

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import say, say_count
from polyplay.core.refusal import Refusal
from polyplay.datasets.patterns import Patterned
from polyplay.datasets.reader.cells import Kind, form_of, is_value, kind_of
from polyplay.datasets.reader.grid import COMMENT_MARKS, Grid, check_size, is_blank
from polyplay.datasets.reader.header import aligned
from polyplay.datasets.reader.layout import Layout
from polyplay.datasets.reader.numbers import WrittenNumbers
from polyplay.datasets.reader.options import Question
from polyplay.datasets.reader.rows import Row, Rows

_MARKS = "".join(COMMENT_MARKS)


class Body:
    rows: Rows
    """Each has a cell for every column."""
    beyond: int
    """How many rows belong to a further table below this one."""
    notes: list[str]

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout, self.shape = grid, layout, layout.shape
        self.width = len(layout.header.names)
        self.beyond, self.notes = 0, []
        self._columns: dict[int, WrittenNumbers] = {}
        self._collect()
        if not self.rows:
            raise Refusal(say("There are no rows of numbers below the names in this file."))
        check_size(len(self.rows), self.width - (not layout.header.names[-1]))

    def place(self, row: int) -> str:
        return self.grid.place(int(self._sources[row]))

    def line_number(self, row: int) -> int:
        return self.grid.numbers[int(self._sources[row])]

    def first_cells(self, column: int, count: int) -> list[str]:
        return [cell.strip() for cell in self.rows.take(slice(count)).column(column)[0].split("\n")[:-1]]

    def numbers(self, column: int) -> WrittenNumbers:
        if column not in self._columns:
            self._columns[column] = WrittenNumbers(*self.rows.column(column))
        return self._columns[column]

    def _collect(self) -> None:
        grid, shape, width = self.grid, self.shape, self.width
        check_size(0, min(width, shape.width) - 1)
        empty = grid.rows.are_empty()
        self._kept = kept = ~empty
        kept[: self.layout.start] = False
        if len(grid.rows) * width > 10**7:
            check_size(int(kept.sum()), width - 1)
        filled = reversed(np.flatnonzero(~empty))
        last = next((int(row) for row in filled if shape.tally(grid.rows[row])[0]), 0)
        skipped: list[int] = []
        recut: dict[int, Row] = {}
        begun = apart = False
        looked = -1
        for index in np.flatnonzero(kept & ~self._plainly_data(last)).tolist():
            if kept[looked + 1 : index].any():
                begun, apart = True, False
            # Whether a blank line stands between this row and the data above it.
            apart = begun and (apart or bool(empty[index - 1]))
            row, looked = grid.rows[index], index
            if is_blank(row):
                kept[index], apart = False, begun
            elif apart and index < last and self._starts_table(index):
                self._end_at(index)
                kept[index:] = False
                break
            elif self._is_remark(index, index > last, apart):
                kept[index] = False
                skipped.append(index)
            else:
                begun, apart = True, False
                if grid.separator == " " and len(row) != width:
                    recut[index] = self._recut(index)
                elif not is_blank(row[width:]):
                    raise self._uneven(index)
        self._sources = np.flatnonzero(kept)
        self.rows = grid.rows.replaced(recut).take(self._sources, width)
        if len(skipped) == 1:
            self.notes.insert(
                0, say("{place} is a comment or a remark, and was skipped.", place=grid.place(skipped[0]))
            )
        elif skipped:
            note = say_count(
                "{place} is the first of {count} comment or remark that was skipped.",
                "{place} is the first of {count} comments or remarks that were skipped.",
                len(skipped),
                place=grid.place(skipped[0]),
            )
            self.notes.insert(0, note)

    def _plainly_data(self, last: int) -> NDArray[np.bool_]:
        """The rows that need no closer look, which are nearly all. `last` has the last number."""
        rows, shape, width = self.grid.rows, self.shape, self.width
        fits = rows.widths == width if self.grid.separator == " " else rows.widths <= max(width, shape.width)
        even = self._kept & fits
        for column in range(width, shape.width):
            even &= rows.is_empty(column)
        # Most rows have a digit at the end of the column that most often has one.
        sample = [row for row in map(rows.__getitem__, shape.sample) if len(row) == shape.width]
        key = max(shape.kinds, key=lambda column: sum(row[column][-1:].isdigit() for row in sample))
        plain: NDArray[np.bool_] = even & (rows.widths == shape.width) & rows.ends_with(key, digits)
        plain &= ~rows.starts_with(0, _MARKS)
        closing = slice(max(last - 10, 0), None)
        plain[closing] &= rows.take(closing).starts_with(min(shape.kinds), digits)
        ends_in_digit = plain.copy()
        if len(others := np.flatnonzero(even & ~plain & (rows.widths > 1))):
            plain[others] = self._of_usual_kinds(rows.take(others))
        # Where the names are numbers, only a blank line tells a repeat of them from a row of data.
        names = self._names()
        for row in rows.places(names).tolist() if names else ():
            plain[row] = ends_in_digit[row] and not is_blank(rows[row - 1])
        return plain

    def _of_usual_kinds(self, rows: Rows) -> NDArray[np.bool_]:
        """For each row, whether it has only values and gaps where values belong, and is no comment."""
        wrong, written, valued = np.zeros((3, len(rows)), dtype=bool)
        for column, usual in self.shape.kinds.items():
            text = Patterned(rows.column(column)[0])
            kinds = [form_of(pattern).kind for pattern in text.patterns]
            wrong |= np.array([kind not in (usual, Kind.GAP) for kind in kinds])[text.codes]
            valued |= np.array([kind is usual for kind in kinds])[text.codes]
            written |= np.array([bool(pattern.strip()) for pattern in text.patterns])[text.codes]
        # As in `Shape.is_comment`, a full row may start with a mark where the first column is text.
        full = valued & (rows.widths == self.shape.width) & (0 not in self.shape.kinds)
        return np.asarray(written & ~wrong & (full | ~rows.starts_with(0, _MARKS + " \t")))

    def _names(self) -> Row | None:
        return None if self.layout.header.row is None else self.grid.rows[self.layout.header.row]

    def _starts_table(self, index: int) -> bool:
        row = self.grid.rows[index]
        if self.shape.is_comment(row) or row == self._names() or self.shape.tally(row)[0]:
            return False
        words = [cell for cell in row if kind_of(cell) is Kind.WORDS and not cell.strip()[:1].isdigit()]
        below = next((cells for cells in self.grid.rows[index + 1 : index + 4] if not is_blank(cells)), [])
        if self.grid.separator == " " and len(below) != len(row):
            return False
        return len(words) > 1 and self.shape.tally(row)[1] > 1 and any(map(is_value, below))

    def _end_at(self, index: int) -> None:
        self.beyond = sum(not is_blank(row) for row in self.grid.rows.take(slice(index + 1, None)))
        self.notes.append(
            say(
                "{place} starts another table, which was skipped. To read that one, give {number} as "
                "the header line.",
                place=self.grid.place(index),
                number=self.grid.numbers[index],
            )
        )

    def _is_remark(self, index: int, closing: bool, apart: bool) -> bool:
        """Comments, repeats of the names, headings and footnotes: lines that hold no data."""
        row = self.grid.rows[index]
        if self.shape.is_comment(row) or row == self._names():
            return True
        filled = [cell.strip() for cell in row if cell.strip()]
        fitting, other = self.shape.tally(row)
        words = [cell for cell in filled if kind_of(cell) is Kind.WORDS]
        if not words:
            return len(filled) == 1 and len(row) == 1 and len(filled[0]) > 3 and not is_value(filled[0])
        if len(filled) == 1:
            return bool(other) or len(row) == 1
        if self.grid.separator == " " and len(row) != self.width:
            sentence = 2 * len(words) > len(filled) and fitting <= other
            return (sentence or not fitting) and not is_value(row[0])
        prose = words[0] == filled[0] and not filled[0][0].isdigit() and bool(other)
        return prose and ((closing and not fitting) or (0 in self.shape.kinds and ": " in row[0]))

    def _recut(self, index: int) -> Row:
        for cells in self._spaced_readings(index):
            if cells and len(cells) == self.width and not self.shape.tally(cells)[1]:
                return cells
        raise self._uneven(index)

    def _spaced_readings(self, index: int) -> Sequence[Row | None]:
        """Where spaces separate the cells, words may hold spaces too, and a gap may be only spaces."""
        row, width, kinds = self.grid.rows[index], self.width, self.shape.kinds
        extra = len(row) - width
        if extra < 0:
            model = next((row for row in self.shape.sample if len(self.grid.rows[row]) == width), None)
            if model is not None and model < self.layout.start:
                model = first if (first := int(self._kept.argmax())) < index else None
            return [aligned(self.grid, index, model)]
        texts = [column for column in range(width) if column not in kinds]
        joined = [
            [*row[:column], " ".join(row[column : column + extra + 1]), *row[column + extra + 1 :]]
            for column in texts
            if column == width - 1 or not any(map(is_value, row[column : column + extra + 1]))
        ]
        closing_words = row[width].startswith(COMMENT_MARKS) or not any(map(is_value, row[width:]))
        return [*joined, row[:width] if closing_words else None]

    def _uneven(self, index: int) -> Refusal:
        fix = {
            ",": say(
                "Put quotes round any number or text that has a comma in it, and check that every column "
                "has a name."
            ),
            " ": say(
                "Write NA for each gap, and put quotes round any cell that has a space in it, and check "
                "that every column has a name."
            ),
        }.get(self.grid.separator, say("Remove the extra cells, and check that every column has a name."))
        cause = say(
            "{place} has {cells} cells, but the table has {columns} columns.",
            place=self.grid.place(index),
            cells=len(self.grid.rows[index]),
            columns=self.width,
        )
        cause += f" {fix}"
        return Question(cause, "If the names are on another line, give it with --header LINE.", "header")
