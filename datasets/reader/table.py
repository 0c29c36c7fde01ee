"""A user's file once read: named columns, from which a data set is chosen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from polyplay.core import Refusal
from polyplay.core.messages import say, say_count
from polyplay.datasets.assembly import assemble, complete_rows
from polyplay.datasets.dataset import HELD_BACK, Dataset
from polyplay.datasets.limits import MAX_LEVELS
from polyplay.datasets.names import distinct_names, find_columns, folded, listed, match_name, position, quoted
from polyplay.datasets.reader.body import Body
from polyplay.datasets.reader.cells import Kind
from polyplay.datasets.reader.columns import ColumnReader, Role
from polyplay.datasets.reader.numbers import WrittenNumbers
from polyplay.datasets.reader.options import Options, Question
from polyplay.datasets.reader.totals import Totals
from polyplay.datasets.source import EVIDENT_PAIRS

_FIRST_ROWS = 200


class Table:
    title: str
    sheet: str
    """Empty unless the file is a workbook."""
    names: tuple[str, ...]
    """Every column's name, tidied and made distinct. An empty column with no name is left out."""
    numeric_names: tuple[str, ...]
    """The columns worth offering as x or y."""
    date_names: tuple[str, ...]
    """The columns of dates or times, which can be x."""
    rows: int
    """Those that are fitted and those that are dropped."""
    has_split: bool
    """Whether a held_back column gives the file a split of its own."""
    notes: tuple[str, ...]
    """What was skipped or assumed, whichever columns are chosen."""

    def __init__(
        self,
        body: Body,
        totals: Totals,
        options: Options,
        title: str,
        sheet: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        self.body, self.totals, self._options = body, totals, options
        self.title, self.sheet, self.rows = title, sheet, len(body.rows) + body.beyond
        header, kinds = body.layout.header, body.shape.kinds
        evident = any(set(pair) <= set(map(folded, header.names)) for pair in EVIDENT_PAIRS)
        self._numbered = header.is_comment and options.header is None and not evident
        self._names = distinct_names([""] * body.width if self._numbered else header.names)
        self._file_notes = notes
        self._shown = [
            index for index in range(body.width) if header.names[index] or body.rows.column(index)[0].strip()
        ]
        self.names = tuple(self._names[index] for index in self._shown)
        self._split = next((i for i in self._shown if folded(self._names[i]) == folded(HELD_BACK)), None)
        self.has_split = self._split is not None
        offered = [(self._names[i], kinds[i]) for i in self._shown if i in kinds and i != self._split]
        self.numeric_names = tuple(name for name, kind in offered if kind is not Kind.DATE)
        self.date_names = tuple(name for name, kind in offered if kind is Kind.DATE)

        skipped = {"keep": [], "skip": sorted([*totals.sure, *totals.unclear]), None: totals.sure}[
            options.totals
        ]
        self._kept = np.ones(len(body.rows), dtype=bool)
        self._kept[list(skipped)] = False
        unnamed = say(
            "No row of names was found, so columns are numbered. {place} starts the data.",
            place=body.place(0),
        )
        self.notes = (
            *notes,
            *body.grid.notes,
            *([unnamed] if self._numbered or (header.row is None and not options.header) else header.notes),
            *body.notes,
            *self._totals_note(skipped),
        )

    @property
    def group_names(self) -> tuple[str, ...]:
        """The text columns whose first rows have few enough different values for a predictor."""
        count = min(10 * _FIRST_ROWS, len(self.body.rows))
        return tuple(
            self._names[index]
            for index in self._shown
            if index not in self.body.shape.kinds and index != self._split
            if len(set(self.body.first_cells(index, count)) - {""}) <= min(MAX_LEVELS, count - 1)
        )

    def is_index(self, name: str) -> bool:
        """Whether the column only counts the rows."""
        first = self.body.first_cells(self._names.index(name), _FIRST_ROWS)
        return any(first == [str(start + row) for row in range(len(first))] for start in (0, 1))

    def depends_on_mark(self, name: str) -> bool:
        """Whether the column has numbers such as 1,234, and nothing in it says which number that is."""
        numbers = self.body.numbers(self._names.index(name))
        settled = ("", ".") if self.body.grid.separator == "," else ("",)
        return not numbers.proven_mark and bool(
            numbers.where(lambda form: form.doubtful_mark not in settled).any()
        )

    def preview(self, count: int) -> list[list[str]]:
        """The first rows as they are read, with one cell for each of `names`. A gap is empty."""
        first = self.body.rows[: max(count, _FIRST_ROWS)]
        columns = [self._as_read([row[index] for row in first], count) for index in self._shown]
        return [list(row) for row in zip(*columns, strict=True)]

    def find(self, wanted: Sequence[str]) -> list[str]:
        """The names that a user means: by name, by the words of another header row, or by position."""
        named = [self._by_name(each) for each in wanted]
        placed = [position(each, len(self._names)) for each in wanted]
        # Where some names are numbers, "2" and "3" are both positions if "3" can only be one.
        by_place = any(name is None and place is not None for name, place in zip(named, placed, strict=True))
        found = []
        for each, name, place in zip(wanted, named, placed, strict=True):
            index = place if name is None or (by_place and place is not None) else name
            if index is None:
                raise self._unknown(each)
            found.append(self._names[index])
        return found

    def dataset(self, inputs: Sequence[str], y: str, holdout: float | None = 0.0, seed: int = 0) -> Dataset:
        """The rows that are complete in these columns.

        `holdout` is the share to hold back at random. None keeps the file's own split, if it has one.
        """
        self._check_layout()
        header, wanted = self.body.layout.header, [*inputs, y]
        *inputs, y = self.find(wanted)
        chosen = find_columns(inputs, y, self._names)
        if self._numbered and any(match_name(each, header.names) is not None for each in wanted):
            options = replace(self._options, header=self.body.grid.numbers[header.row or 0])
            named = Table(self.body, self.totals, options, self.title, self.sheet, self._file_notes)
            *inputs, y = (named._names[index] for index in chosen)
            return named.dataset(inputs, y, holdout, seed)
        roles: list[Role] = ["further x" for _ in chosen]
        roles[0], roles[-1] = "first x", "y"
        readers = [self._reader(index) for index in chosen]
        columns = [reader.read(role, chosen) for reader, role in zip(readers, roles, strict=True)]
        complete = complete_rows(columns)
        for reader, column in zip(readers, columns, strict=True):
            reader.check_codes(column, complete)
        notes = [*self.notes, *(note for reader in readers for note in reader.notes)]
        split: NDArray[np.bool_] | float | None = holdout
        if holdout is None and self._split is not None:
            split = self._own_split(self._split, complete)
            notes.append(say("The file’s held_back column chose the rows to hold back."))
        data = assemble(self.title, columns, split, seed)
        return replace(data, dropped=self.rows - len(data), notes=tuple(dict.fromkeys([*notes, *data.notes])))

    def _reader(self, index: int) -> ColumnReader:
        return ColumnReader(self.body, index, self._names[index], self._kept, self._options)

    def _check_layout(self) -> None:
        if doubt := self.body.layout.doubt:
            raise doubt
        if self.totals.unclear and self._options.totals is None:
            raise Question(
                say(
                    "{place} may be a total or a mean of the other rows, but its numbers do not settle that.",
                    place=self.body.place(self.totals.unclear[0]),
                ),
                "Say what to do with --totals skip or --totals keep.",
                "totals",
            )

    def _totals_note(self, rows: Sequence[int]) -> list[str]:
        if len(rows) == 1:
            return [
                say(
                    "{place} is a total or a mean of the other rows, and was skipped.",
                    place=self.body.place(rows[0]),
                )
            ]
        lines = ", ".join(str(self.body.line_number(row)) for row in rows[:8]) + ", …" * (len(rows) > 8)
        note = (
            say_count(
                "{count} total or summary was skipped, on line {lines}.",
                "{count} totals or summaries were skipped, on lines {lines}.",
                len(rows),
                lines=lines,
            )
            if self.body.grid.separator
            else say_count(
                "{count} total or summary was skipped, on row {lines}.",
                "{count} totals or summaries were skipped, on rows {lines}.",
                len(rows),
                lines=lines,
            )
        )
        return [note] if rows else []

    def _by_name(self, wanted: str) -> int | None:
        found, header = match_name(wanted, self._names), self.body.layout.header
        if found is not None or position(wanted, len(self._names)) is not None:
            return found
        rows = (
            row for row in (header.names, *header.others) if list(map(folded, row)).count(folded(wanted)) == 1
        )
        return next((match_name(wanted, row) for row in rows if wanted.strip()), None)

    def _unknown(self, wanted: str) -> Refusal:
        cause = say(
            "There is no column called {column}. The columns are {columns}.",
            column=quoted(wanted),
            columns=listed(self.names),
        )
        if self.body.layout.header.row == 0 and not self._numbered:
            return Refusal(cause)
        return Question(cause, "If the names are on another line, give it with --header LINE.", "header")

    def _own_split(self, index: int, complete: NDArray[np.bool_]) -> NDArray[np.bool_]:
        flags = self._reader(index).read("y", []).values
        if (wrong := complete & (flags != 0) & (flags != 1)).any():
            place = self.body.place(int(wrong.argmax()))
            raise Refusal(
                say(
                    "{place} has neither 0 nor 1 in {column}. Correct it, or choose a share to hold back.",
                    place=place,
                    column=quoted(self._names[index]),
                )
            )
        return np.asarray(flags == 1)

    def _as_read(self, cells: list[str], count: int) -> list[str]:
        numbers = WrittenNumbers.of(cells)
        mark = self._options.decimal or numbers.proven_mark
        values = numbers.values(mark or ".")
        shown = []
        for row, cell in enumerate(cells[:count]):
            form = numbers.form(row)
            plain = form.marks == (",",) or (form.doubtful_mark and mark)
            if form.kind is Kind.GAP:
                shown.append("")
            else:
                shown.append(f"{values[row]:.15g}" if plain and not np.isnan(values[row]) else cell.strip())
        return shown
