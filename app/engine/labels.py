"""Where a chart's words go, so that none covers a dot or another label.

Labels are placed for the smallest size at which the chart is drawn. Each one touches the point that it hangs
from, so on a larger chart it covers only part of the room that was kept for it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from polyplay.app.engine import shapes
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.shapes import Frame

FONT_SIZE, PADDING = 12, 3
STRIP = 18
"""The height in pixels of a label, and of the strips for labels above and below the plot frame."""
_OVERHANG, _OVERHANG_AT_TOP_LEFT = 12, 30
_DOT_RADIUS = 5
_SHARES = {"left": 0.0, "bottom": 0.0, "center": 0.5, "right": 1.0, "top": 1.0}


class Size(NamedTuple):
    """The least size of a plot frame, in pixels."""

    width: float
    height: float


FULL = Size(240, 60)
HALF = Size(85, 60)
"""For a chart in a Row of two."""


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


class Placer:
    """Hands out one chart's room, first come, first served. A label for which there is none is left out."""

    def __init__(self, across: Axis, up: Axis, size: Size = FULL) -> None:
        self.across, self.up, self.size = across, up, size
        self._taken: list[Box] = []
        self._dots = np.empty((2, 0))

    def avoid(self, *dots: Frame) -> "Placer":
        self._dots = np.hstack([self._dots, *(self._pixels(each["x"], each["y"]) for each in dots)])
        return self

    def avoid_level(self, y: float) -> "Placer":
        """Keep labels off a horizontal line."""
        height = float(self.up.share(y)) * self.size.height
        self._taken.append(Box(0, self.size.width, height - 1, height + 1))
        return self

    def arrows(self, x: ArrayLike, y: ArrayLike, spell: Callable[[float], str] | None = None) -> Frame:
        """For `Arrows`: one at the edge for each point outside the frame, with its value in the strip."""
        up, (xs, ys) = self.up, shapes.dots(x, y).values()
        (outside,) = ((ys < up.low) | (ys > up.high)).nonzero()
        if not len(outside):
            return {"x": xs[:0], "y": ys[:0], "marker": [], "text": [], "anchor": []}
        outside = outside[np.argsort(-np.abs(ys[outside] - up.at(0.5)), kind="stable")]
        xs, ys = xs[outside], ys[outside]
        above = (ys > up.high).tolist()
        edges = np.where(above, up.high, up.low)
        words: list[str | None] = [None] * len(above)
        anchors = ["bottom_center" if top else "top_center" for top in above]
        if spell:
            for row, (left, height) in enumerate(self._pixels(xs, edges).T.tolist()):
                word = spell(ys[row])
                choices = (anchors[row].replace("center", side) for side in ("center", "right", "left"))
                free = (each for each in choices if word and self._take(_box(word, left, height, each)))
                if anchor := next(free, None):
                    words[row], anchors[row] = word, anchor
        markers = ["triangle" if top else "inverted_triangle" for top in above]
        return {"x": xs, "y": edges, "marker": markers, "text": words, "anchor": anchors}

    def labels(
        self, x: ArrayLike, y: ArrayLike, words: Sequence[str], anchor: str = "bottom_center", reach: int = 2
    ) -> Frame:
        """For `Labels`: words at points, or up to `reach` lines above or below where that is not free.

        The anchor is the part of each label that touches its point.
        """
        xs, ys = shapes.dots(x, y).values()
        placed = []
        for word, at, (left, wanted) in zip(words, xs, self._pixels(xs, ys).T, strict=True):
            for height, choice in self._choices(wanted, anchor, reach):
                box = _box(word, left, height, choice)
                if box.bottom >= 0 and not self._covers_a_dot(box) and self._take(box):
                    placed.append((at, self.up.at(height / self.size.height), word, choice))
                    break
        across, up, texts, anchors = zip(*placed, strict=True) if placed else [()] * 4
        return {**shapes.dots(across, up), "text": list(texts), "anchor": list(anchors)}

    def _choices(self, wanted: float, anchor: str, reach: int) -> Iterator[tuple[float, str]]:
        level, side = anchor.split("_")
        for other in dict.fromkeys([side, "center", "right", "left"]):
            for steps in sorted(range(-4 * reach, 4 * reach + 1), key=abs):
                height = min(max(wanted + steps * STRIP / 4, 0), self.size.height)
                yield height, f"{level}_{other}"
                if height == self.size.height:
                    yield height, f"bottom_{other}"

    def _pixels(self, x: ArrayLike, y: ArrayLike) -> shapes.Floats:
        return np.array([self.across.share(x) * self.size.width, self.up.share(y) * self.size.height])

    def _covers_a_dot(self, box: Box) -> bool:
        x, y = self._dots
        beside = (x < box.left - _DOT_RADIUS) | (x > box.right + _DOT_RADIUS)
        return not (beside | (y < box.bottom - _DOT_RADIUS) | (y > box.top + _DOT_RADIUS)).all()

    def _take(self, box: Box) -> bool:
        leftmost = -_OVERHANG_AT_TOP_LEFT if box.bottom >= self.size.height else -_OVERHANG
        fits = box.left >= leftmost and box.right <= self.size.width + _OVERHANG
        if not fits or any(_overlap(box, other) for other in self._taken):
            return False
        self._taken.append(box)
        return True


def _overlap(one: Box, other: Box) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)
    return across > 0 and min(one.top, other.top) - max(one.bottom, other.bottom) > 1e-9


def _box(word: str, x: float, y: float, anchor: str) -> Box:
    level, side = anchor.split("_")
    width = 2 * PADDING + FONT_SIZE * sum(map(_width, word))
    left, bottom = x - _SHARES[side] * width, y - _SHARES[level] * STRIP
    return Box(left, left + width, bottom, bottom + STRIP)


def _width(character: str) -> float:
    """In ems of the bold face, and never much less than the truth."""
    if character in " ,.:ijl":
        return 0.34
    if character in "frt1⁻⁰¹²³⁴⁵⁶⁷⁸⁹-":
        return 0.48
    return 0.68 if character in "−×<" or (character < "~" and character not in "%mwMW") else 1.03
