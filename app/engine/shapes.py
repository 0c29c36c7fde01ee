"""The values that a frame's fields hold: one function for each kind of mark, and one for tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyplay.app.engine.axis import Axis

Floats = NDArray[np.float64]
Frame = dict[str, Any]
Curve = Callable[[Floats], Floats]


def _floats(*columns: ArrayLike) -> list[Floats]:
    """Of one length: a single number stands for a whole column."""
    arrays = [np.array(column, float, ndmin=1) for column in columns]
    shape = np.broadcast(*arrays).shape
    return [array if array.shape == shape else np.full(shape, array) for array in arrays]


def dots(x: ArrayLike, y: ArrayLike) -> Frame:
    x, y = _floats(x, y)
    return {"x": x, "y": y}


def lines(paths: Iterable[tuple[ArrayLike, ArrayLike]]) -> Frame:
    pairs = [_floats(x, y) for x, y in paths]
    return {"xs": [x for x, _ in pairs], "ys": [y for _, y in pairs]}


def line(x: ArrayLike, y: ArrayLike) -> Frame:
    x, y = _floats(x, y)
    return {"xs": [x], "ys": [y]}


def smooth_line(x: Floats, y: Floats, up: Axis) -> Frame:
    """A curve with no more of its points than the eye can tell apart."""
    y = up.clip(y)
    for every in (8, 4, 2):
        if len(x) % every == 1 and np.abs(np.interp(x, x[::every], y[::every]) - y).max() < up.span / 1200:
            return line(x[::every], y[::every])
    return line(x, y)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Frame:
    """Its outline: along the low edge, and back along the high one."""
    x, low, high = _floats(x, low, high)
    return line(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))


def stems(x: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Frame:
    return dict(zip(("x", "bottom", "top"), _floats(x, bottom, top), strict=True))


def boxes(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Frame:
    return dict(zip(("left", "right", "bottom", "top"), _floats(left, right, bottom, top), strict=True))


def table(
    columns: Mapping[str, Sequence[str]] | Sequence[tuple[str, Sequence[str]]],
    marks: Sequence[Sequence[str]] = (),
    tips: Sequence[Sequence[str]] = (),
) -> Frame:
    """Columns of finished text under their headings. The first names the rows.

    `marks` (CSS classes) and `tips` (shown on pointing at a cell) go column by column, like the text.
    """
    pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
    return {
        "head": [heading for heading, _ in pairs],
        "columns": [list(cells) for _, cells in pairs],
        "marks": [list(column) for column in marks],
        "tips": [list(column) for column in tips],
    }
