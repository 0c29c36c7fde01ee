"""CSV, TSV and pasted cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat
from operator import add

import numpy as np

from polyplay.core.messages import say, say_count
from polyplay.core.refusal import Refusal
from polyplay.datasets.limits import MAX_ROWS
from polyplay.datasets.reader.cells import Kind, is_value, kind_of
from polyplay.datasets.reader.grid import COMMENT_MARKS, SEARCHED_ROWS, Grid, check_size, is_blank
from polyplay.datasets.reader.rows import Row, Rows, packable

DELIMITERS = ("\t", ";", ",", "|")
# Beside any run of spaces: the same but for the one inside a timestamp, and runs of two or more.
_STAMPED, _WIDE = "timestamp", "  "
_SEPARATORS = (*DELIMITERS, " ", _STAMPED, _WIDE)
_TIMESTAMP = re.compile(r"(?<!\S)\d+[-/.]\d+[-/.]\d+ \d+:\d\d\S*")
_WIDE_SPACE = re.compile(r"\s{2,}|\t")
_CLOSING_COMMENT = re.compile(r'(?<=\d)\s+# [^\W\d][^"]*$')
_DIGIT = re.compile(r"\d")
_SNIFFED_LINES = 200
_JUDGED_ROWS = 20
_SNIFFED_LENGTH = 2000
_END = "\0end"
# Room for a blank line or two after every row.
_MOST_LINES = 4 * MAX_ROWS


def read_delimited(text: str, notes: Sequence[str] = (), spaces: bool = True) -> Grid:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n").lstrip("\ufeff")
    text = packable(text)
    lines = text.rstrip("\n\x1a\0").split("\n", _MOST_LINES)
    if len(lines) > _MOST_LINES and lines.pop().strip(" \t\n,;"):
        check_size(_MOST_LINES, 1)
    sample = _sample(lines)
    separator = max(_SEPARATORS if spaces else DELIMITERS, key=lambda separator: _merit(sample, separator))
    if not any(_merit(sample, separator)):
        separator = ","
    try:
        rows = Rows.cut([*lines, _END], separator) if _is_plain(text, separator) else None
        if rows is None or rows.longest_cell() > csv.field_size_limit():
            rows = Rows.of(_split(lines, separator))
    except csv.Error:
        raise Refusal(
            say('A cell opens a quotation mark (") that never closes, or is far too long. Correct that cell.')
        ) from None
    numbers: Sequence[int] = range(1, len(rows) + 1)
    if len(rows) <= len(lines):
        numbers = (np.arange(1, len(rows) + 1) + rows.line_breaks()).tolist()
    if rows[-1] != [_END]:
        raise Refusal(
            say(
                'Line {number:,} opens a quotation mark (") that never closes. Correct that cell.',
                number=numbers[-1],
            )
        )
    rows = rows.take(slice(-1))
    # Two stray quotation marks look just like one cell of several lines, and swallow the rows between.
    if joined := len(lines) - len(rows):
        note = say_count(
            "Quoted cells run over {count} line break, where no new row was started.",
            "Quoted cells run over {count} line breaks, where no new row was started.",
            joined,
        )
        notes = [*notes, note]
    return Grid(rows, numbers[:-1], separator if separator in DELIMITERS else " ", lines, notes)


def _is_plain(text: str, separator: str) -> bool:
    """Whether `csv` would only cut at every separator, with no quotation or padding to mind."""
    padded = " " in text and (text[0] == " " or "\n " in text or separator + " " in text)
    return separator in DELIMITERS and not padded and '"' not in text


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The last row is `_END`, unless a quotation swallowed it."""
    if separator not in DELIMITERS:
        lines = (
            _CLOSING_COMMENT.sub("", line) if "#" in line and "#" in line[1:] else line for line in lines
        )
    if separator == _WIDE:
        lines = (_WIDE_SPACE.sub("\t", line.strip()) for line in lines)
    elif separator not in DELIMITERS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    if separator == _STAMPED:
        lines = (_TIMESTAMP.sub(r'"\g<0>"', line) for line in lines)
    rest, opening = chain(lines, [_END]), []
    for line in rest:
        is_comment = not line or line.startswith(COMMENT_MARKS)
        # A lone quotation mark in the opening comments opens nothing.
        opening.append(line.replace('"', "") if is_comment and line.count('"') % 2 else line)
        if not is_comment:
            break
    ended = map(add, chain(opening, rest), repeat("\n"))
    delimiter = {_WIDE: "\t", _STAMPED: " "}.get(separator, separator)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True)


def _sample(lines: Sequence[str]) -> list[str]:
    """The first lines, down to well past any titles."""
    with_digits = (
        index
        for index, line in enumerate(lines[:SEARCHED_ROWS])
        if not line.startswith(COMMENT_MARKS) and _DIGIT.search(line)
    )
    ends = list(islice(with_digits, _SNIFFED_LINES))
    end = ends[-1] + 1 if len(ends) == _SNIFFED_LINES else SEARCHED_ROWS
    return [
        line if len(line) <= _SNIFFED_LENGTH else line[:_SNIFFED_LENGTH].replace('"', "")
        for line in lines[:end]
    ]


def _merit(lines: Sequence[str], separator: str) -> tuple[int, ...]:
    """How well a separator cuts the lines into a table. The earlier tests outweigh the later."""
    rows: list[Row] = []
    with suppress(csv.Error):
        rows = [row for row in _split(lines, separator) if row != [_END] and not is_blank(row)]
    plain = [row for row in rows if not row[0].startswith(COMMENT_MARKS)]
    body = [row for row in plain if _DIGIT.search("".join(row))] or rows
    widths = Counter(len(row) for row in body if len(row) > 1)
    if not widths:
        return False, False, False, False, False, 0
    width = widths.most_common(1)[0][0]
    judged = [row for row in body if len(row) == width]
    first = rows.index(judged[0])
    judged = judged[len(judged) // 2 :][:_JUDGED_ROWS]
    # A number that ends in a comma was cut at the space of ", ".
    kinds = [Kind.WORDS if cell.endswith(",") else kind_of(cell) for row in judged for cell in row]
    values = len(kinds) - kinds.count(Kind.WORDS) - kinds.count(Kind.GAP)
    most = max(sum(map(is_value, row)) for row in judged)
    named = any(
        len(row) == width and sum(map(is_value, row)) < most for row in rows[max(first - 2, 0) : first + 1]
    )
    # Commas and spaces also stand inside numbers and text, so they count for less than the others.
    spaces = separator not in DELIMITERS
    pure = Kind.WORDS not in kinds and 2 * widths[width] >= len(body)
    return (
        values >= len(judged) / 2 and 2 * widths.total() >= len(body),
        pure + (pure and (named or not spaces)),
        named and (pure or not spaces),
        separator in "\t;|",
        named and widths[width] == widths.total(),
        values * widths[width] // len(judged) // (2 if spaces else 1),
    )
