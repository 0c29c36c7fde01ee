"""A class list: one student to a line, or a table such as a gradebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polyplay.core.refusal import Refusal
from polyplay.datasets.names import folded, quoted, tidy
from polyplay.datasets.reader.cells import Kind, kind_of
from polyplay.datasets.reader.file import File
from polyplay.datasets.reader.rows import Row
from polyplay.datasets.reader.totals import SUMMARY

_FIRST = r"(first|given|fore) ?(names?)?|vorname|prénom|nombres?|名"
_LAST = r"(last|family|sur) ?(names?)?|nachname|nom de famille|apellidos?|apellido\(s\)|姓"
_NAME = r"names?|nom|nombres?|naam|nome|姓名|氏名"
# Each kind of heading, best first.
_WHOLE = (
    r"(full|student|student's|display) ?name|nombre completo",
    _NAME,
    r"students?|pupil|estudiante|alumno|学生",
)
_ID = re.compile(
    r"((student|user|sis user|org defined) ?)?(id|number|no\.?)( number)?"
    r"|orgdefinedid|matrikelnummer|número de id|学号"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
# The rows that gradebooks add to their lists of students.
_NOT_STUDENTS = {"points possible", "student, test", "test student", "overall average"}
_LONGEST_NAME = 100
_SEARCHED_ROWS = 20


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    email: str = ""


def read_roster(content: bytes, filename: str) -> list[Student]:
    file = File(content, filename)
    sheets = [_rows(file, sheet) for sheet in file.sheets or [""]]
    # A cover sheet may have the course's name under Name, but little else.
    headed = [rows for rows in sheets if _heading_row(rows) is not None]
    rows = next((rows for rows in headed if len(rows) > 2), max(headed or sheets, key=len))
    if any("\0" in cell for row in file.grid(file.sheets[0] if file.sheets else "").rows for cell in row):
        raise Refusal("This roster is not a list of names in plain text. Save it as CSV UTF-8.")
    heading = _heading_row(rows)
    students = _unheaded(rows) if heading is None else _headed(rows[heading], rows[heading + 1 :])
    students = [each for each in students if each.name and folded(each.name) not in _NOT_STUDENTS]
    students = [each for each in students if not SUMMARY.fullmatch(each.name)]
    if not students:
        raise Refusal("This roster has no names in it. Put one on each line.")
    if long := [each.name for each in students if len(each.name) > _LONGEST_NAME]:
        raise Refusal(f"{quoted(long[0])} is too long for a name. Put one name on each line.")
    return students


def _rows(file: File, sheet: str) -> list[Row]:
    rows = ([tidy(cell) for cell in row] for row in file.grid(sheet, spaces=False).rows)
    return [row for row in rows if any(row) and not row[0].startswith(("# ", "sep="))]


def _matching(headings: Row, pattern: str | re.Pattern[str]) -> list[int]:
    return [index for index, heading in enumerate(headings) if re.fullmatch(pattern, folded(heading))]


def _name_columns(headings: Row) -> list[int]:
    """A name in two parts is joined in the order of its columns."""
    full, name, student = (_matching(headings, pattern) for pattern in _WHOLE)
    parts = _matching(headings, f"{_FIRST}|{_LAST}")
    # "Name" beside "Surname" is the other half of it.
    return full[:1] or (sorted({*parts, *name}) if len(parts) == 1 else parts) or name[:1] or student[:1]


def _heading_row(rows: Sequence[Row]) -> int | None:
    """The fullest, since a line above it may say “Name, Statistics 101”."""
    headings = (index for index, row in enumerate(rows[:_SEARCHED_ROWS]) if _name_columns(row))
    return max(headings, key=lambda index: sum(map(bool, rows[index])), default=None)


def _headed(headings: Row, rows: Sequence[Row]) -> list[Student]:
    if len(headings) == 1:
        return [Student(", ".join(filter(None, row))) for row in rows]
    rows = [row + [""] * (len(headings) - len(row)) for row in rows if row != headings]
    names = _name_columns(headings)
    ids = [index for index in _matching(headings, _ID) if any(row[index] for row in rows)]
    # A column headed No. or Number may only count the rows.
    ids.sort(key=lambda index: folded(headings[index]) in ("no", "no.", "number"))
    # Above the first student, a gradebook may describe its columns, in a row that identifies nobody.
    known = [
        i for i in range(len(headings)) if i not in names and rows[1:] and all(row[i] for row in rows[2:])
    ]
    known = [i for i in known if i in ids or kind_of(rows[-1][i]) is Kind.WORDS]
    while (
        len(known) > 2
        and len(rows) > 2
        and not any(rows[0][i] for i in known if i in ids or "(" not in rows[0][i])
    ):
        rows = rows[1:]
    return [
        Student(
            " ".join(filter(None, (row[i] for i in names))),
            row[ids[0]].lstrip("#") if ids else "",
            _email(row),
        )
        for row in rows
    ]


def _unheaded(rows: Sequence[Row]) -> list[Student]:
    if len(rows) > 1 and _is_title(rows[0], rows[1:]):
        rows = rows[1:]
    students = []
    for row in rows:
        cells = [cell for cell in row if cell and not _EMAIL.fullmatch(cell)]
        ids = [cell for cell in cells if len(cells) > 1 and re.fullmatch(r"\S*\d\S*", cell)]
        words = [cell for cell in cells if cell not in ids]
        # Two cells are taken for "Family, Given". More could be anything.
        if len(cells) > 2:
            raise Refusal("This roster has several columns. Head the one that holds the names with “name”.")
        students.append(
            Student(", ".join(words or ids) or _email(row), ids[0] if ids and words else "", _email(row))
        )
    return students


def _is_title(row: Row, others: Sequence[Row]) -> bool:
    """A line such as "Statistics 101" or "Tuesday group:", above lines that are not, or unknown headings."""

    def odd(cells: Row) -> bool:
        return bool(re.search(r"\d|:", " ".join(cells)))

    alone = sum(map(bool, row)) == 1 and all(sum(map(bool, other)) > 1 for other in others)
    headings = len(others) > 1 and all(row) and len(row) > 1 and not (odd(row) or _email(row))
    headings &= all(len(other) == len(row) and (odd(other) or _email(other)) for other in others)
    return headings or (odd(row) and (alone or not any(map(odd, others))))


def _email(row: Row) -> str:
    return next(filter(_EMAIL.fullmatch, row), "")
