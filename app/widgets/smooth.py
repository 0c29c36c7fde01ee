"""Two curves with no knots to place: the smoothing spline, and local regression with its window."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import (
    axis,
    curves,
    edits,
    points,
    progress,
    sampling,
    scores,
    selection,
    shapes,
    tables,
)
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.error_charts import say_mse
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.layout import Chart, Layout, Readout, Text
from polyplay.app.engine.marks import DASHED, Arrows, Band, Dots, Lines, Rows, Stems
from polyplay.app.engine.scene import Scene, unsplit
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.checks import Integers
from polyplay.core.messages import say
from polyplay.core.spline_penalty import MAX_SEARCHED_X
from polyplay.core.ties import gather_ties, merge_neighbours
from polyplay.datasets import Dataset

_DFS = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40)
_SPANS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
_WINDOWS = range(0, 101, 5)
_SPLINE, _LOCAL = {"method": ["spline"]}, {"method": ["local"]}
# The share of the chart's height that stands for a weight of 1.
_KERNEL_HEIGHT = 0.1


class Dials:
    method = Dial(
        say("Method"),
        {"spline": say("Smoothing spline"), "local": say("Local regression")},
        control="buttons",
        doc="Which smoother is fitted.",
    )
    df = Dial(
        say("Flexibility"),
        _DFS,
        5,
        term=say("df"),
        when=_SPLINE,
        doc="The smoothing spline’s effective degrees of freedom, which set its penalty.",
    )
    span = Dial(say("Span"), _SPANS, 0.3, when=_LOCAL, doc="The share of the rows in each window.")
    window = Dial(
        say("Window"),
        {stop: text.percent(stop / 100, 0) for stop in _WINDOWS},
        30,
        when=_LOCAL,
        doc="Where the window stands, as a percentage of the way from the lowest x to the highest.",
    )
    degree = Dial(
        say("In each window"),
        {0: say("mean"), 1: say("line"), 2: say("parabola")},
        1,
        control="buttons",
        when=_LOCAL,
        doc="The degree of the polynomial that is fitted in each window.",
    )
    data = data_dial("nile", "bump", "people")


class Trial(NamedTuple):
    fit: core.Fit
    error: float | None
    """The leave-one-out MSE."""


def mse(residuals: Floats | None) -> float | None:
    return None if residuals is None else float(np.mean(np.square(residuals)))


@cached
def spline_at(scene: Scene, df: float | None) -> tuple[core.SmoothingSplineFit, float | None]:
    """With None, leave-one-out chooses."""
    fit = core.SmoothingSpline(df=df).fit(*scene.training)
    return fit, mse(fit.left_out_residuals)


@cached
def local_at(scene: Scene, span: float, degree: int) -> tuple[core.LocalRegressionFit, float | None]:
    family = core.LocalRegression(span, degree)
    return family.fit(*scene.training), mse(family.leave_one_out_residuals(*scene.training))


def compared(scene: Scene) -> Scene:
    """The rows on which every stop is tried. With many rows, a drag cannot wait for that."""
    return scene.source if len(scene.x) > selection.PICKABLE_ROWS else scene


@cached
def merged(scene: Scene) -> Scene:
    """The rows as leave-one-out sees them when it chooses the spline's penalty."""
    values = gather_ties(scene.x, scene.y)
    if len(values) <= MAX_SEARCHED_X:
        return scene
    few, data = merge_neighbours(values, MAX_SEARCHED_X), scene.data
    return Scene(replace(data, inputs=(replace(data.x, values=few.x[few.places]),)))


