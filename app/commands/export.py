"""Write one widget as one file, or the whole lesson as a static site.

Both work from disk with no network. An export never overwrites a file that polyplay did not write.

examples:
  polyplay export playground -o playground.html
  polyplay export playground -o overfit.html --set degree=12 --hide penalty --veil
  polyplay export splines -o wages.html --data wages.csv --x age --y wage
  polyplay export playground -o sandbox.html --with-python
  polyplay export site -o public
  polyplay export site --lang en,es,zh -o public
  polyplay export site --scorm -o polyplay.zip
"""

import argparse
from dataclasses import replace
from pathlib import Path

from polyplay.app import languages
from polyplay.app.commands import build, data_options, language_option
from polyplay.app.commands.progress import Progress

_LARGEST_FILE = 3_300_000
_DEFAULT_HOLDOUT = 0.3
_WIDGET_OPTIONS = ("set", "hide", "veil", "data", "with_python")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("view", metavar="VIEW", help="a widget's name, such as playground, or site")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the file, or for site the folder")
    parser.add_argument("--scorm", action="store_true", help="write the site as a SCORM 1.2 zip file")
    language_option.configure(parser)
    widget = parser.add_argument_group("for one widget")
    widget.add_argument(
        "--set", action="append", metavar="DIAL=VALUE", help="where a dial starts; repeatable"
    )
    widget.add_argument("--hide", action="append", metavar="DIAL", help="leave a dial out; repeatable")
    widget.add_argument(
        "--veil", action="store_true", help="hide the validation rows until Reveal is pressed"
    )
    widget.add_argument("--data", metavar="FILE", help="your own CSV, TSV or xlsx file")
    widget.add_argument(
        "--with-python",
        action="store_true",
        help="put the engine in the file too, so that readers can drag points and use their own data",
    )
    data_options.configure(parser, default_holdout=str(_DEFAULT_HOLDOUT))


def run(args: argparse.Namespace) -> None:
    from polyplay.app.site.output import write_page

    if args.data is None:
        _forbid(args, data_options.NAMES, "goes with --data")
    if args.view == "site":
        _forbid(args, _WIDGET_OPTIONS, "is for one widget, not for the site")
        build.write(None, args)
    else:
        _forbid(args, ("scorm",), "is for the site, not for one widget")
        [page] = languages.each_in_its_language(language_option.only(args, "One file"), _widget_page, args)
        write_page(args.output, page)
        print(f"Wrote {args.output} ({len(page) / 1e6:.1f} MB).")


def _widget_page(args: argparse.Namespace) -> bytes:
    with Progress("Reading") as progress:
        return _page(args, progress)


def _page(args: argparse.Namespace, progress: Progress) -> bytes:
    from polyplay.app.frontend.placement import place
    from polyplay.app.site import cache
    from polyplay.app.site.single_file import single_file
    from polyplay.core import Refusal, hold_back

    cache.collect_seldom()
    start: dict[str, str] = {}
    for setting in args.set or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise Refusal(f"--set takes DIAL=VALUE, such as degree=4, not “{setting}”.")
        if start.setdefault(name := name.strip().lower(), value) != value:
            raise Refusal(f"--set gives {name} two values, {start[name]} and {value}. Keep one.")
    data = None
    if args.data is not None:
        data = data_options.load(args, progress.note)
        if args.holdout is None and not data.held.any():
            data = replace(data, held=hold_back(len(data), _DEFAULT_HOLDOUT))
    hide = [name.strip().lower() for names in args.hide or () for name in names.split(",")]
    progress.step = "Working out every stop of the dials"
    page = single_file(place(args.view.lower(), start, hide, data, veil=args.veil), args.with_python).encode()
    if len(page) > _LARGEST_FILE and not args.with_python:
        raise Refusal(
            f"That file would be {len(page) / 1e6:.1f} MB, past the limit of {_LARGEST_FILE / 1e6} MB. "
            "Add --hide data to leave the other data sets out."
        )
    return page


def _forbid(args: argparse.Namespace, options: tuple[str, ...], reason: str) -> None:
    from polyplay.core import Refusal

    for option in options:
        if getattr(args, option) is not None and getattr(args, option) is not False:
            raise Refusal(f"--{option.replace('_', '-')} {reason}.")
