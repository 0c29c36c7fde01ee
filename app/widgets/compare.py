"""Every family on one split, each given the same degrees of freedom. Two at a time are drawn."""

from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from polyplay import core
from polyplay.app import families, text
from polyplay.app.engine import (
    axis,
    curves,
    points,
    polynomials,
    progress,
    score_charts,
    scores,
    shapes,
    tables,
)
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.layout import Chart, Layout, Readout, Table, Text
from polyplay.app.engine.marks import DASHED, Arrows, Lines, Mark
from polyplay.app.engine.palette import Colour
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Frame
from polyplay.app.engine.standard import data_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.app.families.entry import Comparable
from polyplay.app.families.poly import RIDGE_DEGREE
from polyplay.core.messages import say
from polyplay.datasets import Dataset

_DFS = range(2, 15)
_DF_AXIS = axis.counting(say("degrees of freedom"), _DFS)
_COLOURS: dict[str, Colour] = {
    "polynomial": "curve",
    "ridge": "ridge",
    "bins": "bins",
    "tree": "steps",
    "spline": "spline",
}
_SPARE_COLOURS: tuple[Colour, ...] = ("rival", "muted")


class Competitor(NamedTuple):
    family: Comparable
    colour: Colour


_spare = cycle(_SPARE_COLOURS)
_COMPETITORS = {
    each.name: Competitor(each, _COLOURS.get(each.name) or next(_spare)) for each in families.comparable()
}
_LABELS = {name: each.family.label for name, each in _COMPETITORS.items()}


class Dials:
    flexibility = Dial(
        say("Flexibility"),
        _DFS,
        5,
        term=say("df"),
        doc="The degrees of freedom of every family, intercept included.",
    )
    family = Dial(say("Draw"), _LABELS, "tree", control="menu", doc="The family that has the solid line.")
    against = Dial(
        say("Against"), _LABELS, "polynomial", control="menu", doc="The family that has the dashed line."
    )
    data = data_dial("jump", "smooth", "bump", "people", "engel", "nile", "co2")
    seed = seed_dial(say("Another sample"))


@cached
def fit(scene: Scene, name: str, df: int) -> core.Fit | None:
    with suppress(core.Refusal):
        family = _COMPETITORS[name].family.at_df(*scene.training, df)
        # Every degree comes from one pass over the rows.
        return (
            polynomials.fit(scene, df - 1)
            if family == core.Polynomial(df - 1)
            else family.fit(*scene.training)
        )
    return None


@cached
def validation_r2(scene: Scene, name: str, df: int) -> float | None:
    with suppress(core.Refusal):
        if made := fit(scene, name, df):
            return scores.on(scene.validation, made).r2
    return None


@cached
def by_df(scene: Scene, name: str) -> score_charts.Scores:
    """Only the two families that are drawn need this, which keeps a drag quick."""
    found = {}
    for done, df in enumerate(_DFS, 1):
        found[df] = validation_r2(scene, name, df)
        progress.report(done / len(_DFS))
    return found


