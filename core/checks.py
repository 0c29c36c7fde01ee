"""Whatever a caller passes becomes float arrays here, or is refused with the cause.

A refusal that only a program's wrong argument can cause stays in English, here and in the rest of the core.
"""

import math
import sys
from numbers import Real
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .messages import number, say
from .refusal import Refusal

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = sys.float_info.epsilon

MAX_DEGREE = 20
MAX_COLUMNS = 500
MAX_CELLS = 12_000_000
"""Rows × columns in one table."""
MAX_SIZE = 1e100
"""Data beyond this size, or wholly below its inverse, cannot be squared and summed in a float."""


def all_finite(values: Floats) -> bool:
    return int(np.count_nonzero(np.isfinite(values))) == values.size


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Finite floats, in the shape given."""
    if type(values) is np.ndarray and values.dtype == np.float64 and all_finite(values):
        return values
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError
        floats = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(
            f"{name} must hold plain numbers, in rows of equal length. Convert any text or dates first."
        ) from None
    gaps = ~np.isfinite(floats)
    if isinstance(values, np.ma.MaskedArray):
        gaps |= np.ma.getmaskarray(values)
    if gaps.any():
        row = np.argwhere(np.atleast_1d(gaps))[0, 0] + 1
        raise Refusal(f"{name} has a missing or infinite value in row {row:,}. Drop that row or fill it in.")
    return floats


def as_vector(values: ArrayLike, name: str) -> Floats:
    """Shape (n,)."""
    floats = as_floats(values, name)
    if floats.ndim > 2 or (floats.ndim == 2 and floats.shape[1] != 1):
        raise Refusal(f"{name} must be one column of numbers, but its shape is {floats.shape}.")
    return floats.reshape(-1)


def as_tuple(values: ArrayLike, name: str) -> tuple[float, ...]:
    """In rising order, and fit to be part of a family's settings."""
    return tuple(np.sort(as_vector(values, name)).tolist())


def as_table(values: ArrayLike, name: str) -> Floats:
    """Shape (n, p). A flat list is one column."""
    floats = as_floats(values, name)
    if floats.ndim > 2:
        raise Refusal(f"{name} must be a column or a table of numbers, but its shape is {floats.shape}.")
    return floats if floats.ndim == 2 else floats.reshape(-1, 1)


def as_mask(held: ArrayLike, rows: int) -> Mask:
    mask = np.asarray(held)
    if mask.shape != (rows,) or not (mask.dtype == np.bool_ or np.isin(mask, (0, 1)).all()):
        raise Refusal(f"held must be True or False for each row, of which there are {rows:,}.")
    return mask.astype(np.bool_)


def check_lengths(**arrays: Floats) -> None:
    (first, reference), *others = arrays.items()
    for name, array in others:
        if len(array) != len(reference):
            raise Refusal(
                f"{first} has {len(reference):,} rows but {name} has {len(array):,}. Give both for every row."
            )


def check_data(**arrays: Floats) -> None:
    """Rows that a fit can learn from."""
    rows = len(next(iter(arrays.values())))
    for name, array in arrays.items():
        if len(array) != rows or not rows:
            check_lengths(**arrays)
            raise Refusal(say("There are no training rows to fit. Add rows, or use fewer for validation."))
        for column in array.T if array.ndim > 1 else [array]:
            sizes = np.abs(column)
            size = sizes.item(sizes.argmax())
            if size > MAX_SIZE or 0 < size < 1 / MAX_SIZE:
                raise Refusal(
                    say(
                        "The values of {name} are too large or too small to square. Change their unit.",
                        name=name,
                    )
                )


def as_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """One predictor and its y, ready to fit."""
    xs, ys = as_vector(x, "x"), as_vector(y, "y")
    check_data(x=xs, y=ys)
    return xs, ys


def as_whole(value: object, name: str, least: int, most: int | None = None) -> int:
    if type(value) is int and least <= value <= (value if most is None else most):
        return value
    if isinstance(value, Real) and not isinstance(value, bool) and abs(cast(float, value)) < math.inf:
        whole = int(cast(float, value))
        if whole == value and whole >= least and (most is None or whole <= most):
            return whole
    allowed = f", {least:,} or more" if most is None else f" from {least:,} to {most:,}"
    raise Refusal(f"The {name} must be a whole number{allowed}, not {value}.")


def as_degree(degree: object) -> int:
    return as_whole(degree, "degree", 0, MAX_DEGREE)


def as_amount(value: object, name: str) -> float:
    if isinstance(value, (float, Real)) and 0 <= cast(float, value) <= sys.float_info.max:
        return float(value)
    raise Refusal(f"The {name} must be a finite number, 0 or more, not {value}.")


def as_level(level: object) -> float:
    if isinstance(level, (float, Real)) and 0 < float(level) < 1:
        return float(level)
    raise Refusal(f"The level must be between 0 and 1, such as 0.95, not {level}.")


def check_choice(value: object, name: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise Refusal(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


def check_size(rows: int, columns: int, way_out: str) -> None:
    """Called before a table is made, so that a huge request costs nothing."""
    if columns > MAX_COLUMNS:
        raise Refusal(
            say(
                "That makes {columns} columns, and the limit is {limit}. {way_out}",
                columns=number(f"{columns:,}"),
                limit=number(f"{MAX_COLUMNS:,}"),
                way_out=way_out,
            )
        )
    if rows * columns > MAX_CELLS:
        raise Refusal(
            say(
                "{rows} rows × {columns} columns is past the limit of {limit} cells. {way_out}",
                rows=number(f"{rows:,}"),
                columns=number(f"{columns:,}"),
                limit=number(f"{MAX_CELLS:,}"),
                way_out=way_out,
            )
        )


def check_predictions(predicted: Floats) -> Floats:
    if not all_finite(predicted):
        raise Refusal(
            say("That x is so far from the training rows that the prediction overflows. Stay nearer.")
        )
    return predicted


def frozen(values: ArrayLike) -> Floats:
    """A copy that nobody can change, for a fit to keep."""
    copy = np.array(values, dtype=np.float64)
    copy.setflags(write=False)
    return copy


def shaped_like(values: Floats, x: Floats) -> Floats:
    """Predictions in the shape of their x: a number for a number, and (n,) for one column."""
    shape = x.shape[:1] if x.ndim == 2 and x.shape[1] == 1 else x.shape
    return values.reshape(shape)[()]
