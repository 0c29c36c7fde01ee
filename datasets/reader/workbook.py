"""Excel workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from polyplay.core.messages import say
from polyplay.core.refusal import Refusal
from polyplay.datasets.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from polyplay.datasets.reader.grid import SEARCHED_ROWS, Grid, check_size
from polyplay.datasets.reader.rows import Rows, packable

_NUMBERS = (float, int)
# The address of a cell that holds something. One that is only formatted closes its own tag.
_FILLED_CELL = rb'<(?:\w+:)?c\s[^>]*?\br="%s"[^>]*(?<!/)>'
_COLUMN = re.compile(_FILLED_CELL % rb"([A-Z]+)\d+")
_FAR_ROW = re.compile(_FILLED_CELL % rb"[A-Z]+(\d{5,9})")
# A sheet with no address past column Z or row 199,999 is within every limit, and this search is quicker.
_FAR_ADDRESS = re.compile(rb'r="[A-Z](?:[A-Z]|[2-9]\d{5}|\d{7})')


def sheet_names(content: bytes) -> tuple[str, ...]:
    """Those of the visible sheets."""
    with _refusing_damage():
        _check_size(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return tuple(
                sheet.name
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            )


def read_sheet(content: bytes, name: str) -> Grid:
    with _refusing_damage(), CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    stored = np.frombuffer(bytes([type(cell) in _NUMBERS for cell in chain.from_iterable(cells)]), bool)
    rows = (
        [repr(cell).removesuffix(".0") if type(cell) in _NUMBERS else _text(cell) for cell in row]
        for row in cells
    )
    return Grid(Rows.of(rows, stored), range(1, len(cells) + 1))


def _text(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(cell, datetime.timedelta(hours=1))
        return f"{hours}:{str(rest).partition(':')[2]}"
    return packable(str(cell))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError):
        raise Refusal(
            say("This file cannot be read as an xlsx workbook. Save it again as xlsx or CSV.")
        ) from None


def _check_size(content: bytes) -> None:
    """Before any sheet is loaded, since a sheet takes memory for every cell up to its farthest one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                say(
                    "This workbook unpacks to more than {limit} MB, which is the limit. Save the sheet "
                    "you need as CSV.",
                    limit=MAX_UNPACKED_BYTES // 2**20,
                )
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        for part in archive.namelist():
            if part.startswith("xl/worksheets/") and _FAR_ADDRESS.search(xml := archive.read(part)):
                columns = max(map(_column_number, set(_COLUMN.findall(xml))), default=0)
                rows = max(map(int, _FAR_ROW.findall(xml)), default=0)
                # Rows above the data do not count, and the exact check comes once they are known.
                check_size(min(rows, MAX_ROWS) if rows <= MAX_ROWS + SEARCHED_ROWS else rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
