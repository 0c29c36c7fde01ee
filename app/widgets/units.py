"""The same rows in another unit: least squares and the tree do not notice, and a penalty does."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyplay import core
from polyplay.app import families, text
from polyplay.app.engine import axis, curves, editing, points, polynomials, scores, selection, shapes, tables
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.layout import Chart, Layout, Readout, Row, Text
from polyplay.app.engine.marks import DASHED, Arrows, Boxes, Dots, Lines
from polyplay.app.engine.polynomials import DEGREES
from polyplay.app.engine.scene import Scene, unsplit, variant
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial, degree_dial, penalty_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say
from polyplay.datasets import Dataset

_DIVISORS = {"cm": 1, "m": 100}
_OTHER = {"cm": "m", "m": "cm"}
_DEPTH = 3
_PLACES = 6
_PLAIN, _PENALISED, _TREE = say("no penalty"), say("penalised"), say("tree")
_SCALE_NOTES = {
    "none": say("Nothing is standardised: the columns are the powers of x in its unit."),
    "standard": say(
        "As in the playground, x is standardised and then raised to powers. The high powers still spread "
        "more than the low ones, so the penalty restrains them less."
    ),
    "columns": say(
        "The playground standardises only x. Here each power of that x is standardised again, as textbooks "
        "advise for ridge, so every column has the same spread."
    ),
}


class Dials:
    unit = Dial(
        say("Unit"),
        {"cm": "cm", "m": "m"},
        control="buttons",
        doc="The unit of x: its own, or one that is 100 times as large.",
    )
    degree = degree_dial(3)
    penalty = penalty_dial(100.0)
    scale = Dial(
        say("Standardise"),
        {"none": say("nothing"), "standard": "x", "columns": say("each column")},
        control="buttons",
        doc="What is standardised: nothing, x before it is raised to powers, or each of those powers too.",
    )
    data = data_dial("people", "clean", "engel")


def own_unit(scene: Scene) -> str:
    return scene.data.x.time.unit if scene.data.x.time else scene.data.x.unit


def unit_name(own: str, unit: str) -> str:
    """Only centimetres turn into metres. Any other unit is counted in hundreds."""
    if own == "cm":
        return unit
    if unit == "cm":
        return own or say("ones")
    return say("hundreds of {unit}", unit=own) if own else say("hundreds")


@variant
def converted(scene: Scene, unit: str) -> Scene:
    x = replace(scene.data.x, values=scene.x / _DIVISORS[unit], unit=unit_name(own_unit(scene), unit))
    if time := x.time:
        # Dates have one place on a calendar, so the larger unit shows the count itself.
        since = say("{unit} since {origin}", unit=x.unit, origin=time.origin)
        x = replace(x, unit=since, time=time if unit == "cm" else None)
    return Scene(replace(unsplit(scene).data, inputs=(x,), truth=None))


class Fitted(NamedTuple):
    """What is shown of one polynomial, with x in the data's own unit."""

    line: Frame
    arrows: Frame
    score: str
    predictions: list[str]
    sizes: Floats
    """The base-10 logarithm of each coefficient's size."""
    coefficients: list[str]


def fitted(scene: Scene, unit: str, scale: str, degree: int, penalty: float) -> Fitted:
    # Standardising takes the unit out, so one fit serves for both.
    return _fitted(scene, unit if scale == "none" else "cm", scale, degree, penalty)


@cached
def _fitted(scene: Scene, unit: str, scale: str, degree: int, penalty: float) -> Fitted:
    own, shown, divisor = converted(scene, "cm"), converted(scene, unit), _DIVISORS[unit]
    fit = polynomials.fit(shown, degree, penalty, scale)
    drawn = curves.frame(own, {"curve": lambda x: fit(x / divisor)}, values=False)
    figures = families.weight_figures(fit)
    return Fitted(
        drawn["curve"],
        drawn["curve_arrows"],
        text.score(polynomials.scores(shown, degree, penalty, scale)[0].r2, _PLACES),
        list(map(own.say.y, fit(shown.x[selection.listed(shown)]).tolist())),
        # A coefficient that is only rounding has no place on a log scale.
        np.where(np.array(figures) == "0", -np.inf, np.log10(np.abs(fit.weights[1:]) + 1e-300)),
        figures,
    )


