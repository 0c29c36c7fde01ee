"""Fitted curves on a chart, with an arrow wherever one leaves the frame."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from polyplay import core
from polyplay.app.engine import selection, shapes
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.caching import cached
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.marks import Arrows, Lines, Mark
from polyplay.app.engine.palette import Colour
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Curve, Floats, Frame
from polyplay.core.messages import say

_POINTS = 241
_FINER = np.linspace(0, 1, 65)


def marks(
    field: str = "curve",
    colour: Colour = "curve",
    legend: str = "",
    dash: tuple[int, ...] = (),
    values: bool = True,
) -> list[Mark]:
    """The marks for what `frame` gives."""
    return [
        Lines(field, colour, legend, dash=dash, spoken=legend or say("fit")),
        Arrows(f"{field}_arrows", colour, values=values),
    ]


def frame(scene: Scene, curves: Mapping[str, Curve], values: bool = True, x: Floats | None = None) -> Frame:
    """Each curve's line, and its `{field}_arrows`. Curves that show `values` on one chart come together."""
    x = grid(scene) if x is None else x
    placer, made = Placer(scene.x_axis, scene.y_axis), {}
    for field, curve in curves.items():
        y = curve(x)
        far = peaks(x, y, curve, scene.y_axis)
        made[field] = shapes.smooth_line(x, y, scene.y_axis)
        made[f"{field}_arrows"] = placer.arrows(*far, scene.say.rough_y if values else None)
    return made


@cached
def grid(scene: Scene) -> Floats:
    """Where curves are drawn. A wild one must still be seen to pass through a small set's rows."""
    x = scene.x_axis.clip(scene.x, 0)
    even = np.linspace(x.min(), x.max(), _POINTS)
    if len(x) <= selection.LISTED_ROWS:
        even[np.abs(even[:, None] - x).argmin(axis=0)] = x
    return even


def staircase(scene: Scene, fit: core.StepFit) -> tuple[Floats, Floats]:
    edges = scene.x_axis.clip(np.concatenate([[scene.x.min()], fit.cuts, [scene.x.max()]]), 0)
    return np.repeat(edges, 2)[1:-1], np.repeat(scene.y_axis.clip(fit.levels), 2)


def peaks(x: Floats, y: Floats, curve: Curve, up: Axis) -> tuple[Floats, Floats]:
    """The farthest point of each stretch that leaves the frame, for a curve that is `y` at `x`."""
    side = (y > up.high).astype(int) - (y < up.low)
    if not side.any():
        return x[:0], y[:0]
    ends, outward = [0, *((side[1:] != side[:-1]).nonzero()[0] + 1).tolist(), len(y)], y * side
    far = np.array([start + outward[start:stop].argmax() for start, stop in pairwise(ends) if side[start]])
    # The value is written out, so the peak is hunted down between the points that are drawn.
    low, high, each = x[np.maximum(far - 1, 0)], x[np.minimum(far + 1, len(x) - 1)], np.arange(len(far))
    for _ in range(3):
        finer = low[:, None] + (high - low)[:, None] * _FINER
        heights = curve(finer.ravel()).reshape(finer.shape)
        best = (heights * side[far, None]).argmax(axis=1)
        low, high = finer[each, np.maximum(best - 1, 0)], finer[each, np.minimum(best + 1, len(_FINER) - 1)]
    return finer[each, best], heights[each, best]
