"""Sums of terms, written with no more digits than it takes to redraw their curve."""

import math
from collections.abc import Sequence

import numpy as np

from polyplay.app import text
from polyplay.core import messages
from polyplay.core.checks import Floats
from polyplay.core.messages import say
from polyplay.core.polynomial import PENALISED_ROUNDING, PolynomialFit
from polyplay.datasets import Column, Dataset

TOLERANCE = 1e-4
"""How far a typed-back equation may stray from the fit, as a share of the range of y."""
_ALL_DIGITS = 17
# A term this far inside the tolerance is the solver's rounding, as when the data have no noise.
_NEGLIGIBLE = 1e-6
# A digit is shown only if it is worth this many rounding errors.
_CLEAR = 25
_EPSILON = float(np.finfo(float).eps)


def allowance(data: Dataset) -> float:
    """TOLERANCE in the unit of y."""
    return TOLERANCE * float(np.ptp(data.y.values) or abs(data.y.values[0]) or 1)


def units(data: Dataset, inputs: int) -> str:
    """(weight in kg, height in cm), to follow an equation."""
    known = [_in_its_unit(column) for column in (data.y, *data.inputs[:inputs]) if column.unit]
    return f" ({text.series(known)})" if known else ""


def _in_its_unit(column: Column) -> str:
    if column.time and column.time.unit == "years":
        return say("{name} in {unit} with 365.25 days to a year", name=column.name, unit=column.unit)
    return say("{name} in {unit}", name=column.name, unit=column.unit)


def shortest(
    coefficients: Floats, columns: Floats, curve: Floats, allowed: float, errors: Floats | None = None
) -> Floats | None:
    """The coefficients at the fewest significant digits that stay near the curve, if any true ones do."""
    most = [_ALL_DIGITS] * len(coefficients) if errors is None else true_digits(coefficients, errors)
    with np.errstate(all="ignore"):
        sizes = np.abs(columns * coefficients)
        kept = np.where(sizes.max(axis=0) < _NEGLIGIBLE * allowed, 0, coefficients)
        # The reader's own sum rounds too, in whatever order it is taken. The rest is for between the samples.
        room = 0.9 * allowed - 2 * _EPSILON * sizes.sum(axis=1).max()
        for digits in range(1, max(1, *most) + 1) if room > 0 else ():
            rounded = to_digits(kept, [min(digits, each) for each in most])
            if np.abs(columns @ rounded - curve).max() <= room:
                return rounded
    return None


def true_digits(values: Floats, errors: Floats) -> list[int]:
    """How many significant digits of each value stand well clear of its rounding error."""
    with np.errstate(all="ignore"):
        digits = np.floor(np.log10(np.abs(values))) + 1 - np.ceil(np.log10(_CLEAR * errors))
    return [int(min(each, _ALL_DIGITS)) if each > 0 else 0 for each in digits.tolist()]


def to_digits(values: Floats, digits: Sequence[int]) -> Floats:
    pairs = zip(values.tolist(), digits, strict=True)
    return np.array([float(f"{value:.{count}g}") if count else 0.0 for value, count in pairs])


def true_figures(values: Floats, errors: Floats, digits: int = 4) -> list[str]:
    """For a table: up to that many true digits of each value, and 0 for one that is only rounding."""
    counts = [min(digits, each) for each in true_digits(values, errors)]
    return [
        (text.scientific if count < digits and abs(value) >= 10**count else text.significant)(value, count)
        if count
        else "0"
        for value, count in zip(values.tolist(), counts, strict=True)
    ]


def weight_figures(fit: PolynomialFit) -> list[str]:
    """All but the intercept. With a penalty, the bound on rounding leaves more digits than a table shows."""
    errors = PENALISED_ROUNDING * np.abs(fit.weights) if fit.penalty else fit.rounding_errors(fit.scaling)
    return true_figures(fit.weights, errors)[1:]


def rounded_to(value: float, step: float) -> float:
    """The value, with no decimal place finer than the leading one of `step`."""
    return round(float(value), -math.floor(math.log10(step)))


def number(value: float) -> str:
    """Every digit of the value and no padding, with no thousands separator to trip a calculator."""
    if value and not 1e-4 <= abs(value) < 1e12:
        mantissa, power = np.format_float_scientific(value, trim="-").split("e")
        return f"{messages.number(mantissa).replace('-', '−')} × 10{text.superscript(int(power))}"
    return messages.number(repr(float(value) + 0.0).removesuffix(".0")).replace("-", "−")


def sum_of(coefficients: Floats, terms: Sequence[str]) -> str:
    """−85.9 + 0.879 × height. The constant's term is the empty string."""
    written = ""
    for value, term in zip(coefficients.tolist(), terms, strict=True):
        if value:
            sign = (" − " if value < 0 else " + ") if written else "−" * (value < 0)
            written += sign + number(abs(value)) + (f" × {term}" if term else "")
    return written or "0"


def shifted(name: str, centre: float) -> str:
    """(height − 150), or the bare name when the centre is zero."""
    return f"({name} {'−' if centre > 0 else '+'} {number(abs(centre))})" if centre else name
