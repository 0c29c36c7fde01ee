"""The residuals in order, their runs on one side of the fit, and how often chance alone makes so few."""

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import (
    axis,
    curves,
    points,
    polynomials,
    residuals,
    selection,
    shapes,
)
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.layout import Chart, Layout, Readout
from polyplay.app.engine.marks import Boxes, Labels
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Frame
from polyplay.app.engine.standard import data_dial, degree_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say

_MOST_BARS = 24
_RARE = 0.05


class Dials:
    degree = degree_dial()
    data = data_dial()
    seed = seed_dial()


def fit(scene: Scene, degree: int) -> Frame:
    curve = polynomials.fit(scene, degree)
    predicted = curve(scene.x)
    runs = core.residual_runs(scene.x, scene.y, predicted)
    placer = Placer(scene.x_axis, residuals.y_axis(scene.source))
    return {
        **curves.frame(scene, {"curve": curve}),
        **residuals.frame(scene, curve, placer),
        **shading(scene, runs, placer),
        **by_chance(runs),
        "longest": text.plain(runs.longest.length if runs.longest else 0),
        "runs": text.plain(runs.count),
        "chance": chance_of(runs),
        "rss": scene.say.squares(core.squared_misses(scene.y, predicted)),
        "sentence": say("A run is a stretch of neighbouring rows on the same side of the fit."),
        "veiled_sentence": describe(scene, runs),
    }


def longest_runs(runs: core.Runs) -> tuple[core.Run, ...]:
    """All that tie."""
    places = np.flatnonzero(runs.lengths == runs.lengths.max())
    return tuple(
        core.Run(int(first), int(last), int(runs.sides[first]), int(runs.lengths.max()))
        for first, last in zip(runs.firsts[places], runs.lasts[places], strict=True)
    )


def shading(scene: Scene, runs: core.Runs, placer: Placer) -> Frame:
    if not (longest := runs.longest):
        return {}
    up, pad = placer.up, scene.x_axis.span / max(120, 4 * len(scene.x))

    def band(chosen: tuple[core.Run, ...]) -> Frame:
        first, last, side = np.array([(run.first, run.last, run.side) for run in chosen]).T
        return shapes.boxes(scene.x[first] - pad, scene.x[last] + pad, 0, side * up.high)

    middle = scene.x_axis.clip(scene.x[[longest.first, longest.last]].mean(), 0)
    # The run leaves the other side of the zero line empty.
    anchor = "top_center" if longest.side > 0 else "bottom_center"
    return {
        **({"run_bands": band(runs.runs)} if len(scene.x) <= selection.PICKABLE_ROWS else {}),
        "longest_band": band(longest_runs(runs)),
        "longest_label": placer.avoid_level(0).labels(
            middle,
            -0.1 * longest.side * up.high,
            [say("run of {length}", length=text.plain(longest.length))],
            anchor,
            reach=4,
        ),
    }


