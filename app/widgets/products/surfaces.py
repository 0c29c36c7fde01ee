"""Two numeric predictors: a plane, powers alone, and powers with their product."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from polyplay import core, datasets
from polyplay.app import text
from polyplay.app.engine import (
    axis,
    shapes,
)
from polyplay.app.engine.caching import cached
from polyplay.app.engine.edits import rounded_in
from polyplay.app.engine.panels import Panels
from polyplay.app.engine.scene import Scene, unsplit, variant
from polyplay.app.engine.shapes import Curve, Floats, Frame
from polyplay.app.engine.wording import measured
from polyplay.core.messages import say
from polyplay.datasets import Dataset

# The title, degree and products of each panel's fit.
_FITS = {say("plane"): (1, False), say("squares"): (2, False), say("+ product"): (2, True)}
_NEAR = 0.1
CORRELATIONS = (0.0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.99)


@lru_cache(maxsize=32)
def crowd(seed: int, correlation: float) -> Scene:
    """Here a crowd has two predictors. Its axes must hold still while its correlation changes."""
    crowds = {each: datasets.two_measure_crowd(seed, each) for each in CORRELATIONS}
    return Scene(crowds[correlation], *axes(*crowds.values()))


def axes(*shown: Dataset) -> tuple[axis.Axis, axis.Axis]:
    """With room on the right for the curves' labels."""
    low, high = axis.padded([data.inputs[1].values for data in shown], 0.08)
    first = shown[0]
    across = axis.for_column(first.inputs[1], low, low + 1.4 * (high - low), 8)
    return across, axis.around(first.y.label, [data.y.values for data in shown], 0.2)


@variant
def against_second(scene: Scene, generated: bool) -> Scene:
    """The rows as the chart has them: the second predictor across, and all of them for training."""
    first, second = scene.two_predictors
    own = (scene.x_axis, scene.y_axis) if generated else axes(scene.data)
    return Scene(replace(unsplit(scene).data, inputs=(second, first), truth=None), *own)


def panels_of(shown: Scene) -> Panels:
    return Panels(list(_FITS), shown.x_axis, shown.y_axis, least_height=150)


@cached
def three_fits(scene: Scene) -> list[core.PolynomialFit]:
    names = [column.name for column in scene.two_predictors]
    return [
        core.fit_polynomial(predictors(scene), scene.y, degree, products=products, names=names)
        for degree, products in _FITS.values()
    ]


def predictors(scene: Scene) -> Floats:
    return np.column_stack([column.values for column in scene.two_predictors])


@cached
def fitted(scene: Scene, generated: bool) -> Frame:
    table, fits = predictors(scene), three_fits(scene)
    shown = against_second(scene, generated)
    plane, powers, both = (core.squared_misses(scene.y, fit(table)) for fit in fits)
    correlation = core.column_correlations(table)[0, 1]
    return {
        **slices(scene, shown, fits),
        "gains": gains(scene, fits),
        **dict(zip(("plane", "powers", "both"), map(scene.say.squares, (plane, powers, both)), strict=True)),
        "correlation": text.fixed(correlation, 4),
        "sentence": describe(scene, powers, both, correlation),
    }


@cached
def levels(scene: Scene) -> Floats:
    """A low, a middle and a high value of the first predictor: ones that were seen, if values repeat."""
    x = np.sort(scene.x)
    seen = x[np.rint((len(x) - 1) * np.array([0.12, 0.5, 0.88])).astype(int)]
    if 1 + np.count_nonzero(np.diff(x)) <= max(len(x) / 2, 1):
        return np.unique(seen)
    return np.unique([rounded_in(scene.data.x, level, 50 * np.ptp(scene.x)) for level in seen])


def held_at(fit: core.PolynomialFit, level: float) -> Curve:
    return lambda second: fit(np.column_stack([np.full_like(second, level), second]))


