"""Rows as CSV, at full precision, in the form that the reader and the scripts take back."""

import csv
import io

import numpy as np

from polyplay.app.takeaway.model import Floats, Model, input_table
from polyplay.datasets import Dataset
from polyplay.datasets.dataset import HELD_BACK
from polyplay.datasets.names import tidy

ROWS_FILE = "polyplay-rows.csv"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def data_csv(data: Dataset) -> str:
    """The inputs, y and held_back."""
    return _csv(data, {})


def rows_csv(model: Model, data: Dataset) -> str:
    """The inputs, y, held_back, the fitted value and the miss."""
    fitted = model.fit(data)(input_table(data))
    return _csv(data, {"fitted": fitted, "miss": data.y.values - fitted})


def _csv(data: Dataset, more: dict[str, Floats]) -> str:
    measured = (*data.inputs, data.y)
    columns = [*(column.values for column in measured), data.held.astype(int), *more.values()]
    names = [*(_as_text(column.name) for column in measured), HELD_BACK, *more]
    written = io.StringIO()
    # A spreadsheet that splits on semicolons would otherwise find a formula in the middle of a name.
    quoting = csv.QUOTE_ALL if ";" in "".join(names) else csv.QUOTE_MINIMAL
    csv.writer(written, lineterminator="\n", quoting=quoting).writerow(names)  # type: ignore[arg-type]
    csv.writer(written, lineterminator="\n").writerows(zip(*map(np.ndarray.tolist, columns), strict=True))
    return written.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    name = tidy(name)
    return "'" + name if name.startswith(_FORMULA_STARTS) else name
