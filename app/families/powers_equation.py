"""A polynomial's equation as plain text, in the data's own names and units."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from polyplay.app import text
from polyplay.app.families.digits import (
    allowance,
    number,
    rounded_to,
    shifted,
    shortest,
    sum_of,
    to_digits,
    true_digits,
    units,
)
from polyplay.core import PolynomialFit, Refusal, Scaling, exponents, term_names
from polyplay.core.checks import Floats
from polyplay.core.messages import say
from polyplay.datasets import Dataset

_SAMPLES = 200


@dataclass(frozen=True)
class _Proof:
    """Where an equation is checked against its fit, and how near it must come."""

    points: Floats
    allowed: float


_proofs: WeakKeyDictionary[Dataset, dict[int, _Proof]] = WeakKeyDictionary()


def polynomial_equation(fit: PolynomialFit, data: Dataset) -> str:
    """The equation of a fit to the first inputs of `data`.

    Typed back and worked out in doubles, it is within TOLERANCE × the range of y of the fit, over the
    range of the data. Where no true digits can do that, it is given in a scaled variable, and says so.
    """
    names = [column.name for column in data.inputs[: len(fit.names)]]
    proof = _proof(data, len(names))
    curve = fit(proof.points)
    in_units = units(data, len(names))
    # The coefficients are refused when they overflow, which the scaled ones do not.
    with suppress(Refusal):
        rounded = shortest(
            fit.coefficients, _powers(fit, proof.points), curve, proof.allowed, fit.rounding_errors()
        )
        if rounded is not None:
            return f"{data.y.name} = {_polynomial(fit, rounded, names)}{in_units}"

    centre, spread = np.array([_round_scaling(values) for values in proof.points.T]).T
    weights = fit.to_powers(Scaling(centre, spread)) @ fit.solution
    weights[0] += fit.design.level
    errors = fit.rounding_errors(Scaling(centre, spread))
    rounded = shortest(weights, _powers(fit, (proof.points - centre) / spread), curve, proof.allowed, errors)
    letters = _letters(data, len(names))
    meanings = text.series(
        [
            f"{letter} = {shifted(name, middle)} / {_bracketed(number(size))}"
            for letter, name, middle, size in zip(letters, names, centre, spread, strict=True)
        ]
    )
    caveat = (
        say("Even scaled, rounding keeps this equation from redrawing the curve exactly.")
        if rounded is None
        else say("It is scaled because the original units would need more digits than can be trusted.")
    )
    written = _polynomial(
        fit, to_digits(weights, true_digits(weights, errors)) if rounded is None else rounded, letters
    )
    return (
        say(
            "{equation}, where {definitions}.",
            equation=f"{data.y.name} = {written}",
            definitions=meanings + in_units,
        )
        + text.sentence_gap()
        + caveat
    )


def _proof(data: Dataset, inputs: int) -> _Proof:
    """The only pass over the rows, made once for each data set."""
    known = _proofs.setdefault(data, {})
    if inputs not in known:
        table = np.column_stack([column.values for column in data.inputs[:inputs]])
        if inputs == 1:
            # Chebyshev spacing, since a polynomial's error grows fastest near the ends.
            along = (1 - np.cos(np.linspace(0, np.pi, _SAMPLES)))[:, None] / 2
            points = table.min() + along * np.ptp(table)
        else:
            # Real rows, since the corners of the box around related measurements hold no data.
            ranks = np.linspace(0, len(table) - 1, _SAMPLES).round().astype(int)
            points = table[np.unique(np.argsort(table, axis=0)[ranks])]
        known[inputs] = _Proof(points, allowance(data))
    return known[inputs]


def _powers(fit: PolynomialFit, points: Floats) -> Floats:
    """(points, terms), intercept first. What overflows is left infinite, and fails the check."""
    powers = exponents(points.shape[1], fit.degree, fit.design.products)
    columns = np.ones((len(points), len(powers) + 1))
    with np.errstate(all="ignore"):
        for values, raised in zip(points.T, powers.T, strict=True):
            columns[:, 1:] *= np.vander(values, fit.degree + 1, increasing=True)[:, raised]
    return columns


def _polynomial(fit: PolynomialFit, coefficients: Floats, names: list[str]) -> str:
    return sum_of(coefficients, ["", *term_names(names, fit.degree, fit.design.products)])


def _round_scaling(values: Floats) -> tuple[float, float]:
    """A centre and a spread that are short to type and bring the values near −1 to 1."""
    half = float(np.ptp(values)) / 2 or abs(float(values[0])) or 1.0
    return rounded_to(values.min() + np.ptp(values) / 2, half / 10), rounded_to(half, half / 10)


def _letters(data: Dataset, inputs: int) -> list[str]:
    taken = {column.name for column in (*data.inputs, data.y)}
    letter = next((letter for letter in "zuvw" if letter not in taken), "t")
    return [letter] if inputs == 1 else [f"{letter}{index + 1}" for index in range(inputs)]


def _bracketed(written: str) -> str:
    return f"({written})" if " " in written else written