def slices(scene: Scene, shown: Scene, fits: list[core.PolynomialFit]) -> Frame:
    panels, second = panels_of(shown), shown.x_axis.clip(shown.x, 0)
    everywhere, nearby = [], []
    for level in levels(scene):
        near = second[np.abs(scene.x - level) <= _NEAR * np.ptp(scene.x)]
        for panel, fit in enumerate(fits):
            everywhere.append((panel, np.linspace(second.min(), second.max(), 30), held_at(fit, level)))
            nearby.append((panel, np.linspace(near.min(), near.max(), 30), held_at(fit, level)))
    faded, solid = (
        [(panels.at(panel, x), panels.up.clip(curve(x))) for panel, x, curve in lines]
        for lines in (everywhere, nearby)
    )
    x, y = np.array([(xs[-1], ys[-1]) for xs, ys in faded[len(fits) - 1 :: len(fits)]]).T
    # The middle label is placed first, so that the others step away from it and keep their order.
    order = np.argsort(np.abs(y - np.median(y)), kind="stable")
    x, y, names = x[order], y[order], [scene.say.x(level) for level in levels(scene)[order]]
    placer = panels.placer().avoid(*(panels.rows(shown)[field] for field in ("training", "off_chart")))
    # The titles are drawn with the rows, and keep their room.
    panels.frame(placer)
    labels = placer.labels(x + 0.07, panels.up.clip(y, 0), names, "center_left", reach=1)
    # A label that had to leave its side would seem to name another curve. The sentence has the values too.
    is_clear = labels["anchor"] == ["center_left"] * len(names)
    return {
        **({} if np.array_equal(faded, solid) else {"faded": shapes.lines(faded)}),
        "solid": shapes.lines(solid),
        **({"levels": labels} if is_clear else {}),
        "far": panels.arrows(placer, everywhere, scene.say.rough_y),
    }


def gains(scene: Scene, fits: list[core.PolynomialFit]) -> Frame:
    """What going from the lowest to the highest of the second predictor adds, at each level."""
    second = scene.two_predictors[1]
    ends = second.values.min(), second.values.max()

    def observed(level: float) -> str:
        low, high = (scene.y[(scene.x == level) & (second.values == end)] for end in ends)
        return scene.say.y(high.mean() - low.mean()) if len(low) and len(high) else ""

    def predicted(fit: core.PolynomialFit) -> list[str]:
        return [scene.say.y(np.diff(fit([[level, end] for end in ends]))[0]) for level in levels(scene)]

    seen = [observed(level) for level in levels(scene)]
    heading = say(
        "{second} {low} → {high}, at {first}",
        second=second.name,
        low=measured(second, ends[0]),
        high=measured(second, ends[1]),
        first=scene.data.x.name,
    )
    return shapes.table(
        [
            (heading, [scene.say.x(level, True) for level in levels(scene)]),
            *([(say("measured"), [each or say("not seen") for each in seen])] if any(seen) else []),
            *zip(_FITS, map(predicted, fits), strict=True),
        ]
    )


def describe(scene: Scene, powers: float, both: float, correlation: float) -> str:
    first, second = (column.name for column in scene.two_predictors)
    if powers <= 1e-20 * len(scene.y) * np.ptp(scene.y) ** 2:
        return say("The squares alone already leave no residual, so the product has nothing to add.")
    saving = 1 - both / powers
    opening = say(
        "Each curve holds {first} at {values}. With the product the curves need not be parallel, "
        "and the RSS falls by {share}.",
        first=first,
        values=text.listing([scene.say.x(level, True) for level in levels(scene)], "or"),
        share=text.percent(saving, 0),
    )
    if saving >= 0.5:
        closing = say(
            "What {second} adds depends on {first}: that is an interaction.", first=first, second=second
        )
    elif abs(correlation) > 0.9:
        closing = say("The predictors are nearly collinear, so their product nearly repeats their squares.")
    else:
        return opening
    return f"{opening} {closing}"


def fits(scene: Scene) -> list[tuple[core.Fit, Dataset]]:
    both = replace(unsplit(scene).data, inputs=scene.two_predictors)
    return [(fit, both) for fit in reversed(three_fits(scene))]
