"""Frames for many settings of the dials, packed for the browser (app/frontend/src/model/packs.ts reads them).

A pack holds some dials still (its pins) and covers every stop of the others. Each distinct value is stored
once, in a pool, and everything else refers to it by its place there.
"""

import base64
import gzip
import itertools
import json
from collections import defaultdict
from collections.abc import Generator, Hashable
from typing import Any, TypeVar

import numpy as np

from polyplay.app.engine.axis import Axis
from polyplay.app.engine.dials import spell
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Floats
from polyplay.app.engine.widget import State, Widget

# Arrays are only drawn, never read out, so a fraction of a pixel on the largest screen is enough.
_LEVELS = 8191
# Numbers rounded at one time: few enough to stay in the processor's cache.
_BATCH = 16_000
_PLAIN = (str, int, float, type(None))

Result = TypeVar("Result")


def pack(widget: Widget, pins: State, own: Scene | None = None) -> str:
    return compress(finish(build(widget, pins, own)))


def compress(content: dict[str, Any]) -> str:
    """Base64 of gzipped JSON, which can travel in a page, a script or a message."""
    written = json.dumps(content, separators=(",", ":"), allow_nan=False, check_circular=False)
    return base64.b64encode(gzip.compress(written.encode(), 6, mtime=0)).decode()


def finish(steps: Generator[float, None, Result]) -> Result:
    """Run work that can pause, without pausing."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: Result = stop.value
        return result


def build(widget: Widget, pins: State, own: Scene | None = None) -> Generator[float, None, dict[str, Any]]:
    """A pack's content. It pauses after each frame, with the share that is done."""
    pool, parts = _Pool(), []
    settings = widget.read(pins)
    plans = []
    for part in widget.parts:
        free = [name for name in widget.dials_of(part) if name not in pins]
        plans.append((part, free, _combinations(widget, free)))
    total, done = sum(len(set(stops)) for _, _, stops in plans), itertools.count(1)
    scene = widget.scene(settings, own)
    run = widget.runner(scene)
    for part, free, combinations in plans:
        places = dict.fromkeys(combinations, 0)
        for stops in places:
            places[stops] = pool.add(run(part, settings | dict(zip(free, stops, strict=True))))
            yield next(done) / total
        parts.append({"dials": free, "frames": [places[stops] for stops in combinations]})
    return {"pool": pool.finished(), "parts": parts}


def _combinations(widget: Widget, free: list[str]) -> list[tuple[Any, ...]]:
    """Of these dials' stops. Where one dial stops another from counting, that one is at its default."""
    dials = [widget.dials[name] for name in free]
    found = list(itertools.product(*(dial.stops for dial in dials)))
    for at, dial in enumerate(dials):
        for other in dial.when.keys() & free:
            place = free.index(other)
            allowed = {stop for stop in dials[place].stops if spell(stop) in dial.when[other]}
            found = [
                each if each[place] in allowed else (*each[:at], dial.default, *each[at + 1 :])
                for each in found
            ]
    return found


class _Pool:
    def __init__(self) -> None:
        self._entries: list[Any] = []
        self._texts: list[str] = []
        """They compress better together, so they stand at the end, and their places count back from there."""
        self._places: dict[Hashable, int] = {}
        self._seen: dict[int, tuple[Any, int]] = {}
        """Frames share their cached fields. Each is kept here, so that its id stays its own."""

    def add(self, value: Any) -> int:
        if isinstance(value, str):
            if (place := self._places.get(value)) is None:
                self._texts.append(value)
                place = self._places[value] = -len(self._texts)
            return place
        if isinstance(value, np.ndarray):
            return self._place(value.tobytes(), value)
        if isinstance(value, (dict, Axis)):
            if (seen := self._seen.get(id(value))) is None:
                seen = self._seen[id(value)] = value, self._record(value)
            return seen[1]
        if not isinstance(value, (list, tuple)):
            return self._place(value, value)
        if not value or isinstance(value[0], _PLAIN):
            return self._place(("plain", *value), value)
        items = list(map(self.add, value))
        return self._place(("list", *items), {"list": items})

    def finished(self) -> list[Any]:
        """Arrays are many and short, so all those of one length are rounded together."""
        entries, by_length = self._entries.copy(), defaultdict(list)
        for place, entry in enumerate(entries):
            if isinstance(entry, np.ndarray):
                by_length[len(entry)].append(place)
        for length, places in by_length.items():
            count = _BATCH // max(length, 1) + 1
            for batch in (places[start : start + count] for start in range(0, len(places), count)):
                drawables = _drawables(np.array([entries[place] for place in batch]))
                for place, drawable in zip(batch, drawables, strict=True):
                    entries[place] = drawable
        return entries + self._texts[::-1]

    def _record(self, value: dict[str, Any] | Axis) -> int:
        if isinstance(value, Axis):
            value = {name: member for name, member in vars(value).items() if name != "wording"}
        places = list(map(self.add, value.values()))
        return self._place(("record", *value, *places), {"record": dict(zip(value, places, strict=True))})

    def _place(self, key: Hashable, entry: Any) -> int:
        place = self._places.setdefault(key, len(self._entries))
        if place == len(self._entries):
            self._entries.append(entry)
        return place


def _drawables(table: Floats) -> list[Any]:
    """Each row as whole multiples of a step, in second differences: tiny numbers for a smooth curve."""
    if table.shape[1] < 4:
        return list(table.tolist())
    ordered = np.sort(table)
    gaps, spans = np.diff(ordered), ordered[:, -1] - ordered[:, 0]
    # No grid finer than the step is kept, and dividing by a far finer gap would overflow.
    least = np.where(gaps > 0, gaps, np.inf).min(axis=1).clip(spans / (2 * _LEVELS))[:, None]
    is_on_grid = np.abs(gaps / least - np.rint(gaps / least)).max(axis=1) < 1e-6
    grids = []
    for first, span, gap, on_grid in zip(
        table[:, 0].tolist(), spans.tolist(), least.ravel().tolist(), is_on_grid.tolist(), strict=True
    ):
        step = float(f"{span / _LEVELS:.2g}")
        # Values that already lie on a coarser grid, as whole or snapped ones do, keep that grid.
        grids.append(
            (first, float(f"{gap:.8g}")) if on_grid and gap > step else (round(first / step) * step, step)
        )
    origins, steps = np.array(grids).T[..., None]
    levels = np.zeros((len(table), table.shape[1] + 2), int)
    levels[:, 2:] = np.rint((table - origins) / steps)
    return [
        {"origin": float(f"{origin:.15g}"), "step": step, "bends": bends} if span else row.tolist()
        for row, span, (origin, step), bends in zip(
            table, spans, grids, np.diff(levels, 2).tolist(), strict=True
        )
    ]
