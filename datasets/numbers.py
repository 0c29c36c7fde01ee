"""One column of a sheet as numbers, or the reason why it is not."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import (
    GAPS,
    Mark,
    is_ambiguous,
    is_number,
    mark_shown,
    split_symbol,
    to_number,
    to_numbers,
)
from polyplay.datasets.limits import MAX_MAGNITUDE
from polyplay.datasets.names import quoted
from polyplay.datasets.sheet import Sheet


def column_numbers(
    cells: "pd.Series[float]", name: str, sheet: Sheet, stated: Mark | None
) -> tuple[NDArray[np.float64], str]:
    """The values, with NaN for each gap, and the currency or percent sign that they carry."""

    def refusal(position: int, problem: str) -> Refusal:
        cell = quoted(str(cells.iloc[position]))
        return Refusal(f"{sheet.place(cells.index[position])} has {cell} in {quoted(name)}, {problem}")

    if cells.dtype.kind in "fiu":
        values, symbol = np.asarray(cells, dtype=np.float64), ""
    else:
        values, symbol = _all_at_once(cells, sheet) or _cell_by_cell(cells, sheet, stated, refusal)
    sizes = np.nan_to_num(np.abs(values), nan=0, posinf=np.inf)
    largest = int(sizes.argmax())
    if np.isinf(sizes[largest]):
        raise refusal(largest, "which is not a finite number. Correct it, or empty the cell to drop the row.")
    if sizes[largest] and not 1 / MAX_MAGNITUDE <= sizes[largest] <= MAX_MAGNITUDE:
        size = "large" if sizes[largest] > 1 else "small"
        raise refusal(largest, f"which is too {size} to square. Change the column’s unit.")
    return values, symbol


def _all_at_once(cells: "pd.Series[float]", sheet: Sheet) -> tuple[NDArray[np.float64], str] | None:
    """The quick way, for text that is all numbers under the file's mark, such as 1,234.5."""
    # A workbook mixes text with real numbers, whose point is not the file's mark.
    if not (sheet.separator and sheet.mark):
        return None
    filled = cells.notna().to_numpy()
    numbers = to_numbers(cells.to_numpy(dtype=object)[filled].tolist(), sheet.mark)
    if numbers is None:
        return None
    values = np.full(len(cells), np.nan)
    values[filled] = numbers
    return values, ""


def _cell_by_cell(
    cells: "pd.Series[float]", sheet: Sheet, stated: Mark | None, refusal: Callable[[int, str], Refusal]
) -> tuple[NDArray[np.float64], str]:
    # Each different cell is read once. A gap's code is −1, which picks the NaN left at the end.
    codes, different = pd.factorize(cells.to_numpy(dtype=object))
    values = np.full(len(different) + 1, np.nan)
    written: dict[int, tuple[str, str]] = {}
    for code, cell in enumerate(different):
        if isinstance(cell, float):
            values[code] = cell
        elif (parts := split_symbol(str(cell)))[0] not in GAPS:
            written[code] = parts

    def refuse(code: int, problem: str) -> Refusal:
        return refusal(int((codes == code).argmax()), problem)

    texts = [digits for digits, _ in written.values()]
    mark = stated or mark_shown(texts) or sheet.mark or _usual_mark(texts, sheet.separator)
    symbols = Counter(symbol for _, symbol in written.values())
    usual_symbol = symbols.most_common(1)[0][0] if symbols else ""
    for code, (digits, symbol) in written.items():
        if mark is None and is_ambiguous(digits):
            raise refuse(
                code,
                "where the mark could be a decimal mark or a thousands separator. Save the file without "
                "thousands separators and with other than three decimals, or say which mark is the decimal "
                "one: under Decimal mark in the app, or with --decimal point or --decimal comma.",
            )
        value = to_number(digits, mark or ".")
        if value is None and is_number(digits):
            usual = "comma" if mark == "," else "point"
            raise refuse(code, f"but the column is read with a decimal {usual}. Write its numbers alike.")
        if value is None:
            raise refuse(
                code,
                "which is not a number. Correct it, empty the cell to drop the row, or use another column.",
            )
        if symbol != usual_symbol:
            raise refuse(code, "whose unit differs from the rest of the column. Write its numbers alike.")
        values[code] = value
    return values[codes], usual_symbol


def _usual_mark(texts: list[str], separator: str) -> Mark | None:
    """For a column in which nothing proves the mark, in a file in which nothing does either."""
    if separator == ",":
        return "."
    # Beside 1.234, a bare 987 hints at thousands. Without one, three decimals are by far the likelier.
    if separator != ";" and all("." in text for text in texts):
        return "."
    return None
