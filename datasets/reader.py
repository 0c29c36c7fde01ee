"""Reading a user's file or pasted cells."""

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import Mark
from polyplay.datasets.decoding import decode
from polyplay.datasets.delimited import read_delimited
from polyplay.datasets.limits import MAX_BYTES
from polyplay.datasets.names import tidy
from polyplay.datasets.table import Table
from polyplay.datasets.workbook import read_workbook

__all__ = ["Table", "read_table"]

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_table(content: bytes, filename: str, decimal: Mark | None = None) -> Table:
    """CSV, TSV, xlsx or pasted cells, told apart by their content. `filename` is only the table's title.

    `decimal` states the decimal mark, for a file in which 1.234 could be either of two numbers.
    """
    if len(content) > MAX_BYTES:
        raise Refusal(
            f"This file is larger than {MAX_BYTES // 2**20} MB, which is the limit. "
            "Keep the columns you need, or a sample of the rows."
        )
    if not content.strip():
        raise Refusal("This file is empty. It needs a column of numbers for x and another for y.")
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise Refusal("This is an old xls workbook, or one with a password. Save it as plain xlsx or CSV.")
    if content.startswith(_ZIP):
        return Table(read_workbook(content, decimal), tidy(filename), decimal)
    text, notes = decode(content)
    return Table(read_delimited(text, decimal), tidy(filename), decimal, notes)
