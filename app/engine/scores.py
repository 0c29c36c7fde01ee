"""How well a fit does on the training rows and on the validation rows, as R² or as MSE."""

import math
from typing import Literal, NamedTuple

from polyplay import core
from polyplay.app import text
from polyplay.app.engine.caching import cached
from polyplay.app.engine.layout import Readout
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Curve, Floats, Frame
from polyplay.core.messages import say
from polyplay.core.scores import total_squares

Measure = Literal["r2", "mse"]
"""The values of the `score` dial."""
NAMES: dict[Measure, str] = {"r2": "R²", "mse": say("MSE")}
_HEADINGS = {
    ("training", "r2"): say("Training R²"),
    ("training", "mse"): say("Training MSE"),
    ("validation", "r2"): say("Validation R²"),
    ("validation", "mse"): say("Validation MSE"),
}

READOUTS = [
    Readout("training_score", _HEADINGS["training", "r2"], "training"),
    Readout("validation_score", _HEADINGS["validation", "r2"], "validation"),
]


class Score(NamedTuple):
    """On one set of rows. None is undefined."""

    r2: float | None = None
    rss: float | None = None
    rows: int = 0

    def value(self, measure: Measure) -> float | None:
        if measure == "r2":
            return self.r2
        return None if self.rss is None else self.rss / self.rows


def on(rows: tuple[Floats, Floats], curve: Curve) -> Score:
    x, y = rows
    if not len(x):
        return Score()
    predicted = curve(x)
    rss = core.squared_misses(y, predicted)
    return Score(core.r_squared(y, predicted), rss if math.isfinite(rss) else None, len(x))


def of(scene: Scene, curve: Curve) -> tuple[Score, Score]:
    return on(scene.training, curve), on(scene.validation, curve)


def r2_from(scene: Scene, rss: float, held: bool) -> float | None:
    """On the validation rows or the training rows, where their RSS is known without a pass over them."""
    total = _total_squares(scene, held)
    return 1 - rss / total if total and math.isfinite(rss / total) else None


@cached
def _total_squares(scene: Scene, held: bool) -> float | None:
    return total_squares((scene.validation if held else scene.training)[1])


def spelled(scene: Scene, measure: Measure, value: float | None) -> str:
    return text.score(value) if measure == "r2" or value is None else scene.say.mse(value)


def readouts(scene: Scene, both: tuple[Score, Score], measure: Measure = "r2") -> Frame:
    """What READOUTS show."""
    made = {}
    for name, score in zip(("training", "validation"), both, strict=True):
        made[f"{name}_score"] = spelled(scene, measure, score.value(measure))
        made[f"{name}_score_heading"] = _HEADINGS[name, measure]
    return made


def validation_note(scene: Scene, sentence: str = "") -> Frame:
    """A sentence about the validation scores, or the reason that there are none."""
    return {"veiled_sentence": why_no_validation_score(scene) or sentence}


@cached
def why_no_validation_score(scene: Scene) -> str:
    if not scene.held.any():
        return say("There are no validation rows, so the validation score is undefined.")
    reason = core.why_undefined(scene.y[scene.held])
    return " ".join([say("The validation R² is undefined."), reason]) if reason else ""
