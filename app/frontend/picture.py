"""A chart as a still SVG, for print, for pages without scripts and for homework.

Positions are percentages of the plot frame, so a still fits any box while its dots and words keep their size.
src/view/still.ts draws later frames in the same way, from `still_spec`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from polyplay.app.engine.axis import Axis
from polyplay.app.engine.labels import FONT_SIZE, PADDING, STRIP
from polyplay.app.engine.layout import Chart
from polyplay.app.engine.marks import Arrows, Dots, Labels, Lines, Mark, Stems
from polyplay.app.engine.palette import Colour, light
from polyplay.app.engine.shapes import Frame

# Bokeh's shapes, for a radius of 1.
_MARKERS = {
    "plus": "M-.35-1H.35V-.35H1V.35H.35V1H-.35V.35H-1V-.35H-.35z",
    "diamond": "M0-1 .67 0 0 1-.67 0z",
    "square": "M-1-1H1V1H-1z",
    "triangle": "M-1 .58H1L0-1.15z",
    "inverted_triangle": "M-1-.58H1L0 1.15z",
}
ARROW_SIZE = 9
ARROW_CLEARANCE = 8
"""Keeps a value and its commas clear of its arrow, and still within the strip."""
_MOST_ROWS_IN_FRONT = 600
"""More dots would bury a curve, so they go behind it."""


def borders(chart: Chart) -> dict[str, int]:
    """The pixels round the plot frame. They are fixed, to keep stacked charts in line while labels change."""
    has_labels = any(isinstance(mark, Labels) for mark in chart.marks)
    top = STRIP + 2 if has_strips(chart) or has_labels else 9
    return {"top": top, "right": 12, "bottom": 24 + (STRIP - 2) * has_strips(chart), "left": 46}


def has_strips(chart: Chart) -> bool:
    """Whether it writes values above and below its frame."""
    return any(isinstance(mark, Arrows) and mark.values for mark in chart.marks)


def still_spec(chart: Chart) -> dict[str, Any]:
    """All that a drawing needs besides the frame."""
    return {
        "borders": borders(chart),
        "markers": _MARKERS,
        "marks": [_style(mark) for mark in _back_to_front(chart)],
        "mostRowsInFront": _MOST_ROWS_IN_FRONT,
    }


def still(chart: Chart, frame: Frame) -> Markup:
    """What goes in an `<svg>` that is as large as the plot frame, and lets the tick labels overflow."""
    if not {chart.x, chart.y} <= frame.keys():
        return Markup()
    canvas = _Canvas(frame[chart.x], frame[chart.y])
    styles = [style for style in still_spec(chart)["marks"] if style["field"] in frame]
    if sum(len(frame[style["field"]]["x"]) for style in styles if style["isRows"]) > _MOST_ROWS_IN_FRONT:
        styles.sort(key=lambda style: not style["isRows"])
    marks = [canvas.group(style, frame[style["field"]]) for style in styles]
    axes = _tag("g", {"fill": _colour("muted")}, *canvas.axes(drop=borders(chart)["bottom"] - 7))
    return _tag("g", {"font-size": FONT_SIZE}, axes, *marks)


def picture(chart: Chart, frame: Frame, width: int, height: int) -> Markup:
    """A whole SVG, with its axis titles."""
    left, top, right, bottom = 56, borders(chart)["top"] + 16, 14, borders(chart)["bottom"] + 18
    plot = {"x": left, "y": top, "width": width - left - right, "height": height - top - bottom}
    about = {"role": "img", "aria-label": chart.summary, "viewBox": f"0 0 {width} {height}"}
    return _tag(
        "svg",
        {**about, "font-size": 13, "fill": _colour("muted")},
        _tag("svg", {**plot, "overflow": "visible"}, still(chart, frame)),
        _tag("text", {"x": 8, "y": 14}, frame[chart.y].title),
        _tag("text", {"x": width - right, "y": height - 6, "text-anchor": "end"}, frame[chart.x].title),
    )


def key(mark: Mark) -> Markup:
    """The mark's sample in a legend."""
    paint, half = _paint(mark), 9 if isinstance(mark, Lines) else 6
    match mark:
        case Dots(marker="circle"):
            shape = _tag("circle", {"r": 4 if mark.hollow else 4.5})
        case Dots() | Arrows():
            shape = _marker(getattr(mark, "marker", "triangle"), 5)
        case Lines():
            shape = _tag("path", {"d": "M-9 0H9"})
        case Stems():
            shape = _tag("path", {"d": "M0-6V6"})
        case _:
            shape = _tag("path", {"d": "M-5-5H5V5H-5z"})
    box = {"class": "key", "viewBox": f"{-half} -6 {2 * half} 12", "aria-hidden": "true"}
    # A faint mark needs more ink to be seen in so small a sample.
    return _tag("svg", box, _tag("g", {**paint, "opacity": max(mark.alpha, 0.35)}, shape))


