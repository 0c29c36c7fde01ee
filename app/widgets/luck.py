"""One split is one noisy reading. The mean over many is a better guide to the degree."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np

from polyplay import core, datasets
from polyplay.app import text
from polyplay.app.engine import (
    axis,
    curves,
    error_charts,
    points,
    polynomials,
    progress,
    score_charts,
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
from polyplay.app.engine.layout import Chart, Finding, Layout, Readout, Text
from polyplay.app.engine.marks import Arrows, Boxes, Dots, Stems
from polyplay.app.engine.polynomials import DEGREES
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.score_charts import DEGREE_AXIS
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial, degree_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.many_splits import rows_in
from polyplay.core.messages import say, say_count

_FOLDS = 5
_METHODS = {"splits": say("Many splits"), "kfold": say("{k}-fold", k=_FOLDS), "loo": say("Leave one out")}
_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
# A measured set of class size gets every split. Any other gets a sample with this many rows in all.
_ENUMERATED_ROWS, _SAMPLED_ROWS, _FEWEST_SPLITS = 25, 150_000, 20
# Each step of a drag is new data, and must not keep the hand waiting.
_EDITED_ROWS = 5000
_CROWDS, _FRESH_ROWS = 300, 1000
_X = np.array(DEGREES)


class Dials:
    degree = degree_dial(10)
    method = Dial(say("Method"), _METHODS, control="menu", doc="How the rows are split again and again.")
    data = data_dial("people", "crowd", "engel", "nile", "co2")
    seed = seed_dial()


@dataclass(frozen=True)
class Spread:
    """Each degree's validation MSE over many splits. It is NaN if some split has no such fit."""

    splits: int
    is_complete: bool
    held: int
    means: Floats
    quantiles: Floats
    wins: Floats
    rounding: float

    @property
    def choice(self) -> int:
        return lowest(self.means, self.rounding)


def lowest(errors: Floats, rounding: float) -> int:
    """The degree with the least error. The lowest degree wins a tie."""
    return int(_X[errors <= np.nanmin(errors) + rounding][0])


def rounding_of(scene: Scene) -> float:
    return 1e-12 * float(scene.y.var())


