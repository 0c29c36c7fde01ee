"""The chart of each row's residual, which stands under the chart of a fit."""

import numpy as np

from polyplay.app.engine import axis, points, polynomials, selection, shapes, tables
from polyplay.app.engine.axis import Axis
from polyplay.app.engine.caching import cached
from polyplay.app.engine.labels import Placer
from polyplay.app.engine.marks import Arrows, Lines, Mark, Rows, Stems
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Curve, Frame
from polyplay.core.messages import say

MARKS: list[Mark] = [
    Stems("training_stems", "training", alpha=0.45),
    Stems("validation_stems", "validation", alpha=0.55),
    Rows("training_residuals", "training", spoken=say("training")),
    Rows("validation_residuals", "validation", spoken=say("validation")),
    # In front, since dense dots would hide it.
    Lines("zero", "curve", width=1.5),
    Arrows("residual_arrows", "ink", under_veil=True),
]
"""For a chart with `y="residual_axis"` and `probe="residual_points"`."""
_MOST_ARROWS = 40


def frame(scene: Scene, curve: Curve, placer: Placer | None = None) -> Frame:
    """What MARKS draw, the table `numbers`, and tips that give each row's prediction and residual."""
    up, drawn, picked = y_axis(scene.source), selection.drawn(scene), selection.pickable(scene)
    is_dense = len(drawn) > selection.PICKABLE_ROWS
    residuals = np.zeros(len(scene.x))
    residuals[drawn] = scene.y[drawn] - curve(scene.x[drawn])
    shown = up.snap(residuals, 160 if is_dense else 800)
    dots = points.dots(scene, shown, up, "_residuals")
    listed = selection.listed(scene)
    numbers = tables.of_rows(
        scene,
        {
            say("prediction"): lambda _: scene.y[listed] - residuals[listed],
            say("residual"): lambda _: residuals[listed],
        },
    )
    probe = {
        "held": points.held_flags(scene),
        "table": numbers if np.array_equal(listed, picked) else points.tips(scene),
    }
    spots = points.frame(scene)["points"]
    farthest = drawn[np.argsort(-np.abs(residuals[drawn]), kind="stable")[:_MOST_ARROWS]]
    placer = (placer or Placer(scene.x_axis, up)).avoid(*dots.values())
    made = {
        "residual_axis": up,
        "zero": shapes.line([scene.x_axis.low, scene.x_axis.high], 0),
        **dots,
        "residual_arrows": placer.arrows(
            scene.x_axis.clip(scene.x[farthest], 0), residuals[farthest], scene.say.y
        ),
        "numbers": numbers,
        "points": {**spots, **probe},
        "residual_points": {**shapes.dots(spots["x"], shown[picked]), **probe},
    }
    # Among thousands of dots, stems would be a solid block.
    if not is_dense:
        for name, held in (("training", False), ("validation", True)):
            rows = drawn[(scene.held[drawn] == held) & scene.x_axis.holds(scene.x[drawn])]
            made[f"{name}_stems"] = shapes.stems(scene.x[rows], 0, shown[rows])
    return made


@cached
def y_axis(scene: Scene) -> Axis:
    """Room for the residuals of a straight line, which a sound curve does not exceed by much."""
    x, y = scene.x[selection.drawn(scene)], scene.y[selection.drawn(scene)]
    sweep = polynomials.sweep(scene)
    largest = np.abs(y - (y.mean() if sweep.refusal(1) else sweep.fit(1)(x))).max()
    reach = max(1.3 * largest, scene.y_axis.span / 100)
    unit = scene.data.y.unit
    title = say("residual ({unit})", unit=unit) if unit else say("residual")
    return axis.between(title, -reach, reach, 3)
