"""One fit in full, as a readable table or as JSON."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from polyplay import core
from polyplay.app import text
from polyplay.app.takeaway.equation import equation
from polyplay.app.takeaway.model import Model, input_table, scores
from polyplay.core import PolynomialFit, Refusal, SplineFit, StepFit
from polyplay.datasets import Dataset

_DIGITS = 7
_JOINS = {-1: "jumps allowed", 0: "joined", 1: "matching slopes", 2: "matching curvature"}
_BEYOND = {"continue": "continued", "linear": "straight", "constant": "level"}


class Report:
    def __init__(self, model: Model, data: Dataset, points: Sequence[Sequence[float]] = ()) -> None:
        self.model, self.data, self.fit = model, data, model.fit(data)
        self.points = np.array(points, dtype=float).reshape(-1, len(data.inputs))
        self.predicted: list[float] = self.fit(self.points).tolist()
        self.fitted = self.fit(input_table(data))
        with np.errstate(over="ignore"):
            self.train_r2, self.holdout_r2 = map(_finite, scores(self.fit, data))
            self.squared_misses = _finite(core.squared_misses(data.y.values, self.fitted))
        # Either of these can be out of reach while the rest of the fit stands.
        try:
            self.loo_mse = model.leave_one_out(data)
            self.why_no_loo = "Without one of the rows, this model could not be fitted."
        except Refusal as refusal:
            self.loo_mse, self.why_no_loo = None, str(refusal)
        try:
            self.coefficients = (
                self.fit.coefficients.tolist() if isinstance(self.fit, PolynomialFit) else None
            )
        except Refusal:
            self.coefficients = None

    def as_json(self) -> str:
        fit, data = self.fit, self.data
        result: dict[str, Any] = {
            "model": self.model.family,
            "x": [column.name for column in data.inputs],
            "y": data.y.name,
            "rows": len(data),
            "dropped": data.dropped,
            "train_r2": self.train_r2,
            "holdout_r2": self.holdout_r2,
            "loo_mse": self.loo_mse,
            "squared_misses": self.squared_misses,
            "terms": fit.terms if isinstance(fit, PolynomialFit) else None,
            "coefficients": self.coefficients,
            "cuts": fit.cuts.tolist() if isinstance(fit, StepFit) else None,
            "levels": fit.levels.tolist() if isinstance(fit, StepFit) else None,
            "knots": fit.knots.tolist() if isinstance(fit, SplineFit) else None,
            "equation": equation(self.model, data),
            "at": self.predicted,
            "held_back": data.held.tolist(),
            "fitted": self.fitted.tolist(),
        }
        return json.dumps(result, allow_nan=False)

    def as_text(self) -> str:
        data = self.data
        inputs = text.listing([column.label for column in data.inputs])
        blocks = [
            f"{data.title}: {data.y.label} on {inputs}\n{self._description()}",
            _table(self._readings()),
            _table(self._coefficients()),
            equation(self.model, data),
            _table(self._predictions()),
        ]
        return "\n\n".join(filter(None, blocks))

    def _description(self) -> str:
        model, fit = self.model, self.fit
        if isinstance(fit, StepFit):
            kind = f"A tree of depth {model.depth}" if model.family == "steps" else "Bins"
            return f"{kind}, with {text.count(len(fit.levels), 'band')}"
        if isinstance(fit, SplineFit):
            joins = _JOINS.get(fit.continuity, f"{fit.continuity} continuous derivatives")
            return (
                f"A {'natural ' * model.natural}spline of degree {fit.degree} with "
                f"{text.count(len(fit.knots), 'knot')} ({joins}), "
                f"{_BEYOND[model.beyond]} beyond the fitted rows"
            )
        scale = "standardised" if model.scale == "standard" else "not standardised"
        penalty = f"penalty {text.plain(model.penalty)} ({scale})" if model.penalty else "no penalty"
        return f"A polynomial of degree {model.degree}, {'no products, ' * (not model.products)}{penalty}"

    def _readings(self) -> list[tuple[str, str, str]]:
        data, held = self.data, int(self.data.held.sum())
        gaps = f"; {data.dropped:,} more dropped for a gap" if data.dropped else ""
        why_not = [core.why_undefined(data.y.values[rows]) or "" for rows in (~data.held, data.held)]
        return [
            ("Rows", f"{len(data):,}", f"{len(data) - held:,} fitted, {held:,} held back{gaps}"),
            ("Fitted score (R²)", text.score(self.train_r2), why_not[0]),
            (
                "Held-back score (R²)",
                text.score(self.holdout_r2),
                why_not[1] if held else "No rows are held back.",
            ),
            ("Squared misses", text.significant(self.squared_misses, 5), "over all rows"),
            (
                "Leave-one-out error",
                text.significant(self.loo_mse, 5),
                self.why_no_loo if self.loo_mse is None else "mean squared miss, over the fitted rows",
            ),
        ]

    def _coefficients(self) -> list[tuple[str, str, str]]:
        if not isinstance(self.fit, PolynomialFit) or self.coefficients is None:
            return []
        values = [text.significant(value, _DIGITS) for value in self.coefficients]
        return [("Term", "Coefficient", ""), *zip(self.fit.terms, values, [""] * len(values), strict=True)]

    def _predictions(self) -> list[tuple[str, str, str]]:
        fitted = input_table(self.data)[~self.data.held]
        outside = ((self.points < fitted.min(axis=0)) | (self.points > fitted.max(axis=0))).any(axis=1)
        rows = [
            (
                ", ".join(text.plain(value, grouped=False) for value in point),
                text.significant(value, _DIGITS),
                "beyond the fitted rows" * bool(beyond),
            )
            for point, value, beyond in zip(self.points, self.predicted, outside, strict=True)
        ]
        names = ", ".join(column.name for column in self.data.inputs)
        return rows and [(f"At {names}", self.data.y.name, ""), *rows]


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _table(rows: list[tuple[str, str, str]]) -> str:
    """A name on the left, a figure aligned right, and a remark."""
    left, right = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
    return "\n".join(f"{name:<{left}}  {figure:>{right}}  {remark}".rstrip() for name, figure, remark in rows)
