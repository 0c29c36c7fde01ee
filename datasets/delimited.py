"""CSV, TSV and pasted cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import GAPS, Mark, is_number, mark_shown
from polyplay.datasets.header import SAMPLE_ROWS, SEARCHED_ROWS, Header, check_width, find_header, has_numbers
from polyplay.datasets.limits import MAX_CELLS, MAX_ROWS
from polyplay.datasets.sheet import Sheet, check_length, too_many_rows

# In order of preference, for when two of them find as many numbers.
_SEPARATORS = "\t;,| "
_SNIFFED_LINES = 12
_SNIFFED_LENGTH = 2000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_DIGIT = re.compile(r"\d")
_ERRORS = "|".join(re.escape(gap[1:]) for gap in GAPS if gap.startswith("#"))


def read_delimited(text: str, decimal: Mark | None) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    try:
        separator = _find_separator(text)
        rows, ends = _first_rows(text, separator)
        header = find_header(rows, "line")
        skipped = ends[header.start - 1] if header.start else 0
        body = _without_comments(text.split("\n", skipped)[-1], header).rstrip(f"\n {separator}")
        rows = rows[header.start :]
        mark = decimal or mark_shown(
            row[index] for row in rows for index in sorted(header.numeric) if index < len(row)
        )
        width = max(map(len, [header.cells, *rows]))
        cells = _parse(body, separator, width, mark, skipped)
        place = partial(_place, body, separator, skipped)
        _check_lengths(body, separator, skipped, cells, len(header.cells))
    except csv.Error:
        raise _open_quote() from None
    cells = cells.iloc[:, : len(header.cells)]
    # Two stray quotation marks look just like one cell of several lines, and swallow the rows between.
    joined = body.count("\n") + 1 - len(cells) if '"' in body else 0
    notes = [f"Quoted cells run over {joined:,} line breaks, which were not read as new rows."] * (joined > 0)
    return Sheet(header, cells, _blank_rows(body, separator, cells), place, mark, separator, notes)


def _records(text: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row, with the number of the line on which it ends."""
    lines = (line[0] for line in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((row, reader.line_num) for row in reader)


def _find_separator(text: str) -> str:
    """The one that cuts the most numbers out of the last of the first lines, which are past any titles."""
    lines = (line[0] for line in islice(_LINE.finditer(text), SEARCHED_ROWS))
    sample = list(islice(filter(_DIGIT.search, lines), SAMPLE_ROWS))
    sample = ([line for line in sample if not line.startswith("#")] or sample)[-_SNIFFED_LINES:]

    def merit(separator: str) -> tuple[bool, int]:
        lines = [line[:_SNIFFED_LENGTH] for line in sample if separator in line]
        rows = [row for line in lines for row, _ in _records(line, separator)]
        split = [row for row in rows if len(row) > 1]
        numbers = [cell for row in split for cell in row if is_number(cell) and not cell.endswith(",")]
        if not numbers or 2 * len(split) < len(sample):
            return False, 0
        # Commas and spaces also stand inside numbers and text, so they count only when nothing else does.
        if separator == " ":
            return False, len(numbers) * (2 * len(numbers) >= sum(map(len, split)))
        return separator != "," and len(numbers) > len(split), len(numbers)

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[1] else ","


def _first_rows(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    rows, ends, with_numbers = [], [], 0
    for row, end in islice(_records(text, separator), SEARCHED_ROWS):
        # A separator at the end of a line makes no column.
        check_width(len(row) - (row[-1:] == [""]))
        rows.append(row)
        ends.append(end)
        with_numbers += has_numbers(row) and not row[0].startswith("#")
        if with_numbers == SAMPLE_ROWS:
            break
    if separator == " ":
        rows = [row[1:] if row[:1] == ["#"] and not has_numbers(row) else row for row in rows]
    return rows, ends


def _without_comments(body: str, header: Header) -> str:
    """Comment lines and code fences become blank, which keeps the line numbers."""
    if "#" not in body and "`" not in body:
        return body
    # Where the first column is text, #1 or #fff may be a value.
    comment = f"#(?!{_ERRORS})" if 0 in header.numeric else "# "
    return re.sub(rf"(?m)^(?:{comment}|```).*", "", body)


def _parse(body: str, separator: str, width: int, mark: Mark | None, skipped: int) -> pd.DataFrame:
    # Twice the limit leaves room for a blank line after every row.
    most = min(2 * MAX_ROWS, MAX_CELLS // width) + 1
    undecided = mark is None and separator != "," and "." in body
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=separator,
            names=range(width),
            header=None,
            nrows=most,
            decimal=mark if mark and mark != separator else ".",
            dtype=object if undecided or mark == separator else None,
            na_values=list(GAPS),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
    except pd.errors.ParserError:
        for row, end in _records(body, separator):
            if len(row) > width:
                raise _uneven(skipped + end, len(row), width, separator) from None
        raise _open_quote() from None
    if len(cells) == most:
        check_length(min(most, MAX_ROWS), width)
        raise too_many_rows()
    return cells


def _check_lengths(body: str, separator: str, skipped: int, cells: pd.DataFrame, width: int) -> None:
    """A row with a cell too many has slipped sideways. So has one with too few, if spaces part the cells."""
    too_long = cells.iloc[:, width:].notna().to_numpy().any()
    maybe_short = separator == " " and cells[width - 1].isna().any()
    if too_long or maybe_short:
        filled = width - int(cells[width - 1].isna().all())
        for row, end in _records(body, separator):
            if "".join(row[width:]).strip() or (maybe_short and 0 < sum(map(bool, row)) < filled):
                raise _uneven(skipped + end, len(row), width, separator)


def _blank_rows(body: str, separator: str, cells: pd.DataFrame) -> NDArray[np.bool_]:
    """A row of NA is a row with gaps, and a row of nothing is no row, but pandas reads both alike."""
    blank = np.array(cells.isna().to_numpy().all(axis=1))
    if blank.any() and len(lines := body.split("\n")) == len(cells):
        blank[blank] = [not lines[row].strip(f'\t "{separator}') for row in np.flatnonzero(blank)]
    return blank


def _place(body: str, separator: str, skipped: int, row: int) -> str:
    try:
        _, end = next(islice(_records(body, separator), row, None))
    except (csv.Error, StopIteration):
        end = row + 1
    return f"Line {skipped + end:,}"


def _uneven(line: int, cells: int, width: int, separator: str) -> Refusal:
    fix = {
        ",": "Put quotes round any number or text that has a comma in it",
        " ": "Write NA for each gap, and put quotes round any cell that has a space in it",
    }.get(separator, "Remove the extra cells")
    return Refusal(
        f"Line {line:,} has {cells} cells, but the table has {width} columns. "
        f"{fix}, and check that every column has a name."
    )


def _open_quote() -> Refusal:
    return Refusal('A cell opens a quotation mark (") that never closes, or is far too long. Mend that cell.')
