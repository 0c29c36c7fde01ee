"""A user's file while they choose its columns: what to show, and the menus that settle how it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from polyplay.app import text
from polyplay.core import Refusal
from polyplay.core.messages import say, say_count
from polyplay.datasets import Dataset
from polyplay.datasets.names import folded, quoted, tidy
from polyplay.datasets.reader import File, Options, Question, Table
from polyplay.datasets.reader.cells import is_value
from polyplay.datasets.reader.grid import SEARCHED_ROWS, Grid, is_blank
from polyplay.datasets.source import EVIDENT_PAIRS

Choices = Mapping[str, str]
Menu = dict[str, Any]
Entries = Sequence[tuple[str, str]]

_PREVIEW_ROWS = 5
_HEADER_LINES = 12
_MOST_QUESTIONS = 4
_FILES_OWN = "file"
_SHARES = {"0": say("Nothing")} | {str(share): text.percent(share, 0) for share in (0.1, 0.2, 0.3, 0.4, 0.5)}
_COLUMN_LABELS = {"x": "x", "x2": say("Second x"), "y": "y", "holdout": say("Hold back")}
_READING_LABELS = {
    "sheet": say("Sheet"),
    "header": say("Header line"),
    "missing": say("Missing values"),
    "dates": say("Date order"),
    "decimal": say("Decimal mark"),
    "totals": say("Totals"),
}
_ADVICE = {
    "sheet": say("Choose one under Sheet."),
    "header": say("Say where the names are under Header line."),
    "missing": say("Under Missing values, say whether it stands for a gap."),
    "dates": say("Choose the order under Date order."),
    "decimal": say("Say which it is under Decimal mark."),
    "totals": say("Under Totals, say whether to skip it."),
}
_FROM_FILE = ("", say("Find it in the file"))
_ORDERS = [
    ("dmy", say("Day, month, year")),
    ("mdy", say("Month, day, year")),
    ("ymd", say("Year, month, day")),
    ("none", say("They are numbers, not dates")),
]
_MARKS = [(".", say("Point, as in 1,234.5")), (",", say("Comma, as in 1.234,5"))]
_JOIN = "|"


class OpenedFile:
    """`choices` hold the value of each menu, by its name. Any that is absent or unknown gets its default."""

    def __init__(self, name: str, content: bytes) -> None:
        self._file = File(content, name)
        self._table = lru_cache(maxsize=4)(self._file.table)
        self._outcome = lru_cache(maxsize=2 * _MOST_QUESTIONS)(_outcome)

    def dataset(self, choices: Choices) -> Dataset:
        try:
            table = self._table_for(choices)
        except Refusal as refusal:
            raise Refusal(_worded(refusal)) from None
        outcome = self._outcome(table, *_columns(table, choices).values())
        if isinstance(outcome, Refusal):
            raise Refusal(_worded(outcome))
        return outcome

    def preview(self, choices: Choices) -> dict[str, Any]:
        """Raises Refusal only for a file that no menu can settle."""
        try:
            table = self._table_for(choices)
        except Refusal as refusal:
            return self._without_table(choices, refusal)
        if len(table.numeric_names) + len(table.date_names) < 2 and not self._could_be_read(choices):
            raise _too_few_columns(table)
        columns = _columns(table, choices)
        outcome = self._outcome(table, *columns.values())
        count = say_count("{title}: {count} row.", "{title}: {count} rows.", table.rows, title=table.title)
        if not isinstance(outcome, Refusal) and outcome.dropped:
            count = say_count(
                "{title}: {count} row, of which {used:,} can be used.",
                "{title}: {count} rows, of which {used:,} can be used.",
                table.rows,
                title=table.title,
                used=len(outcome),
            )
        summary = [count, *(table if isinstance(outcome, Refusal) else outcome).notes]
        cells = table.preview(_PREVIEW_ROWS)
        return {
            "table": {
                "head": list(table.names),
                "columns": [list(each) for each in zip(*cells, strict=True)],
            },
            "summary": text.sentence_gap().join(summary),
            "problem": _worded(outcome) if isinstance(outcome, Refusal) else "",
            "menus": [*_column_menus(table, columns), *self._reading_menus(table, columns, choices, outcome)],
        }

    def _options(self, choices: Choices) -> Options:
        def chosen(name: str, allowed: Sequence[str]) -> Any:
            return choices.get(name) if choices.get(name) in allowed else None

        header = choices.get("header", "")
        return Options(
            sheet=chosen("sheet", self._file.sheets),
            header=int(header) or None
            if header.isdecimal() and len(header) < 9
            else chosen("header", ["none"]),
            missing=[code for code in choices.get("missing", "").split(_JOIN) if code],
            dates=chosen("dates", list(dict(_ORDERS))),
            decimal=chosen("decimal", list(dict(_MARKS))),
            totals=chosen("totals", ["skip", "keep"]),
        )

    def _table_for(self, choices: Choices) -> Table:
        """With no sheet chosen yet, one that has the columns of the file before this one comes first."""
        options = self._options(choices)
        wanted = tuple(choices[name] for name in ("x", "y") if choices.get(name))
        if not wanted or options.sheet is not None or len(self._file.sheets) < 2:
            return self._table(options)
        try:
            return self._table(options, wanted)
        except Question as question:
            sheets = question.values if question.option == "sheet" else ()
            return self._table(replace(options, sheet=next(iter(sheets), None)))

    def _could_be_read(self, choices: Choices) -> bool:
        """Whether a choice can still be taken back, or any row of any sheet has two values in it."""
        return bool(choices.get("header")) or any(
            sum(map(is_value, row)) > 1
            for sheet in self._file.sheets or [""]
            for row in self._file.grid(sheet).rows[:SEARCHED_ROWS]
        )

    def _without_table(self, choices: Choices, refusal: Refusal) -> dict[str, Any]:
        """The first lines as they are written, and the menus that say where the table is."""
        options, sheets = self._options(choices), self._file.sheets
        settled = isinstance(refusal, Question) or options.header is not None or len(sheets) > 1
        if not settled or not self._could_be_read(choices):
            raise Refusal(refusal.cause if isinstance(refusal, Question) else str(refusal))
        sheet = str(options.sheet or "".join(sheets[:1]))
        grid = self._file.grid(sheet)
        lines = _first_lines(grid)[:_PREVIEW_ROWS]
        advice = (
            "" if isinstance(refusal, Question) else " " + _ADVICE["sheet" if len(sheets) > 1 else "header"]
        )
        return {
            "table": {
                "head": [grid.heading, say("As written")],
                "columns": [
                    [str(grid.numbers[row]) for row in lines],
                    [_written(grid, row) for row in lines],
                ],
            },
            "summary": say("{title}: the table has not been found yet.", title=self._file.title),
            "problem": _worded(refusal) + advice,
            "menus": self._place_menus(sheet, options, None),
        }

    def _place_menus(self, sheet: str, options: Options, start: int | None) -> list[Menu]:
        grid = self._file.grid(sheet)
        rows = sorted({*_first_lines(grid), *_first_lines(grid, max((start or 0) - _HEADER_LINES // 2, 0))})
        lines = [(str(grid.numbers[row]), f"{grid.place(row)}: {_written(grid, row)[:40]}") for row in rows]
        entries = [_FROM_FILE, ("none", say("There are no names")), *lines]
        sheets = [_menu("sheet", [(name, name) for name in self._file.sheets], sheet)] if sheet else []
        return [*sheets, _menu("header", entries, str(options.header or ""))]

    def _reading_menus(
        self, table: Table, columns: Choices, choices: Choices, outcome: Dataset | Refusal
    ) -> list[Menu]:
        options = self._options(choices)
        asked = outcome.option if isinstance(outcome, Question) else ""
        menus = self._place_menus(table.sheet, options, table.body.layout.start)
        if options.missing or asked == "missing":
            entries = self._missing_entries(replace(options, sheet=table.sheet or None), columns, outcome)
            menus.append(_menu("missing", entries, _JOIN.join(options.missing)))
        chosen = [columns[name] for name in ("x", "x2", "y") if columns[name]]
        dated = {each.name for each in outcome.inputs if each.time} if isinstance(outcome, Dataset) else set()
        if options.dates == "none" or dated - set(table.date_names):
            menus.append(_menu("dates", [_FROM_FILE, _ORDERS[-1]], options.dates or ""))
        elif options.dates or asked == "dates":
            menus.append(_menu("dates", [_FROM_FILE, *_ORDERS[:-1]], options.dates or ""))
        if options.decimal or asked == "decimal" or any(map(table.depends_on_mark, chosen)):
            menus.append(_menu("decimal", [_FROM_FILE, *_MARKS], options.decimal or ""))
        if table.totals.sure or table.totals.unclear:
            entries = [("skip", say("Skip them")), ("keep", say("Fit them as data"))]
            undecided = [("", say("Not chosen"))] if table.totals.unclear else []
            menus.append(
                _menu("totals", [*undecided, *entries], options.totals or ("" if undecided else "skip"))
            )
        return menus

    def _missing_entries(self, options: Options, columns: Choices, outcome: Dataset | Refusal) -> Entries:
        """Each answer so far, and those that the present question allows."""
        answers: list[tuple[str, ...]] = [(), tuple(options.missing)]
        codes: tuple[str, ...] = ()
        for _ in range(_MOST_QUESTIONS):
            table = self._table(replace(options, missing=codes))
            asked = self._outcome(table, *columns.values())
            if not isinstance(asked, Question) or asked.option != "missing":
                break
            answers += _answers(codes, asked)
            codes += asked.values
        if isinstance(outcome, Question) and outcome.option == "missing":
            answers += _answers(tuple(options.missing), outcome)
        return [(_JOIN.join(answer), _missing_label(answer)) for answer in dict.fromkeys(answers)]


def _outcome(table: Table, x: str, x2: str, y: str, holdout: str) -> Dataset | Refusal:
    try:
        if not (x and y):
            raise _too_few_columns(table, " " + _ADVICE["sheet" if table.sheet else "header"])
        data = table.dataset([x, *filter(None, [x2])], y, None if holdout == _FILES_OWN else float(holdout))
    except Refusal as refusal:
        return refusal.with_traceback(None)
    if data.x.levels:
        return Refusal(
            say(
                "{column} is text. Choose numbers or dates under x, and text under Second x.",
                column=quoted(x),
            )
        )
    return data


def _too_few_columns(table: Table, advice: str = "") -> Refusal:
    found, columns = len(table.numeric_names), text.listing(table.names[:12])
    cause = (
        say(
            "A fit needs two columns of numbers, and this has {found}. Its columns are {columns}.",
            found=found,
            columns=columns,
        )
        if found
        else say(
            "A fit needs two columns of numbers, and this has none. Its columns are {columns}.",
            columns=columns,
        )
    )
    return Refusal(cause + advice)


def _worded(refusal: Refusal) -> str:
    return text.closed_up(
        f"{refusal.cause} {_ADVICE[refusal.option]}" if isinstance(refusal, Question) else str(refusal)
    )


def _columns(table: Table, choices: Choices) -> dict[str, str]:
    """The choices that this table can honour, and defaults for the others."""
    x, x2, y = (choices[name] if choices.get(name) in table.names else "" for name in ("x", "x2", "y"))
    free = [name for name in table.numeric_names if name not in (x, x2, y)]
    known = {folded(name): name for name in (*table.date_names, *free) if name not in (x, x2, y)}
    for across, up in EVIDENT_PAIRS:
        if (x or across in known) and (y or up in known):
            x, y = x or known[across], y or known[up]
    # A column that only counts the rows is seldom the one that is wanted.
    measured = [name for name in free if not table.is_index(name)]
    y = y or next((name for name in reversed([*free, *measured]) if name != x), "")
    x = x or next((name for name in (*table.date_names, *measured, *free) if name not in (y, x2)), "")
    holdout = choices.get("holdout", "")
    if holdout not in _shares(table):
        holdout = _FILES_OWN if table.has_split else "0.3"
    return {"x": x, "x2": x2, "y": y, "holdout": holdout}


def _shares(table: Table) -> dict[str, str]:
    return ({_FILES_OWN: say("As the file says")} if table.has_split else {}) | _SHARES


def _column_menus(table: Table, columns: Choices) -> list[Menu]:
    def entries(menu: str, *offered: str) -> list[tuple[str, str]]:
        return [(name, name) for name in table.names if name in offered or name == columns[menu]]

    values = (*table.numeric_names, *table.date_names)
    return [
        _menu("x", entries("x", *values), columns["x"]),
        _menu("x2", [("", say("None")), *entries("x2", *values, *table.group_names)], columns["x2"]),
        _menu("y", entries("y", *table.numeric_names), columns["y"]),
        _menu("holdout", list(_shares(table).items()), columns["holdout"]),
    ]


def _menu(name: str, entries: Entries, value: str) -> Menu:
    options = dict(entries)
    options.setdefault(value, value or say("None"))
    return {
        "name": name,
        "label": (_COLUMN_LABELS | _READING_LABELS)[name],
        "options": [list(option) for option in options.items()],
        "value": value,
        "group": "columns" if name in _COLUMN_LABELS else "reading",
    }


def _answers(codes: tuple[str, ...], question: Question) -> list[tuple[str, ...]]:
    real = [(*codes, "none")] if all(map(is_value, question.values)) else []
    return [(*codes, *question.values), *real]


def _missing_label(answer: Sequence[str]) -> str:
    codes = text.series([quoted(code) for code in answer if code != "none"])
    if "none" in answer:
        return say("Only {codes}", codes=codes) if codes else say("None: every number is real")
    return codes or say("Not chosen")


def _first_lines(grid: Grid, top: int = 0) -> list[int]:
    filled = (row for row in range(top, len(grid.rows)) if not is_blank(grid.rows[row]))
    return list(islice(filled, _HEADER_LINES))


def _written(grid: Grid, row: int) -> str:
    return tidy((grid.line(row) or ", ".join(filter(None, grid.rows[row])))[:120])
