"""The shape of a table's body: how wide it is, and what each column holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from polyplay.datasets.limits import MAX_COLUMNS
from polyplay.datasets.reader.cells import Kind, is_value, kind_of
from polyplay.datasets.reader.grid import SEARCHED_ROWS, Grid, check_size, is_marked
from polyplay.datasets.reader.rows import Row

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 10_000


@dataclass(frozen=True)
class Shape:
    width: int
    kinds: dict[int, Kind]
    """For each column that holds mostly values rather than words, their kind."""
    sample: Sequence[int]
    """The first rows that have values in them."""

    def tally(self, row: Row) -> tuple[int, int]:
        """Where values belong, how many cells are of the column's kind, and how many are something else."""
        found = [(kind_of(row[index]), kind) for index, kind in self.kinds.items() if index < len(row)]
        fitting = sum(actual is usual for actual, usual in found)
        return fitting, sum(actual is not Kind.GAP for actual, _ in found) - fitting

    def is_comment(self, row: Row) -> bool:
        """Where the first column is text, a full row of data may start with #2 or #fff."""
        if not is_marked(row):
            return False
        fitting, other = self.tally(row)
        return 0 in self.kinds or len(row) != self.width or not fitting or other > 0


def find_shape(grid: Grid, top: int = 0) -> Shape | None:
    """From the rows at and below `top`. None if they have no values."""
    rows = grid.rows
    searched = range(top, min(top + SEARCHED_ROWS, len(rows)))
    widths = rows.widths[top : searched.stop]
    by_width = (rows[top + index] for index in np.argsort(-widths, kind="stable").tolist())
    widest = next((len(row) for row in by_width if not is_marked(row)), 1)
    if grid.separator != " ":
        # A separator at the end of a line makes no column.
        too_wide = (rows[index] for index in (top + np.flatnonzero(widths > MAX_COLUMNS)).tolist())
        check_size(0, max((len(row) - (row[-1] == "") for row in too_wide), default=0))
    enough = max(_SAMPLE_CELLS // max(widest, 1), 60)
    sample: list[int] = []
    for marked in (False, True):
        valued = (i for i in searched if is_marked(rows[i]) == marked and any(map(is_value, rows[i])))
        sample = sample or list(islice(valued, min(enough, _SAMPLE_ROWS)))
    if not sample:
        return None
    votes: Counter[int] = Counter()
    for index in sample:
        votes[len(rows[index])] += min(sum(map(is_value, rows[index])), 2)
    width = max(votes, key=lambda width: (votes[width], width == len(rows[sample[-1]])))
    check_size(0, width - 1)
    body = [rows[index] for index in sample if len(rows[index]) == width]
    # The earlier half may be all titles and export details.
    kinds = {
        index: kind
        for index in range(width)
        if (kind := _usual_kind(body[len(body) // 2 :], index) or _usual_kind(body, index))
    }
    return Shape(width, kinds, sample) if kinds else None


def _usual_kind(rows: Sequence[Row], index: int) -> Kind | None:
    kinds = Counter(kind_of(row[index]) for row in reversed(rows))
    del kinds[Kind.GAP]
    words = kinds.pop(Kind.WORDS, 0)
    return kinds.most_common(1)[0][0] if kinds and kinds.total() >= words else None