def drawing(field: str, fit: Fitted, unit: str) -> Frame:
    return {
        field: {**fit.line, "xs": [x / _DIVISORS[unit] for x in fit.line["xs"]]},
        f"{field}_arrows": {**fit.arrows, "x": fit.arrows["x"] / _DIVISORS[unit]},
    }


@cached
def tree(scene: Scene, unit: str) -> core.StepFit:
    return core.fit_steps(*converted(scene, unit).training, _DEPTH)


def column_sizes(scene: Scene, unit: str, scale: str) -> Floats:
    """The base-10 logarithm of each power's largest entry."""
    return _column_sizes(scene, unit if scale == "none" else "cm", scale)


@cached
def _column_sizes(scene: Scene, unit: str, scale: str) -> Floats:
    x = converted(scene, unit).x
    if scale != "none":
        x = (x - x.mean()) / (x.std() or 1)
    if scale != "columns":
        return np.asarray(np.array(DEGREES) * np.log10(np.abs(x).max() or 1))
    powers = core.expand(x, DEGREES[-1])
    largest = np.abs(core.learn_scaling(powers)(powers)).max(axis=0)
    return np.log10(np.where(largest > 0, largest, 1))


def rows(scene: Scene, unit: str) -> Frame:
    shown, own = converted(scene, unit), own_unit(scene)
    return {
        **points.frame(shown),
        "unit_dial": {"labels": [unit_name(own, "cm"), "m" if own == "cm" else say("hundreds")]},
        "steps": shapes.line(*curves.staircase(shown, tree(scene, unit))),
        "steps_score": text.score(scores.on(shown.training, tree(scene, unit)).r2, _PLACES),
    }


