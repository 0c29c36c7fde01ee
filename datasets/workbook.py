"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import Mark, mark_shown
from polyplay.datasets.header import SAMPLE_ROWS, SEARCHED_ROWS, check_width, find_header, has_numbers
from polyplay.datasets.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from polyplay.datasets.names import quoted
from polyplay.datasets.sheet import Sheet, check_length

# The address of a cell that holds something. One that is only formatted closes its own tag.
_FILLED_CELL = rb'<(?:\w+:)?c\s[^>]*?\br="%s"[^>]*(?<!/)>'
_COLUMN = re.compile(_FILLED_CELL % rb"([A-Z]+)\d+")
_FAR_ROW = re.compile(_FILLED_CELL % rb"[A-Z]+(\d{5,9})")


def read_workbook(content: bytes, decimal: Mark | None) -> Sheet:
    """The first visible sheet that has numbers in it."""
    try:
        _check_size(content)
        name, rows, others = _first_sheet(content)
    except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError):
        raise Refusal("This file cannot be read as an xlsx workbook. Save it again as xlsx or CSV.") from None
    sample = _first_rows(rows)
    header = find_header(sample, "row")
    values = np.array(rows[header.start :], dtype=object).reshape(-1, len(header.cells))
    empty = values == ""
    values[empty] = np.nan
    cells = pd.DataFrame(values, dtype=object).infer_objects()
    # Among numbers, TRUE would pass for 1.
    for index in cells.columns[cells.dtypes == np.dtype(object)]:
        cells[index] = [str(cell) if isinstance(cell, bool) else cell for cell in cells[index]]
    typed = (cell for row in rows[header.start : len(sample)] for cell in row if isinstance(cell, str))
    return Sheet(
        header,
        cells,
        empty.all(axis=1),
        lambda row: f"Row {header.start + row + 1:,}",
        decimal or mark_shown(typed),
        "",
        [f"Of the workbook’s sheets, only {quoted(name)} was read."] if others else [],
    )


def _check_size(content: bytes) -> None:
    """Before any sheet is loaded, since a sheet takes memory for every cell up to its farthest one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"This workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB, which is the limit. "
                "Save the sheet you need as CSV."
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        for part in archive.namelist():
            if part.startswith("xl/worksheets/"):
                xml = archive.read(part)
                columns = max(map(_column_number, set(_COLUMN.findall(xml))), default=0)
                rows = max(map(int, _FAR_ROW.findall(xml)), default=0)
                check_width(columns)
                # Rows above the data do not count, and the exact check comes once they are known.
                check_length(min(rows, MAX_ROWS) if rows <= MAX_ROWS + SEARCHED_ROWS else rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _first_sheet(content: bytes) -> tuple[str, Sequence[Sequence[object]], bool]:
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        for name in names:
            rows = _rows_of(workbook, name)
            if any(sum(isinstance(cell, int | float) for cell in row) > 1 for row in rows):
                return name, rows, len(names) > 1
        # Numbers may have been stored as text.
        rows = _rows_of(workbook, names[0]) if names else []
        return "".join(names[:1]), rows, len(names) > 1


def _rows_of(workbook: CalamineWorkbook, name: str) -> Sequence[Sequence[object]]:
    return workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def _first_rows(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    sample, with_numbers = [], 0
    for row in rows[:SEARCHED_ROWS]:
        sample.append(
            [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        )
        with_numbers += has_numbers(sample[-1])
        if with_numbers == SAMPLE_ROWS:
            break
    return sample
