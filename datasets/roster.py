"""A class list: one student to a line, or a CSV with a heading that says where the names are."""

import csv
import io

from polyplay.core.refusal import Refusal
from polyplay.datasets.limits import MAX_BYTES
from polyplay.datasets.names import folded, tidy

# Each kind of heading, best first. A name in two parts is joined in the order of its columns.
_HEADINGS = (
    {"full name", "student name"},
    {
        "first name",
        "firstname",
        "given name",
        "first",
        "last name",
        "lastname",
        "family name",
        "last",
        "surname",
    },
    {"name", "names"},
    {"student", "students"},
)
_LONGEST_NAME = 100


def read_roster(text: str) -> list[str]:
    lines = text.strip().splitlines()
    if len(text) > MAX_BYTES or any("\0" in line for line in lines):
        raise Refusal("This roster is not a list of names in plain text. Save it as CSV UTF-8.")
    separator = next((mark for mark in "\t;" if lines and mark in lines[0]), ",")
    try:
        records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [cells for row in records if any(cells := [tidy(cell) for cell in row])]
    except csv.Error:
        raise Refusal("A line of this roster is far too long. Put one name on each line.") from None
    names = _names(rows) if rows else []
    if not names:
        raise Refusal("This roster has no names in it. Put one on each line.")
    if long := [name for name in names if len(name) > _LONGEST_NAME]:
        raise Refusal(f"“{long[0][:40]}…” is too long for a name. Put one name on each line.")
    return names


def _names(rows: list[list[str]]) -> list[str]:
    headings = [folded(cell) for cell in rows[0]]
    for kind in _HEADINGS:
        if kind.intersection(headings):
            # "Name" beside "Surname" is the other half of it.
            wanted = kind | {"name"} if "surname" in kind else kind
            columns = [index for index, heading in enumerate(headings) if heading in wanted]
            if len(headings) > 1:
                rows = [[row[index] for index in columns if index < len(row)] for row in rows]
            joiner = " " if len(headings) > 1 else ", "
            return [name for row in rows[1:] if (name := joiner.join(filter(None, row)))]
    # Two cells are taken for "Family, Given". More could be anything.
    if any(sum(map(bool, row)) > 2 for row in rows):
        raise Refusal("This roster has several columns. Head the one that holds the names with “name”.")
    return [", ".join(filter(None, row)) for row in rows]
