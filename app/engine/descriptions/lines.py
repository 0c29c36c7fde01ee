"""Curves and bands in words: where they rise, fall, turn and leave the frame."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from polyplay.app import text
from polyplay.app.engine.descriptions.plane import Plane
from polyplay.app.engine.shapes import Floats
from polyplay.core.messages import say, say_count

# As shares of the frame: the least rise or fall that counts, and the most that a straight line strays.
_VISIBLE = 0.01
_STRAIGHT = 0.002
_TOUCHING = 0.001
# More than these are summed up, since nobody could keep them in mind.
_MOST_TURNS = 5
_MOST_CURVES = 9


def curves(xs: Sequence[Floats], ys: Sequence[Floats], plane: Plane) -> Iterator[str]:
    paths = [(x, y) for x, y in zip(xs, ys, strict=True) if len(x) > 1]
    paths.sort(key=lambda path: path[0][0])
    near = _TOUCHING * plane.across.span
    if len(paths) > 1 and all(abs(after[0][0] - before[0][-1]) < near for before, after in pairwise(paths)):
        paths = [(np.concatenate([x for x, _ in paths]), np.concatenate([y for _, y in paths]))]
    if len(paths) == 1:
        yield from curve(*paths[0], plane)
    elif paths:
        yield say_count("There is {count} curve.", "There are {count} curves.", len(paths))
        first = paths[0][0]
        if all(abs(x[0] - first[0]) < near and abs(x[-1] - first[-1]) < near for x, _ in paths):
            yield from _bundle(paths, plane)
        else:
            yield from (_in_brief(x, y, plane) for x, y in paths[:_MOST_CURVES])
            if (more := len(paths) - _MOST_CURVES) > 0:
                yield say_count("{count} more follows.", "{count} more follow.", more)


def curve(x: Floats, y: Floats, plane: Plane) -> Iterator[str]:
    up = plane.up
    # Whatever it does outside the frame is no turn.
    margin = up.span * _TOUCHING / 100
    seen = np.minimum(np.maximum(y, up.low - margin), up.high + margin)
    ends = _ends_of_slopes(seen, _VISIBLE * up.span)
    if len(ends) == 1:
        first, last = plane.x(x[0]), plane.x(x[-1])
        yield say("It stays at {y} from {first} to {last}.", y=plane.y(y[0]), first=first, last=last)
        return
    if y[0] > up.high:
        yield say("It starts above the frame at {x}.", x=plane.x(x[0]))
    elif y[0] < up.low:
        yield say("It starts below the frame at {x}.", x=plane.x(x[0]))
    else:
        yield say("It starts with {y} at {x}.", **plane.point(x[0], y[0]))
    if len(ends) - 2 > _MOST_TURNS:
        yield from _in_sum(x, y, len(ends) - 2, plane)
    else:
        for start, end in pairwise(ends):
            yield from _slope(x[start : end + 1], y[start : end + 1], plane)
    is_upright = x[1:] - x[:-1] < _TOUCHING * plane.across.span / 100
    if np.count_nonzero(is_upright):
        rises = np.abs(seen[1:] - seen[:-1])
        jumps = x[1:][is_upright & (rises > _STRAIGHT * up.span)]
        if not rises[~is_upright].any():
            yield say_count(
                "It is made of {count} level step.", "It is made of {count} level steps.", len(jumps) + 1
            )
        if 0 < len(jumps) <= _MOST_TURNS:
            yield say("It jumps at {places}.", places=text.listing([plane.x(at) for at in jumps]))
        if len(jumps):
            return
    if len(ends) == 2:
        yield _bend(x, y, plane)


def band(x: Floats, y: Floats, plane: Plane) -> Iterator[str]:
    """From its outline, as `shapes.band` gives it."""
    half = len(x) // 2
    low, high = y[:half], y[half:][::-1]
    yield from _widths(x[:half], low, high, plane)


def _ends_of_slopes(y: Floats, least: float) -> list[int]:
    """The first point, each turn that is followed by a change of at least `least`, and the last point."""
    signs = np.sign(y[1:] - y[:-1])
    candidates = [*((signs[1:] != signs[:-1]).nonzero()[0] + 1).tolist(), len(y) - 1]
    ends, direction, extreme = [0], 0, 0
    best = float(y[0])
    for place, height in zip(candidates, y[candidates].tolist(), strict=True):
        change = height - best
        if change * direction > 0:
            extreme, best = place, height
        elif abs(change) >= least:
            ends += [extreme] * bool(direction)
            direction, extreme, best = 1 if change > 0 else -1, place, height
    return [*ends, len(y) - 1] if direction else ends


def _slope(x: Floats, y: Floats, plane: Plane) -> Iterator[str]:
    """A stretch that only rises or only falls."""
    up = plane.up
    first, last = y.item(0), y.item(-1)
    rises = last > first
    behind, ahead = (up.low, up.high) if rises else (up.high, up.low)
    sign = 1 if rises else -1
    if sign * (first - behind) < 0:
        yield say("It enters the frame at {x}.", x=plane.x(_crossing(x, sign * (y - behind))))
    if sign * (last - ahead) > 0:
        at = plane.x(_crossing(x, sign * (y - ahead)))
        yield (
            say("It rises out of the frame at {x}.", x=at)
            if rises
            else say("It falls out of the frame at {x}.", x=at)
        )
    elif rises:
        yield say("It rises to {y} at {x}.", **plane.point(x[-1], last))
    else:
        yield say("It falls to {y} at {x}.", **plane.point(x[-1], last))


def _crossing(x: Floats, beyond: Floats) -> float:
    """Where `beyond` first becomes positive."""
    after = max(int((beyond > 0).argmax()), 1)
    before = after - 1
    return float(x[before] + (x[after] - x[before]) * beyond[before] / (beyond[before] - beyond[after] or 1))


def _in_sum(x: Floats, y: Floats, turns: int, plane: Plane) -> Iterator[str]:
    yield say_count("It turns {count} time.", "It turns {count} times.", turns)
    top, bottom = y.argmax(), y.argmin()
    if y[top] > plane.up.high:
        yield say("It is above the frame near {places}.", places=_stretches(x, y > plane.up.high, plane))
    else:
        yield say("The highest point is {y} at {x}.", **plane.point(x[top], y[top]))
    if y[bottom] < plane.up.low:
        yield say("It is below the frame near {places}.", places=_stretches(x, y < plane.up.low, plane))
    else:
        yield say("The lowest point is {y} at {x}.", **plane.point(x[bottom], y[bottom]))
    yield say("It ends with {y} at {x}.", **plane.point(x[-1], y[-1]))


def _stretches(x: Floats, chosen: NDArray[np.bool_], plane: Plane) -> str:
    """The middle of each stretch that is chosen."""
    padded = np.concatenate([[False], chosen, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return text.listing(list(dict.fromkeys(map(plane.x, (x[edges[::2]] + x[edges[1::2] - 1]) / 2))))


def _bend(x: Floats, y: Floats, plane: Plane) -> str:
    """Of the part in the frame, against the straight line between its ends."""
    inside = plane.up.holds(y)
    if 2 < np.count_nonzero(inside) < len(y):
        x, y = x[inside], y[inside]
    above = (y - y[0] - (x - x[0]) * ((y[-1] - y[0]) / (x[-1] - x[0] or 1))) / plane.up.span
    bulges, sags = above.max() > _STRAIGHT, above.min() < -_STRAIGHT
    if bulges and sags:
        return say("It bends both ways.")
    if bulges or sags:
        return say("It bends upward.") if sags else say("It bends downward.")
    return say("It is straight.")


def _in_brief(x: Floats, y: Floats, plane: Plane) -> str:
    """One curve among several that cover different stretches."""
    values = {"first": plane.x(x[0]), "last": plane.x(x[-1])}
    farthest = np.abs(y - (y[0] + y[-1]) / 2).argmax()
    if abs(y[0] - y[-1]) < _VISIBLE * plane.up.span and 0 < farthest < len(y) - 1:
        return say("One runs from {first} to {last}, and reaches {y}.", y=plane.y(y[farthest]), **values)
    return say(
        "One goes from {start} at {first} to {end} at {last}.",
        start=plane.y(y[0]),
        end=plane.y(y[-1]),
        **values,
    )


def _bundle(paths: Sequence[tuple[Floats, Floats]], plane: Plane) -> Iterator[str]:
    """Curves over the same stretch, as the band that they fill."""
    grid = np.linspace(paths[0][0][0], paths[0][0][-1], 41)
    heights = np.array([np.interp(grid, x, y) for x, y in paths])
    yield from _widths(grid, heights.min(axis=0), heights.max(axis=0), plane)


def _widths(x: Floats, low: Floats, high: Floats, plane: Plane) -> Iterator[str]:
    widths = high - low
    narrow, wide = (
        {"x": plane.x(x[at]), "low": plane.y(low[at]), "high": plane.y(high[at])}
        for at in (widths.argmin(), widths.argmax())
    )
    yield say("The spread is narrowest at {x}, from {low} to {high}.", **narrow)
    yield say("The spread is widest at {x}, from {low} to {high}.", **wide)
