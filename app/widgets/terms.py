"""The design matrix: which columns a degree makes from two predictors, and how."""

from typing import NamedTuple

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.engine import categories, edits, points, shapes
from polyplay.app.engine.caching import cached
from polyplay.app.engine.dials import Dial, switch
from polyplay.app.engine.layout import Layout, Readout, Table, Text
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.shapes import Floats, Frame
from polyplay.app.engine.standard import data_dial
from polyplay.app.engine.widget import Widget
from polyplay.core.messages import say, say_count


class Dials:
    degree = Dial(say("Degree"), range(1, 5), 2, doc="The highest total power of any column.")
    products = switch(say("Products"), True, "Whether the products of the two predictors are columns too.")
    data = data_dial("builds", "people", "groups")


class Term(NamedTuple):
    name: str
    factors: list[int]
    """The places of the first-degree columns that are multiplied to make it."""


_MOST_LEVELS = 12


@cached
def examples(scene: Scene) -> Floats:
    """The rows nearest the four corners of the data, or one from each group; then a new row."""
    first, second = scene.two_predictors
    table = np.column_stack([first.values, second.values])
    spans = np.where(np.ptp(table, axis=0) > 0, np.ptp(table, axis=0), 1)
    new = [edits.rounded(value, 20 * span) for value, span in zip(table.mean(axis=0), spans, strict=True)]
    if second.levels:
        groups = categories.groups(second, _MOST_LEVELS)
        rows = [members[level % len(members)] for level, members in enumerate(groups)]
        return np.vstack([table[rows], [new[0], len(groups) - 1]])
    shares = (table - table.min(axis=0)) / spans
    corners = [np.square(shares - corner).sum(axis=1).argmin() for corner in np.ndindex(2, 2)]
    return np.vstack([table[list(dict.fromkeys(corners))], new])


def numeric_terms(scene: Scene, degree: int, products: bool) -> list[Term]:
    names = core.term_names([column.name for column in scene.two_predictors], degree, products)
    powers = core.exponents(2, degree, products).tolist()
    return [
        Term(name, [0] * first + [1] * second) for name, (first, second) in zip(names, powers, strict=True)
    ]


def category_terms(scene: Scene, degree: int, products: bool) -> list[Term]:
    """Named and ordered as `core.Grouped` has them."""
    first, second = scene.two_predictors
    powers = [Term(name, [0] * power) for power, name in enumerate(core.term_names([first.name], degree), 1)]
    one_hot = [Term(f"{second.name} = {level}", [place]) for place, level in enumerate(second.levels[1:], 1)]
    both = [Term(f"{x.name} × ({flag.name})", x.factors + flag.factors) for flag in one_hot for x in powers]
    return [*powers, *one_hot, *(both if products else [])]


def matrix(scene: Scene, degree: int, products: bool) -> Frame:
    rows, levels = examples(scene), scene.two_predictors[1].levels
    if levels:
        terms, heading = category_terms(scene, degree, products), scene.two_predictors[1].name
        who = [*levels, say("{level} (new row)", level=levels[-1])]
        rows = np.column_stack([rows[:, 0], core.one_hot(rows[:, 1], drop_first=True)])
    else:
        terms, heading = numeric_terms(scene, degree, products), say("row")
        who = [*map(str, range(1, len(rows))), say("new")]
    columns = [(term.name, list(map(text.plain, rows[:, term.factors].prod(axis=1)))) for term in terms]
    tips = [
        [arithmetic(term, row, cell, bool(levels)) for row, cell in zip(rows, cells, strict=True)]
        for term, (_, cells) in zip(terms, columns, strict=True)
    ]
    kinds = [
        "product" if len(set(factors)) > 1 else "made" if len(factors) > 1 or (levels and factors[0]) else ""
        for _, factors in terms
    ]
    marks = [[], *([kind] * len(rows) for kind in kinds)]
    linear = say("The fit gives each column one coefficient, so it is still a linear model.")
    return {
        "matrix": shapes.table([(heading, who), *columns], marks, [[], *tips]),
        "columns": str(len(terms)),
        "coefficients": str(len(terms) + 1),
        "sentence": " ".join([*describe(scene, terms, degree, products), linear]),
    }


def describe(scene: Scene, terms: list[Term], degree: int, products: bool) -> list[str]:
    second = scene.two_predictors[1]
    if not second.levels:
        return [
            say(
                "Degree {degree} turns 2 predictors into {count} columns: {names}.",
                degree=degree,
                count=len(terms),
                names=text.listing([term.name for term in terms]),
            )
        ]
    return [
        say_count(
            "The category {name} becomes {count} one-hot column. Its baseline, “{baseline}”, has a 0 there.",
            "The category {name} becomes {count} one-hot columns. Its baseline, “{baseline}”, has 0 in "
            "them all.",
            len(second.levels) - 1,
            name=second.name,
            baseline=second.levels[0],
        ),
        say("The products give each group a curve of its own.")
        if products
        else say("With no products, the groups’ curves are parallel."),
    ]


def arithmetic(term: Term, row: Floats, cell: str, has_category: bool) -> str:
    if len(term.factors) > 1:
        return f"{term.name} = {' × '.join(map(text.plain, row[term.factors]))} = {cell}"
    if has_category and term.factors[0]:
        return say("This column is 1 where {condition}, and 0 elsewhere.", condition=term.name)
    return say("{name} = {value}, as measured", name=term.name, value=cell)


def incomplete(scene: Scene) -> Frame:
    """Why a new row needs both predictors."""
    second = scene.two_predictors[1]
    counted_from = [
        say("{name} counts {time}.", name=each.name, time=each.time.statement)
        for each in scene.two_predictors
        if each.time
    ]
    return {
        "incomplete": say(
            "A new row whose {name} is none of these levels has no column, so it cannot be given a "
            "prediction.",
            name=second.name,
        )
        if second.levels
        else say(
            "A new row needs the same columns in the same order. One with no {name} cannot be given a "
            "prediction.",
            name=second.name,
        ),
        "credit": " ".join(filter(None, [points.origin(scene.data), *counted_from])),
    }


WIDGET = Widget(
    "terms",
    say("New columns from old"),
    Dials,
    frames=[incomplete, matrix],
    layout=Layout(
        stage=[Table("matrix", say("The design matrix, for a few of the rows and one new row"))],
        readouts=[
            Readout("columns", say("Columns")),
            Readout("coefficients", say("Coefficients, with the intercept")),
        ],
        more=[Text("incomplete")],
    ),
    predictors=2,
)
