"""Start a translation, or bring one up to date.

It writes CODE/CODE.po, with every sentence of the widgets, and a copy of each chapter to translate.
Run it again to add new sentences and check your work. It keeps what you have translated.

examples:
  polyplay translate fr                 our lesson, in the folder fr
  polyplay serve --lang fr
  polyplay translate fr my-lesson       your own, in my-lesson/fr
  polyplay build my-lesson --lang en,fr -o public
"""

import argparse
from pathlib import Path

from polyplay.app.commands.progress import Progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", metavar="CODE", help="the language, such as fr or pt-BR, or its .po file")
    parser.add_argument("lesson", nargs="?", type=Path, metavar="LESSON", help="your own lesson")


def run(args: argparse.Namespace) -> None:
    from polyplay.app.languages import Edition, catalogue
    from polyplay.app.languages.edition import spelled
    from polyplay.app.lessons.lesson import OURS, chapter_files

    if args.code.endswith(".po"):
        return _update(Path(args.code), spelled(Path(args.code).stem))
    catalogue.locale(code := spelled(args.code))
    chapters = chapter_files(args.lesson or OURS)
    folder = chapters[0].parent / code if args.lesson else Path(code)
    folder.mkdir(exist_ok=True)
    # A language that polyplay has already is the better start.
    ours = Edition(code)
    if ours.catalogues and not (folder / f"{code}.po").exists():
        (folder / f"{code}.po").write_bytes(ours.catalogues[0].read_bytes())
    _update(folder / f"{code}.po", code)
    for chapter in chapters:
        if not (copy := folder / chapter.name).exists():
            translated = chapter.parent / ours.base / chapter.name
            copy.write_bytes((translated if translated.is_file() else chapter).read_bytes())
            print(f"Wrote {copy}, to translate.")
    return None


def _update(path: Path, code: str) -> None:
    from polyplay.app.languages import catalogue, extraction

    draft = path.with_suffix(".po.new")
    with Progress("Collecting the sentences"):
        draft.write_bytes(extraction.written(extraction.updated(path, code)))
    draft.replace(path)
    messages = [message for message in catalogue.read(path) if message.id]
    done = [each for each in messages if all(catalogue.forms(each.string)) and not each.fuzzy]
    faults = [f"{path}, line {each.lineno}: {why}" for each in done if (why := catalogue.fault(each))]
    print(*faults, f"{path}: {len(done) - len(faults):,} of {len(messages):,} are translated.", sep="\n")
