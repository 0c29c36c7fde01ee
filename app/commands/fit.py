"""Fit one model and print it, for answer keys and scripts.

examples:
  polyplay fit people --degree 3
  polyplay fit people --degree 14 --penalty 0.001 --at 170
  polyplay fit builds --x height --x girth --degree 2 --at 170,80
  polyplay fit nile --model steps --depth 1
  polyplay fit wages.csv --x age --y wage --model spline --knots 25,40,60 --holdout 0.3 --json
"""

import argparse
import math
import sys
from typing import TYPE_CHECKING

from polyplay.app.commands import data_options

if TYPE_CHECKING:
    from polyplay.app.takeaway.model import Model

# Each setting of a model: its option, and the families that it applies to.
_SETTINGS = {
    "degree": ("--degree", ("poly", "spline")),
    "penalty": ("--penalty", ("poly",)),
    "scale": ("--scale", ("poly",)),
    "products": ("--no-products", ("poly",)),
    "depth": ("--depth", ("steps",)),
    "knots": ("--knots", ("bins", "spline")),
    "continuity": ("--continuity", ("spline",)),
    "natural": ("--natural", ("spline",)),
    "beyond": ("--beyond", ("spline",)),
}
_SPLINE_DEGREE = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="people, builds, nile, engel, co2, or a CSV, TSV or xlsx file"
    )
    data_options.configure(parser, default_holdout="none")

    add = parser.add_argument_group("model").add_argument
    add("--model", choices=("poly", "steps", "bins", "spline"), default="poly", help="(default: poly)")
    add("--degree", type=int, metavar="D", help="poly, spline: the highest power (default: 1; 3 for spline)")
    add("--penalty", type=_number, metavar="L", help="poly: the ridge penalty (default: 0)")
    add("--scale", choices=("standard", "none"), help="poly: standardise before raising (default: standard)")
    add("--no-products", dest="products", action="store_false", default=None, help="poly: powers alone")
    add("--depth", type=int, metavar="K", help="steps: how many times the tree splits (default: 3)")
    add("--knots", type=_numbers, metavar="A,B,...", help="bins, spline: where the bands meet")
    add(
        "--continuity",
        type=int,
        metavar="K",
        help="spline: how many derivatives are continuous; -1 allows jumps (default: degree - 1)",
    )
    add("--natural", action="store_true", default=None, help="spline: no curvature at the ends")
    add(
        "--beyond",
        choices=("continue", "linear", "constant"),
        help="spline: the curve past the fitted rows (default: linear)",
    )

    add = parser.add_argument_group("output").add_argument
    add(
        "--at",
        type=_numbers,
        action="append",
        default=[],
        metavar="X",
        help="also predict here; repeat it for more. With several --x, one value for each: 170,80",
    )
    add("--json", action="store_true", help="print one JSON object, at full precision")


def run(args: argparse.Namespace) -> None:
    from polyplay.app.takeaway.report import Report
    from polyplay.core import Refusal

    model = _model(args)
    notes: list[str] = []
    data = data_options.load(args, notes.append)
    for point in args.at:
        if len(point) != len(data.inputs):
            names = ", ".join(column.name for column in data.inputs)
            raise Refusal(
                f"Each --at takes one value for each x ({names}), but one has {len(point)}. "
                "Repeat --at to predict in more places."
            )
    report = Report(model, data, args.at)
    print(report.as_json() if args.json else report.as_text())
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def _model(args: argparse.Namespace) -> "Model":
    from polyplay.app.takeaway.model import Model
    from polyplay.core import Refusal

    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    for name in settings:
        option, families = _SETTINGS[name]
        if args.model not in families:
            raise Refusal(
                f"{option} does not apply to --model {args.model}. "
                f"Leave it out, or use --model {' or '.join(families)}."
            )
    if args.model == "bins" and args.knots is None:
        raise Refusal("--model bins needs --knots to say where the bands meet, as in --knots 25,40,60.")
    if args.model == "spline":
        settings.setdefault("degree", _SPLINE_DEGREE)
    return Model(args.model, **settings)


def _number(word: str) -> float:
    try:
        value = float(word.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise argparse.ArgumentTypeError(f"'{word}' is not a finite number")
    return value


def _numbers(words: str) -> tuple[float, ...]:
    return tuple(map(_number, words.split(",")))
