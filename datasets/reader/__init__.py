"""Reading a user's file or pasted cells: the right numbers, or a question that an option settles.

Bytes become a `Grid` of text (`decoding`, `delimited`, `workbook`, `rows`). The shape of its first rows
gives the `Layout` (`layout`, `header`), and that picks out the `Body` of data (`body`). A `Table` turns the
chosen columns into numbers (`numbers`, `moments`), less any totals (`totals`) and codes for a gap (`codes`).
"""

from typing import Any

from polyplay.datasets.reader.cells import Mark
from polyplay.datasets.reader.file import File
from polyplay.datasets.reader.options import Options, Question
from polyplay.datasets.reader.roster import Student, read_roster
from polyplay.datasets.reader.table import Table

__all__ = ["File", "Options", "Question", "Student", "Table", "read_roster", "read_table"]


def read_table(content: bytes, filename: str, decimal: Mark | None = None, **options: Any) -> Table:
    """CSV, TSV, xlsx or pasted cells, told apart by their content. `filename` is only the table's title.

    `decimal` and the further keywords are those of `Options`.
    """
    return File(content, filename).table(Options(decimal=decimal, **options))
