"""Indicator columns: one for each bin, and a fit that is each bin's mean."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import curves, intervals, knots, points, scores, selection, shapes, tables
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.intervals import Kind
from polyplay.app.engine.knots import CUTS, Knots
from polyplay.app.engine.layout import Aside, Chart, Layout, Readout, Table, Text
from polyplay.app.engine.marks import Boxes, Lines
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.bands import slack_in_order
from polyplay.core.messages import say, say_count

_MOST = CUTS.counts[-1]
_CUT_LINES, _CUT_GRIPS = CUTS.marks(say("cut"))


class Dials:
    bins = CUTS.dial(say("Bins"), 4, "How many bins x is cut into, or the cuts’ positions, as in 130,165.")
    placement = Dial(
        say("Placement"),
        {"width": say("Equal widths"), "count": say("Equal counts"), "tree": say("The tree’s cuts")},
        control="menu",
        doc="The rule that places the cuts between the bins.",
        when={"bins": bins.spellings},
    )
    band = intervals.band_dial()
    data = data_dial()
    seed = seed_dial()


@cached
def tree_cuts(scene: Scene) -> tuple[list[float], dict[int, int]]:
    """The cuts level by level, the most useful of each level first; and which counts complete a depth."""
    cuts: list[float] = []
    depths = {}
    for depth in range(1, _MOST):
        tree = core.fit_steps(*scene.training, depth)
        below, above = np.array(tree.counts[:-1]), np.array(tree.counts[1:])
        gains = np.diff(tree.levels) ** 2 * below * above / (below + above)
        new = [cut for cut in tree.cuts[np.argsort(-gains, kind="stable")] if cut not in cuts]
        if not new or len(cuts) >= _MOST:
            break
        cuts += new
        depths[len(cuts)] = depth
    return cuts, depths


@cached
def cuts_for(scene: Scene, bins: Knots, placement: str) -> Floats:
    if isinstance(bins, str):
        return knots.listed(bins)
    if placement == "tree":
        return np.sort(tree_cuts(scene)[0][: bins - 1])
    return (core.equal_width_cuts if placement == "width" else core.equal_count_cuts)(scene.training[0], bins)


@cached
def sorted_x(scene: Scene) -> Floats:
    return np.sort(scene.x)


def start_of_bin(scene: Scene, cut: float) -> float:
    """The cut with fewer digits, or the bin's first row where that would put a row on the wrong side."""
    short, x = knots.rounded(scene, cut), sorted_x(scene)
    both = np.array([cut, short])
    below, below_short = x.searchsorted(both - slack_in_order(both, x))
    return short if below == below_short else float(x[min(below, len(x) - 1)])


@cached
def bin_names(scene: Scene, bins: Knots, placement: str) -> list[str]:
    starts = [scene.say.x(start_of_bin(scene, cut)) for cut in cuts_for(scene, bins, placement)]
    if not starts:
        return [say("every row")]
    between = (say("{low} to under {high}", low=low, high=high) for low, high in pairwise(starts))
    return [say("below {x}", x=starts[0]), *between, say("from {x}", x=starts[-1])]


def empty_bins(scene: Scene, cuts: Floats) -> NDArray[np.bool_]:
    return np.equal(np.bincount(core.band_of(scene.training[0], cuts), minlength=len(cuts) + 1), 0)


def handles(scene: Scene, bins: Knots, placement: str) -> Frame:
    cuts = cuts_for(scene, bins, placement)
    labels = [say("Cut at {x}", x=scene.say.x(knots.rounded(scene, cut), True)) for cut in cuts]
    return CUTS.frame(cuts, labels, scene.x_axis, scene.y_axis, isinstance(bins, str))


def columns(scene: Scene, bins: Knots, placement: str) -> Frame:
    """Drawn apart from the fit, so that an empty bin can be seen when the fit is refused."""
    cuts, up = cuts_for(scene, bins, placement), scene.y_axis
    edges = scene.x_axis.clip(np.concatenate([[-np.inf], cuts, [np.inf]]), 0)
    empty, names = empty_bins(scene, cuts), bin_names(scene, bins, placement)
    rows = selection.listed(scene)[~scene.held[selection.listed(scene)]]
    flags = core.indicator_columns(scene.x[rows], cuts).astype(int).T
    cells = [(name, list(map(str, column))) for name, column in zip(names, flags, strict=True)]
    return {
        "empty": shapes.boxes(edges[:-1][empty], edges[1:][empty], up.low, up.high),
        "columns": str(len(names)),
        "indicators": shapes.table(
            [(scene.x_axis.title, [scene.say.x(x) for x in scene.x[rows]]), *cells],
            [[], *(["chosen" if flag else "faint" for flag in column] for column in flags)],
        ),
    }


