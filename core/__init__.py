"""How a linear model bends: polynomials, ridge, trees, bins and splines. Arrays in, frozen values out."""

from .checks import MAX_CELLS, MAX_COLUMNS, MAX_DEGREE
from .columns import ColumnsFit, fit_columns, rank
from .left_out import leave_one_out, leave_one_out_misses
from .polynomial import PolynomialFit, fit_polynomial
from .refusal import Refusal
from .runs import Run, Runs, chance_of_runs, residual_runs
from .scaling import Scaling, learn_scaling
from .scores import r_squared, squared_misses, why_undefined
from .splits import assign_folds, hold_back
from .sweeps import Sweep, sweep
from .terms import count_columns, expand, exponents, term_names

__all__ = [
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_DEGREE",
    "ColumnsFit",
    "PolynomialFit",
    "Refusal",
    "Run",
    "Runs",
    "Scaling",
    "Sweep",
    "assign_folds",
    "chance_of_runs",
    "count_columns",
    "expand",
    "exponents",
    "fit_columns",
    "fit_polynomial",
    "hold_back",
    "learn_scaling",
    "leave_one_out",
    "leave_one_out_misses",
    "r_squared",
    "rank",
    "residual_runs",
    "squared_misses",
    "sweep",
    "term_names",
    "why_undefined",
]
