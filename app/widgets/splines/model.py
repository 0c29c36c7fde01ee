"""The spline that the dials stand for, and the wider chart on which it is drawn."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from polyplay import core
from polyplay.app.engine import axis, knots
from polyplay.app.engine.caching import cached
from polyplay.app.engine.knots import Knots
from polyplay.app.engine.scene import Scene, variant
from polyplay.app.engine.shapes import Floats

NATURAL = "natural"
Rung = int | str
"""A stop of the Continuity dial."""


def reached(degree: int, continuity: Rung) -> Rung:
    """Continuity stops at degree − 1, and only a cubic can be natural."""
    if isinstance(continuity, int):
        return min(degree - 1, continuity)
    return NATURAL if degree == 3 else degree - 1


@cached
def family_of(scene: Scene, degree: int, given: Knots, df: int, continuity: Rung) -> core.Spline:
    """With its end pieces carried on. A df other than 0 places the knots."""
    rung = reached(degree, continuity)
    return core.Spline(
        knots=() if df else tuple(knots.positions(scene, given).tolist()),
        degree=degree,
        continuity=rung if isinstance(rung, int) else 2,
        natural=rung == NATURAL,
        beyond="continue",
        df=df or None,
    )


@cached
def spline(scene: Scene, family: core.Spline) -> core.SplineFit:
    return family.fit(*scene.training)


@cached
def extended(scene: Scene, family: core.Spline, beyond: str) -> core.SplineFit:
    return spline(scene, family).with_beyond(beyond)


def cubic_like(scene: Scene, natural: core.SplineFit) -> core.SplineFit:
    """The cubic spline on the same knots."""
    return spline(scene, replace(natural.family, knots=natural.knots, df=None, natural=False))


def placed_knots(scene: Scene, degree: int, given: Knots, df: int, continuity: Rung) -> Floats:
    """Knots that were counted or dragged are there even when the fit is refused."""
    if df:
        return spline(scene, family_of(scene, degree, given, df, continuity)).knots
    return knots.positions(scene, given)


@variant
def wide(scene: Scene) -> Scene:
    """The scene with room on both sides, to show what happens beyond the data."""
    across = axis.for_column(scene.data.x, *axis.padded(scene.x, 0.14), 7)
    return Scene(scene.data, across, axis.around(scene.data.y.label, scene.y, 0.28))


def piece_grids(curve: core.SplineFit, curved: bool, points: int = 56) -> list[Floats]:
    """Each stops just short of its upper knot, which belongs to the next piece."""
    grids, width = [], curve.high - curve.low
    for low, high in pairwise(curve.basis.edges.tolist()):
        steps = 1 + curved * (5 + int(points * (high - low) / width))
        grids.append(low + np.arange(steps + 1) * ((high - 1e-6 * (high - low) - low) / steps))
    return grids
