"""Draw the rows again with replacement, refit, and watch the curves gather into a band."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyplay import core
from polyplay.app import families, text
from polyplay.app.engine import curves, points, progress, sampling, shapes, tables
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.layout import Chart, Layout, Readout, Text
from polyplay.app.engine.marks import Band, Dots, Lines, Rows
from polyplay.app.engine.scene import Scene, unsplit
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial
from polyplay.app.engine.widget import Widget
from polyplay.app.families.entry import Comparable
from polyplay.core.checks import Integers
from polyplay.core.messages import say, say_count
from polyplay.datasets import Dataset

_COMPARED = {each.name: each for each in families.comparable()}
# The spline that is compared elsewhere is natural. A plain cubic one, listed beside it, shows why.
_FAMILIES = {
    "polynomial": _COMPARED.pop("polynomial"),
    "cubic_spline": Comparable(
        "cubic_spline", say("cubic spline"), lambda x, y, df: core.Spline(df=df - 1, beyond="continue")
    ),
    "natural_spline": replace(_COMPARED.pop("spline"), label=say("natural spline")),
    **_COMPARED,
}
_LEVEL, _FEWEST_FOR_A_BAND = 0.95, 20
# An odd number, so that one is in the middle.
_POINTS = 81
_PLACES = {"left": 0, "middle": _POINTS // 2, "right": _POINTS - 1}


class Dials:
    resamples = Dial(
        say("Resamples"),
        (1, 2, 3, 5, 10, 20, 50, 100),
        50,
        doc="How many times the rows are drawn again.",
    )
    family = Dial(
        say("Family"),
        {name: each.label for name, each in _FAMILIES.items()},
        control="menu",
        doc="The kind of curve that is refitted.",
    )
    flexibility = Dial(
        say("Flexibility"), (4, 7, 10), 7, term=say("df"), doc="The degrees of freedom, intercept included."
    )
    data = data_dial("nile", "people")


class Refit(NamedTuple):
    y: Floats
    """On the grid. All NaN if it was refused."""
    refusal: str | None = None


@cached
def grid(scene: Scene) -> Floats:
    x = scene.x_axis.clip(sampling.pairs(scene)[0], 0)
    return np.linspace(x.min(), x.max(), _POINTS)


@cached
def whole_fit(scene: Scene, family: str, df: int) -> core.Fit:
    x, y = sampling.pairs(scene)
    return _FAMILIES[family].at_df(x, y, df).fit(x, y)


@cached
def resample(scene: Scene, index: int) -> tuple[Floats, Floats]:
    """In x order, which saves every family a sort."""
    x, y = sampling.pairs(scene)
    drawn = core.resample(len(x), index)
    drawn = drawn[x[drawn].argsort()]
    return x[drawn], y[drawn]


@cached
def refit(scene: Scene, family: str, df: int, index: int) -> Refit:
    """One curve of `core.bootstrap`. A drag waits only for as many as the dial asks for."""
    settings = whole_fit(scene, family, df).family
    try:
        return Refit(settings.fit(*resample(scene, index))(grid(scene)))
    except core.Refusal as refusal:
        return Refit(np.full(_POINTS, np.nan), str(refusal))


def whole(scene: Scene, family: str, flexibility: int) -> Frame:
    fit = whole_fit(scene, family, flexibility)
    frame = curves.frame(scene, {"curve": fit}, x=grid(scene))
    if isinstance(fit, core.StepFit):
        frame["curve"] = shapes.line(*curves.staircase(scene, fit))
    return {**frame, "numbers": tables.of_rows(unsplit(scene), {say("fit"): fit})}


def times_drawn(rows: int, resamples: int) -> Integers:
    """For each row, in the latest resample."""
    return np.bincount(core.resample(rows, resamples - 1), minlength=rows)


def latest(scene: Scene, resamples: int) -> Frame:
    """The rows, with the area of each dot showing how often the latest resample drew it."""
    (x, y), shown = sampling.pairs(scene), sampling.drawn(scene)
    counts = times_drawn(len(x), resamples)
    picked, missed = shown[counts[shown] > 0], shown[counts[shown] == 0]
    return {
        "picked": {
            **shapes.dots(x[picked], y[picked]),
            "size": (0.85 * sampling.dot_size(scene) * np.sqrt(counts[picked])).round(1).tolist(),
            "alpha": [0.8] * len(picked),
        },
        "not_picked": shapes.dots(x[missed], y[missed]),
        "left_out": text.plain(int((counts == 0).sum())),
        "repeated": text.plain(int((counts > 1).sum())),
    }


def gathered(scene: Scene, family: str, flexibility: int, resamples: int) -> Frame:
    refits = []
    for index in range(resamples):
        refits.append(refit(scene, family, flexibility, index))
        progress.report((index + 1) / resamples)
    refusal = next((each.refusal for each in refits if each.refusal), None)
    found = core.Bootstrap(np.array([each.y for each in refits]), refusal)
    x, up, fitted = grid(scene), scene.y_axis, int(found.fitted.sum())
    drawn = up.snap(found.curves[found.fitted])
    frame = {
        "refits": {"xs": [x] * len(drawn), "ys": list(drawn)},
        "latest": shapes.lines((x, up.snap(y)) for y in found.curves[-1:] if found.fitted[-1]),
        "fitted": say("{fitted} of {total}", fitted=fitted, total=resamples),
        "failed": str(resamples - fitted),
        "failure": say("The first resample with no fit gave this reason: {reason}", reason=refusal)
        if refusal
        else "",
    }
    if fitted < _FEWEST_FOR_A_BAND:
        frame |= {f"{place}_width": "–" for place in _PLACES}
        sentences = [
            on_latest(scene, resamples),
            say("The band needs {count} curves.", count=_FEWEST_FOR_A_BAND),
        ]
    else:
        low, high = found.band(_LEVEL)
        widths = {place: scene.say.y(high[at] - low[at]) for place, at in _PLACES.items()}
        frame |= {f"{place}_width": width for place, width in widths.items()}
        frame["band"] = shapes.band(x, up.clip(low), up.clip(high))
        sentences = [
            say("At each x, the band holds the middle 95% of the {count} refitted curves.", count=fitted)
        ]
        if not (up.holds(low) & up.holds(high)).all():
            sentences.append(say("Part of the band is off the chart."))
    if fitted < resamples:
        sentences.append(
            say_count(
                "{count} resample could not be fitted, and is left out.",
                "{count} resamples could not be fitted, and are left out.",
                resamples - fitted,
            )
        )
    return {**frame, "sentence": " ".join(sentences)}


def on_latest(scene: Scene, resamples: int) -> str:
    rows = len(sampling.rows(scene))
    return say(
        "Resample {number} draws {rows} rows with replacement. Rows not drawn: {left_out}.",
        number=resamples,
        rows=text.plain(rows),
        left_out=text.plain(rows - int(np.count_nonzero(times_drawn(rows, resamples)))),
    )


def fits(scene: Scene, family: str, flexibility: int) -> list[tuple[core.Fit, Dataset]]:
    return [(whole_fit(scene, family, flexibility), sampling.dataset(scene))]


WIDGET = Widget(
    "bootstrap",
    say("Resample and refit"),
    Dials,
    frames=[sampling.frame, whole, latest, gathered],
    layout=Layout(
        stage=[
            Chart(
                say("The rows, a curve for each resample, and the band that holds most of them"),
                [
                    Band("band", "spline", say("95% band")),
                    Lines("refits", "spline", say("refits"), width=1, alpha=0.35),
                    sampling.UNUSED,
                    *points.UNSPLIT_EDITS,
                    Rows("picked", "training", say("drawn (size: how often)")),
                    Dots("not_picked", "muted", say("not drawn"), size=5, marker="square", alpha=0.7),
                    Lines("latest", "rival", say("latest refit"), width=2, dash=(7, 3)),
                    *curves.marks(legend=say("original fit")),
                ],
                "numbers",
                probe="points",
                handles=["point"],
            )
        ],
        readouts=[
            Readout("left_width", say("Band width, left end"), "spline"),
            Readout("middle_width", say("Band width, middle"), "spline"),
            Readout("right_width", say("Band width, right end"), "spline"),
            Readout("fitted", say("Resamples fitted")),
        ],
        more=[Text("failure")],
    ),
    fits=fits,
    gestures={"point": sampling.drag},
)
