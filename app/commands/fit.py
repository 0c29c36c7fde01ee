"""Fit one model and print it, for answer keys and scripts.

examples:
  polyplay fit people --degree 3
  polyplay fit people --degree 14 --penalty 0.001 --at 170
  polyplay fit builds --x height --x girth --degree 2 --at 170,80
  polyplay fit nile --model steps --choose depth --folds 10
  polyplay fit wages.csv --x age --y wage --degree 5 --f-table
  polyplay fit wages.csv --x age --x education --y wage --model spline --df 4 --natural --json
"""

import argparse
import sys
from itertools import islice
from typing import TYPE_CHECKING

from polyplay.app.commands import data_options
from polyplay.app.commands.progress import Progress

if TYPE_CHECKING:
    from polyplay.app.families.options import Grid
    from polyplay.app.families.report import Choice, Report
    from polyplay.datasets import Dataset


def configure(parser: argparse.ArgumentParser) -> None:
    from polyplay.app.families import entries
    from polyplay.app.families.entry import number
    from polyplay.app.families.options import by_flag

    parser.add_argument(
        "data", metavar="DATA", help="people, builds, nile, engel, co2, or a CSV, TSV or xlsx file"
    )
    data_options.configure(parser, default_holdout="none")

    add = parser.add_argument_group("model").add_argument
    add("--model", choices=list(entries()), default="poly", help="(default: poly)")
    for flag, models in by_flag().items():
        option = next(iter(models.values()))
        meanings = ". ".join(f"{name}: {each.help}" for name, each in models.items()).replace("%", "%%")
        if option.switch is None:
            add(flag, dest=flag, metavar=option.metavar, choices=option.choices, help=meanings)
        else:
            add(flag, dest=flag, action="store_true", default=None, help=meanings)
    add("--interaction", action="store_true", help="with a text column among --x: a curve for each group")

    add = parser.add_argument_group("cross-validation, on the training rows").add_argument
    add(
        "--folds",
        type=int,
        metavar="K",
        help="use K random folds, which --seed picks, as well as leave-one-out",
    )
    add(
        "--choose",
        metavar="SETTING[=VALUES]",
        help="fit the value with the lowest MSE, as in degree, degree=1..8 or penalty=0,0.1,1",
    )
    add("--one-se", action="store_true", help="choose the simplest within one standard error of the lowest")

    add = parser.add_argument_group("output").add_argument
    add(
        "--at",
        action="append",
        default=[],
        metavar="X",
        help="also predict at this number, date or level; repeat it for more. With several --x, one value "
        "for each: 170,80",
    )
    add(
        "--level",
        type=number,
        default=0.95,
        metavar="P",
        help="of the intervals at each --at (default: 0.95)",
    )
    add("--f-table", action="store_true", help="test the model against the smaller ones inside it")
    add("--json", action="store_true", help="print one JSON object, at full precision")


def run(args: argparse.Namespace) -> None:
    from polyplay.app.families import entries
    from polyplay.app.families.options import check_flags
    from polyplay.app.families.report_text import as_text
    from polyplay.core import Refusal
    from polyplay.core.checks import as_level

    check_flags(entries()[args.model], _given(args))
    as_level(args.level)
    if args.one_se and not args.choose:
        raise Refusal("--one-se is a rule for --choose. Add a setting to choose, as in --choose degree.")
    notes: list[str] = []
    # A seed that picks only the folds is none of the reader's business.
    seed = None if args.folds and not args.holdout else args.seed
    with Progress("Reading") as progress:
        data = data_options.load(argparse.Namespace(**{**vars(args), "seed": seed}), notes.append)
        try:
            report = _report(args, data, progress)
        except Refusal as refusal:
            # The core knows dates only as numbers.
            counts = [f" As a number, {each.name} counts {each.unit}." for each in data.inputs if each.time]
            raise Refusal(str(refusal) + "".join(counts)) from None
        notes += _approximations(args, report)
        written = report.as_json() if args.json else as_text(report)
    print(written)
    for note in dict.fromkeys([*notes, *data.notes]):
        print(f"Note: {note}", file=sys.stderr)


def _approximations(args: argparse.Namespace, report: "Report") -> list[str]:
    from polyplay import core
    from polyplay.app.families.tables import training_rows

    if not args.folds:
        return []
    x, _ = training_rows(report.data)
    fold_of = core.assign_folds(len(x), args.folds, args.seed or 0)
    scored = [report.fit.family, *(report.choice.found.candidates if report.choice else ())]
    return [*islice(filter(None, (family.why_folds_approximate(x, fold_of) for family in scored)), 1)]


def _given(args: argparse.Namespace) -> dict[str, str | bool]:
    return {flag: word for flag, word in vars(args).items() if flag.startswith("--") and word is not None}


def _report(args: argparse.Namespace, data: "Dataset", progress: Progress) -> "Report":
    from polyplay.app import families
    from polyplay.app.families.options import grid_from, point_from, settings_from
    from polyplay.app.families.report import Report
    from polyplay.core import Refusal
    from polyplay.datasets.dates import year_first

    entry = families.entries()[args.model]
    shaped = args.model != "poly" or args.choose or _given(args) not in ({}, {"--degree": "1"})
    if shaped and all(column.levels for column in data.inputs):
        raise Refusal(
            "With only text columns as --x there is no curve to shape, and each group gets a level. "
            "Add a numeric column, or leave out the model’s options."
        )
    settings = settings_from(entry, _given(args), data)
    dated = args.dates not in (None, "none") and any(column.time for column in data.inputs)
    points = [point_from(year_first(words, args.dates) if dated else words, data) for words in args.at]
    choice = _choose(args, grid_from(entry, settings, args.choose), data, progress) if args.choose else None
    progress.step = "Fitting"
    fit = families.fit(
        choice.family if choice else entry.from_options(settings), data, interaction=args.interaction
    )
    progress.step = "Scoring the fit"
    return Report(
        fit,
        data,
        points,
        level=args.level,
        folds=args.folds,
        seed=args.seed or 0,
        choice=choice,
        f_table=args.f_table,
    )


def _choose(args: argparse.Namespace, grid: "Grid", data: "Dataset", progress: Progress) -> "Choice":
    from polyplay import core
    from polyplay.app import families
    from polyplay.app.families.report import Choice
    from polyplay.app.families.tables import training_rows

    candidates = [families.for_data(family, data, interaction=args.interaction) for family in grid.families]

    def show(share: float) -> None:
        progress.step = f"Cross-validating: {round(share * len(candidates))} of {len(candidates)} values done"

    show(0)
    found = core.cross_validate(
        candidates, *training_rows(data), args.folds, seed=args.seed or 0, progress=show
    )
    family = found.choice if args.one_se else found.best
    if family is None:
        # A model that cannot be fitted even to all the training rows gives the better reason.
        families.fit(candidates[0], data)
        raise core.Refusal(
            f"No value of {grid.name} could be fitted in every fold. Try simpler models, or more folds."
        )
    return Choice(grid, found, family)