def by_chance(runs: core.Runs) -> Frame:
    """The distribution of the number of runs, had the same residuals come in a random order."""
    if runs.chance is None:
        return {}
    most = 2 * min(runs.above, runs.below) + 1
    width = -(-most // _MOST_BARS)
    # The bars are cut so that one ends on the count that was seen.
    ends = np.arange((runs.count - 2) % width + 2, most + width, width)
    shares = np.diff([core.chance_of_runs(int(end), runs.above, runs.below) for end in ends], prepend=0)
    few, gap = ends <= runs.count, 0.08 * width
    left, right = ends - width + 0.5 + gap, ends + 0.5 - gap
    counts = ["–".join(map(text.plain, sorted({max(end - width + 1, 2), end}))) for end in ends.tolist()]
    return {
        "count_axis": axis.between(say("number of runs"), 0, runs.above + runs.below + 1),
        "share_axis": axis.between(say("% of random orders"), 0, 115 * shares.max(), 3),
        "so_few": shapes.boxes(left[few], right[few], 0, 100 * shares[few]),
        "so_many": shapes.boxes(left[~few], right[~few], 0, 100 * shares[~few]),
        "chances": shapes.table(
            {say("runs"): counts, say("share of orders"): list(map(text.percent, shares))}
        ),
    }


def chance_of(runs: core.Runs) -> str:
    return (
        f"< {text.plain(0.001)}"
        if runs.chance is not None and runs.chance < 0.001
        else text.fixed(runs.chance, 3)
    )


def describe(scene: Scene, runs: core.Runs) -> str:
    if not runs.count:
        return say("Every residual is zero but for rounding, so there are no runs.")
    sentences = [describe_longest(scene, longest_runs(runs)), describe_chance(runs)]
    if runs.above + runs.below < len(scene.x):
        sentences.append(say("Residuals of zero are left out."))
    if runs.tied:
        sentences.append(say("Rows with the same x are taken in the file’s order."))
    return " ".join(sentences)


def describe_longest(scene: Scene, longest: tuple[core.Run, ...]) -> str:
    run = longest[0]
    length = text.plain(run.length)
    if len(longest) > 1:
        return say(
            "{runs} runs tie for longest, at length {length}.", runs=text.plain(len(longest)), length=length
        )
    start, end = scene.say.x(scene.x[run.first]), scene.say.x(scene.x[run.last], True)
    if scene.x[run.first] == scene.x[run.last]:
        if run.side > 0:
            return say("The longest has length {length}, at {x}, above the fit.", length=length, x=end)
        return say("The longest has length {length}, at {x}, below the fit.", length=length, x=end)
    where = {"length": length, "start": start, "end": end}
    if run.side > 0:
        return say("The longest has length {length}, from {start} to {end}, above the fit.", **where)
    return say("The longest has length {length}, from {start} to {end}, below the fit.", **where)


def describe_chance(runs: core.Runs) -> str:
    if runs.chance is None:
        return say("No residual is on the other side.")
    found = {"runs": text.plain(runs.count), "chance": chance_of(runs)}
    if runs.chance < _RARE:
        return say(
            "In a random order, the chance of {runs} runs or fewer is {chance}. That is evidence of a "
            "pattern that the fit leaves out.",
            **found,
        )
    return say(
        "In a random order, the chance of {runs} runs or fewer is {chance}, so the runs are no clear "
        "evidence of a wrong shape.",
        **found,
    )


WIDGET = Widget(
    "residuals",
    say("Read the residuals"),
    Dials,
    frames=[points.frame, fit],
    layout=Layout(
        stage=[
            Chart(
                say("The rows and the fitted curve"),
                [*curves.marks(legend=say("fit")), *points.MARKS],
                "numbers",
                weight=1.3,
                probe="points",
                handles=["point"],
                x_title=False,
            ),
            Chart(
                say("Each row’s residual, with runs on one side shaded"),
                [
                    Boxes("run_bands", "muted", say("run"), alpha=0.13, under_veil=True),
                    Boxes("longest_band", "rival", say("longest run"), alpha=0.15, under_veil=True),
                    *residuals.MARKS,
                    Labels("longest_label", "rival", under_veil=True),
                ],
                "numbers",
                y="residual_axis",
                weight=2,
                probe="residual_points",
            ),
        ],
        readouts=[
            Readout("longest", say("Longest run"), "rival", under_veil=True),
            Readout("runs", say("Runs in all the rows"), under_veil=True),
            Readout("chance", say("Chance of so few"), under_veil=True),
            Readout("rss", say("RSS, training + validation"), under_veil=True),
        ],
        more=[
            Chart(
                say("How many runs the same residuals make in a random order"),
                [
                    Boxes("so_few", "curve", say("as few as here, or fewer"), under_veil=True),
                    Boxes("so_many", "muted", say("more"), alpha=0.35, under_veil=True),
                ],
                "chances",
                x="count_axis",
                y="share_axis",
                title=say("If the same residuals were shuffled"),
            )
        ],
    ),
    fits=polynomials.plain_fits,
)
