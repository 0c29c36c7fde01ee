"""Cross-validation for any setting of any family, one fold at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyplay import core
from polyplay.app import families, text
from polyplay.app.engine import (
    curves,
    editing,
    error_charts,
    points,
    progress,
    sampling,
    score_charts,
    selection,
    shapes,
)
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.error_charts import say_mse
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.layout import Chart, Layout, Readout
from polyplay.app.engine.marks import Boxes, Dots, Mark, Rows, Stems
from polyplay.app.engine.scene import Scene, unsplit
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial
from polyplay.app.engine.widget import Widget
from polyplay.app.families.entry import Comparable
from polyplay.core.checks import Integers, Mask
from polyplay.core.messages import say, say_count
from polyplay.datasets import Dataset


class Setting(NamedTuple):
    compared: str
    """The name of its family's `Comparable`."""
    label: str
    title: str
    """On the axis, where it names the family too."""
    name: str
    values: Sequence[float]
    """From the simplest model to the most flexible."""
    family: Callable[[Floats, float], core.Family]
    """From x and one of the values. It never sees y, so nothing leaks from a validation fold."""
    sentence: Callable[[str], str]
    """What the drawn curve's value is."""


def _smoothing_spline(x: Floats, df: float) -> core.Family:
    """Every fold gets the penalty that gives this df on all rows, as in the leave-one-out formula."""
    return core.SmoothingSpline(penalty=core.SmoothingSpline(df=df).fit(x, np.zeros(len(x))).penalty)


def _by_df(each: Comparable) -> Setting:
    """For a family that has no setting of its own here."""
    return Setting(
        each.name,
        each.label,
        say("degrees of freedom"),
        say("df"),
        range(2, 12),
        lambda x, v: each.at_df(x, np.zeros(len(x)), int(v)),
        lambda value: say("It has {value} effective degrees of freedom.", value=value),
    )


_SETTINGS = {
    "degree": Setting(
        "polynomial",
        say("Degree"),
        say("degree of the polynomial"),
        say("degree"),
        range(1, 11),
        lambda x, v: core.Polynomial(int(v)),
        lambda value: say("Its degree is {value}.", value=value),
    ),
    "penalty": Setting(
        "ridge",
        say("Ridge penalty"),
        say("ridge penalty λ at degree 10, falling"),
        say("penalty"),
        [float(f"1e{power}") for power in range(3, -7, -1)],
        lambda x, v: core.Polynomial(10, v, "columns"),
        lambda value: say("Its penalty is {value}.", value=value),
    ),
    "knots": Setting(
        "spline",
        say("Spline knots"),
        say("knots of the natural spline"),
        say("knots"),
        range(10),
        lambda x, v: core.Spline(natural=True, df=int(v) + 1),
        lambda value: say("Its number of knots is {value}.", value=value),
    ),
    "depth": Setting(
        "tree",
        say("Tree depth"),
        say("depth of the tree"),
        say("depth"),
        range(1, 8),
        lambda x, v: core.Tree(int(v)),
        lambda value: say("Its depth is {value}.", value=value),
    ),
    "bins": Setting(
        "bins",
        say("Number of bins"),
        say("bins with equal counts"),
        say("bins"),
        range(1, 11),
        lambda x, v: core.Bins(count=int(v)),
        lambda value: say("Its number of bins is {value}.", value=value),
    ),
    "df": Setting(
        "smoothing_spline",
        say("Smoothing df"),
        say("effective df of the smoothing spline"),
        say("df"),
        (2, 3, 4, 5, 6, 8, 10, 14, 20, 30),
        _smoothing_spline,
        lambda value: say("It has {value} effective degrees of freedom.", value=value),
    ),
    "span": Setting(
        "local_regression",
        say("Local span"),
        say("span of local regression, falling"),
        say("span"),
        [tenths / 10 for tenths in range(10, 0, -1)],
        lambda x, v: core.LocalRegression(v),
        lambda value: say("Its span is {value}.", value=value),
    ),
}
_SETTINGS |= {
    each.name: _by_df(each)
    for each in families.comparable()
    if all(each.name != setting.compared for setting in _SETTINGS.values())
}
# Each k divides this, so the button goes round and round.
_STEPS = 10
_MOST_BOXES = 25