def spread(scene: Scene, is_quick: bool) -> Spread:
    rows = len(scene.x)
    if rows <= _ENUMERATED_ROWS and not is_quick and not scene.data.truth:
        return _spread(scene, core.MAX_SPLITS)
    return _spread(scene, max(_FEWEST_SPLITS, (_EDITED_ROWS if is_quick else _SAMPLED_ROWS) // rows))


@cached
def _spread(scene: Scene, most: int) -> Spread:
    held = int(scene.held.sum()) or round(len(scene.x) / 3)
    found = core.score_splits(scene.x, scene.y, held, DEGREES, most=most, progress=progress.report)
    scored = found.scored[:, 0]
    if not scored.any():
        raise core.Refusal(
            say("No split can be scored. It needs at least two validation rows that differ in y.")
        )
    # MSE = (1 − R²) × the variance of the validation rows.
    variances = scene.y[rows_in(found.held[scored])].var(axis=1)
    errors = (1 - found.scores[scored].T) * variances
    return Spread(
        int(scored.sum()),
        found.complete and bool(scored.all()),
        held,
        errors.mean(axis=1),
        np.quantile(errors, _QUANTILES, axis=1),
        found.win_shares,
        rounding_of(scene),
    )


def many_splits(scene: Scene) -> Spread:
    return spread(scene, scene.is_edited)


@cached
def validated(scene: Scene, method: str) -> core.CrossValidation[int]:
    return core.k_fold(
        scene.x, scene.y, DEGREES, _FOLDS if method == "kfold" else None, progress=progress.report
    )


@cached
def this_split(scene: Scene) -> Floats:
    return np.array([polynomials.scores(scene, degree)[1].value("mse") for degree in DEGREES], dtype=float)


@cached
def reading_axis(scene: Scene, method: str) -> Axis:
    """It holds still in a drag, unless only the edits made the method possible."""
    if scene.is_edited:
        with suppress(core.Refusal):
            return reading_axis(scene.source, method)
    if method != "splits":
        return error_charts.error_axis(scene, validated(scene, method))
    found = spread(scene, True)
    low, _, middle, _, high = np.log10(np.maximum(found.quantiles, found.rounding))
    return log_axis(*axis.padded([np.nanmin(low), min(np.nanmax(high), np.nanmin(middle) + 1.7)], 0.15))


def log_axis(low: float, high: float) -> Axis:
    """From 10^low to 10^high, which may be too close together to hold two powers of ten."""
    title = say("MSE (log scale)")
    if high - low > 3:
        return axis.powers_of_ten(title, low, high)
    if high - low > 1:
        ticks = [step * 10.0**power for power in range(int(low) - 1, int(high) + 1) for step in (1, 3)]
    else:
        ticks = list(axis.between(title, 10**low, 10**high, 4).ticks)
    ticks = [tick for tick in ticks if 10**low <= tick <= 10**high]
    return Axis(
        title, low, high, tuple(np.log10(ticks).tolist()), tuple(map(text.plain, ticks)), axis.ten_to_the
    )


def readings(scene: Scene, method: str) -> Frame:
    up = reading_axis(scene, method)
    frame = {"degree_axis": DEGREE_AXIS, "reading_axis": up}
    if method == "splits":
        return frame | box_plot(scene, up)
    found = validated(scene, method)
    return {
        **frame,
        **error_charts.frame(found, _X, DEGREE_AXIS, up),
        "readings": error_charts.table(scene, found, say("degree"), list(map(str, DEGREES))),
        "best": str(found.best),
        "choice": str(found.choice),
        "choice_heading": say("Choice: degree"),
    }


def box_plot(scene: Scene, up: Axis) -> Frame:
    found = many_splits(scene)
    values = np.array([*found.quantiles, found.means, this_split(scene)])
    *quantiles, mean, own = np.log10(np.maximum(values, found.rounding))
    known, placer = ~np.isnan(mean), Placer(DEGREE_AXIS, up)
    x, (bottom, low, _, high, top) = _X[known], up.clip(np.array(quantiles)[:, known])
    headings = ["5%", "25%", say("median"), "75%", "95%", say("mean"), say("this split")]
    columns = [[say_mse(scene, value) for value in row] for row in values]
    return {
        "whiskers": shapes.stems(x, bottom, top),
        "middle_half": shapes.boxes(x - 0.28, x + 0.28, low, high),
        "means": shapes.dots(_X[up.holds(mean)], mean[up.holds(mean)]),
        "lowest_mean": shapes.dots(found.choice, up.clip(mean[found.choice - 1])),
        "error_arrows": placer.arrows(x, mean[known]),
        "this_split": shapes.dots(_X[up.holds(own)], own[up.holds(own)]),
        "this_split_arrows": placer.arrows(_X + 0.4, own),
        "readings": shapes.table(
            [(say("degree"), list(map(str, DEGREES))), *zip(headings, columns, strict=True)]
        ),
        "splits": text.plain(found.splits),
        "best": str(found.choice),
        "choice": str(found.choice),
    }


def chosen(scene: Scene, degree: int, method: str) -> Frame:
    frame = {"cursor": score_charts.cursor(degree, reading_axis(scene, method))}
    if method == "splits":
        mean, share = many_splits(scene).means[degree - 1], many_splits(scene).wins[degree - 1]
        wins = "< 0.1%" if 0 < share < 0.0005 else text.percent(share)
        return {**frame, "reading": say_mse(scene, mean), "wins": wins, "doubt": wins}
    found = validated(scene, method)
    margin = say_mse(scene, found.standard_errors[degree - 1])
    return {
        **frame,
        "reading": say_mse(scene, found.errors[degree - 1]),
        "standard_error": margin,
        "doubt": margin,
        "doubt_heading": say("Its standard error"),
    }


def on_this_split(scene: Scene, degree: int) -> Frame:
    """The curve behind the ring, and what it owes to validation rows outside the training range."""
    curve, seen, errors = polynomials.fit(scene, degree), scene.training[0], this_split(scene)
    outside = (scene.x < seen.min()) | (scene.x > seen.max())
    drawn = selection.drawn(scene)
    marked, inside = drawn[outside[drawn]], scene.held & ~outside
    without = say_mse(scene, scores.on((scene.x[inside], scene.y[inside]), curve).value("mse"))
    return {
        **curves.frame(scene, {"curve": curve}),
        "outside": shapes.dots(scene.x[marked], scene.y[marked]),
        "numbers": tables.of_rows(scene, {say("fit"): curve}),
        "validation_score": text.score(polynomials.scores(scene, degree)[1].r2),
        "validation_mse": say_mse(scene, errors[degree - 1]),
        "without": without,
        "extrapolation": say_count(
            "{count} validation row lies beyond the training range. Without it, degree {degree} has a "
            "validation MSE of {mse} on this split.",
            "{count} validation rows lie beyond the training range. Without them, degree {degree} has a "
            "validation MSE of {mse} on this split.",
            int(outside.sum()),
            degree=degree,
            mse=without,
        )
        if outside.any()
        else say("No validation row lies beyond the training range."),
    }


def words(scene: Scene, method: str) -> Frame:
    """Every result depends on the validation rows, so all of them are under the veil."""
    errors, frame = this_split(scene), {"sentence": say("Each split gives each degree a different MSE.")}
    if np.isnan(errors).all():
        note = scores.why_no_validation_score(scene)
    else:
        frame["split_best"] = best = str(lowest(errors, rounding_of(scene)))
        note = say("On this one split, the MSE is lowest at degree {degree}.", degree=best)
    return frame | {"veiled_sentence": f"{verdict(scene, method)} {note or ''}".strip()}


def verdict(scene: Scene, method: str) -> str:
    if method != "splits":
        found = validated(scene, method)
        if found.best is None:
            raise error_charts.nothing_fits()
        return say(
            "With each row used once for validation, the mean MSE is lowest at degree {best}. "
            "The lowest degree within one standard error (SE) of that is {choice}.",
            best=found.best,
            choice=found.choice,
        )
    many = many_splits(scene)
    facts = {"splits": text.plain(many.splits), "held": text.plain(many.held), "choice": many.choice}
    if many.is_complete:
        return say(
            "Over all {splits} ways to pick {held} validation rows, the mean MSE is lowest at "
            "degree {choice}.",
            **facts,
        )
    return say(
        "Over {splits} random ways to pick {held} validation rows, the mean MSE is lowest at "
        "degree {choice}.",
        **facts,
    )


@cache
def optimism() -> str:
    """How much the winning score of one split flatters its degree, where fresh people can be had."""
    fresh, gaps = datasets.crowd(0, _FRESH_ROWS), []
    for seed in range(1, _CROWDS + 1):
        crowd = datasets.crowd(seed)
        sweep = core.sweep(crowd.x.values, crowd.y.values, crowd.held, DEGREES)
        held = score_charts.known({degree: sweep.held_score(degree) for degree in DEGREES})
        best = max(held, key=held.__getitem__)
        gaps.append(held[best] - (core.r_squared(fresh.y.values, sweep.fit(best)(fresh.x.values)) or 0))
    median, tail = map(text.score, np.quantile(gaps, [0.5, 0.9]))
    return say(
        "In {share} of {crowds} generated crowds, the best degree on one split had a higher R² there than "
        "on {fresh} fresh people. The median gap in R² is {median}, and one gap in ten is over {tail}.",
        share=text.percent(sum(gap > 0 for gap in gaps) / _CROWDS, 0),
        crowds=_CROWDS,
        fresh=text.plain(_FRESH_ROWS),
        median=median,
        tail=tail,
    )


WIDGET = Widget(
    "luck",
    say("The luck of the split"),
    Dials,
    frames=[points.frame, readings, chosen, on_this_split, words],
    layout=Layout(
        stage=[
            Chart(
                say("Each degree’s validation MSE over many splits"),
                [
                    score_charts.cursor_mark(),
                    Stems("whiskers", "muted", say("90%"), under_veil=True),
                    Boxes("middle_half", "muted", say("50% of splits"), alpha=0.4, under_veil=True),
                    Dots("this_split", "validation", say("this split"), size=10),
                    Arrows("this_split_arrows", "validation", values=False),
                    Dots("means", "ink", say("mean"), size=7, under_veil=True),
                    Dots("lowest_mean", "rival", say("lowest"), size=15, marker="diamond", under_veil=True),
                    *error_charts.MARKS,
                ],
                "readings",
                x="degree_axis",
                y="reading_axis",
                weight=2,
            ),
            Chart(
                say("The curve on this split, with validation rows beyond the training range marked"),
                [
                    Dots("outside", "rival", say("extrapolated"), size=24, alpha=0.3, under_veil=True),
                    *curves.marks(),
                    *points.MARKS,
                ],
                "numbers",
                weight=1.7,
                probe="points",
                handles=["point"],
            ),
        ],
        readouts=[
            Readout("validation_mse", say("MSE on this split"), "validation"),
            Readout("reading", say("Mean MSE"), under_veil=True),
            Readout("doubt", say("Splits where it is best"), under_veil=True),
            Readout("choice", say("Lowest mean: degree"), "rival", under_veil=True),
        ],
        more=[Text("extrapolation", under_veil=True), Finding(say("Selection optimism"), optimism)],
    ),
    fits=polynomials.plain_fits,
    slow=True,
)