@cached
def power_axis(scene: Scene, degree: int) -> axis.Axis:
    return axis.counting(say("power"), range(1, degree + 1), 1 + degree // 8)


def columns(scene: Scene, unit: str, degree: int, scale: str) -> Frame:
    sizes, powers = column_sizes(scene, unit, scale)[:degree], np.arange(1, degree + 1)
    both = np.concatenate([column_sizes(scene.source, each, scale)[:degree] for each in _DIVISORS])
    up = axis.powers_of_ten(say("largest entry in column"), min(0, both.min()) - 0.5, max(*both, 1) + 0.5)
    return {
        "power_axis": power_axis(scene.source, degree),
        "size_axis": up,
        "sizes": shapes.boxes(powers - 0.3, powers + 0.3, up.low, sizes),
        "ratio": text.significant(10 ** min(sizes[-1] - sizes[0], 300), 5),
        "entries": shapes.table(
            {
                say("power"): list(map(str, powers)),
                up.title: [text.significant(10 ** min(size, 300)) for size in sizes],
            }
        ),
        "scale_note": _SCALE_NOTES[scale],
    }


@cached
def coefficient_axis(scene: Scene, degree: int, scale: str) -> axis.Axis:
    """It holds the coefficients of both units, with no penalty or, failing that, with the least."""
    penalty = polynomials.PENALTIES[bool(polynomials.sweep(converted(scene, "cm")).refusal(degree))]
    both = np.concatenate([fitted(scene, each, scale, degree, penalty).sizes for each in _DIVISORS])
    both = both[np.isfinite(both)] if np.isfinite(both).any() else np.zeros(1)
    return axis.powers_of_ten(say("coefficient’s size"), max(both.min(), both.max() - 60) - 2, both.max() + 1)


def sizes(scene: Scene, field: str, fit: Fitted, scale: str) -> Frame:
    degree = len(fit.sizes)
    powers, up = np.arange(1, degree + 1), coefficient_axis(scene.source, degree, scale)
    inside, known = up.holds(fit.sizes), np.isfinite(fit.sizes)
    return {
        "coefficient_axis": up,
        f"{field}_coefficients": shapes.dots(powers[inside], fit.sizes[inside]),
        f"{field}_coefficient_arrows": Placer(power_axis(scene.source, degree), up).arrows(
            powers[known], fit.sizes[known]
        ),
    }


def plain(scene: Scene, unit: str, degree: int, scale: str) -> Frame:
    fit = fitted(scene, unit, scale, degree, 0.0)
    return {**drawing("curve", fit, unit), **sizes(scene, "plain", fit, scale), "plain_score": fit.score}


@cached
def tree_table(scene: Scene, unit: str) -> Frame:
    return tables.of_rows(converted(scene, unit), {_TREE: tree(scene, unit)})


def penalised(scene: Scene, unit: str, degree: int, penalty: float, scale: str) -> Frame:
    here, there = (fitted(scene, each, scale, degree, penalty) for each in (unit, _OTHER[unit]))
    listed, known = {_PENALISED: here}, tree_table(scene, unit)
    if not polynomials.sweep(converted(scene, unit), 0.0, scale).refusal(degree):
        listed = {_PLAIN: fitted(scene, unit, scale, degree, 0.0), **listed}
    predictions = [(name, fit.predictions) for name, fit in listed.items()]
    coefficients = {name: fit.coefficients for name, fit in listed.items()}
    return {
        **drawing("ridge", here, unit),
        "ghost": drawing("ghost", there, unit)["ghost"],
        **sizes(scene, "ridge", here, scale),
        "ridge_score": here.score,
        "numbers": shapes.table([*zip(known["head"], known["columns"], strict=True), *predictions]),
        "coefficients": shapes.table({say("power"): list(map(str, DEGREES[:degree])), **coefficients}),
        "sentence": describe(scene, unit, penalty, scale, here.score, there.score),
    }


def describe(scene: Scene, unit: str, penalty: float, scale: str, score: str, other: str) -> str:
    units = {"here": unit_name(own_unit(scene), unit), "there": unit_name(own_unit(scene), _OTHER[unit])}
    if scale != "none":
        return say(
            "Standardising gives the same columns in {here} and in {there}, so no fit depends on the unit.",
            **units,
        )
    if not penalty:
        return say(
            "With no penalty, {here} and {there} give different coefficients but the same curve.", **units
        )
    if score == other:
        return say("This penalty gives the same R² in {here} and in {there}, to the digits shown.", **units)
    return say(
        "The same penalty gives an R² of {score} in {here} and {other} in {there}, because the size of the "
        "coefficients depends on the unit. The tree and the curve with no penalty do not change.",
        score=score,
        other=other,
        **units,
    )


def fits(scene: Scene, unit: str, degree: int, penalty: float, scale: str) -> list[tuple[core.Fit, Dataset]]:
    shown = converted(scene, unit)
    return [*polynomials.possible_fits(shown, degree, [penalty, 0.0], scale), (tree(scene, unit), shown.data)]


def drag(scene: Scene, unit: str, edits: str, gesture: Gesture) -> dict[str, str]:
    """Edits are kept in the data's own unit."""
    editing.refuse_toggle(gesture)
    x = None if gesture.x is None else gesture.x * _DIVISORS[unit]
    return editing.act(scene, edits, replace(gesture, x=x))


WIDGET = Widget(
    "units",
    say("Change the unit"),
    Dials,
    frames=[rows, columns, plain, penalised],
    layout=Layout(
        stage=[
            Chart(
                say("Three fits in this unit, and the penalised fit in the other"),
                [
                    Lines("steps", "steps", _TREE, width=1.5),
                    *curves.marks(legend=_PLAIN, values=False),
                    *curves.marks("ridge", "ridge", _PENALISED, values=False),
                    Lines("ghost", "ridge", say("penalised, other unit"), alpha=0.5, width=2, dash=DASHED),
                    *points.UNSPLIT_MARKS,
                ],
                "numbers",
                weight=2.2,
                probe="points",
                handles=["point"],
            ),
            Row(
                [
                    Chart(
                        say("The largest entry of each column, on a log scale"),
                        [Boxes("sizes", "training", alpha=0.75, spoken=say("the columns"))],
                        "entries",
                        x="power_axis",
                        y="size_axis",
                    ),
                    Chart(
                        say("The size of each coefficient, on a log scale"),
                        [
                            Dots("plain_coefficients", "curve", _PLAIN),
                            Dots("ridge_coefficients", "ridge", _PENALISED, marker="diamond", size=11),
                            Arrows("plain_coefficient_arrows", "curve", values=False),
                            Arrows("ridge_coefficient_arrows", "ridge", values=False),
                        ],
                        "coefficients",
                        x="power_axis",
                        y="coefficient_axis",
                    ),
                ],
                weight=1.3,
            ),
        ],
        readouts=[
            Readout("plain_score", say("Training R², no penalty"), "curve"),
            Readout("ridge_score", say("Training R², penalised"), "ridge"),
            Readout("steps_score", say("Training R², tree"), "steps"),
            Readout("ratio", say("Last column ÷ first, in size"), "training"),
        ],
        more=[Text("scale_note")],
    ),
    fits=fits,
    gestures={"point": drag},
)
