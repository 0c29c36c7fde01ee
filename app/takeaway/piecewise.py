"""The equation of steps, bins or a spline: one line for each band."""

import math
from itertools import pairwise

import numpy as np

from polyplay.app import text
from polyplay.app.takeaway.digits import Floats, number, shifted, shortest, sum_of
from polyplay.core import SplineFit, StepFit
from polyplay.core.bands import slack_at
from polyplay.datasets import Dataset

# Shares of the way across a band. Its far edge belongs to the next band, which may jump.
_ACROSS = (1 - np.cos(np.linspace(0, np.pi, 40)))[:-1] / 2


def step_lines(fit: StepFit, data: Dataset, allowed: float) -> list[str]:
    levels = [_piece(np.array([level]), "", np.zeros(1), np.array([level]), allowed) for level in fit.levels]
    return _lines(levels, _short(fit.cuts, data), data)


def spline_lines(fit: SplineFit, data: Dataset, allowed: float) -> list[str]:
    edges = _short(fit.basis.edges, data)

    def piece(start: float, reach: float, degree: int) -> str:
        """The Taylor series about `start`, checked from there to `reach`."""
        series = [fit.derivative(start, order) / math.factorial(order) for order in range(degree + 1)]
        offsets = _ACROSS * (reach - start)
        return _piece(np.array(series), shifted(data.x.name, start), offsets, fit(start + offsets), allowed)

    low, high = min(edges[0], data.x.values.min()), max(edges[-1], data.x.values.max())
    if fit.basis.beyond == "continue" or not fit.degree:
        # An end piece runs on, so its digits have to hold out to the last row.
        allowed /= ((high - low) / np.diff(edges)[[0, -1]].min()) ** fit.degree
        return _lines([piece(*band, fit.degree) for band in pairwise(edges)], edges[1:-1], data)
    outer, margin = int(fit.basis.beyond == "linear"), (high - low) / 10
    inner = [piece(*band, fit.degree) for band in pairwise(edges)]
    pieces = [piece(edges[0], low - margin, outer), *inner, piece(edges[-1], high + margin, outer)]
    return _lines(pieces, edges, data)


def _piece(series: Floats, variable: str, offsets: Floats, curve: Floats, allowed: float) -> str:
    rounded = shortest(series, np.vander(offsets, len(series), increasing=True), curve, allowed)
    powers = ["", variable, *(variable + text.superscript(power) for power in range(2, len(series)))]
    return sum_of(series if rounded is None else rounded, powers[: len(series)])


def _short(edges: Floats, data: Dataset) -> list[float]:
    """Without the stray last digits that a midpoint picks up, where those make no difference."""
    trimmed = np.array([float(f"{edge:.13g}") for edge in edges])
    harmless = np.abs(trimmed - edges) <= slack_at(edges, data.x.values[~data.held]) / 2
    return [float(edge) for edge in np.where(harmless, trimmed, edges)]


def _lines(pieces: list[str], cuts: list[float], data: Dataset) -> list[str]:
    if not cuts:
        return [f"{data.y.name} = {pieces[0]}"]
    x, marks = data.x.name, [number(cut) for cut in cuts]
    bands = [f"{x} < {marks[0]}", *(f"{a} ≤ {x} < {b}" for a, b in pairwise(marks)), f"{marks[-1]} ≤ {x}"]
    return [f"For {band}: {data.y.name} = {piece}" for band, piece in zip(bands, pieces, strict=True)]