Folds = int | str


class Dials:
    fold = Dial(
        say("Next fold"),
        range(1, _STEPS + 1),
        control="stepper",
        doc="The fold that is left out. Leave-one-out steps through ten rows, from left to right.",
    )
    choose = Dial(
        say("Choose"),
        {name: each.label for name, each in _SETTINGS.items()},
        control="menu",
        doc="The setting that cross-validation chooses.",
    )
    k = Dial(
        say("Folds, k"),
        {2: "2", 5: "5", 10: "10", "loo": say("one per row")},
        5,
        control="buttons",
        doc="How many folds the rows are divided into. One per row is leave-one-out.",
    )
    draw = Dial(
        say("Draw"),
        {"choice": say("The choice"), "best": say("The lowest MSE"), "flexible": say("The most flexible")},
        control="menu",
        doc="Which of the models is drawn.",
    )
    data = data_dial("people", "nile", "bump")


@cached
def candidates(scene: Scene, choose: str) -> dict[int, core.Family]:
    """By their place among the setting's values."""
    setting, made = _SETTINGS[choose], {}
    for place, value in enumerate(setting.values):
        with suppress(core.Refusal):
            made[place] = setting.family(sampling.pairs(scene)[0], value)
    if not made:
        raise core.Refusal(say("These rows have too few different values of x for this family. Add rows."))
    return made


@cached
def fold_of(scene: Scene, k: Folds) -> Integers:
    x = sampling.pairs(scene)[0]
    if len(x) < 2:
        raise core.Refusal(say("Cross-validation needs at least two rows. Add some."))
    return core.assign_folds(len(x), k) if isinstance(k, int) else np.argsort(np.argsort(x, kind="stable"))


@cached
def validated(scene: Scene, choose: str, k: Folds) -> core.CrossValidation[core.Family]:
    tried = candidates(scene, choose).values()
    return core.cross_validate(tried, *sampling.pairs(scene), fold_of(scene, k), progress=progress.report)


@cached
def error_axis(scene: Scene, choose: str, k: Folds) -> Axis:
    """It holds still in a drag, unless only the edits made cross-validation possible."""
    with suppress(core.Refusal):
        return error_charts.error_axis(scene.source, validated(scene.source, choose, k))
    return error_charts.error_axis(scene, validated(scene, choose, k))


@cached
def left_out(scene: Scene, k: Folds, step: int) -> tuple[int, Mask]:
    """The fold at this step of the button, and its rows."""
    folds = fold_of(scene, k)
    fold = (step - 1) % k if isinstance(k, int) else round((step - 1) * int(folds.max()) / (_STEPS - 1))
    return fold, folds == fold


def position(scene: Scene, choose: str, k: Folds, draw: str) -> int:
    """Which candidate is drawn."""
    found = validated(scene, choose, k)
    if found.best is None:
        raise error_charts.nothing_fits()
    if draw == "flexible":
        return max(index for index, error in enumerate(found.errors) if error is not None)
    return found.candidates.index(found.choice if draw == "choice" else found.best)


def value_at(scene: Scene, choose: str, index: int) -> str:
    return text.plain(_SETTINGS[choose].values[list(candidates(scene, choose))[index]])


def rows(scene: Scene, k: Folds) -> Frame:
    """As for any chart, but a row is known by its fold and not by its set."""
    frame, scene = sampling.frame(scene), unsplit(scene)
    with suppress(core.Refusal):
        tips = frame["points"]["table"]
        (x, _, y), (across, _, up) = tips["columns"], tips["head"]
        folds = fold_names(scene, k, selection.pickable(scene))
        labels = [
            say("Point at {x}, {y}, fold {fold}", x=a, y=b, fold=c)
            for a, b, c in zip(x, y, folds, strict=True)
        ]
        frame["points"] = {
            **frame["points"],
            "table": shapes.table([(across, x), (say("fold"), folds), (up, y)]),
        }
        frame["point_handles"] = {**frame["point_handles"], "labels": labels}
        listed = selection.listed(scene)
        frame["numbers"] = shapes.table(
            [
                (across, list(map(scene.say.x, scene.x[listed]))),
                (say("fold"), fold_names(scene, k, listed)),
                (up, list(map(scene.say.y, scene.y[listed]))),
            ]
        )
    return frame