@cached
def errors(scene: Scene, degree: int | None) -> dict[float, float]:
    """The leave-one-out MSE by span, or for the spline (None) by df, with its own choice among them."""
    found: dict[float, float | None] = {}
    stops = _DFS if degree is None else _SPANS
    for done, stop in enumerate(stops, 1):
        with suppress(core.Refusal):
            found[stop] = (
                spline_at(merged(scene), stop) if degree is None else local_at(scene, stop, degree)
            )[1]
        progress.report(done / (len(stops) + (degree is None)))
    if degree is None:
        with suppress(core.Refusal):
            fit, error = spline_at(scene, None)
            if merged(scene) is not scene:
                error = mse(
                    core.SmoothingSpline(fit.penalty).leave_one_out_residuals(*merged(scene).training)
                )
            found[fit.df] = error
        progress.report(1)
    return {stop: error for stop, error in sorted(found.items()) if error is not None}


@cached
def error_axes(scene: Scene, degree: int | None) -> tuple[Axis, Axis]:
    found = errors(scene, degree)
    ticks: list[float]
    if degree is None:
        title, high = say("effective degrees of freedom"), max([_DFS[-1], *found])
        ticks = [tick for tick in (2, 5, 10, 20, 40, 100, 300, 1000, 3000) if tick <= high]
        ends = [2, high]
    else:
        title, ticks, ends = say("span"), [0.05, 0.1, 0.2, 0.5, 1], [_SPANS[0], _SPANS[-1]]
    labels = tuple(map(text.plain, ticks))
    across = Axis(
        title,
        *axis.padded(np.log(ends), 0.04),
        tuple(map(math.log, ticks)),
        labels,
        lambda place: axis.ten_to_the(place / math.log(10)),
    )
    least = min(found.values(), default=0.0)
    depth = max(min(max(found.values(), default=0.0) - least, 4 * least), 0.01 * least, 1e-12 * scene.y.var())
    depth = depth or 1.0
    return across, axis.between(say("MSE"), max(least - 0.3 * depth, 0), least + 1.15 * depth, 3)


@cached
def error_chart(scene: Scene, degree: int | None, choice: float | None) -> Frame:
    found, (across, up) = errors(scene, degree), error_axes(scene.source, degree)
    x, y = np.log(list(found)), np.array(list(found.values()))
    names = [text.plain(round(stop, 2)) for stop in found]
    return {
        "setting_axis": across,
        "error_axis": up,
        "errors": shapes.line(x, up.clip(y, 3)),
        "error_dots": shapes.dots(x[up.holds(y)], y[up.holds(y)]),
        "error_arrows": Placer(across, up).arrows(x, y),
        **({"pick": shapes.dots(math.log(choice), up.clip(found[choice]))} if choice in found else {}),
        "error_table": shapes.table(
            {across.title: names, say("leave-one-out MSE"): [say_mse(scene, each) for each in y]}
        ),
    }


def shared(scene: Scene, trial: Trial, stop: float, degree: int | None) -> Frame:
    up = error_axes(scene.source, degree)[1]
    return {
        "cursor": shapes.stems(math.log(stop), up.low, up.high),
        "numbers": tables.of_rows(scene, {say("fit"): trial.fit}),
        "effective_df": text.fixed(trial.fit.df, 1),
        "training_mse": say_mse(scene, scores.on(scene.training, trial.fit).value("mse")),
        "left_out_mse": say_mse(scene, trial.error),
    }


def rows(scene: Scene) -> Frame:
    notes = []
    if merged(compared(unsplit(scene))) is not compared(unsplit(scene)):
        notes.append(
            say(
                "With more than {count} different values of x, leave-one-out’s chart and choice are close "
                "approximations, and so is local regression.",
                count=text.plain(MAX_SEARCHED_X),
            )
        )
    if compared(scene) is not scene:
        notes.append(
            say("With this many rows, leave-one-out’s chart and choice are for the rows before your edits.")
        )
    return {**points.frame(unsplit(scene)), "note": " ".join(notes)}


def spline_choice(scene: Scene, method: str) -> Frame:
    if method != "spline":
        return {}
    tried = compared(unsplit(scene))
    fit, error = spline_at(tried, None)
    return {
        **error_chart(tried, None, fit.df),
        **curves.frame(unsplit(scene), {"chosen": fit}, values=False),
        "choice": text.fixed(fit.df, 1),
        "choice_penalty": text.significant(fit.penalty, 3),
        "choice_mse": say_mse(scene, error),
    }


