"""One chosen column as numbers, dates or groups, or the reason why it is none of them."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import say, say_count, say_unfilled
from polyplay.core.refusal import Refusal
from polyplay.datasets.assembly import text_column, time_column
from polyplay.datasets.dataset import Column
from polyplay.datasets.dates import WrittenDates
from polyplay.datasets.limits import MAX_MAGNITUDE
from polyplay.datasets.names import quoted, tidy
from polyplay.datasets.patterns import Patterned, as_lines
from polyplay.datasets.reader.body import Body
from polyplay.datasets.reader.cells import TRUTHS, Kind, Mark
from polyplay.datasets.reader.codes import suspected_codes
from polyplay.datasets.reader.decimals import decimal_mark
from polyplay.datasets.reader.moments import compact_dates, read_moments
from polyplay.datasets.reader.numbers import WrittenNumbers
from polyplay.datasets.reader.options import Options, Question

Role = Literal["first x", "further x", "y"]

_MOST_OFFERED = 3


class ColumnReader:
    """Only the `rows` that are marked are read. The others become gaps."""

    def __init__(self, body: Body, index: int, name: str, rows: NDArray[np.bool_], options: Options) -> None:
        self.notes: list[str] = []
        self._body, self._index, self._name, self._options = body, index, name, options
        self._numbers = body.numbers(index)
        self._codes = [code for code in options.missing if code != "none"]
        self._rows = rows & ~self._numbers.among(self._codes)
        self._filled = self._rows & self._numbers.where(lambda form: form.kind is not Kind.GAP)

    def read(self, role: Role, chosen: Sequence[int]) -> Column:
        """`chosen` are the columns that are fitted with this one."""
        kinds: Counter[Kind] = Counter()
        for form, count in self._numbers.count(self._filled).items():
            kinds[Kind.NUMBER if form.kind is Kind.QUANTITY else form.kind] += count
        if set(kinds) == {Kind.TRUTH}:
            return self._truths(role)
        if kinds[Kind.DATE] > kinds[Kind.NUMBER] and kinds[Kind.DATE] >= kinds[Kind.WORDS]:
            if role == "y":
                raise Refusal(
                    say(
                        "{place} has {cell} in {column}. A date or time can be x, but not y.",
                        **self._found(int(self._filled.argmax())),
                    )
                )
            return self._moments(self._numbers.text)
        if role != "y" and self._is_text():
            return self._groups()
        compact = self._numbers.cell(int(self._filled.argmax())).strip()[:6].isdigit()
        compact &= role != "y" and self._options.dates != "none"
        if compact and (dates := compact_dates(self._texts(self._filled))):
            self.notes.append(
                say("The numbers in {column} were read as dates, year first.", column=quoted(self._name))
            )
            return self._moments(Patterned(as_lines(dates)))
        return self._plain_numbers(chosen)

    def check_codes(self, column: Column, fitted: NDArray[np.bool_]) -> None:
        if column.time or column.levels or "none" in self._options.missing:
            return
        if codes := suspected_codes(column.values[fitted]):
            rows = [int((fitted & (column.values == code)).argmax()) for code in codes]
            cells = [self._numbers.cell(row).strip() for row in rows]
            raise Question(
                say(
                    "{place} has {cell} in {column}, which is far from the rest and may stand for a "
                    "missing value.",
                    **self._found(rows[0]),
                ),
                f"If it does, use {_missing_options(cells)}. If every number is real, use --missing none.",
                "missing",
                cells,
            )

    def _found(self, row: int) -> dict[str, str]:
        """What a sentence about one cell is filled with."""
        cell, column = quoted(self._numbers.cell(row)), quoted(self._name)
        return {"place": self._body.place(row), "cell": cell, "column": column}

    def _texts(self, rows: NDArray[np.bool_]) -> list[str]:
        texts = list(map(str.strip, self._numbers.cells))
        for row in np.flatnonzero(~rows).tolist():
            texts[row] = ""
        return texts

    def _is_text(self) -> bool:
        """Numbers with some slips among them are not text, however often one slip is repeated."""
        numbers = self._filled & self._numbers.where(lambda form: form.marks)
        words = self._filled & ~numbers
        if words.sum() <= numbers.sum():
            return False
        return len(set(self._texts(words))) > len(set(self._texts(numbers)))

    def _truths(self, role: Role) -> Column:
        cells = self._texts(self._filled)
        meanings = {cell: TRUTHS.get(cell.lower(), np.nan) for cell in dict.fromkeys(cells)}
        words = {value: cell for cell, value in meanings.items() if cell}
        column = Column(self._name, np.array([meanings[cell] for cell in cells]))
        if role == "further x":
            return replace(column, levels=(words.get(0.0, "no"), words.get(1.0, "yes")))
        self.notes += [
            say(
                "In {column}, {word} was read as {number}.",
                column=quoted(self._name),
                word=quoted(word),
                number=int(value),
            )
            for value, word in sorted(words.items())
        ]
        return column

    def _groups(self) -> Column:
        # Among words, None is an answer like any other.
        cells = self._texts(self._filled | (self._rows & self._numbers.among({"None", "none", "NONE"})))
        tidied = {cell: tidy(cell) for cell in set(cells)}
        self.notes.append(
            say("{column} is text, so its values were read as groups.", column=quoted(self._name))
        )
        return text_column(self._name, [tidied[cell] for cell in cells])

    def _moments(self, text: Patterned) -> Column:
        order = None if self._options.dates == "none" else self._options.dates
        moments, notes = read_moments(
            WrittenDates(text, self._filled), order, quoted(self._name), self._found
        )
        self._refuse_any(
            self._filled & np.isnat(moments),
            say_unfilled("{place} has {cell} in {column}, which is not a date or time like the others."),
        )
        self.notes += notes
        return time_column(self._name, moments)

    def _plain_numbers(self, chosen: Sequence[int]) -> Column:
        numbers, name = self._numbers, quoted(self._name)
        words = self._filled & numbers.where(lambda form: not form.marks)
        if words.any() and "inf" in numbers.cell(int(words.argmax())).lower()[:5]:
            self._refuse_any(
                words, say_unfilled("{place} has {cell} in {column}, which is not a finite number.")
            )
        self._refuse_any(words, say_unfilled("{place} has {cell} in {column}, which is not a number."))
        mark = self._mark(chosen)
        values = np.where(self._filled, numbers.values(mark), np.nan)
        if (unlike := self._filled & np.isnan(values)).any():
            found = self._found(int(unlike.argmax()))
            raise Refusal(
                say(
                    "{place} has {cell} in {column}, but the column is read with a decimal comma. "
                    "Write its numbers alike.",
                    **found,
                )
                if mark == ","
                else say(
                    "{place} has {cell} in {column}, but the column is read with a decimal point. "
                    "Write its numbers alike.",
                    **found,
                )
            )
        codes = WrittenNumbers.of(self._codes)
        values[np.isin(values, np.where(np.isnan(codes.values(mark)), codes.guess(), codes.values(mark)))] = (
            np.nan
        )
        read = ~np.isnan(values)
        forms = numbers.count(read)
        units = Counter[str]()
        for form, count in forms.items():
            units[form.unit] += count
        unit = max(units, key=units.__getitem__, default="")
        if (unlike := read & (values != 0) & numbers.where(lambda form: form.unit != unit)).any():
            raise Refusal(
                say(
                    "{place} has {cell} in {column}, whose unit differs from the rest of the column. "
                    "Write its numbers alike.",
                    **self._found(int(unlike.argmax())),
                )
            )
        sizes = np.where(read, np.abs(values), 0)
        if sizes[row := int(sizes.argmax())] and not 1 / MAX_MAGNITUDE <= sizes[row] <= MAX_MAGNITUDE:
            raise Refusal(
                say(
                    "{place} has {cell} in {column}, which is too large to square. Change the column’s unit.",
                    **self._found(row),
                )
                if sizes[row] > 1
                else say(
                    "{place} has {cell} in {column}, which is too small to square. Change the column’s unit.",
                    **self._found(row),
                )
            )
        if mark == ",":
            self.notes.append(say("Commas were read as decimal marks."))
        elif any(form.doubtful_mark == "," for form in forms):
            self.notes.append(say("The commas in {column} were read as thousands separators.", column=name))
        if any(form.bracketed for form in forms):
            self.notes.append(say("The numbers in brackets in {column} were read as negative.", column=name))
        if any(form.flagged for form in forms):
            self.notes.append(say("The footnote marks after numbers in {column} were ignored.", column=name))
        return Column(self._name, values, self._body.layout.header.units[self._index] or unit)

    def _mark(self, chosen: Sequence[int]) -> Mark:
        mark = self._options.decimal or decimal_mark(self._body, self._index, chosen)
        doubtful = self._filled & self._numbers.where(lambda form: form.doubtful_mark)
        if mark is None and doubtful.any():
            raise Question(
                say(
                    "{place} has {cell} in {column}, where the mark could be a decimal mark or a "
                    "thousands separator.",
                    **self._found(int(doubtful.argmax())),
                ),
                "Say which mark is the decimal one with --decimal point or --decimal comma.",
                "decimal",
            )
        return mark or "."

    def _refuse_any(self, faults: NDArray[np.bool_], problem: str) -> None:
        if not faults.any():
            return
        cause = problem.format(**self._found(int(faults.argmax())))
        cells = [cell for cell in dict.fromkeys(self._texts(faults)) if cell]
        if len(cells) > _MOST_OFFERED or 1 < faults.sum() == self._filled.sum():
            remedy = say_count(
                "It is {count} such cell. Correct it, or use another column.",
                "It is one of {count} such cells. Correct them, or use another column.",
                int(faults.sum()),
            )
            raise Refusal(f"{cause} {remedy}")
        advice = f"Correct it, or drop such rows with {_missing_options(cells)}."
        raise Question(cause, advice, "missing", cells)


def _missing_options(cells: Sequence[str]) -> str:
    """After a space, a shell's command would take -1e30 for an option."""
    words = (shlex.quote(tidy(cell)[:60]) for cell in cells)
    return " ".join(
        f"--missing{'=' if word[:1] == '-' and not word[1:].replace('.', '', 1).isdigit() else ' '}{word}"
        for word in words
    )
