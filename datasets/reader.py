"""Reading a user's file or pasted cells."""

from charset_normalizer import from_bytes

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import Mark
from polyplay.datasets.delimited import read_delimited
from polyplay.datasets.limits import MAX_BYTES
from polyplay.datasets.names import tidy
from polyplay.datasets.table import Table
from polyplay.datasets.workbook import read_workbook

__all__ = ["Table", "read_table"]

# A table of numbers has too few letters to tell one legacy code page from another, so only one is offered.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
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
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if decoded is None:
        raise Refusal("This file is neither text nor an xlsx workbook. Save it as CSV UTF-8 or as xlsx.")
    notes = []
    if not decoded.encoding.startswith(("utf", "ascii")):
        notes.append("The text was read as Western European. If names look wrong, save the file as UTF-8.")
    return Table(read_delimited(str(decoded), decimal), tidy(filename), decimal, notes)