def spline(scene: Scene, method: str, df: int) -> Frame:
    if method != "spline":
        return {}
    scene = unsplit(scene)
    fit, error = spline_at(scene, df)
    penalty = text.significant(fit.penalty, 3)
    if df == 2:
        penalty = "∞"
        sentence = say("An infinite penalty on curvature leaves the least-squares line, which has 2 df.")
    elif df == len(fit.knots):
        sentence = say("With no penalty, the curve passes through the mean at every value of x.")
    else:
        sentence = say(
            "There is a knot at each of the {knots} values of x, but a penalty of {penalty} on curvature "
            "leaves {df} effective degrees of freedom.",
            knots=text.plain(len(fit.knots)),
            penalty=penalty,
            df=df,
        )
    return {
        **shared(scene, Trial(fit, error), df, None),
        **curves.frame(scene, {"curve": fit}),
        "strength": penalty,
        "sentence": sentence,
    }


def local_choice(scene: Scene, method: str, degree: int) -> Frame:
    if method != "local":
        return {}
    tried = compared(unsplit(scene))
    found = errors(tried, degree)
    # Of errors that are equal but for rounding, the widest window wins.
    limit = min(found.values(), default=0) + 1e-20 * tried.y.var()
    choice = max((span for span, error in found.items() if error <= limit), default=None)
    return {
        **error_chart(tried, degree, choice),
        "choice": say("undefined") if choice is None else text.plain(choice),
        "choice_heading": say("Best span"),
        "strength_heading": say("Effective df"),
        "choice_mse": say_mse(scene, found[choice] if choice else None),
    }


def local(scene: Scene, method: str, span: float, degree: int) -> Frame:
    if method != "local":
        return {}
    scene = unsplit(scene)
    fit, error = local_at(scene, span, degree)
    return {
        **shared(scene, Trial(fit, error), span, degree),
        **curves.frame(scene, {"curve": fit}),
        "strength": text.fixed(fit.df, 1),
    }


@cached
def centres(scene: Scene) -> Floats:
    """Where the window stands at each stop, rounded so that the x in words is the x that is used."""
    even = np.linspace(scene.x.min(), scene.x.max(), len(_WINDOWS))
    return np.array([edits.rounded_in(scene.data.x, x, scene.x_axis.span) for x in even.tolist()])


def weights(scene: Scene, span: float, degree: int, centre: float) -> tuple[core.LocalWindow, Frame]:
    """The window, and its tricube weights: as the sizes of its rows, and as a hill under them."""
    near, up = local_at(scene, span, degree)[0].window(centre), scene.y_axis
    shown = selection.drawn(scene)
    each = near.weights[_places_in_training(scene)[shown]]
    inside, most = shown[each > 0], 17 if len(shown) <= 120 else 10 if len(shown) <= 600 else 7
    along = np.linspace(-1, 1, 33)
    hill = up.low + _KERNEL_HEIGHT * up.span * (1 - np.abs(along) ** 3) ** 3
    return near, {
        "weighted": {
            **shapes.dots(scene.x_axis.clip(scene.x[inside]), up.clip(scene.y[inside])),
            "size": (most * np.sqrt(each[each > 0])).round().astype(int).tolist(),
            "alpha": [0.45] * len(inside),
        },
        "kernel": shapes.band(scene.x_axis.clip(centre + near.radius * along), up.low, hill),
    }


@cached
def _places_in_training(scene: Scene) -> Integers:
    return np.argsort(np.argsort(scene.x, kind="stable"))


