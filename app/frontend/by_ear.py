"""What a chart offers to a reader who cannot see it: see src/view/by-ear.ts."""

from collections.abc import Iterable, Iterator
from typing import Any

from polyplay.app import text
from polyplay.app.engine import descriptions, marks
from polyplay.app.engine.layout import Chart, Layout, Table
from polyplay.app.engine.marks import Mark
from polyplay.app.engine.shapes import Frame
from polyplay.app.frontend.words import chart_words


def spec(chart: Chart, layout: Layout) -> dict[str, Any]:
    tables = [block for block in (*layout.blocks(), *layout.folded_tables) if isinstance(block, Table)]
    is_veiled = any(table.under_veil for table in tables if table.field == chart.numbers)
    return {
        "shapes": [{"field": field, "underVeil": veiled} for field, veiled in descriptions.fields(chart)],
        "table": {"field": chart.numbers, "underVeil": is_veiled},
        "curves": _voices(_curves(chart)),
        "dots": _voices(_dots(chart)),
        "showsResiduals": _shows_residuals(chart),
    }


def description(chart: Chart, frame: Frame, veiled: bool) -> str:
    shapes = (frame.get(field) for field, hidden in descriptions.fields(chart) if not (veiled and hidden))
    return text.sentence_gap().join(filter(None, shapes))


def is_all_under_veil(chart: Chart) -> bool:
    return {mark.is_under_veil for mark in descriptions.described(chart)} == {True}


def keys(chart: Chart, layout: Layout) -> Iterator[str]:
    """A sentence for each key that does something on this chart."""
    words = chart_words()
    yield words["walk"]
    if _curves(chart):
        yield words["curve"]
    if _dots(chart) and not _shows_residuals(chart):
        yield words["dots"]
    if any(map(_shows_residuals, layout.charts)):
        yield words["residuals"]


def _shows_residuals(chart: Chart) -> bool:
    return any(mark.field == "training_residuals" for mark in chart.marks)


def _curves(chart: Chart) -> list[Mark]:
    """The fit comes first."""
    found = [mark for mark in descriptions.described(chart) if isinstance(mark, marks.Lines)]
    return sorted(found, key=lambda mark: mark.field != "curve")


def _dots(chart: Chart) -> list[Mark]:
    """Or bars, in a chart with no dots. A residual that is off the chart sounds at the chart's edge."""
    named = [mark for mark in descriptions.described(chart) if not descriptions.is_handle(chart, mark)]
    kinds = (marks.Dots, marks.Arrows) if _shows_residuals(chart) else marks.Dots
    dots: list[Mark] = [mark for mark in named if isinstance(mark, kinds)]
    return dots or [mark for mark in named if isinstance(mark, marks.Boxes)]


def _voices(chosen: Iterable[Mark]) -> list[dict[str, Any]]:
    return [{"field": mark.field, "underVeil": mark.is_under_veil, "name": mark.name} for mark in chosen]
