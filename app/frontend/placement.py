"""A widget as an author places it: where its dials start, what is hidden, and any rows of their own."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyplay.app import text, widgets
from polyplay.app.engine import encoding
from polyplay.app.engine.dials import spell
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.standard import OWN
from polyplay.app.engine.widget import State, Widget
from polyplay.core import Refusal
from polyplay.datasets import Dataset


@dataclass(frozen=True, eq=False)
class Placement:
    widget: Widget
    id: str
    """Its name on the page, where the same widget may stand twice."""
    title: str
    start: State
    """Every dial."""
    hide: tuple[str, ...]
    veil: bool
    own: Scene | None

    @cached_property
    def upload(self) -> str:
        """The value of the `upload` dial that names `own`."""
        return encoding.fingerprint(self.own.data) if self.own else ""

    @cached_property
    def frame(self) -> dict[str, object]:
        """What it opens on."""
        return self.widget.frame(self.start, self.own)


def place(
    name: str,
    dials: State | None = None,
    hide: Iterable[str] = (),
    data: Dataset | None = None,
    *,
    veil: bool = False,
    title: str = "",
    id: str = "",
) -> Placement:
    """Refuses whatever the widget could not honour."""
    widget, given, hide = widgets.load(name), dict(dials or {}), tuple(hide)
    readouts = [readout.field for readout in widget.layout.readouts]
    if unknown := [part for part in hide if part not in (*widget.dials, *readouts)]:
        shown = [dial for dial in widget.dials if widget.dials[dial].control != "none"]
        raise Refusal(
            f"{name} has no dial or readout called “{unknown[0]}” to hide. "
            f"Its dials are {text.english_listing(shown)}. Its readouts are {text.english_listing(readouts)}."
        )
    if veil and not widget.layout.has_veil:
        raise Refusal(f"{name} shows no validation rows, so there is nothing to veil.")
    if data is not None:
        if "data" not in widget.dials:
            takers = [other for other in widgets.NAMES if "data" in widgets.load(other).dials]
            raise Refusal(f"{name} makes its own data. Yours fits in {text.english_listing(takers, 'or')}.")
        if widget.read(given := {"data": OWN, **given})["data"] == OWN:
            given["upload"] = encoding.fingerprint(data)
    settings = widget.read(given)
    if data is None and settings.get("data") == OWN:
        raise Refusal("data=own needs your data. Give it with --data.")
    for dial, word in given.items():
        if settings[dial] != widget.dial(dial).read(word):
            [(other, values), *_] = widget.dial(dial).when.items()
            offered = [value for value in values if value in widget.dials[other].spellings] or values
            raise Refusal(
                f"{dial} has no effect while {other} is {spell(settings[other])}. "
                f"Leave it out, or set {other} to {text.english_listing(offered, 'or')}."
            )
    start = {dial: spell(value) for dial, value in settings.items()}
    own = None if data is None else Scene(data)
    return Placement(widget, id or name, title or widget.title, start, hide, veil, own)


def spell_value(value: object) -> str:
    """A value from Python as it stands in an address. Positions, as of knots, are a list of numbers."""
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(repr(float(each)) for each in value) or "0"
    return spell(value.item() if isinstance(value, np.generic) else value)
