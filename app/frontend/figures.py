"""A chart as a Bokeh plot. It holds no data: the browser fills it from each frame, by name."""

import json
import math
import re
from typing import Any

from bokeh import models
from bokeh.core.property.vectorization import field, value
from bokeh.document import Document
from bokeh.models.glyph import Glyph
from bokeh.models.glyphs import Patches

from polyplay.app.engine.labels import FONT_SIZE, PADDING, STRIP
from polyplay.app.engine.layout import Chart
from polyplay.app.engine.marks import Arrows, Band, Boxes, Dots, Labels, Lines, Mark, Rows, Squares, Stems
from polyplay.app.engine.palette import light
from polyplay.app.frontend.picture import ARROW_CLEARANCE, ARROW_SIZE, borders, has_strips

_FONT = "Polyplay Sans, system-ui, sans-serif"


def figure_json(chart: Chart) -> dict[str, Any]:
    border = borders(chart)
    plot = models.Plot(
        x_range=models.Range1d(start=0, end=1),
        y_range=models.Range1d(start=0, end=1),
        toolbar_location=None,
        sizing_mode="stretch_both",
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        min_border_left=border["left"],
        min_border_right=border["right"],
        min_border_top=border["top"],
        min_border_bottom=border["bottom"],
    )
    across, up = _axis(ticked=True), _axis(ticked=False)
    if has_strips(chart):
        # The strip under the frame lies between it and the tick labels.
        across.major_label_standoff = STRIP + 2
    plot.add_layout(across, "below")
    plot.add_layout(up, "left")
    # Faint ink, not pale paint: dense rows lie under the grid, and it must not stripe them.
    plot.add_layout(models.Grid(axis=up, dimension=1, grid_line_color=light("ink"), grid_line_alpha=0.11))
    for mark in sorted(chart.marks, key=lambda mark: isinstance(mark, Labels | Arrows)):
        source = models.ColumnDataSource(data={column: [] for column in mark.columns})
        for glyph in _glyphs(mark):
            plot.add_glyph(
                source,
                glyph,
                name=mark.field,
                tags=["under_veil"] * mark.is_under_veil,
                level=_level(mark),
            )
    document = Document()
    document.add_root(plot)
    item = {"doc": document.to_json(deferred=False), "root_id": plot.id}
    # A Panel session numbers its own models the same way, and Panel finds its view by that number.
    return dict(json.loads(re.sub(r'"p(\d+)"', r'"chart\1"', json.dumps(item))))


def _level(mark: Mark) -> str:
    """Bokeh paints "overlay" on a second canvas, and only when something on it changes."""
    if isinstance(mark, Labels | Arrows):
        # Words may stand beyond the frame's edge, where a glyph would be cut off.
        return "annotation"
    return "overlay" if isinstance(mark, Dots) and mark.still else "glyph"


def _axis(ticked: bool) -> models.LinearAxis:
    # Bokeh's stubs wrongly allow a linear axis only its default ticker and formatter.
    ticker: Any = models.FixedTicker(ticks=[])
    formatter: Any = models.CustomJSTickFormatter(code="return labels.get(tick) ?? ''", args={"labels": {}})
    return models.LinearAxis(
        ticker=ticker,
        formatter=formatter,
        level="overlay",
        axis_line_color=None,
        major_tick_line_color=light("muted") if ticked else None,
        major_tick_line_alpha=0.5,
        major_tick_in=0,
        major_tick_out=3,
        major_label_standoff=4,
        major_label_policy=models.NoOverlap(min_distance=6 if ticked else 0),
        major_label_text_color=light("muted"),
        major_label_text_font=_FONT,
        major_label_text_font_size="12px",
    )


def _glyphs(mark: Mark) -> list[Glyph]:
    colour, paper = light(mark.colour), light("paper")
    size: Any = field("size") if isinstance(mark, Rows) else getattr(mark, "size", 0)
    alpha: Any = field("alpha") if isinstance(mark, Rows) else mark.alpha
    fill: dict[str, Any] = {"fill_color": colour, "fill_alpha": alpha, "line_color": None}
    words: dict[str, Any] = {
        "anchor": field("anchor"),
        "text_color": colour,
        "text_font": value(_FONT),
        "text_font_size": f"{FONT_SIZE}px",
        "text_font_style": "bold",
        "text_line_height": 1,
        "padding": PADDING,
    }
    match mark:
        case Dots() if mark.hollow:
            ring: dict[str, Any] = {"line_color": colour, "line_alpha": alpha, "line_width": mark.size / 5}
            # Still rings lie over the curve, which should show through them.
            return [
                models.Scatter(size=size, fill_color=None if mark.still else paper, fill_alpha=0.8, **ring)
            ]
        case Dots():
            return [models.Scatter(size=size, marker=mark.marker, **fill)]
        case Lines() | Stems():
            stroke: dict[str, Any] = {
                "line_color": colour,
                "line_alpha": mark.alpha,
                "line_width": mark.width,
                "line_dash": value(list(mark.dash)),
            }
            if isinstance(mark, Stems):
                return [models.Segment(x0="x", x1="x", y0="bottom", y1="top", **stroke)]
            return [models.MultiLine(line_join="round", **stroke)]
        case Band():
            return [Patches(**fill)]
        case Boxes():
            return [models.Quad(**fill)]
        case Squares():
            return [models.Ngon(n=4, angle=math.pi / 4, radius=field("radius"), radius_dimension="y", **fill)]
        case Labels():
            return [models.Text(**words)]
        case Arrows():
            words["padding"] = (PADDING, ARROW_CLEARANCE)
            arrow = models.Scatter(marker=field("marker"), size=ARROW_SIZE, **fill)
            return [models.Text(**words), arrow] if mark.values else [arrow]
    raise TypeError(f"{mark!r} cannot be drawn")
