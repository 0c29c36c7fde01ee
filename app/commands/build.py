"""Build your own lesson as a static site, or as a SCORM package.

A mistake is reported with its file and line, and leaves the last site as it was.

examples:
  polyplay build my-lesson -o public
  polyplay build my-lesson --lang en,es -o public
  polyplay build wages.md -o public
  polyplay build my-lesson --scorm -o lesson.zip     for Moodle or Canvas
"""

import argparse
import hashlib
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from polyplay.app import languages
from polyplay.app.commands import language_option
from polyplay.app.commands.progress import Progress

_MOST_BUILDERS = 4
_LONG_LESSON = 4
"""With fewer chapters than this, a second process costs more to start than it saves."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", type=Path, help="a Markdown file, or a folder of them")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder, or the zip file")
    parser.add_argument("--scorm", action="store_true", help="write a SCORM 1.2 zip file")
    language_option.configure(parser)


def run(args: argparse.Namespace) -> None:
    write(args.lesson, args)


def write(source: Path | None, args: argparse.Namespace) -> None:
    """With no source, it is our own lesson."""
    from polyplay.app.site.output import write_folder, write_zip
    from polyplay.core import Refusal

    output, as_scorm = args.output, args.scorm
    if output.suffix.lower() == ".zip" and not as_scorm:
        raise Refusal(f"Add --scorm to write {output} as a package, or give the name of a folder.")
    editions = (
        language_option.only(args, "A SCORM package", source)
        if as_scorm
        else languages.editions(args.lang, source)
    )
    published: list[str] = []

    def built() -> Iterator[tuple[str, bytes]]:
        """Lazy, so that an output that is taken is refused before the work."""
        is_long = source is None or len(list(source.glob("*.md"))) >= _LONG_LESSON
        copies = max(1, min(_MOST_BUILDERS, os.cpu_count() or 1) // len(editions)) if is_long else 1
        # Small fits side by side: threads inside each would only fight for the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        with tempfile.TemporaryDirectory() as claims, Progress(partial(_how_far, claims)):
            shares = languages.each_in_its_language(
                editions * copies, _build, source, output, as_scorm, claims
            )
        for files, sentences in shares:
            published.extend(sentences)
            yield from files.items()

    if as_scorm:
        write_zip(output, built())
        print(f"Wrote {output}. Add it to your course as a SCORM package.")
        print("The answers are in its pages, so its scores suit practice, not exams.")
    else:
        write_folder(output, built(), "lesson" if source else "site")
        print(f"Wrote {output}. Open {output / 'index.html'}.")
    if source:
        print("\n".join(dict.fromkeys(published)) or "The site publishes no rows of your own.")


def _build(
    source: Path | None, output: Path, as_scorm: bool, claims: str
) -> tuple[dict[str, bytes], list[str]]:
    """The files of this process's language that no other process has begun, and what they give away."""
    from polyplay.app import lessons
    from polyplay.app.lessons.scorm import scorm_files
    from polyplay.app.site import cache, prebuilt
    from polyplay.core import Refusal

    cache.collect_seldom()
    lesson, edition = lessons.load(source), languages.current()
    if source and (inside := [file for file in lesson.sources if file.is_relative_to(output.resolve())]):
        raise Refusal(
            f"{output} holds {inside[0].name}, which would be published whole with the site. "
            f"Choose a folder of its own, such as {output / 'public'}."
        )
    files = scorm_files(lesson) if as_scorm else lessons.site_files(lesson)
    # The pages share their figures and their long jobs, so one process makes them all, and then joins in.
    packs = list(filter(prebuilt.is_quick_pack, files))
    is_first = _claim(Path(claims, f"{len(files)}-{edition.code}.count"))
    paths = [*(path for path in files if is_first and path not in packs), *packs]
    mine = (path for path in paths if _claim(_claim_file(claims, edition.folder + path)))
    return {edition.folder + path: files[path]() for path in mine}, lesson.published


def _claim_file(claims: str, path: str) -> Path:
    return Path(claims, hashlib.sha256(path.encode()).hexdigest() + ".begun")


def _claim(job: Path) -> bool:
    """Whether this process is the first to ask for the job."""
    try:
        job.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _how_far(claims: str) -> str:
    total = sum(int(file.name.partition("-")[0]) for file in Path(claims).glob("*.count"))
    begun = len(list(Path(claims).glob("*.begun")))
    return f"Building file {begun} of {total}" if total else "Reading the lesson"
