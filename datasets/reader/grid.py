"""A file or a sheet as rows of text, before anything is known of the table in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from polyplay.core.messages import say
from polyplay.core.refusal import Refusal
from polyplay.datasets.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from polyplay.datasets.reader.cells import Kind, kind_of
from polyplay.datasets.reader.rows import Row, Rows

SEARCHED_ROWS = 2000
"""How far down a table may start."""
COMMENT_MARKS = ("#", "%", "//", "```")


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Rows
    numbers: Sequence[int]
    """The line on which each row starts, from 1."""
    separator: str = ""
    """A space for any run of spaces and tabs. Empty for a workbook."""
    lines: Sequence[str] = ()
    """A text file's lines, as written."""
    notes: Sequence[str] = ()

    @property
    def heading(self) -> str:
        return say("Line") if self.separator else say("Row")

    def place(self, row: int) -> str:
        return self.place_of(self.numbers[row])

    def place_of(self, number: int) -> str:
        """A name, which starts a sentence or follows a colon."""
        return (
            say("Line {number:,}", number=number) if self.separator else say("Row {number:,}", number=number)
        )

    def line(self, row: int) -> str:
        return self.lines[self.numbers[row] - 1] if self.lines else ""


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def is_marked(row: Row) -> bool:
    """Whether it starts as a comment does. #N/A and %5 do not."""
    first = row[0].strip() if row else ""
    return first.startswith(COMMENT_MARKS) and (first in COMMENT_MARKS or kind_of(first) is Kind.WORDS)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            say(
                "This table has {columns:,} columns, and the limit is {limit}. Keep the ones you need.",
                columns=columns,
                limit=MAX_COLUMNS,
            )
        )
    if rows > MAX_ROWS:
        raise Refusal(
            say(
                "This table has more than {limit:,} rows, which is the limit. Use a sample of them.",
                limit=MAX_ROWS,
            )
        )
    if rows * columns > MAX_CELLS:
        raise Refusal(
            say(
                "This table spans more than {limit:,} cells, which is the limit. Keep the rows and "
                "columns you need.",
                limit=MAX_CELLS,
            )
        )
