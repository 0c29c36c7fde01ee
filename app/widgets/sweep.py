"""Every degree's two scores at once, with and without a penalty, and the coefficients behind one of them."""

from functools import partial

import numpy as np

from polyplay import core
from polyplay.app import families, text
from polyplay.app.engine import axis, curves, points, polynomials, score_charts, scores, shapes, tables
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.caching import cached
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.layout import Chart, Layout, Readout, Row, Table
from polyplay.app.engine.marks import DASHED, Arrows, Dots, Lines, Mark
from polyplay.app.engine.palette import Colour
from polyplay.app.engine.polynomials import DEGREES
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.score_charts import DEGREE_AXIS, Scores
from polyplay.app.engine.scores import Measure
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial, degree_dial, penalty_dial, score_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say
from polyplay.datasets import Dataset

_POWER_AXIS = Axis(say("power"), 0.4, 14.6, (1, 5, 10, 14), ("1", "5", "10", "14"), axis.whole)
_PLAIN, _PENALISED = say("no penalty"), say("penalised")


class Dials:
    degree = degree_dial(12)
    penalty = penalty_dial(0.001)
    score = score_dial()
    data = data_dial()
    seed = seed_dial()


@cached
def by_degree(scene: Scene, penalty: float, score: Measure) -> tuple[Scores, Scores]:
    """On the training rows, and on the validation rows."""
    both = {degree: polynomials.scores(scene, degree, penalty) for degree in DEGREES}
    training, validation = ({d: each[side].value(score) for d, each in both.items()} for side in (0, 1))
    return training, validation


@cached
def score_axis(scene: Scene, penalty: float, score: Measure) -> Axis:
    """The straight line sets the scale, which grows only to keep the penalised line in view."""
    plain, penalised = by_degree(scene, 0.0, score), by_degree(scene, penalty, score)[1]
    every = [value for line in plain for value in line.values()]
    usual = score_charts.AXES[score]([line[1] for line in plain], every, 2.2, scores.NAMES[score])
    best = score_charts.best_and_worst(penalised, score)[0]
    return score_charts.widened(usual, [penalised[degree] for degree in (1, *best)] if penalty else [])


def coefficients(scene: Scene, degree: int, penalty: float) -> Floats:
    """On the powers of standardised x, which are what the penalty sees."""
    return polynomials.fit(scene, degree, penalty).weights[1:]


@cached
def coefficient_axis(scene: Scene) -> Axis:
    natural, sweep = float(np.log10(np.ptp(scene.y) or 1)), polynomials.sweep(scene)
    largest = [np.abs(coefficients(scene, d, 0.0)).max() for d in DEGREES if not sweep.refusal(d)]
    top = np.log10(max([10**natural, *largest])) + 0.5
    return axis.powers_of_ten(say("coefficient’s size"), natural - 5, top)


def lines(scene: Scene, penalty: float, score: Measure) -> Frame:
    up, spell = score_axis(scene.source, penalty, score), partial(scores.spelled, scene, score)
    (training, validation), penalised = by_degree(scene, 0.0, score), by_degree(scene, penalty, score)[1]
    placer = Placer(DEGREE_AXIS, up)
    return {
        "degree_axis": DEGREE_AXIS,
        "score_axis": up,
        "power_axis": _POWER_AXIS,
        "coefficient_axis": coefficient_axis(scene.source),
        **score_charts.trace("on_validation", validation, placer, spell),
        **score_charts.trace("on_training", training, placer, spell),
        **(score_charts.trace("on_penalised", penalised, placer, spell) if penalty else {}),
    }


def plain(scene: Scene, degree: int) -> Frame:
    return {**drawing(scene, "curve", degree, 0.0), "plain_largest": largest(scene, degree, 0.0)}


def ridge(scene: Scene, degree: int, penalty: float) -> Frame:
    drawn = drawing(scene, "ridge", degree, penalty) if penalty else {}
    return {**drawn, "largest": largest(scene, degree, penalty)}


def largest(scene: Scene, degree: int, penalty: float) -> str:
    return text.significant(np.abs(coefficients(scene, degree, penalty)).max(), 3)


def drawing(scene: Scene, field: str, degree: int, penalty: float) -> Frame:
    found, up = coefficients(scene, degree, penalty), coefficient_axis(scene.source)
    powers, sizes = np.arange(1, degree + 1), np.log10(np.abs(found) + 1e-300)
    positive, negative = up.holds(sizes) & (found > 0), up.holds(sizes) & (found < 0)
    return {
        **curves.frame(scene, {field: polynomials.fit(scene, degree, penalty)}, values=False),
        f"{field}_sizes": shapes.line(powers, up.clip(sizes)),
        f"{field}_positive": shapes.dots(powers[positive], sizes[positive]),
        f"{field}_negative": shapes.dots(powers[negative], sizes[negative]),
        f"{field}_size_arrows": Placer(_POWER_AXIS, up).arrows(powers, sizes),
    }


@cached
def score_table(scene: Scene, penalty: float, score: Measure) -> Frame:
    names = [say("training"), say("validation"), say("training, penalised"), say("validation, penalised")]
    lines = [line for amount in dict.fromkeys([0.0, penalty]) for line in by_degree(scene, amount, score)]
    rows = dict(zip(names, lines, strict=False))
    return score_charts.table(say("degree"), rows, spell=partial(scores.spelled, scene, score))


