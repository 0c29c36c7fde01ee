"""Three fits side by side, of which only the last has an interaction."""

from polyplay import core
from polyplay.app.engine import editing, points
from polyplay.app.engine.dials import Dial
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.layout import Chart, Layout, Readout, Table
from polyplay.app.engine.marks import Arrows, Dots, Labels, Lines
from polyplay.app.engine.panels import PANEL_MARKS, Panels
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Frame
from polyplay.app.engine.standard import data_dial, seed_dial
from polyplay.app.engine.widget import Widget
from polyplay.app.widgets.products import groups, surfaces
from polyplay.core.messages import say
from polyplay.datasets import Dataset


class Dials:
    data = data_dial("builds", "people", "crowd", "groups")
    correlation = Dial(
        say("Correlation"),
        surfaces.CORRELATIONS,
        doc="The correlation between the two predictors of a generated crowd.",
        picks_rows=True,
        when={"data": ["crowd"]},
    )
    seed = seed_dial()


def chosen(scene: Scene, data: str, seed: int, correlation: float, edits: str) -> Scene:
    return surfaces.crowd(seed, correlation).edited(edits) if data == "crowd" else scene


def has_groups(scene: Scene) -> bool:
    return bool(scene.two_predictors[1].levels)


def charted(scene: Scene, data: str) -> tuple[Scene, Panels]:
    """The rows as the chart has them, and its panels."""
    if has_groups(scene):
        shown = groups.with_room(scene)
        return shown, groups.panels_of(shown)
    shown = surfaces.against_second(scene, data == "crowd")
    return shown, surfaces.panels_of(shown)


def rows(scene: Scene, data: str, seed: int, correlation: float, edits: str) -> Frame:
    scene = chosen(scene, data, seed, correlation, edits)
    shown, panels = charted(scene, data)
    dots = panels.rows(shown)
    if has_groups(scene):
        del dots["training"]
        dots |= groups.dots(shown)
    return {
        **panels.frame(panels.placer()),
        **dots,
        "x_axis": panels.axis(2),
        "y_axis": panels.up,
        "credit": points.credit(shown, lists_rows=False),
    }


def picture(scene: Scene, data: str, seed: int, correlation: float, edits: str) -> Frame:
    scene = chosen(scene, data, seed, correlation, edits)
    return (
        groups.fitted(groups.with_room(scene))
        if has_groups(scene)
        else surfaces.fitted(scene, data == "crowd")
    )


def fits(
    scene: Scene, data: str, seed: int, correlation: float, edits: str
) -> list[tuple[core.Fit, Dataset]]:
    scene = chosen(scene, data, seed, correlation, edits)
    return groups.fits(groups.with_room(scene)) if has_groups(scene) else surfaces.fits(scene)


def drag(
    scene: Scene, data: str, seed: int, correlation: float, edits: str, gesture: Gesture
) -> dict[str, str]:
    editing.refuse_toggle(gesture)
    scene = chosen(scene, data, seed, correlation, edits)
    _, panels = charted(scene, data)
    across = 0 if has_groups(scene) else 1
    return editing.act_within(scene, edits, panels.within_one(gesture), panels.across, panels.up, across)


WIDGET = Widget(
    "products",
    say("What a product adds"),
    Dials,
    frames=[rows, picture],
    layout=Layout(
        stage=[
            Chart(
                say("Three fits against one predictor, with a curve for each of a few values of the other"),
                [
                    *PANEL_MARKS,
                    *points.UNSPLIT_EDITS,
                    Dots("training", "training", size=6),
                    *groups.MARKS,
                    Lines("solid", "curve", say("fit"), width=2),
                    Lines("faded", "curve", say("no rows nearby"), width=1.5, alpha=0.25, spoken=""),
                    Lines("leaders", "muted", width=1, dash=(1, 2)),
                    Labels("levels", "ink"),
                    Arrows("far", "muted"),
                ],
                "gains",
                handles=["point"],
            )
        ],
        readouts=[
            Readout("plane", say("RSS, plane")),
            Readout("powers", say("RSS, with squares")),
            Readout("both", say("RSS, with the product")),
            Readout("correlation", say("Correlation")),
        ],
        more=[Table("gains", say("The change in the response across the range of the data"))],
    ),
    fits=fits,
    gestures={"point": drag},
    predictors=2,
)
