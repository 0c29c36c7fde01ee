"""Every file of a homework, by its path. Nothing under `students/` holds an answer."""

from collections.abc import Iterable, Iterator

from polyplay.app.families import data_csv
from polyplay.app.homework.banks import QUIZ_PAGE, Bank
from polyplay.app.homework.exercises import Exercise
from polyplay.app.homework.key import key_csv
from polyplay.app.homework.rendering import render
from polyplay.app.homework.sheets import WIDGETS, Sheet, sheets_page
from polyplay.app.site.output import ANSWER_KEY, CANVAS_BANK, KEY_TABLE, MOODLE_BANK

STUDENTS = "students"
ALL_SHEETS = "all-sheets.html"


def homework_files(assigned: Iterable[Exercise], seed: int, url: str | None) -> Iterator[tuple[str, bytes]]:
    """With no `url`, the folder carries the widgets that its links open."""
    sheets = []
    for exercise in assigned:
        sheets.append(sheet := Sheet(exercise, url))
        yield f"{STUDENTS}/{exercise.stem}.html", sheets_page([sheet]).encode()
        yield f"{STUDENTS}/{exercise.stem}.csv", data_csv(exercise.variant.data.in_english).encode()
    exercises = [sheet.exercise for sheet in sheets]
    bank, base = Bank(exercises, url), url or f"{STUDENTS}/{WIDGETS}"
    yield ALL_SHEETS, sheets_page(sheets, f"{STUDENTS}/").encode()
    yield ANSWER_KEY, render("key.html", exercises=exercises, seed=seed, base=base).encode()
    yield KEY_TABLE, key_csv(exercises)
    yield MOODLE_BANK, bank.moodle_xml()
    yield CANVAS_BANK, bank.canvas_zip()
    if url is None:
        # Only the widgets need Bokeh, which is slow to import.
        from polyplay.app.site.files import widget_files

        yield f"{STUDENTS}/{QUIZ_PAGE}", render("quiz.html", bank=bank, base=WIDGETS).encode()
        names = dict.fromkeys(question.widget for question in exercises[0].questions.values())
        for path, build in widget_files(list(names)).items():
            yield f"{STUDENTS}/{WIDGETS}/{path}", build()
