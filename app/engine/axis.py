"""An axis: its range, ticks and labels, all worked out here so that the browser formats nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyplay.app import text
from polyplay.datasets import Column


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: tuple[float, ...]
    labels: tuple[str, ...]
    wording: Callable[[float], str] | None = field(default=None, compare=False)
    """A place on it in words, where that is more than a number: a date, a unit, a power of ten."""

    def places(self, steps: int = 50) -> int:
        """The decimal places that tell at least this many steps along it apart."""
        return -math.floor(math.log10(self.span / steps))

    @property
    def span(self) -> float:
        return self.high - self.low

    def at(self, share: float) -> float:
        return self.low + share * self.span

    def share(self, values: ArrayLike) -> NDArray[np.float64]:
        """How far along each value is, from 0 to 1."""
        return np.asarray((np.asarray(values, dtype=float) - self.low) / self.span)

    def holds(self, values: ArrayLike) -> NDArray[np.bool_]:
        return np.asarray(np.greater_equal(values, self.low) & np.less_equal(values, self.high))

    def clip(self, values: ArrayLike, margin: float = 0.5) -> NDArray[np.float64]:
        """Pull far values in to just outside the frame, where they cost no precision."""
        return np.asarray(np.minimum(np.maximum(values, self.at(-margin)), self.at(1 + margin)), dtype=float)

    def snap(self, values: ArrayLike, levels: int = 800) -> NDArray[np.float64]:
        """Clip, and round to half a pixel of a small chart, so that frames that look alike are alike."""
        pixel = self.span / levels
        return np.asarray(np.rint(self.clip(values, 0.1) / pixel) * pixel)


def between(title: str, low: float, high: float, ticks: int = 5, grouped: bool = True) -> Axis:
    """A linear axis with about this many round ticks."""
    rough = (high - low) / ticks
    power = 10.0 ** math.floor(math.log10(rough))
    step = min((power * nice for nice in (1, 2, 5, 10)), key=lambda size: abs(math.log(size / rough)))
    values = [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    if len(values) < 2:
        return between(title, low, high, ticks + 1, grouped)
    labels = _labels(values, step, grouped)
    # Long labels would touch on a phone.
    if sum(map(len, labels)) > 36 and len(values) > 2:
        kept = slice(math.ceil(low / step) % 2, None, 2)
        values = values[kept]
        labels = _labels(values, 2 * step, grouped)
    return Axis(title, float(low), float(high), tuple(values), tuple(labels))


def padded(values: ArrayLike, pad: float) -> tuple[float, float]:
    """A range that holds all the values, with room to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    room = pad * (high - low) if high - low > 1e-13 * abs(high) else abs(high) / 10 or 1.0
    return low - room, high + room


def around(title: str, values: ArrayLike, pad: float = 0.05, ticks: int = 5) -> Axis:
    return between(title, *padded(values, pad), ticks)


def for_column(column: Column, low: float, high: float, ticks: int = 5) -> Axis:
    """An axis for a predictor, which may hold dates, times or years."""
    if not column.time:
        grouped = not holds_years(column)
        made = between(column.label, low, high, ticks, grouped)
        return replace(
            made, wording=lambda x: text.with_unit(text.plain(round(x, made.places()), grouped), column.unit)
        )
    choices = [column.time.ticks(low, high, about) for about in range(2 * ticks, 0, -1)]
    # As many ticks as can stand apart on a phone.
    roomy = (each for each in choices if sum(len(label) + 2 for label in each[1]) <= 5 * ticks + 5)
    values, labels = next(roomy, choices[-1])
    return Axis(column.name, float(low), float(high), tuple(values), tuple(labels), column.time.text)


def holds_years(column: Column) -> bool:
    return bool(column.values.min() >= 1000 and column.values.max() < 2200)


def counting(title: str, values: Sequence[int], every: int = 1) -> Axis:
    """Ticks at whole numbers, as for degrees."""
    ticks = tuple(values[::every])
    return Axis(title, values[0] - 0.6, values[-1] + 0.6, ticks, tuple(map(str, ticks)), whole)


def powers_of_ten(title: str, low: float, high: float) -> Axis:
    """A log axis from 10^low to 10^high. What is drawn on it is the base-10 logarithm."""
    step = max(1, math.ceil((high - low) / 5))
    powers = [power for power in range(math.ceil(low), math.floor(high) + 1) if power % step == 0]
    short = all(-3 <= power <= 4 for power in powers)
    labels = [text.plain(10.0**power) if short else f"10{text.superscript(power)}" for power in powers]
    return Axis(title, float(low), float(high), tuple(powers), tuple(labels), ten_to_the)


def whole(place: float) -> str:
    return text.plain(round(place))


def ten_to_the(place: float) -> str:
    """The value at a place on a log axis, to two digits."""
    value = float(f"{10.0**place:.2g}")
    return text.plain(value) if 1e-4 <= value < 1e8 else text.scientific(value, 2)


def _labels(values: list[float], step: float, grouped: bool) -> list[str]:
    largest = max(map(abs, values))
    if 1e-4 <= largest < 1e8:
        places = max(0, -math.floor(math.log10(step) + 1e-9))
        return [text.fixed(value, places, grouped) for value in values]
    return [
        text.scientific(value, math.floor(math.log10(abs(value)) + 1e-9) - math.floor(math.log10(step)) + 1)
        if value
        else "0"
        for value in values
    ]
