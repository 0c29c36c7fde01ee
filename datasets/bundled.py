"""The data sets that ship with polyplay. docs/data.md gives their sources in full."""

import csv
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np

from polyplay.datasets.dataset import HELD_BACK, Column, Dataset

_TUTORIAL = (
    "Teaching figures, not a survey, from the “Polynomial Features” page of "
    "github.com/aemonalgiz-dev/machine_learning_tutorial."
)
_BODY_UNITS = {"height": "cm", "girth": "cm", "weight": "kg"}


@cache
def people() -> Dataset:
    """Height, waist girth and weight of 22 people, seven of them held back."""
    return _read("people", "The 22 people", _BODY_UNITS, "people", _TUTORIAL)


@cache
def builds() -> Dataset:
    """Twelve people on a grid of height and girth, so that the two are uncorrelated."""
    return _read("builds", "The 12 builds", _BODY_UNITS, "people", _TUTORIAL)


@cache
def nile() -> Dataset:
    """A century of the Nile's yearly flow, which drops in one step near 1898."""
    credit = "Yearly flow at Aswan, 1871 to 1970, from Cobb (1978). Public domain, through statsmodels."
    return _read("nile", "The Nile’s flow", {"year": "", "flow": "10⁸ m³"}, "years", credit)


@cache
def engel() -> Dataset:
    """Food spending against income, with a few rich households far out on their own."""
    credit = (
        "Belgian working-class households in 1857, from Koenker and Bassett (1982). "
        "Public domain, through statsmodels."
    )
    units = {"income": "francs", "food": "francs"}
    return _read("engel", "Engel’s food budgets", units, "households", credit)


@cache
def co2() -> Dataset:
    """Three years of weekly readings: a slow rise under the swing of the seasons."""
    credit = (
        "Weekly means at Mauna Loa, 1997 to 1999, from Keeling and Whorf (2004). "
        "Public domain, through statsmodels."
    )
    return _read("co2", "CO₂ at Mauna Loa", {"year": "", "CO2": "ppm"}, "weeks", credit)


BUNDLED: dict[str, Callable[[], Dataset]] = {
    "people": people,
    "builds": builds,
    "nile": nile,
    "engel": engel,
    "co2": co2,
}


def _read(name: str, title: str, units: dict[str, str], noun: str, credit: str) -> Dataset:
    """`units` lists the inputs, then y."""
    text = (files("polyplay.datasets") / "csv" / f"{name}.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    *inputs, y = (
        Column(column, np.array([float(row[column]) for row in rows]), unit) for column, unit in units.items()
    )
    held = np.array([row.get(HELD_BACK) == "1" for row in rows])
    # Every visitor shares these arrays.
    for array in (held, y.values, *(column.values for column in inputs)):
        array.setflags(write=False)
    return Dataset(title, tuple(inputs), y, held, noun, credit)
