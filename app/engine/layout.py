"""The blocks that a widget's page is made of. Every `field` is the name of a field of the frame."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from polyplay.app.engine.marks import Mark
from polyplay.app.engine.palette import Colour


@dataclass(frozen=True, eq=False)
class Chart:
    summary: str
    """What the chart shows, for those who cannot see it."""
    marks: Sequence[Mark]
    numbers: str
    """The table field that holds the chart's numbers."""
    x: str = "x_axis"
    y: str = "y_axis"
    title: str = ""
    weight: float = 1.0
    """Its share of the height, or in a row of the width."""
    probe: str = ""
    """A field of points that light up under the pointer, in this chart and in any other with a probe."""
    handles: Sequence[Literal["point", "knot", "cut", "dial"]] = ()
    """What can be dragged. A field such as `point_handles` has their `x`, `y`, `ids` and `labels`.

    The engine answers for points, knots and cuts; see `Widget.gestures`.
    A "dial" handle only turns a dial, so it needs no engine:
    its `ids` are dials' names, `axes` says for each whether it moves along "x" or "y", and `positions`
    gives for each where it stands on that axis at every stop.
    """
    x_title: bool = True


@dataclass(frozen=True)
class Table:
    field: str
    caption: str
    under_veil: bool = False


@dataclass(frozen=True)
class Text:
    field: str
    label: str = ""
    under_veil: bool = False


@dataclass(frozen=True)
class Finding:
    """Computed words that depend on neither data nor dials. They are built into the page, not the frames."""

    label: str
    words: Callable[[], str]


@dataclass(frozen=True)
class Row:
    blocks: Sequence["Block"]
    weight: float = 1.0


@dataclass(frozen=True)
class Aside:
    """Folded away until it is opened."""

    summary: str
    blocks: Sequence["Block"]


Block = Chart | Table | Text | Finding | Row | Aside


@dataclass(frozen=True)
class Readout:
    field: str
    label: str
    """A frame can reword this, in a field named as `field` with `_heading` after it."""
    colour: Colour = "ink"
    under_veil: bool = False

    @property
    def is_under_veil(self) -> bool:
        return self.under_veil or self.colour == "validation"


@dataclass(frozen=True)
class Layout:
    """`stage` stands beside the dials and readouts. Under it come the frame's `sentence`, then `more`."""

    stage: Sequence[Block]
    readouts: Sequence[Readout]
    more: Sequence[Block] = ()
    makes_own_split: bool = False
    """The widget decides which rows are for validation."""

    def blocks(self) -> Iterator[Block]:
        return walk([*self.stage, *self.more])

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks() if isinstance(block, Chart)]

    @property
    def folded_tables(self) -> list[Table]:
        """The charts' numbers, where the layout does not show them already."""
        shown = {block.field for block in self.blocks() if isinstance(block, Table)}
        captions = {chart.numbers: chart.summary for chart in reversed(self.charts)}
        fields = dict.fromkeys(chart.numbers for chart in self.charts)
        return [Table(field, captions[field], under_veil=True) for field in fields if field not in shown]

    @property
    def can_hold_back(self) -> bool:
        """Whether a point can be moved between the training and the validation rows."""
        has_split = any(mark.colour == "validation" for chart in self.charts for mark in chart.marks)
        return has_split and not self.makes_own_split

    @property
    def has_veil(self) -> bool:
        return any(mark.is_under_veil for chart in self.charts for mark in chart.marks)


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Row | Aside):
            yield from walk(block.blocks)