def window(scene: Scene, method: str, span: float, degree: int, window: int) -> Frame:
    if method != "local":
        return {}
    scene = unsplit(scene)
    stops, across, up = centres(scene.source), scene.x_axis, scene.y_axis
    centre = float(stops[_WINDOWS.index(window)])
    near, frame = weights(scene, span, degree, centre)
    low, high = across.clip([centre - near.radius, centre + near.radius], 0)
    x = np.linspace(low, high, 17 if degree == 2 else 2)
    height, grip = float(near(centre)), shapes.dots(centre, up.at(_KERNEL_HEIGHT / 2))
    words = {"x": scene.say.x(centre, True), "y": scene.say.y(height, True)}
    count = text.plain(int((near.weights > 0).sum()))
    sentences = (
        say("At {x}, the curve’s value of {y} is the weighted mean of the rows in the window.", **words),
        say("At {x}, the curve’s value of {y} is read from a weighted line through the window.", **words),
        say("At {x}, the curve’s value of {y} is read from a weighted parabola through the window.", **words),
    )
    return {
        **frame,
        "piece": shapes.line(x, near(x)),
        "centre": shapes.dots(centre, up.clip(height)),
        "centre_line": shapes.stems(centre, up.low, up.clip(height)),
        "grip": grip,
        "dial_handles": {
            **grip,
            "ids": ["window"],
            "labels": [say("Window at {x}", x=words["x"])],
            "axes": ["x"],
            "positions": [stops],
        },
        "window_dial": {"label": words["x"]},
        "window_x": words["x"],
        "window_y": words["y"],
        "window_rows": count,
        "sentence": " ".join(
            [sentences[degree], say("Nearer rows count for more. The square moves the window.")]
        ),
    }


def fits(scene: Scene, method: str, df: int, span: float, degree: int) -> list[tuple[core.Fit, Dataset]]:
    scene = unsplit(scene)
    if method == "local":
        return [(local_at(scene, span, degree)[0], scene.one_predictor)]
    return [
        (spline_at(scene, df)[0], scene.one_predictor),
        (spline_at(compared(scene), None)[0], compared(scene).one_predictor),
    ]


WIDGET = Widget(
    "smooth",
    say("Two smoothers"),
    Dials,
    frames=[rows, spline_choice, spline, local_choice, local, window],
    layout=Layout(
        stage=[
            Chart(
                say("The rows and the smoother’s curve"),
                [
                    points.TRUTH,
                    Band("kernel", "steps", say("weight in the fit"), alpha=0.3, spoken=""),
                    Rows("weighted", "steps"),
                    Stems("centre_line", "steps", width=1, dash=(2, 3)),
                    Lines("chosen", "rival", say("leave-one-out’s choice"), width=1.5, dash=DASHED),
                    Arrows("chosen_arrows", "rival", values=False),
                    *curves.marks(legend=say("fit")),
                    Lines("piece", "rival", say("fit in the window"), width=3),
                    Dots("centre", "rival", size=10),
                    Dots("grip", "steps", size=14, marker="square"),
                    *points.UNSPLIT_EDITS,
                    Rows("training", "training", still=True, spoken=say("rows")),
                ],
                "numbers",
                weight=2.6,
                probe="points",
                handles=["point", "dial"],
            ),
            Chart(
                say("The leave-one-out MSE at each setting"),
                [
                    Stems("cursor", "muted", width=12, alpha=0.2),
                    Lines("errors", "ink", width=1.5),
                    Dots("error_dots", "ink", say("leave-one-out MSE"), size=6),
                    Dots("pick", "rival", say("lowest"), size=15, marker="diamond"),
                    Arrows("error_arrows", "ink", values=False),
                ],
                "error_table",
                x="setting_axis",
                y="error_axis",
                weight=1.2,
            ),
        ],
        readouts=[
            Readout("training_mse", say("Training MSE"), "training"),
            Readout("left_out_mse", say("Leave-one-out MSE")),
            Readout("strength", say("Penalty λ")),
            Readout("choice", say("Best df"), "rival"),
        ],
        more=[Text("note")],
    ),
    fits=fits,
    gestures={"point": sampling.drag},
)
