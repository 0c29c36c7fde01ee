"""Write a sheet for each student, the answer key, and question banks for Moodle and Canvas.

Each student gets a generated crowd of their own, or their own split of your data. The same seed
always gives the same rows. Hand out only the students folder: the rest holds the answers.

examples:
  polyplay homework --students 30 --seed 1 -o week3
  polyplay homework --roster names.csv --url https://stats.example.edu/polyplay -o week3
  polyplay homework --students 30 --questions degree,splines --data wages.csv --x age --y wage -o week4
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from polyplay.app import languages
from polyplay.app.commands import data_options, language_option
from polyplay.app.commands.progress import Progress

if TYPE_CHECKING:
    from polyplay.app.homework.variants import Variant
    from polyplay.datasets.reader import Student

MAX_STUDENTS = 2000
_DEFAULT_QUESTIONS = "residuals,degree,penalty"
_DEFAULT_HOLDOUT = 0.3


def configure(parser: argparse.ArgumentParser) -> None:
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--students", type=int, metavar="N", help="how many numbered sheets to write")
    who.add_argument("--roster", metavar="FILE", help="one name to a line, or a CSV or xlsx class list")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--data", metavar="FILE", help="your own CSV, TSV or xlsx file, in place of crowds")
    language_option.configure(parser, several=False)
    data_options.configure(parser, default_holdout=str(_DEFAULT_HOLDOUT))
    # Here the seed and the share serve the whole class, so these take the place of the data's own options.
    add = parser.add_argument_group("homework", conflict_handler="resolve").add_argument
    add(
        "--questions",
        action="append",
        metavar="LIST",
        help="all, or some of residuals, degree, penalty, splines and cross-validation, in your order "
        f"(default: {_DEFAULT_QUESTIONS})",
    )
    add("--seed", type=int, default=0, metavar="N", help="picks the crowds or the splits (default: 0)")
    add(
        "--holdout",
        type=_share,
        metavar="FRACTION",
        help=f"with --data, each student's share of validation rows (default: {_DEFAULT_HOLDOUT})",
    )
    add("--url", type=_web_address, help="where students reach polyplay (default: a copy in the folder)")


def run(args: argparse.Namespace) -> None:
    languages.each_in_its_language(language_option.only(args, "A homework"), _write, args)


def _write(args: argparse.Namespace) -> None:
    with Progress("Reading") as progress:
        from polyplay.app.homework.exercises import Exercise, assign
        from polyplay.app.homework.folder import homework_files
        from polyplay.app.site import cache
        from polyplay.app.site.output import write_folder

        cache.collect_seldom()
        topics, students = _topics(args), _students(args)
        exercises = assign(students, _variants(args, progress.note), topics)

        def counted() -> Iterator[Exercise]:
            for done, exercise in enumerate(exercises):
                progress.step = f"Writing sheets: {done:,} of {len(students):,} done"
                yield exercise
            progress.step = (
                "Writing the key and the banks" if args.url else "Writing the key, banks and widgets"
            )

        write_folder(args.output, homework_files(counted(), args.seed, args.url), "homework")
    _report(args, len(students))


def _topics(args: argparse.Namespace) -> list[str]:
    from polyplay.app import text
    from polyplay.app.homework.topics import TOPICS
    from polyplay.core import Refusal

    names = [name.strip().lower() for name in ",".join(args.questions or [_DEFAULT_QUESTIONS]).split(",")]
    if unknown := [name for name in names if name not in ("all", *TOPICS)]:
        raise Refusal(
            f"There is no question “{unknown[0]}”. Choose from {text.english_listing(['all', *TOPICS])}."
        )
    return list(TOPICS if "all" in names else dict.fromkeys(names))


def _students(args: argparse.Namespace) -> "list[Student]":
    from polyplay.core import Refusal
    from polyplay.datasets.reader import Student, read_roster
    from polyplay.datasets.source import read_file

    named = [] if args.roster is None else read_roster(read_file(args.roster), Path(args.roster).name)
    count = len(named) or args.students
    if not 1 <= count <= MAX_STUDENTS:
        raise Refusal(f"A class has from 1 to {MAX_STUDENTS:,} students, not {count:,}.")
    return named or [Student("")] * count


def _variants(args: argparse.Namespace, note: Callable[[str], None]) -> "Iterator[Variant]":
    from polyplay.app.engine.session import LINK_ROWS
    from polyplay.app.homework import variants
    from polyplay.core import Refusal

    if args.data is None:
        if given := [
            name for name in data_options.NAMES if name != "seed" and getattr(args, name) is not None
        ]:
            raise Refusal(f"--{given[0]} goes with --data.")
        return variants.crowds(args.seed)
    data = data_options.load(argparse.Namespace(**vars(args) | {"holdout": 0.0, "seed": None}), note)
    if len(data) > LINK_ROWS:
        note(f"A link carries {LINK_ROWS} rows, so each student gets their own sample of the {len(data):,}.")
    return variants.splits(data, args.holdout or _DEFAULT_HOLDOUT, args.seed)


def _report(args: argparse.Namespace, count: int) -> None:
    from polyplay.app import text
    from polyplay.app.homework.banks import MAX_VARIANTS, QUIZ_PAGE
    from polyplay.app.homework.folder import ALL_SHEETS, STUDENTS
    from polyplay.app.site.output import ANSWER_KEY, CANVAS_BANK, KEY_TABLE, MOODLE_BANK

    variants = text.count(min(count, MAX_VARIANTS), "variant")
    print(f"Wrote {text.count(count, 'sheet')} to {args.output}")
    for name, meaning in {
        f"{STUDENTS}/": "to hand out: a sheet and a CSV for each student",
        ALL_SHEETS: "every sheet, to print in one go",
        ANSWER_KEY: "for the teacher alone: worked answers",
        KEY_TABLE: "for the teacher alone: one row for each student",
        MOODLE_BANK: f"to import into Moodle: {variants} of each numeric question",
        CANVAS_BANK: "the same for Canvas",
    }.items():
        print(f"  {name:<17}{meaning}")
    if args.url is None:
        print(
            f"With no --url, students need the whole {STUDENTS} folder, which holds the widgets.\n"
            f"Moodle and Canvas cannot link to it, so their questions send students to its {QUIZ_PAGE}."
        )


def _share(word: str) -> float:
    try:
        share = float(word)
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError(f"'{word}' is not a fraction between 0 and 1, such as 0.3")
    return share


def _web_address(word: str) -> str:
    try:
        parts = urlsplit(word)
    except ValueError:
        parts = urlsplit("")
    plain = word.isprintable() and not set(word) & set("?# ")
    if parts.scheme not in ("http", "https") or not parts.netloc or not plain:
        raise argparse.ArgumentTypeError(f"'{word}' is not an address such as https://example.edu/polyplay")
    return word.rstrip("/")