@cached
def bin_means(scene: Scene, bins: Knots, placement: str) -> core.BinsFit:
    cuts = cuts_for(scene, bins, placement)
    if (empty := empty_bins(scene, cuts)).any():
        raise core.Refusal(
            say(
                "The bin “{name}” is empty: it has no training row, so its column is all zeros and it has no "
                "mean. Use fewer bins or equal counts, or move a cut.",
                name=bin_names(scene, bins, placement)[empty.argmax()],
            )
        )
    return core.Bins(cuts).fit(*scene.training)


def why_no_intervals(steps: core.BinsFit, placement: str) -> str | None:
    if placement == "tree" and len(steps.cuts):
        return say(
            "The tree chose its cuts by looking at the response, so the usual standard errors would be too "
            "small. Use equal widths or equal counts."
        )
    return steps.why_no_intervals()


def fit(scene: Scene, bins: Knots, placement: str) -> Frame:
    steps = bin_means(scene, bins, placement)
    x, y = curves.staircase(scene, steps)
    estimates = {
        say("bin"): bin_names(scene, bins, placement),
        say("training rows"): list(map(text.plain, steps.counts)),
        say("coefficient"): list(map(scene.say.y, steps.levels)),
    }
    if not (reason := why_no_intervals(steps, placement)):
        estimates[say("standard error")] = list(map(text.significant, steps.standard_errors))
    return {
        "means": shapes.lines(zip(x.reshape(-1, 2), y.reshape(-1, 2), strict=True)),
        **scores.readouts(scene, scores.of(scene, steps)),
        "fewest": text.plain(min(steps.counts)),
        "coefficients": shapes.table(estimates),
        "inference_note": reason or "",
        "numbers": tables.of_rows(scene, {say("bin’s mean"): steps}),
        "sentence": " ".join(
            filter(None, [describe(scene, steps), as_a_tree(scene, steps, bins, placement)])
        ),
        **scores.validation_note(scene),
    }


def interval(scene: Scene, bins: Knots, placement: str, band: Kind) -> Frame:
    if band == "none":
        return {}
    steps = bin_means(scene, bins, placement)
    if reason := why_no_intervals(steps, placement):
        return intervals.withheld(reason)
    first_rows = scene.training[0][np.cumsum([0, *steps.counts[:-1]])]
    edges = curves.staircase(scene, steps)[0]
    return intervals.frame(steps, band, np.repeat(first_rows, 2), scene.y_axis, drawn_at=edges)


def describe(scene: Scene, steps: core.BinsFit) -> str:
    first, last = (scene.say.y(level, True) for level in steps.levels[[0, -1]])
    if len(steps.levels) == 1:
        return say(
            "One bin is the intercept alone: every row is given the training mean, {mean}.", mean=first
        )
    return say(
        "Each of the {count} bins has a column of 0s and 1s. Least squares gives each bin the mean of its "
        "training rows: {first} in the first, {last} in the last.",
        count=len(steps.levels),
        first=first,
        last=last,
    )


def as_a_tree(scene: Scene, steps: core.BinsFit, bins: Knots, placement: str) -> str:
    if placement != "tree":
        return ""
    if len(steps.levels) != bins:
        return say_count(
            "The tree finds only {count} cut in these rows.",
            "The tree finds only {count} cuts in these rows.",
            len(steps.cuts),
        )
    depth = tree_cuts(scene)[1].get(len(steps.cuts))
    return say("This is exactly the tree of depth {depth}.", depth=depth) if depth else ""


def drag(scene: Scene, bins: Knots, placement: str, gesture: Gesture) -> dict[str, str]:
    # The cuts that are not touched get short spellings too, with every row left on its side.
    cuts = [
        cut if isinstance(bins, str) else start_of_bin(scene, cut) for cut in cuts_for(scene, bins, placement)
    ]
    return CUTS.act(scene, np.array(cuts), gesture)


WIDGET = Widget(
    "bins",
    say("One column for each bin"),
    Dials,
    frames=[points.frame, handles, columns, fit, interval],
    layout=Layout(
        stage=[
            Chart(
                say("The rows, the cuts and each bin’s mean"),
                [
                    Boxes("empty", "rival", say("empty bin"), alpha=0.15),
                    *intervals.marks("bins"),
                    _CUT_LINES,
                    Lines("means", "bins", say("bin’s mean"), width=3.5),
                    *points.MARKS,
                    _CUT_GRIPS,
                ],
                "numbers",
                probe="points",
                handles=["point", "cut"],
            )
        ],
        readouts=[
            *scores.READOUTS,
            Readout("columns", say("Columns")),
            Readout("fewest", say("Fewest training rows")),
        ],
        more=[
            intervals.NOTE,
            Table("indicators", say("The indicator columns of the training rows")),
            Aside(
                say("Coefficients and standard errors"),
                [
                    Text("inference_note"),
                    Table("coefficients", say("Each column’s coefficient is its bin’s mean")),
                ],
            ),
        ],
    ),
    fits=lambda scene, bins, placement: [(bin_means(scene, bins, placement), scene.one_predictor)],
    gestures={"cut": drag},
)
