"""Why powers can follow a smooth curve: a Taylor polynomial beside least squares, and two bases for a fit."""

from collections.abc import Callable
from functools import cache

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import axis, curves, editing, points, polynomials, scores, shapes, tables
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.layout import Aside, Chart, Layout, Readout, Row, Table, Text
from polyplay.app.engine.marks import DASHED, Boxes, Lines
from polyplay.app.engine.polynomials import DEGREES
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Curve, Floats, Frame
from polyplay.app.engine.standard import bundled_scene, degree_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say
from polyplay.datasets import Column, Dataset

_POINTS = 21
_SPACINGS = {"even": core.even_points, "chebyshev": core.chebyshev_points}
_STRONG = 0.5
_BASES: dict[str, Callable[[Floats, int], Floats]] = {
    "powers": core.expand,
    "legendre": core.legendre_columns,
}
_FINE = core.even_points(4001)
_GRID = core.even_points(241)
_ORDERS = 5


class Dials:
    function = Dial(
        say("Function"),
        {name: each.label for name, each in core.FUNCTIONS.items()},
        control="menu",
        paged=True,
        picks_rows=True,
        doc="The function that is approximated.",
    )
    degree = degree_dial(5)
    basis = Dial(
        say("Basis"),
        {"powers": say("powers"), "legendre": say("Legendre")},
        control="buttons",
        doc="The columns on which least squares is solved.",
    )
    spacing = Dial(
        say("Spacing"),
        {"even": say("even"), "chebyshev": say("Chebyshev")},
        control="buttons",
        paged=True,
        picks_rows=True,
        doc="How the points are spread from −1 to 1.",
    )
    edits = editing.edits_dial()


@cache
def sampled(function: str, spacing: str) -> Scene:
    truth, x = core.FUNCTIONS[function], _SPACINGS[spacing](_POINTS).round(6)
    data = Dataset("", (Column("x", x),), Column("y", truth(x)), np.zeros(_POINTS, bool), truth=truth)
    return Scene(data, y_axis=axis.around("y", truth(_FINE), 0.35))


def samples(scene: Scene, function: str) -> Frame:
    truth, up = core.FUNCTIONS[function], scene.y_axis
    zone = {"radius": shapes.boxes(-truth.radius, truth.radius, up.low, up.high)} if truth.radius < 1 else {}
    return {**points.frame(scene), "truth": shapes.line(_GRID, truth(_GRID)), **zone}


def largest_error(curve: Curve, function: str) -> str:
    return text.significant(np.abs(curve(_FINE) - core.FUNCTIONS[function](_FINE)).max(), 3)


def least_squares(scene: Scene, degree: int) -> core.PolynomialFit:
    """The core's own refusal would advise a penalty, for which there is no dial here."""
    if len(np.unique(scene.x)) <= degree:
        raise core.Refusal(
            say(
                "Degree {degree} needs {points} points with different x. Add points or lower the degree.",
                degree=degree,
                points=degree + 1,
            )
        )
    return core.fit_polynomial(scene.x, scene.y, degree)


def approximations(scene: Scene, function: str, degree: int, basis: str) -> Frame:
    truth, series, on_powers = (
        core.FUNCTIONS[function],
        core.taylor(function, degree),
        least_squares(scene, degree),
    )
    solved = core.fit_columns(_BASES[basis](scene.x, degree), scene.y)

    def fit(x: Floats) -> Floats:
        return solved(_BASES[basis](x, degree))

    sentences = [
        say(
            "The Taylor polynomial copies the function’s value and derivatives at 0. Least squares has the "
            "same terms but is not a Taylor polynomial: its coefficients come from the points."
        )
    ]
    if truth.radius < 1:
        sentences.append(say("The series diverges past ±{radius}.", radius=text.plain(truth.radius)))
    return {
        **curves.frame(scene, {"taylor": series, "curve": fit}, x=_GRID),
        "taylor_error": largest_error(series, function),
        "fit_error": largest_error(fit, function),
        "numbers": tables.of_rows(scene, {say("Taylor"): series, say("least squares"): fit}),
        "coefficients": shapes.table(
            {
                say("power"): list(map(str, range(degree + 1))),
                say("Taylor"): [text.fixed(truth.coefficient(power), 4) for power in range(degree + 1)],
                say("least squares"): [text.fixed(value, 4) for value in on_powers.coefficients],
            }
        ),
        "sentence": " ".join(sentences),
    }


