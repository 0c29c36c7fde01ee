"""The packed rows and their patterns, against plain lists and `float`."""

import random

import numpy as np
import pytest

from polyplay.datasets.reader import read_table
from polyplay.datasets.reader.numbers import WrittenNumbers
from polyplay.datasets.reader.rows import Rows


def test_packed_rows_behave_as_lists():
    pick = random.Random(0)
    for _ in range(50):
        lists = [pick.choices(["", "7", "é 1", "a\nb", "身長"], k=pick.randint(1, 4)) for _ in range(9)]
        rows = Rows.of(lists)
        assert (list(rows), rows[-1], rows[2:5]) == (lists, lists[-1], lists[2:5])
        assert rows.are_empty().tolist() == [not any(row) for row in lists]
        assert rows.places(lists[3]).tolist() == [i for i, row in enumerate(lists) if row == lists[3]]
        padded = [[*row, "", ""][:3] for row in lists[::2]]
        part = rows.take(np.arange(0, 9, 2), 3)
        assert list(part) == padded
        assert part.column(2)[0] == "".join(row[2].replace("\n", " ") + "\n" for row in padded)


def test_numbers_are_read_to_the_last_bit():
    pick = random.Random(0)
    values = [pick.uniform(-1, 1) * 10.0 ** pick.randint(-30, 30) for _ in range(500)]
    cells = [*map(repr, values), *(f"{value:.3f}" for value in values), "0." + "0" * 200 + "123", "1" * 300]
    assert WrittenNumbers.of(cells).values(".").tolist() == list(map(float, cells))


@pytest.mark.parametrize("digits", ["０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९"])
def test_digits_of_any_script(digits):
    content = "x,y\n1,2.5\n20,3\n35,7.25\n".translate(str.maketrans("0123456789", digits))
    data = read_table(content.encode(), "mine").dataset(["x"], "y")
    assert (data.x.values.tolist(), data.y.values.tolist()) == ([1, 20, 35], [2.5, 3, 7.25])
