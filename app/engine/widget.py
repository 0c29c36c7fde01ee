"""A widget: dials, the functions that make its frames, and a layout."""

import inspect
import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from polyplay.app import text
from polyplay.app.engine import editing
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.descriptions import Describer
from polyplay.app.engine.dials import Dial, spell
from polyplay.app.engine.layout import Layout
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Frame
from polyplay.app.engine.standard import OWN, RowDials, bundled_scene
from polyplay.core import Fit, Refusal
from polyplay.core.design import penalty_advice
from polyplay.core.messages import say
from polyplay.datasets import Dataset

State = Mapping[str, str]
"""Dials as they are spelled in an address."""
Settings = dict[str, Any]
"""Dials as values."""


@dataclass(frozen=True, eq=False)
class Widget:
    """Each function here names the dials that it depends on as its parameters, and gets just those.

    A parameter called `scene` gets the chosen data.
    """

    name: str
    title: str
    declaration: type
    frames: Sequence[Callable[..., Frame]]
    """Each makes some of the frame's fields. One that raises a Refusal has it shown in their place."""
    layout: Layout
    fits: Callable[..., Sequence[tuple[Fit, Dataset]]] | None = None
    """Each fit that is drawn, the main one first, with the rows behind it. For code and for Panel."""
    gestures: Mapping[str, Callable[..., State]] = field(default_factory=dict)
    """For each kind of handle, what turns a `gesture` on one into new values for the dials.

    Points need an entry only where the chart does not have the scene's own axes.
    """
    source: Callable[..., Scene] | None = None
    """For a widget with rows of its own instead of a `data` dial. The dials that it names must be paged."""
    predictors: int = 1
    """How many it needs. A reader's own rows with fewer do not follow them into it."""
    slow: bool = False
    """Even one frame is a long job, so Panel sends a prebuilt pack instead wherever there is one."""

    def __post_init__(self) -> None:
        if any("point" in chart.handles for chart in self.layout.charts):
            object.__setattr__(self, "gestures", {"point": editing.act, **self.gestures})

    @cached_property
    def dials(self) -> dict[str, Dial]:
        declared = dict(vars(self.declaration))
        if "data" in declared:
            declared |= vars(RowDials)
        return {name: dial for name, dial in declared.items() if isinstance(dial, Dial)}

    @property
    def parts(self) -> list[Callable[..., Frame]]:
        """`frames`, and the notice that no widget may leave out."""
        return [*self.frames, *[editing.notice] * ("edits" in self.dials)]

    def dial(self, name: str) -> Dial:
        if name not in self.dials:
            raise Refusal(
                say(
                    "{widget} has no dial called “{name}”. It has {dials}.",
                    widget=self.name,
                    name=name,
                    dials=", ".join(self.dials),
                )
            )
        return self.dials[name]

    def read(self, state: State) -> Settings:
        """Every dial's value, with defaults for those not given and those that do not count."""
        settings = {name: dial.default for name, dial in self.dials.items()}
        settings |= {name: self.dial(name).read(given) for name, given in state.items()}
        for name, dial in self.dials.items():
            if any(spell(settings[other]) not in values for other, values in dial.when.items()):
                settings[name] = dial.default
        return settings

    def pins(self, state: State) -> dict[str, str]:
        """The dials that a pack holds still to cover this state: the paged, and those off their stops."""
        return {
            name: spell(value)
            for name, value in self.read(state).items()
            if self.dials[name].paged or value not in self.dials[name].stops
        }

    @cached_property
    def prebuilt(self) -> list[dict[str, str]]:
        """The pins of every pack that is built ahead. The first covers the defaults."""
        paged = {name: dial.spellings for name, dial in self.dials.items() if dial.paged}
        found = [self.pins({})]
        for stops in itertools.product(*paged.values()):
            if (pins := self.pins(dict(zip(paged, stops, strict=True)))) not in found:
                found.append(pins)
        return found

    def scene(self, settings: Settings, own: Scene | None = None) -> Scene:
        if self.source:
            chosen = self.source(*(settings[dial] for dial in self.dials_of(self.source)))
            return chosen.edited(settings.get("edits", ""))
        name = settings.get("data", "people")
        scene = own if name == OWN else bundled_scene(name, settings.get("seed", 1))
        if scene is None:
            raise Refusal(say("Your own data is not loaded in this tab: a link does not carry it."))
        return scene.edited(settings.get("edits", ""))

    def dials_of(self, function: Callable[..., Any]) -> list[str]:
        return [name for name in _parameters(function) if name in self.dials]

    def call(self, function: Callable[..., Any], settings: Settings, scene: Scene, **more: Any) -> Any:
        available = {**settings, "scene": scene, **more}
        return function(*(available[name] for name in _parameters(function)))

    def run(self, part: Callable[..., Frame], settings: Settings, scene: Scene) -> Frame:
        try:
            return dict(self.call(part, settings, scene))
        except Refusal as refusal:
            words = str(refusal)
            return {"refusal": words if "penalty" in self.dials else words.removesuffix(penalty_advice())}

    def runner(self, scene: Scene) -> Callable[[Callable[..., Frame], Settings], Frame]:
        """Like `run`, with descriptions. Give it the parts in order, so that it knows their axes."""
        describer = Describer(self.layout, scene.data)
        makers: dict[str, Callable[..., Frame]] = {}
        axes: dict[Hashable, dict[str, Axis]] = {}

        def key(part: Callable[..., Frame], settings: Settings) -> Hashable:
            return part, *(settings.get(name) for name in _parameters(part))

        def run(part: Callable[..., Frame], settings: Settings) -> Frame:
            def find_axis(name: str) -> Axis | None:
                if (maker := makers.get(name, part)) is not part and key(maker, settings) not in axes:
                    run(maker, settings)
                return axes[key(maker, settings)].get(name)

            fields = self.run(part, settings, scene)
            own = axes[key(part, settings)] = {
                n: value for n, value in fields.items() if isinstance(value, Axis)
            }
            makers.update({name: part for name in own if name not in makers})
            made = describer.describe(fields, find_axis)
            return made if text.sentence_gap() else _closed_up(made)

        return run

    def frame(self, state: State, own: Scene | None = None) -> Frame:
        """Every field for one setting of the dials."""
        settings = self.read(state)
        run = self.runner(self.scene(settings, own))
        return {key: value for part in self.parts for key, value in run(part, settings).items()}


def _closed_up(part: Frame) -> Frame:
    return {name: text.closed_up(value) if isinstance(value, str) else value for name, value in part.items()}


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)