def fold_names(scene: Scene, k: Folds, chosen: Integers) -> list[str]:
    numbers = np.zeros(len(scene.x), np.intp)
    numbers[sampling.rows(scene)] = fold_of(scene, k) + 1
    return [str(number or "–") for number in numbers[chosen].tolist()]


def split(scene: Scene, k: Folds, fold: int) -> Frame:
    """This fold's rows as rings, and a strip above them with a box for each fold."""
    (x, y), shown, (number, held) = sampling.pairs(scene), sampling.drawn(scene), left_out(scene, k, fold)
    size, count = sampling.dot_size(scene), int(fold_of(scene, k).max()) + 1
    sides = {"training": shown[~held[shown]], "validation": shown[held[shown]]}
    if k == "loo":
        sides["validation"] = np.flatnonzero(held)
    frame: Frame = {
        name: {
            **shapes.dots(x[side], y[side]),
            "size": [size if name == "training" else size + 1 if len(side) > 1 else 11] * len(side),
            "alpha": [1 if len(shown) <= 120 else 0.75] * len(side),
        }
        for name, side in sides.items()
    }
    across, up = scene.x_axis, scene.y_axis
    edges, gap = np.linspace(across.at(0.35), across.at(0.65), count + 1), across.span / 400
    left, right = (edges[:-1] + gap, edges[1:] - gap) if count <= _MOST_BOXES else (edges[:1], edges[-1:])
    middle, half = edges[number : number + 2].mean(), max((edges[1] - edges[0]) / 2 - gap, gap)
    return {
        **frame,
        "fold_boxes": shapes.boxes(left, right, up.at(0.95), up.high),
        "this_box": shapes.boxes(middle - half, middle + half, up.at(0.93), up.high),
    }


def error_curve(scene: Scene, choose: str, k: Folds) -> Frame:
    found, setting, up = validated(scene, choose, k), _SETTINGS[choose], error_axis(scene, choose, k)
    ticks = range(0, len(setting.values), 3 if choose == "penalty" else 1)
    across = Axis(
        setting.title,
        -0.6,
        len(setting.values) - 0.4,
        tuple(ticks),
        tuple(text.plain(setting.values[tick]) for tick in ticks),
        lambda place: text.plain(setting.values[min(max(round(place), 0), len(setting.values) - 1)]),
    )
    names = [value_at(scene, choose, index) for index in range(len(found.candidates))]
    frame = {
        "setting_axis": across,
        "error_axis": up,
        **error_charts.frame(found, list(candidates(scene, choose)), across, up),
        "error_table": error_charts.table(scene, found, setting.name, names),
    }
    for draw in ("best", "choice"):
        index = position(scene, choose, k, draw)
        frame[draw] = names[index]
        frame[f"{draw}_mse"] = say_mse(scene, found.errors[index])
        frame[f"{draw}_standard_error"] = say_mse(scene, found.standard_errors[index])
    frame["best_heading"] = say("Lowest MSE: {name}", name=setting.name)
    frame["choice_heading"] = say("Choice: {name}", name=setting.name)
    return frame


@cached
def fit_without(scene: Scene, family: core.Family, k: Folds, fold: int) -> core.Fit:
    (x, y), kept = sampling.pairs(scene), fold_of(scene, k) != fold
    return family.fit(x[kept], y[kept])


