"""A chart as a Bokeh figure. It holds no data: the browser fills it from each frame, by name."""

from typing import Any

from bokeh.core.property.vectorization import field
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, FixedTicker, Range1d
from bokeh.plotting import figure

from polyplay.app.kit.layout import Chart
from polyplay.app.kit.marks import Arrows, Boxes, Dots, Labels, Lines, Mark, Stems
from polyplay.app.kit.palette import light

FONT = "Polyplay Sans, system-ui, sans-serif"


def figure_json(chart: Chart) -> dict[str, Any]:
    plot: Any = figure(  # type: ignore[call-arg]
        x_range=Range1d(start=0, end=1),
        y_range=Range1d(start=0, end=1),
        tools="",
        toolbar_location=None,
        sizing_mode="stretch_both",
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        # Fixed borders keep stacked charts in line, and still while labels change.
        min_border_left=46,
        min_border_right=12,
        min_border_top=9,
        min_border_bottom=24,
    )
    for name, axis in (("x", plot.xaxis[0]), ("y", plot.yaxis[0])):
        axis.update(
            name=name,
            ticker=FixedTicker(ticks=[]),
            formatter=CustomJSTickFormatter(code="return labels.get(tick) ?? ''", args={"labels": {}}),
            axis_line_color=None,
            major_tick_line_color=None,
            major_tick_out=0,
            major_label_standoff=7,
            major_label_text_color=light("muted"),
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
        )
    plot.grid.update(grid_line_color=light("rule"))
    for mark in chart.marks:
        source = ColumnDataSource({column: [] for column in mark.columns})
        for renderer in _draw(plot, mark, source):
            renderer.update(name=mark.field, tags=["secret"] * mark.is_secret)
            # Nothing is ever selected or muted, and each unused glyph is redone with every frame.
            renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
    return dict(json_item(plot))


def _draw(plot: Any, mark: Mark, source: ColumnDataSource) -> list[Any]:
    colour = light(mark.colour)
    shared = {"source": source, "alpha": mark.alpha}
    words = {
        **shared,
        "anchor": field("anchor"),
        "text_color": colour,
        "text_font": FONT,
        "text_font_size": "12px",
        "text_font_style": "bold",
    }
    match mark:
        case Dots():
            fill, edge = (light("paper"), colour) if mark.hollow else (colour, light("paper"))
            style = {"fill_color": fill, "line_color": edge, "line_width": 2 if mark.hollow else 0.75}
            size = mark.size - mark.hollow
            return [plot.scatter("x", "y", size=size, marker=mark.marker, **style, **shared)]
        case Lines() | Stems():
            stroke = {"color": colour, "line_width": mark.width, "line_dash": mark.dash, **shared}
            if isinstance(mark, Stems):
                return [plot.segment("x", "bottom", "x", "top", **stroke)]
            return [plot.multi_line("xs", "ys", line_join="round", line_cap="round", **stroke)]
        case Boxes():
            return [plot.quad("left", "right", "top", "bottom", fill_color=colour, line_color=None, **shared)]
        case Labels():
            return [plot.text("x", "y", "text", padding=4, level="annotation", **words)]
        case Arrows():
            backing = {"background_fill_color": light("paper"), "background_fill_alpha": 0.85}
            offsets = {"x_offset": "x_offset", "y_offset": "y_offset"}
            edge_level = {"level": "annotation"}
            return [
                plot.text("x", "y", "text", **offsets, **backing, **edge_level, **words),
                plot.scatter("x", "y", marker="marker", size=10, color=colour, **edge_level, **shared),
            ]
    raise TypeError(f"{mark!r} cannot be drawn")