def _back_to_front(chart: Chart) -> list[Mark]:
    return sorted(
        chart.marks, key=lambda m: (isinstance(m, Labels | Arrows), isinstance(m, Dots) and m.still)
    )


def _style(mark: Mark) -> dict[str, Any]:
    return {
        "field": mark.field,
        "underVeil": mark.is_under_veil,
        "paint": _paint(mark),
        "alpha": mark.alpha,
        "size": getattr(mark, "size", ARROW_SIZE * isinstance(mark, Arrows)),
        "marker": getattr(mark, "marker", "circle"),
        "padding": [PADDING, ARROW_CLEARANCE if isinstance(mark, Arrows) else PADDING],
        # Lines and areas are cut at the edge of the frame.
        "clipped": not isinstance(mark, Dots | Labels | Arrows),
        "isRows": isinstance(mark, Dots) and mark.still,
    }


def _paint(mark: Mark) -> dict[str, Any]:
    colour = _colour(mark.colour)
    match mark:
        case Dots() if mark.hollow:
            return {"fill": "none", "stroke": colour, "stroke-width": mark.size / 5}
        case Lines() | Stems():
            dash = " ".join(map(str, mark.dash)) or "none"
            pen = {"stroke-width": mark.width, "stroke-dasharray": dash, "stroke-linejoin": "round"}
            return {"fill": "none", "stroke": colour, **pen}
        case Labels() | Arrows():
            return {"fill": colour, "font-weight": 650}
    return {"fill": colour}


def _colour(colour: Colour) -> str:
    return f"var(--{colour}, {light(colour)})"


def _tag(name: str, attributes: dict[str, Any], *children: str) -> Markup:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{written}>{''.join(map(escape, children))}</{name}>")


def _marker(name: str, radius: float) -> Markup:
    return _tag("path", {"d": _MARKERS[name], "transform": f"scale({radius})"})