def chosen(scene: Scene, degree: int, penalty: float, score: Measure) -> Frame:
    spell, name = partial(scores.spelled, scene, score), scores.NAMES[score]
    training, validation = by_degree(scene, 0.0, score)
    return {
        "cursor": score_charts.cursor(degree, score_axis(scene.source, penalty, score)),
        "scores": score_charts.with_chosen(score_table(scene, penalty, score), degree),
        "training_score": spell(training[degree]),
        "validation_score": spell(validation[degree]),
        "validation_score_heading": say("Validation {score}, no penalty", score=name),
        "penalised_score": spell(by_degree(scene, penalty, score)[1][degree]),
        "penalised_score_heading": say("Validation {score}, penalised", score=name),
    }


def words(scene: Scene, degree: int, score: Measure) -> Frame:
    """All about the fit with no penalty."""
    spell, name = partial(scores.spelled, scene, score), scores.NAMES[score]
    training, validation = by_degree(scene, 0.0, score)
    best = score_charts.best_and_worst(validation, score, spell)[0]
    # A tie is not a plural: Chinese has one form for any count.
    found = {"score": name, "degrees": score_charts.spans(best)}
    peak = (
        say("Validation {score} ties for best at degrees {degrees}.", **found)
        if len(best) > 1
        else say("Validation {score} is best at degree {degrees}.", **found)
    )
    return {
        "best_degrees": score_charts.spans(best),
        "sentence": say(
            "With no penalty, training {score} is {value} at degree {degree}, and no higher degree makes it "
            "worse.",
            score=name,
            value=spell(training[degree]),
            degree=degree,
        ),
        **scores.validation_note(scene, " ".join([peak, *diagnosis(scene, degree)]) if best else ""),
    }


def diagnosis(scene: Scene, degree: int) -> list[str]:
    """One split is noisy, so only a validation MSE of twice another degree's gets a name."""
    unexplained = {d: 1 - r2 for d, r2 in score_charts.known(by_degree(scene, 0.0, "r2")[1]).items()}
    here = unexplained.get(degree, 0.0)
    far_better = [d for d, share in unexplained.items() if 2 * share < here and here - share > 1e-4]
    if not far_better:
        return []
    if far_better[0] < degree:
        return [say("A lower degree has less than half this validation MSE: a sign of overfitting.")]
    return [say("A higher degree has less than half this validation MSE: a sign of underfitting.")]


def numbers(scene: Scene, degree: int, penalty: float) -> Frame:
    made = {
        _PENALISED if amount else _PLAIN: polynomials.fit(scene, degree, amount)
        for amount in (0.0, penalty)
        if not polynomials.sweep(scene, amount).refusal(degree, amount)
    }
    return {
        "coefficients": shapes.table(
            {
                say("power of standardised x"): [str(power + 1) for power in range(degree)],
                **{name: families.weight_figures(fit) for name, fit in made.items()},
            }
        ),
        "numbers": tables.of_rows(scene, made),
    }


def fits(scene: Scene, degree: int, penalty: float) -> list[tuple[core.Fit, Dataset]]:
    """Where neither can be fitted, the plain one gives the reason."""
    return polynomials.possible_fits(scene, degree, [0.0, penalty]) or polynomials.plain_fits(scene, degree)


def size_marks(field: str, colour: Colour, name: str, positive: str = "", negative: str = "") -> list[Mark]:
    return [
        Lines(f"{field}_sizes", colour, width=1, alpha=0.4, spoken=name),
        Dots(f"{field}_positive", colour, positive, size=7),
        Dots(f"{field}_negative", colour, negative, marker="diamond", size=11),
        Arrows(f"{field}_size_arrows", colour, values=False),
    ]


WIDGET = Widget(
    "sweep",
    say("Every degree at once"),
    Dials,
    frames=[points.frame, lines, plain, ridge, chosen, words, numbers],
    layout=Layout(
        stage=[
            Chart(
                say("The training and validation scores against the degree"),
                [
                    score_charts.cursor_mark(),
                    *score_charts.trace_marks("on_training", "training", say("training")),
                    *score_charts.trace_marks("on_validation", "validation", say("validation")),
                    *score_charts.trace_marks(
                        "on_penalised", "ridge", say("validation, penalised"), "diamond", under_veil=True
                    ),
                ],
                "scores",
                x="degree_axis",
                y="score_axis",
                weight=1.9,
            ),
            Row(
                [
                    Chart(
                        say("The curve at this degree, with and without the penalty"),
                        [
                            *curves.marks(legend=_PLAIN, values=False),
                            *curves.marks("ridge", "ridge", _PENALISED, DASHED, values=False),
                            *points.SMALL_MARKS,
                        ],
                        "numbers",
                        probe="points",
                        handles=["point"],
                    ),
                    Chart(
                        say("The size and sign of each coefficient, on a log scale"),
                        [
                            *size_marks("curve", "curve", _PLAIN, say("positive"), say("negative")),
                            *size_marks("ridge", "ridge", _PENALISED),
                        ],
                        "coefficients",
                        x="power_axis",
                        y="coefficient_axis",
                    ),
                ],
                weight=1.6,
            ),
        ],
        readouts=[
            Readout("validation_score", say("Validation R², no penalty"), "validation"),
            Readout("penalised_score", say("Validation R², penalised"), "ridge", under_veil=True),
            Readout("plain_largest", say("Largest coefficient, no penalty"), "curve"),
            Readout("largest", say("Largest coefficient, penalised"), "ridge"),
        ],
        more=[Table("scores", say("Scores at every degree"), under_veil=True)],
    ),
    fits=fits,
)
