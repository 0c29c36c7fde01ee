"""What a hand did to a chart's handles in the live app (app/browser/handles.js sends these)."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Gesture:
    kind: Literal["move", "add", "remove", "toggle"]
    id: int | None = None
    """Which handle, from the `ids` of the frame's `handles` field."""
    x: float | None = None
    """Where to, in the data's units. None leaves that coordinate alone."""
    y: float | None = None
