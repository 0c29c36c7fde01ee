"""The cells of a file below its header, as either kind of file delivers them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyplay.core.refusal import Refusal
from polyplay.datasets.cells import Mark
from polyplay.datasets.header import Header
from polyplay.datasets.limits import MAX_CELLS, MAX_ROWS


@dataclass(frozen=True, eq=False)
class Sheet:
    header: Header
    cells: pd.DataFrame
    """Numbers, text, and NaN for a gap. Columns are numbered from 0, and rows from the first of data."""
    blank: NDArray[np.bool_]
    """True for each row in which nothing at all is written."""
    place: Callable[[int], str]
    """Where the user will find a row of `cells`: "Line 12"."""
    mark: Mark | None
    """The decimal mark that the file as a whole shows, or that the user stated."""
    separator: str
    """Empty for a workbook."""
    notes: list[str]


def check_length(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    if rows * columns > MAX_CELLS:
        raise Refusal(
            f"This table spans more than {MAX_CELLS:,} cells, which is the limit. "
            "Keep the rows and columns you need."
        )


def too_many_rows() -> Refusal:
    return Refusal(f"This table has more than {MAX_ROWS:,} rows, which is the limit. Use a sample of them.")
