"""The splines widget's frames. Each takes as few dials as it can, so that packs are small."""

from contextlib import suppress

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import axis, curves, intervals, points, scores, shapes
from polyplay.app.engine.caching import cached
from polyplay.app.engine.intervals import Kind
from polyplay.app.engine.knots import KNOTS, Knots, rounded
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.widgets.splines import derivatives, words
from polyplay.app.widgets.splines.model import (
    Rung,
    cubic_like,
    extended,
    family_of,
    piece_grids,
    placed_knots,
    reached,
    spline,
    wide,
)
from polyplay.core.messages import say


@cached
def background(scene: Scene) -> Frame:
    across = wide(scene).x_axis
    reach = [min(0, scene.y_axis.low), max(0, scene.y_axis.high)]
    return {
        **points.frame(wide(scene)),
        "small_x_axis": axis.for_column(scene.source.data.x, across.low, across.high, 3),
        "piece_axis": axis.around(scene.data.y.label, reach, 0.12, 3),
    }


def ladder(degree: int) -> Frame:
    """A stop that this degree cannot reach is named for the one at which it stays."""
    return {"continuity_dial": {"labels": [words.RUNGS[reached(degree, rung)] for rung in words.RUNGS]}}


def handles(scene: Scene, degree: int, knots: Knots, df: int, continuity: Rung) -> Frame:
    placed = placed_knots(scene, degree, knots, df, continuity)
    return _handles(scene, tuple(placed.tolist()), isinstance(knots, str))


def fit(scene: Scene, degree: int, knots: Knots, df: int, continuity: Rung) -> Frame:
    return _inside(scene, family_of(scene, degree, knots, df, continuity))


def extrapolation(scene: Scene, degree: int, knots: Knots, df: int, continuity: Rung, beyond: str) -> Frame:
    family = family_of(scene, degree, knots, df, continuity)
    return {
        **_outside(scene, family, beyond),
        "sentence": words.describe(
            extended(scene, family, beyond), continuity, "cubic" in _inside(scene, family)
        ),
        **scores.validation_note(scene),
    }


def interval(scene: Scene, degree: int, knots: Knots, df: int, continuity: Rung, band: Kind) -> Frame:
    return {} if band == "none" else _interval(scene, family_of(scene, degree, knots, df, continuity), band)


@cached
def _handles(scene: Scene, placed: tuple[float, ...], by_hand: bool) -> Frame:
    labels = [
        say("Knot at {x}", x=scene.say.x(knot if by_hand else rounded(scene, knot), True)) for knot in placed
    ]
    return KNOTS.frame(np.array(placed), labels, wide(scene).x_axis, wide(scene).y_axis, by_hand)


@cached
def _inside(scene: Scene, family: core.Spline) -> Frame:
    """Everything to which the rule for beyond makes no difference."""
    curve, across, up = spline(scene, family), wide(scene).x_axis, wide(scene).y_axis
    grids = piece_grids(curve, curve.degree > 1)
    x = np.concatenate(grids)
    y, jumps = curve(x), np.cumsum([len(grid) for grid in grids[:-1] if curve.continuity < 0], dtype=int)
    far, taken = curves.peaks(x, y, curve, up), words.constraints(curve)
    return {
        "spline": shapes.lines(zip(np.split(x, jumps), np.split(up.clip(y), jumps), strict=True)),
        "spline_arrows": Placer(across, up).arrows(across.clip(far[0], 0), far[1], _short),
        **derivatives.frame(scene, curve),
        **_b_splines(scene, curve),
        **(_against_a_cubic(scene, curve) if family.natural else {}),
        "free": f"{curve.numbers + taken} − {taken} = {curve.numbers}",
        "count": words.count(curve),
        "order": str(curve.degree + 1),
        "training_score": text.score(scores.r2_from(scene, curve.rss, held=False)),
    }


def _against_a_cubic(scene: Scene, natural: core.SplineFit) -> Frame:
    across, up = wide(scene).x_axis, wide(scene).y_axis
    made = {"boundary_knots": shapes.stems([natural.low, natural.high], up.low, up.high)}
    with suppress(core.Refusal):
        x = np.linspace(across.low, across.high, 121)
        made["cubic"] = shapes.smooth_line(x, cubic_like(scene, natural)(x), up)
    return made


def _b_splines(scene: Scene, curve: core.SplineFit) -> Frame:
    x, up = np.concatenate(piece_grids(curve, curve.degree > 1, 30)), background(scene)["piece_axis"]
    pieces = curve.pieces(x).T
    supports = map(np.flatnonzero, pieces)
    spans = [slice(max(rows[0] - 1, 0), rows[-1] + 2) if len(rows) else slice(0) for rows in supports]
    estimates = {
        say("B-spline"): [str(place + 1) for place in range(len(pieces))],
        say("coefficient"): list(map(scene.say.y, curve.weights.tolist())),
    }
    if not (reason := curve.why_no_intervals()):
        estimates[say("standard error")] = list(map(_short, curve.weight_standard_errors.tolist()))
    return {
        "pieces": shapes.lines(
            (x[span], piece[span]) for span, piece in zip(spans, up.snap(pieces), strict=True)
        ),
        "total": shapes.line(x, up.snap(pieces.sum(axis=0))),
        "coefficients": shapes.table(estimates),
        "inference_note": reason or "",
    }


@cached
def _validation(scene: Scene, family: core.Spline) -> tuple[float, Floats, Floats]:
    """The RSS of the validation rows within the training range, and the rows that lie beyond it."""
    curve, (x, y) = spline(scene, family), scene.validation
    far = (x < curve.low) | (x > curve.high)
    return core.squared_misses(y[~far], curve(x[~far])), x[far], y[far]


@cached
def _outside(scene: Scene, family: core.Spline, beyond: str) -> Frame:
    curve, across, up = extended(scene, family, beyond), wide(scene).x_axis, wide(scene).y_axis
    steps = 7 if beyond == "continue" and curve.degree > 1 else 2
    ends = np.linspace([across.low, curve.high], [curve.low, across.high], steps, axis=1)
    ticks = np.array(across.ticks)
    inside_rss, far_x, far_y = _validation(scene, family)
    heights, at_ticks, far = np.split(
        curve(np.concatenate([ends.ravel(), ticks, far_x])), [ends.size, ends.size + len(ticks)]
    )
    heights, rss = heights.reshape(ends.shape), inside_rss + core.squared_misses(far_y, far)
    return {
        # A line's far end cannot be pulled in without changing its slope.
        "beyond": shapes.lines(zip(ends, up.clip(heights) if steps > 2 else heights, strict=True)),
        "validation_score": text.score(scores.r2_from(scene, rss, held=True)),
        "numbers": shapes.table(
            [
                (across.title, list(map(scene.say.x, across.ticks))),
                (say("fit"), list(map(scene.say.y, at_ticks.tolist()))),
                *(
                    (derivatives.TITLES[name], list(map(_short, curve.derivative(ticks, order).tolist())))
                    for name, order in derivatives.ORDERS.items()
                ),
            ]
        ),
    }


@cached
def _interval(scene: Scene, family: core.Spline, band: Kind) -> Frame:
    curve = spline(scene, family)
    return intervals.frame(
        curve, band, np.concatenate(piece_grids(curve, curve.degree > 0, 40)), wide(scene).y_axis
    )


def _short(value: float) -> str:
    return text.significant(value, 3)
