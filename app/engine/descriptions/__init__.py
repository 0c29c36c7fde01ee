"""Each chart's shape in words, for those who cannot see it.

A mark's description is the field named as its own with `_shape` after it, and so is an axis's. It is made
with the frame part that draws the mark, from nothing but what is drawn. So it changes with the same dials,
and goes under the veil with its mark. A part that knows better can give that field itself.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from polyplay.app.engine import marks
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.descriptions import bars, dots, lines
from polyplay.app.engine.descriptions.plane import Plane
from polyplay.app.engine.layout import Chart, Layout
from polyplay.app.engine.marks import Mark
from polyplay.app.engine.shapes import Frame
from polyplay.core.messages import say
from polyplay.datasets import Dataset

SUFFIX = "_shape"
# Boxes this faint are a background, not bars.
_SHADING = 0.35


def described(chart: Chart) -> Iterator[Mark]:
    """The marks that carry a chart's meaning. Arrows follow what they belong to."""
    for mark in chart.marks:
        if mark.name or (isinstance(mark, marks.Arrows) and (mark.values or not _follows_curve(chart, mark))):
            yield mark


def is_handle(chart: Chart, mark: Mark) -> bool:
    """Dots that only show where a knot or a cut can be picked up. Their height says nothing."""
    return mark.field in (f"{kind}_spots" for kind in chart.handles)


def fields(chart: Chart) -> list[tuple[str, bool]]:
    """The fields that make up a chart's description, in order, and whether each is under the veil."""
    axes = [(name + SUFFIX, False) for name in (chart.x, chart.y)]
    return axes + [(mark.field + SUFFIX, mark.is_under_veil) for mark in described(chart)]


class Describer:
    """Adds descriptions to the parts of one scene's frames."""

    def __init__(self, layout: Layout, data: Dataset) -> None:
        self._units = [column.unit for column in (*data.inputs, data.y)]
        self._marks = {mark.field: (chart, mark) for chart in layout.charts for mark in described(chart)}
        self._across = {chart.x for chart in layout.charts}
        self._up = {chart.y for chart in layout.charts}
        self._planes: dict[tuple[Axis, Axis], tuple[Plane, dict[Hashable, str]]] = {}
        """Each with what has been said of the marks on it, since many frames draw the same."""

    def describe(self, part: Frame, find_axis: Callable[[str], Axis | None]) -> Frame:
        """`find_axis` gives an axis that another part makes."""
        made = {}
        for field, value in part.items():
            if field in self._marks and len(next(iter(value.values()), ())):
                chart, mark = self._marks[field]
                across, up = (part.get(name) or find_axis(name) for name in (chart.x, chart.y))
                if across and up and (words := self._shape(chart, mark, value, across, up)):
                    name = part.get(f"{field}_legend") or mark.name
                    made[field + SUFFIX] = say("{name}: {shape}", name=name, shape=words) if name else words
            elif field in self._across or field in self._up:
                made[field + SUFFIX] = _axis(value, field in self._across)
        return made | part

    def _shape(self, chart: Chart, mark: Mark, drawn: Frame, across: Axis, up: Axis) -> str:
        if not (known := self._planes.get((across, up))):
            known = self._planes[across, up] = Plane(across, up, self._units), {}
        (plane, said), key = known, (mark.field, *map(_content, drawn.values()))
        if key not in said:
            said[key] = _shape(chart, mark, drawn, plane)
        return said[key]


def _content(column: Any) -> Hashable:
    if isinstance(column, np.ndarray):
        return column.tobytes()
    return tuple(map(_content, column) if column and isinstance(column[0], np.ndarray) else column)


def _follows_curve(chart: Chart, arrows: Mark) -> bool:
    """If so, the curve's own description has said where it leaves the frame."""
    curves = (mark for mark in chart.marks if isinstance(mark, marks.Lines) and mark.name)
    return any(arrows.field == f"{curve.field}_arrows" for curve in curves)


def _axis(axis: Axis, is_across: bool) -> str:
    if not axis.labels:
        return ""
    values = {"title": axis.title, "first": axis.labels[0], "last": axis.labels[-1]}
    if is_across:
        return say("The horizontal axis shows {title}, marked from {first} to {last}.", **values)
    return say("The vertical axis shows {title}, marked from {first} to {last}.", **values)


def _shape(chart: Chart, mark: Mark, drawn: Mapping[str, Any], plane: Plane) -> str:
    match mark:
        case marks.Lines():
            sentences = lines.curves(drawn["xs"], drawn["ys"], plane)
        case marks.Band():
            sentences = lines.band(drawn["xs"][0], drawn["ys"][0], plane)
        case marks.Dots() if is_handle(chart, mark):
            sentences = bars.places(drawn["x"], plane)
        case marks.Dots():
            sentences = dots.dots(
                drawn["x"], drawn["y"], plane, are_rows=bool(chart.probe) or mark.field == "training"
            )
        case marks.Arrows() if _follows_curve(chart, mark):
            sentences = dots.peaks(drawn["x"], drawn["y"], drawn["text"], plane)
        case marks.Arrows():
            sentences = dots.arrows(drawn["x"], drawn["y"], drawn["text"], plane)
        case marks.Squares():
            sentences = dots.squares(drawn["x"], drawn["radius"], plane)
        case marks.Stems():
            sentences = bars.bars(drawn["x"], drawn["x"], drawn["bottom"], drawn["top"], plane)
        case marks.Boxes() if mark.alpha <= _SHADING and bars.hang_from_edge(
            drawn["bottom"], drawn["top"], plane
        ):
            sentences = bars.stretches(drawn["left"], drawn["right"], plane)
        case marks.Boxes():
            sentences = bars.bars(drawn["left"], drawn["right"], drawn["bottom"], drawn["top"], plane)
        case _:
            return ""
    return " ".join(sentences)