def columns(scene: Scene, degree: int, basis: str) -> Frame:
    least_squares(scene, degree)
    made, grid = _BASES[basis](scene.x, degree), core.chebyshev_points(60)
    correlations, numbers = core.column_correlations(made), list(map(str, range(1, degree + 1)))
    row, column = np.indices(correlations.shape).reshape(2, -1) + 1
    # Each box's area is the size of its correlation.
    half = 0.46 * np.sqrt(np.abs(correlations.ravel()))
    seen = half > 0.02
    others = np.abs(correlations[~np.eye(degree, dtype=bool)])
    return {
        "column_axis": axis.between(say("the columns"), -1.15, 1.15, 2),
        "small_x_axis": axis.between("x", -1.05, 1.05, 2),
        "matrix_x": axis.counting(say("column"), DEGREES, 3),
        "matrix_y": axis.counting(say("correlations (area)"), DEGREES, 6),
        "columns": shapes.lines((grid, values) for values in _BASES[basis](grid, degree).T),
        "squares": shapes.boxes(
            *(edge[seen] for edge in (column - half, column + half, row - half, row + half))
        ),
        "squares_shape": say(
            "Pairs of columns with a correlation larger than {size} in size: {count} of {pairs}.",
            count=int((others > _STRONG).sum()) // 2,
            pairs=len(others) // 2,
            size=text.plain(_STRONG),
        ),
        "condition": text.significant(core.condition_number(made, intercept=True), 3),
        "correlation": text.fixed(others.max(), 4) if degree > 1 else text.UNDEFINED,
        "correlations": shapes.table(
            [
                (say("column"), numbers),
                *zip(numbers, [list(map(text.fixed, each)) for each in correlations], strict=True),
            ]
        ),
        "values": shapes.table(
            [
                ("x", [text.fixed(x, 1) for x in core.even_points(5)]),
                *zip(
                    numbers,
                    [list(map(text.fixed, c)) for c in _BASES[basis](core.even_points(5), degree).T],
                    strict=True,
                ),
            ]
        ),
    }


@cache
def normal_equations() -> Frame:
    """The same people in several orders, which cannot change the true answer."""
    scene = bundled_scene("people")
    (x, y), top = scene.training, DEGREES[-1]
    orders = [np.random.default_rng(seed).permutation(len(x)) for seed in range(_ORDERS)]
    fits = [core.fit_normal_equations(x[order], y[order], top) for order in orders]
    solutions: list[Curve] = [polynomials.fit(scene, top), *fits]
    training, validation = zip(*(scores.of(scene, each) for each in solutions), strict=True)
    return {
        "warning": say(
            "The textbook formula solves XᵀX b = Xᵀy. At degree {degree} on the playground’s people, XᵀX has "
            "a condition number of about {condition}, so rounding decides much of its answer. That answer "
            "changes when the rows are shuffled, and from one computer to the next.",
            degree=top,
            condition=text.scientific(fits[0].condition, 1),
        ),
        "orders": shapes.table(
            {
                say("method"): [
                    say("QR, as everywhere else here"),
                    *(say("XᵀX, shuffle {number}", number=n + 1) for n in range(_ORDERS)),
                ],
                say("training R²"): [text.score(score.r2) for score in training],
                say("validation R²"): [text.score(score.r2) for score in validation],
            }
        ),
    }


def drag(scene: Scene, edits: str, gesture: Gesture) -> dict[str, str]:
    editing.refuse_toggle(gesture)
    return editing.act(scene, edits, gesture)


WIDGET = Widget(
    "series",
    say("Why powers work"),
    Dials,
    source=sampled,
    fits=lambda scene, degree: [(least_squares(scene, degree), scene.data)],
    gestures={"point": drag},
    frames=[samples, approximations, columns, normal_equations],
    layout=Layout(
        stage=[
            Chart(
                say("The function, its Taylor polynomial and the least-squares fit"),
                [
                    Boxes("radius", "rival", say("series converges"), alpha=0.08),
                    Lines("truth", "muted", say("function"), width=7, alpha=0.25),
                    *curves.marks("taylor", "rival", say("Taylor"), DASHED),
                    *curves.marks(legend=say("least squares")),
                    *points.UNSPLIT_MARKS,
                ],
                "numbers",
                weight=2.1,
                probe="points",
                handles=["point"],
            ),
            Row(
                [
                    Chart(
                        say("Each column of the basis against x"),
                        [Lines("columns", "training", width=1.25, alpha=0.6, spoken=say("the columns"))],
                        "values",
                        x="small_x_axis",
                        y="column_axis",
                    ),
                    Chart(
                        say("The correlation of each pair of columns, as the area of a box"),
                        [Boxes("squares", "training", alpha=0.8, spoken=say("correlation"))],
                        "correlations",
                        x="matrix_x",
                        y="matrix_y",
                    ),
                ],
                weight=1.4,
            ),
        ],
        readouts=[
            Readout("taylor_error", say("Largest error, Taylor"), "rival"),
            Readout("fit_error", say("Largest error, least squares"), "curve"),
            Readout("correlation", say("Largest correlation"), "training"),
            Readout("condition", say("Condition number"), "training"),
        ],
        more=[
            Table("coefficients", say("The coefficient of each power. Both bases give the same curve.")),
            Aside(
                say("Aside: what the normal equations would do"),
                [Text("warning"), Table("orders", say("Scores of the same fit, found in different ways"))],
            ),
        ],
    ),
)