@cached
def drawn_fold(scene: Scene, choose: str, k: Folds, index: int, number: int) -> Frame:
    found, (x, y), up = validated(scene, choose, k), sampling.pairs(scene), error_axis(scene, choose, k)
    fit, held = fit_without(scene, found.candidates[index], k, number), found.fold_of == number
    shown = np.flatnonzero(held) if k == "loo" else sampling.drawn(scene)[held[sampling.drawn(scene)]]
    places, errors = np.array(list(candidates(scene, choose))), found.fold_errors[:, number]
    value = value_at(scene, choose, index)
    frame = curves.frame(scene, {"curve": fit})
    if isinstance(fit, core.StepFit):
        frame["curve"] = shapes.line(*curves.staircase(scene, fit))
    sentences = [
        say_count(
            "Fold {fold} of {folds} holds {count} row.",
            "Fold {fold} of {folds} holds {count} rows.",
            int(held.sum()),
            fold=text.plain(number + 1),
            folds=text.plain(found.fold_errors.shape[1]),
        ),
        *([] if k == "loo" else [say("The folds are picked at random.")]),
    ]
    verdict = [
        say("The curve is fitted to the other folds, and scored on this one."),
        _SETTINGS[choose].sentence(value),
    ]
    if found.candidates[index] == found.choice:
        verdict.append(say("It is the simplest model within one standard error (SE) of the lowest mean MSE."))
    if None in found.errors or len(places) < len(_SETTINGS[choose].values):
        verdict.append(say("Values with no mean MSE cannot be fitted without one of the folds."))
    # Among hundreds of rings, stems would be a solid block.
    few = shown if len(shown) <= selection.PICKABLE_ROWS else shown[:0]
    return {
        **frame,
        "residuals": shapes.stems(x[few], y[few], scene.y_axis.clip(fit(x[few]) if len(few) else [])),
        "cursor": score_charts.cursor(int(places[index]), up),
        "fold_errors": shapes.dots(places[up.holds(errors)], errors[up.holds(errors)]),
        "fold_mse": say_mse(scene, errors[index]),
        "fold_mse_heading": say("MSE on fold {fold}", fold=text.plain(number + 1)),
        "mean_mse": say_mse(scene, found.errors[index]),
        "standard_error": say_mse(scene, found.standard_errors[index]),
        "shown": value,
        "sentence": " ".join(sentences),
        "veiled_sentence": " ".join(verdict),
    }


def this_fold(scene: Scene, choose: str, k: Folds, draw: str, fold: int) -> Frame:
    return drawn_fold(scene, choose, k, position(scene, choose, k, draw), left_out(scene, k, fold)[0])


def fits(scene: Scene, choose: str, k: Folds, draw: str, fold: int) -> list[tuple[core.Fit, Dataset]]:
    """The curve that is drawn, and then the same model fitted to every row, as it would be used."""
    family = validated(scene, choose, k).candidates[position(scene, choose, k, draw)]
    number, held = left_out(scene, k, fold)
    return [
        (fit_without(scene, family, k, number), sampling.dataset(scene, held)),
        (family.fit(*sampling.pairs(scene)), sampling.dataset(scene)),
    ]


def drag(scene: Scene, edits: str, gesture: Gesture) -> dict[str, str]:
    if gesture.kind == "toggle":
        raise core.Refusal(say("Here the folds decide which rows are used for validation."))
    return editing.act(scene, edits, gesture)


def _veiled(*marks: Mark) -> list[Mark]:
    """The model that is drawn is the answer that cross-validation gave."""
    return [replace(mark, under_veil=True) for mark in marks]


WIDGET = Widget(
    "folds",
    say("Cross-validation, fold by fold"),
    Dials,
    frames=[rows, split, error_curve, this_fold],
    layout=Layout(
        stage=[
            Chart(
                say("One fold left out, and the curve that is fitted to the others"),
                [
                    Boxes("fold_boxes", "training", say("all folds"), alpha=0.45, spoken=""),
                    Boxes("this_box", "validation"),
                    sampling.UNUSED,
                    *points.UNSPLIT_EDITS,
                    Stems("residuals", "validation", alpha=0.7),
                    Rows("training", "training", say("other folds")),
                    Rows("validation", "validation", say("this fold")),
                    *_veiled(*curves.marks(legend=say("fit"))),
                ],
                "numbers",
                weight=2,
                probe="points",
                handles=["point"],
            ),
            Chart(
                say("The cross-validation MSE at each value, with its standard error"),
                [
                    *_veiled(score_charts.cursor_mark()),
                    Dots("fold_errors", "validation", say("this fold"), size=7),
                    *error_charts.MARKS,
                ],
                "error_table",
                x="setting_axis",
                y="error_axis",
                weight=1.6,
            ),
        ],
        readouts=[
            Readout("fold_mse", say("MSE on this fold"), "validation"),
            Readout("mean_mse", say("Mean over the folds"), under_veil=True),
            Readout("best", say("Lowest MSE"), under_veil=True),
            Readout("choice", say("One-SE choice"), "rival", under_veil=True),
        ],
        makes_own_split=True,
    ),
    fits=fits,
    gestures={"point": drag},
)