@cached
def score_axis(scene: Scene, names: frozenset[str]) -> axis.Axis:
    """Room for the better half of each family's scores."""
    ranked = [sorted(score_charts.known(by_df(scene, name)).values()) for name in names]
    middles = [each[len(each) // 2] for each in ranked if each]
    return score_charts.r2_axis(middles, [each[-1] for each in ranked if each], 2.5)


@cached
def trace(scene: Scene, field: str, name: str, up: axis.Axis) -> Frame:
    return score_charts.trace(f"{field}_{name}_scores", by_df(scene, name), Placer(_DF_AXIS, up))


def traces(scene: Scene, family: str, against: str) -> Frame:
    up = score_axis(scene.source, frozenset((family, against)))
    rows = {_LABELS[name]: by_df(scene, name) for name in (family, against)}
    return {
        "df_axis": _DF_AXIS,
        "score_axis": up,
        **trace(scene, "first", family, up),
        **trace(scene, "second", against, up),
        "scores": score_charts.table(say("df"), rows),
    }


def cursor(scene: Scene, flexibility: int, family: str, against: str) -> Frame:
    return _cursor(scene.source, flexibility, score_axis(scene.source, frozenset((family, against))))


@cached
def _cursor(scene: Scene, df: int, up: axis.Axis) -> Frame:
    return {"cursor": score_charts.cursor(df, up)}


def first(scene: Scene, flexibility: int, family: str) -> Frame:
    return side(scene, "first", family, flexibility)


def second(scene: Scene, flexibility: int, against: str) -> Frame:
    return side(scene, "second", against, flexibility)


def side(scene: Scene, field: str, name: str, df: int) -> Frame:
    made, label = fit(scene, name, df), _LABELS[name]
    return {
        **{f"{field}_{key}": value for key, value in drawing(scene, name, df).items()},
        f"{field}_score": text.score(validation_r2(scene, name, df)),
        f"{field}_score_heading": say("Validation R², {family}", family=label),
        f"{field}_df": say_df(made),
        f"{field}_df_heading": say("Actual df, {family}", family=label),
    }


@cached
def drawing(scene: Scene, name: str, df: int) -> Frame:
    if not (made := fit(scene, name, df)):
        return {}
    if isinstance(made, core.StepFit):
        return {name: shapes.line(*curves.staircase(scene, made))}
    return curves.frame(scene, {name: made}, values=False)


def say_df(made: core.Fit | None) -> str:
    return text.plain(round(made.df, 2)) if made else say("no fit")


def standings(scene: Scene, flexibility: int) -> Frame:
    found = {name: validation_r2(scene, name, flexibility) for name in _COMPETITORS}
    made = {name: fit(scene, name, flexibility) for name in _COMPETITORS}
    shown = {name: text.score(r2) for name, r2 in found.items()}
    known = {name: r2 for name, r2 in found.items() if r2 is not None}
    ranked = sorted(known, key=known.__getitem__, reverse=True)
    # Scores that read the same share a rank.
    in_order = [shown[name] for name in ranked]
    ranks = {name: in_order.index(shown[name]) + 1 for name in ranked}
    listed = sorted(_COMPETITORS, key=lambda name: ranks.get(name, len(found) + 1))
    best = [name for name in listed if ranks.get(name) == 1]
    sentences = [say("Each family is given {df} degrees of freedom, intercept included.", df=flexibility)]
    if missing := [_LABELS[name] for name, each in made.items() if not each]:
        sentences.append(say("These rows allow no such fit for: {families}.", families=", ".join(missing)))
    return {
        **{f"{name}_score": score for name, score in shown.items()},
        "standings": shapes.table(
            {
                say("family"): [_LABELS[name] for name in listed],
                say("rank"): [str(ranks.get(name, "–")) for name in listed],
                "R²": [shown[name] for name in listed],
                say("df"): [say_df(made[name]) for name in listed],
            }
        ),
        "numbers": tables.of_rows(scene, {_LABELS[name]: each for name, each in made.items() if each}),
        "sentence": " ".join(sentences),
        **scores.validation_note(scene, verdict(best, shown[best[0]]) if best else ""),
    }


def verdict(best: list[str], score: str) -> str:
    names = text.series([_LABELS[name] for name in best])
    if len(best) == 1:
        return say(
            "On this split, “{family}” has the highest validation R² of all the families, {score}.",
            score=score,
            family=names,
        )
    return say(
        "On this split, {families} tie for the highest validation R², {score}.",
        score=score,
        families=names,
    )


def caveat() -> Frame:
    return {
        "caveat": say(
            "The tree is counted by its leaves, which favours it: choosing the cuts uses degrees of freedom "
            "too. Ridge has degree {degree} and standardised columns, and its penalty sets its df. The "
            "spline is a natural cubic one. Local regression comes as near to the df as whole rows allow.",
            degree=RIDGE_DEGREE,
        )
    }


def fits(scene: Scene, flexibility: int, family: str, against: str) -> list[tuple[core.Fit, Dataset]]:
    names = dict.fromkeys([family, against, *_COMPETITORS])
    if not (made := [each for name in names if (each := fit(scene, name, flexibility))]):
        raise core.Refusal(say("No family can be fitted to these rows. Lower the flexibility."))
    return [(each, scene.one_predictor) for each in made]


def curve_marks(field: str, dash: tuple[int, ...]) -> list[Mark]:
    return [
        mark
        for name, each in _COMPETITORS.items()
        for mark in (
            Lines(f"{field}_{name}", each.colour, _LABELS[name], dash=dash),
            Arrows(f"{field}_{name}_arrows", each.colour, values=False),
        )
    ]


def trace_marks(field: str, marker: str) -> list[Mark]:
    return [
        mark
        for name, each in _COMPETITORS.items()
        for mark in score_charts.trace_marks(
            f"{field}_{name}_scores", each.colour, _LABELS[name], marker, under_veil=True, values=False
        )
    ]


WIDGET = Widget(
    "compare",
    say("No family always wins"),
    Dials,
    frames=[points.frame, traces, cursor, first, second, standings, caveat],
    layout=Layout(
        stage=[
            Chart(
                say("The rows and the fits of two families"),
                [*curve_marks("first", ()), *curve_marks("second", DASHED), *points.SMALL_MARKS],
                "numbers",
                weight=2.1,
                probe="points",
                handles=["point"],
            ),
            Chart(
                say("The validation R² of both families against their degrees of freedom"),
                [
                    score_charts.cursor_mark(),
                    *trace_marks("first", "circle"),
                    *trace_marks("second", "diamond"),
                ],
                "scores",
                x="df_axis",
                y="score_axis",
                weight=1.4,
            ),
        ],
        readouts=[
            Readout("first_score", say("Validation R², solid line"), under_veil=True),
            Readout("second_score", say("Validation R², dashed line"), under_veil=True),
            Readout("first_df", say("Actual df, solid line")),
            Readout("second_df", say("Actual df, dashed line")),
        ],
        more=[
            Table("standings", say("Each family’s validation R² and actual df"), under_veil=True),
            Text("caveat"),
        ],
    ),
    fits=fits,
)
