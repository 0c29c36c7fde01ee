"""Whatever the bytes, the reader gives finite numbers or a refusal."""

from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from polyplay.core import Refusal
from polyplay.datasets.reader import read_table

PIECES = [*'\n\n\n,,,;\t |"#%-.\r\0é', "x", "y", "1", "2.5", "1,234", "NA", "Total", "1e999", "True", "1,2\n"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(max_size=60))
def test_only_refusals_escape(content):
    with suppress(Refusal):
        table = read_table(content, "any")
        assert all(len(row) == len(table.names) for row in table.preview(3))
        data = table.dataset(["1"], "2", None)
        assert np.isfinite([data.x.values, data.y.values]).all()
        assert len(data) + data.dropped == table.rows