class _Canvas:
    def __init__(self, across: Axis, up: Axis) -> None:
        self.across, self.up = across, up

    def spots(self, x: ArrayLike, y: ArrayLike) -> list[tuple[float, float]]:
        """In percent, from the top left."""
        percent = np.round([100 * self.across.share(x), 100 - 100 * self.up.share(y)], 1)
        return list(zip(*percent.tolist(), strict=True))

    def axes(self, drop: int) -> Iterator[Markup]:
        across, up = self.across, self.up
        for tick, label in zip(up.ticks, up.labels, strict=True):
            [(_, y)] = self.spots([across.low], [tick])
            yield _tag("line", {"x2": "100%", "y1": f"{y}%", "y2": f"{y}%", "stroke": _colour("rule")})
            yield _tag("text", {"y": f"{y}%", "dx": -7, "dy": 4, "text-anchor": "end"}, label)
        crowded = len(" ".join(across.labels)) > 20
        for index, (tick, label) in enumerate(zip(across.ticks, across.labels, strict=True)):
            [(x, _)] = self.spots([tick], [up.low])
            place = {"x": f"{x}%", "y": "100%", "dy": drop, "text-anchor": "middle"}
            # A chart of half the width leaves out the minor ones.
            yield _tag("text", place | ({"class": "minor"} if crowded and index % 2 else {}), label)

    def group(self, style: dict[str, Any], data: Frame) -> Markup:
        about = {"data-mark": style["field"], "class": "under-veil" * style["underVeil"]}
        alpha = next(iter(data.get("alpha", ())), style["alpha"])
        paint = {**style["paint"], "fill-opacity": alpha, "stroke-opacity": alpha}
        if not style["clipped"]:
            return _tag("g", about | paint, *self._points(style, data))
        if "radius" in data:
            return _tag("g", about | paint, _tag("svg", {}, *self._squares(data)))
        paths = [_tag("path", {"d": d, "vector-effect": "non-scaling-stroke"}) for d in self._paths(data)]
        stretched = _tag("svg", {"viewBox": "0 0 100 100", "preserveAspectRatio": "none"}, *paths)
        return _tag("g", about | paint, stretched)

    def _squares(self, data: Frame) -> Iterator[Markup]:
        """A view box keeps its shape, in the middle of a strip that is as tall as the square."""
        sides = np.round(100 * np.sqrt(2) * data["radius"] / self.up.span, 1)
        for (x, y), side in zip(self.spots(data["x"], data["y"]), sides, strict=True):
            strip = {"x": f"{x - 50:g}%", "y": f"{y - side / 2:g}%", "width": "100%", "height": f"{side}%"}
            yield _tag("svg", {**strip, "viewBox": "0 0 1 1"}, _tag("path", {"d": "M0 0H1V1H0z"}))

    def _paths(self, data: Frame) -> Iterator[str]:
        lines: Iterator[tuple[ArrayLike, ArrayLike]]
        if "xs" in data:
            lines = zip(data["xs"], data["ys"], strict=True)
        elif "left" in data:
            boxes = zip(data["left"], data["right"], data["bottom"], data["top"], strict=True)
            lines = (([a, b, b, a], [low, low, high, high]) for a, b, low, high in boxes)
        else:
            stems = zip(data["x"], data["bottom"], data["top"], strict=True)
            lines = (([x, x], [low, high]) for x, low, high in stems)
        for xs, ys in lines:
            # A gap in a line lifts the pen.
            path, pen = "", "M"
            for x, y in self.spots(xs, ys):
                path, pen = (f"{path}{pen}{x:g} {y:g}", " ") if np.isfinite(x + y) else (path, "M")
            yield path

    def _points(self, style: dict[str, Any], data: Frame) -> Iterator[Markup]:
        for row, (x, y) in enumerate(self.spots(data["x"], data["y"])):
            # Labels may stand above the frame. Other points outside it are left out, as on the screen.
            if not ("text" in data or (0 <= x <= 100 and 0 <= y <= 100)):
                continue
            at = {"x": f"{x}%", "y": f"{y}%"}
            radius = (data["size"][row] if "size" in data else style["size"]) / 2
            marker = data["marker"][row] if "marker" in data else style["marker"]
            if radius and marker == "circle":
                yield _tag("circle", {"cx": at["x"], "cy": at["y"], "r": radius})
            elif radius:
                yield _tag("svg", {**at, "overflow": "visible"}, _marker(marker, radius))
            if "text" in data and data["text"][row]:
                yield _tag("text", at | _anchored(data["anchor"][row], *style["padding"]), data["text"][row])


def _anchored(anchor: str, across: int, up: int) -> dict[str, Any]:
    level, side = anchor.split("_")
    dx, alignment = {"left": (across, "start"), "right": (-across, "end")}.get(side, (0, "middle"))
    return {"dx": dx, "dy": {"top": up + 10, "bottom": -up - 2}.get(level, 4), "text-anchor": alignment}
