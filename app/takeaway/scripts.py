"""A script in Python or R that refits the downloaded rows without polyplay, and prints the two scores.

Columns are read by position, so a name appears only in a comment.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from polyplay import core
from polyplay.app.takeaway.model import Floats, Model, input_table, scores
from polyplay.app.takeaway.rows import ROWS_FILE
from polyplay.core.bands import slack_at
from polyplay.datasets import Dataset
from polyplay.datasets.names import tidy

# Condition numbers: below the first the usual library calls are exact enough, and past the second QR is not.
_EASY, _HARD = 1e4, 1e10
_SAMPLED_ROWS = 5000


def python_script(model: Model, data: Dataset) -> str:
    return _TEMPLATES.get_template("script.py.jinja").render(_facts(model, data))


def r_script(model: Model, data: Dataset) -> str:
    return _TEMPLATES.get_template("script.R.jinja").render(_facts(model, data))


def _facts(model: Model, data: Dataset) -> dict[str, Any]:
    fit, x = model.fit(data), input_table(data)
    facts = {
        "model": model,
        "fit": fit,
        "file": ROWS_FILE,
        "names": ", ".join(tidy(column.name) for column in (*data.inputs, data.y)),
        "inputs": len(data.inputs),
        "scores": dict(zip(("Fitted", "Held-back"), scores(fit, data), strict=True)),
    }
    if isinstance(fit, core.PolynomialFit):
        return facts | _polynomial_facts(model, x[~data.held])
    cuts = fit.cuts if isinstance(fit, core.StepFit) else fit.knots
    slack = slack_at(cuts, x[~data.held])
    # A row that is on a cut but for rounding belongs above it. Most data have none, and need no nudge.
    near = np.searchsorted(cuts - slack, x, side="right") != np.searchsorted(cuts + slack, x, side="right")
    exact = np.isin(x, cuts) & (model.family != "steps")
    return facts | {"cuts": cuts, "nudge": f"{slack.max():.2g}" if (near & ~exact).any() else None}


def _polynomial_facts(model: Model, x: Floats) -> dict[str, Any]:
    # With no penalty the scale changes nothing, so the script may as well standardise.
    raw = model.scale == "none" and model.penalty > 0
    sample = x[:: len(x) // _SAMPLED_ROWS + 1]
    standard = _condition(model, core.learn_scaling(x)(sample))
    return {
        "raw": raw,
        "easy": model.degree > 0 and (_condition(model, sample) if raw else standard) < _EASY,
        "hard": standard > _HARD,
        "constant": bool((np.ptp(x, axis=0) == 0).any()),
        "products": model.products or x.shape[1] == 1,
    }


def _condition(model: Model, x: Floats) -> float:
    with suppress(core.Refusal, np.linalg.LinAlgError), np.errstate(all="ignore"):
        columns = np.column_stack([np.ones(len(x)), core.expand(x, model.degree, model.products)])
        ridge = np.sqrt(model.penalty) * np.eye(columns.shape[1])[1:]
        return float(np.linalg.cond(np.vstack([columns, ridge])))
    return np.inf


def _literal(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _literals(values: Iterable[float]) -> str:
    return ", ".join(map(_literal, values))


_TEMPLATES = Environment(
    loader=PackageLoader("polyplay.app.takeaway"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(literal=_literal, literals=_literals)
