"""Everything that decides a fit, apart from its data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from polyplay import core
from polyplay.datasets import Dataset

Family = Literal["poly", "steps", "bins", "spline"]
Fit = core.PolynomialFit | core.StepFit | core.SplineFit
Floats = NDArray[np.float64]

MAX_REGROWN_ROWS = 5000
"""A tree has no shortcut for leave-one-out, so it is grown again for each row."""


@dataclass(frozen=True)
class Model:
    family: Family = "poly"
    degree: int = 1
    """For poly and spline."""
    penalty: float = 0.0
    scale: str = "standard"
    products: bool = True
    depth: int = 3
    knots: tuple[float, ...] = ()
    """A spline's knots, or the cuts between bins."""
    continuity: int | None = None
    """How many derivatives are continuous: −1 allows jumps, and None means degree − 1."""
    natural: bool = False
    beyond: str = "linear"

    def fit(self, data: Dataset) -> Fit:
        """Fit the rows that are not held back, on all of the data's inputs."""
        x, y = self._fitted_rows(data)
        match self.family:
            case "poly":
                names = [column.name for column in data.inputs]
                return core.fit_polynomial(
                    x, y, self.degree, self.penalty, scale=self.scale, products=self.products, names=names
                )
            case "steps":
                return core.fit_steps(x, y, self.depth)
            case "bins":
                return core.fit_bins(x, y, self.knots)
            case "spline":
                return self.fit_spline(x, y)

    def fit_spline(self, x: Floats, y: Floats) -> core.SplineFit:
        return core.fit_spline(
            x,
            y,
            self.knots,
            self.degree,
            continuity=self.continuity,
            natural=self.natural,
            beyond=self.beyond,
        )

    def leave_one_out(self, data: Dataset) -> float | None:
        """The mean squared miss of each fitted row under a fit to the others. None if one is needed."""
        x, y = self._fitted_rows(data)
        match self.family:
            case "poly":
                return core.leave_one_out(
                    x, y, self.degree, self.penalty, scale=self.scale, products=self.products
                )
            case "steps":
                return _leave_one_out_steps(x[:, 0], y, self.depth)
            case "bins":
                return core.leave_one_out_bins(x, y, self.knots)
            case "spline":
                return core.leave_one_out_spline(
                    x,
                    y,
                    self.knots,
                    self.degree,
                    continuity=self.continuity,
                    natural=self.natural,
                    beyond=self.beyond,
                )

    def _fitted_rows(self, data: Dataset) -> tuple[Floats, Floats]:
        if self.family != "poly" and len(data.inputs) > 1:
            raise core.Refusal(
                f"The {self.family} model takes one x, not {len(data.inputs)}. Choose one, or use poly."
            )
        return input_table(data)[~data.held], data.y.values[~data.held]


def input_table(data: Dataset) -> Floats:
    """(rows, inputs), which every fit takes."""
    return np.column_stack([column.values for column in data.inputs])


def scores(fit: Fit, data: Dataset) -> tuple[float | None, float | None]:
    """R² on the fitted rows, and on the held-back rows."""
    y, fitted = data.y.values, fit(input_table(data))
    return core.r_squared(y[~data.held], fitted[~data.held]), core.r_squared(y[data.held], fitted[data.held])


def _leave_one_out_steps(x: Floats, y: Floats, depth: int) -> float | None:
    if len(x) > MAX_REGROWN_ROWS:
        raise core.Refusal(f"It needs a new tree for each row, so it stops at {MAX_REGROWN_ROWS:,} rows.")
    if len(x) < 2:
        return None
    # Sorted once, so that each tree's own sort has nothing to do.
    order = np.argsort(x)
    x, y = x[order], y[order]
    guesses = [core.fit_steps(np.delete(x, row), np.delete(y, row), depth)(x[row]) for row in range(len(x))]
    return core.squared_misses(y, guesses) / len(x)
