"""A column of text as numbers."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyplay.datasets.patterns import Patterned, as_lines
from polyplay.datasets.reader.cells import Form, Mark, form_of
from polyplay.datasets.reader.rows import Stored

# For bytes.translate: what is respelled, and the thousands separators, which are left out.
_FOR_FLOAT = {".": (bytes.maketrans(b"dD", b"ee"), b", '"), ",": (bytes.maketrans(b",dD", b".ee"), b". '")}


class WrittenNumbers:
    """A column's cells, sorted by their form, before its decimal mark is known."""

    def __init__(self, lines: str, stored: NDArray[np.bool_] | None = None) -> None:
        """As `Rows.column` gives them."""
        self._lines, self.text = lines, Patterned(lines)
        forms, codes = list(map(form_of, self.text.patterns)), self.text.codes
        if stored is not None:
            codes = codes + len(forms) * stored
            forms += [replace(form, marks=(".", ","), doubtful_mark="", stored=True) for form in forms]
        index: dict[Form, int] = {}
        self._codes = np.array([index.setdefault(form, len(index)) for form in forms], np.intp)[codes]
        self._forms = list(index)
        self._values: dict[Mark, NDArray[np.float64]] = {}

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        return cls(as_lines(cells), np.array([type(cell) is Stored for cell in cells], dtype=bool))

    @cached_property
    def cells(self) -> list[str]:
        return self._lines.split("\n")[:-1]

    def cell(self, row: int) -> str:
        return self._lines.split("\n", row + 1)[row]

    def where(self, test: Callable[[Form], object]) -> NDArray[np.bool_]:
        """For each cell, whether its form passes the test."""
        passes = np.array([bool(test(form)) for form in self._forms], dtype=bool)
        alike = passes.all() or not passes.any()
        return np.full(len(self._codes), passes.any()) if alike else passes[self._codes]

    def form(self, row: int) -> Form:
        return self._forms[int(self._codes[row])]

    def count(self, rows: NDArray[np.bool_]) -> Counter[Form]:
        counts = np.bincount(self._codes[rows], minlength=len(self._forms))
        return +Counter(dict(zip(self._forms, counts.tolist(), strict=True)))

    def among(self, texts: Collection[str]) -> NDArray[np.bool_]:
        if not texts:
            return np.zeros(len(self._codes), dtype=bool)
        return np.array([cell.strip() in texts for cell in self.cells], dtype=bool)

    @cached_property
    def proven_mark(self) -> Mark | None:
        """The mark that most cells prove, as 1,5 and 1,234.5 do. None when no cell proves either."""
        point = int(self.where(lambda form: form.marks == (".",)).sum())
        comma = int(self.where(lambda form: form.marks == (",",)).sum())
        return None if not point + comma else "." if point >= comma else ","

    def values(self, mark: Mark) -> NDArray[np.float64]:
        """NaN for each cell that is not a number under this decimal mark."""
        if mark not in self._values:
            values = np.full(len(self._codes), np.nan)
            for code, form in enumerate(self._forms):
                if mark in form.marks and len(rows := np.flatnonzero(self._codes == code)):
                    digits = self.text.characters(rows, form.digits[0], form.digits[1] + 1)
                    digits[:, -1] = ord("\n")
                    plain = digits.tobytes().translate(*_FOR_FLOAT["." if form.stored else mark])
                    values[rows] = form.sign * np.fromstring(plain, sep="\n")
            self._values[mark] = values
        return self._values[mark]

    def guess(self) -> NDArray[np.float64]:
        """The likeliest values, for judging the table's layout. They are never fitted."""
        return self.values(self.proven_mark or ".")
