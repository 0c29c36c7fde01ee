"""Rows of cells, kept as one text. A string for each cell would cost more than all the rest of reading."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Self, overload

import numpy as np
from numpy.typing import NDArray

Row = list[str]
Indices = NDArray[np.intp]

_CELL_END, _ROW_END = "\x1f", "\x1e"


class Stored(str):
    """A number that a workbook holds as a number, so that its point is no matter of opinion."""

    __slots__ = ()


def packable(text: str) -> str:
    """Without the two control characters that end cells and rows here."""
    return text.replace(_CELL_END, " ").replace(_ROW_END, " ")


class Rows(Sequence[Row]):
    """Made by `of` or `cut`, from text that is `packable`."""

    widths: Indices
    """How many cells each row has. An empty line has one."""

    def __init__(self, text: str, stored: NDArray[np.bool_] | None = None) -> None:
        self._text = text.encode()
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._ends = np.flatnonzero((self._bytes | 1) == ord(_CELL_END))
        self._starts = np.append(0, self._ends + 1)
        bounds = np.append(0, np.flatnonzero(self._bytes[self._ends] == ord(_ROW_END)) + 1)
        self._firsts, self.widths, self._stored = bounds[:-1], np.diff(bounds), stored
        self._width = 0
        self._seen: dict[int, Row] = {}

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], stored: NDArray[np.bool_] | None = None) -> Self:
        """`stored` says of each cell in turn whether it is `Stored`."""
        return cls(_ROW_END.join([*map(_CELL_END.join, rows), ""]), stored)

    @classmethod
    def cut(cls, lines: Iterable[str], delimiter: str) -> Self:
        """At every delimiter."""
        return cls(_ROW_END.join([*lines, ""]).replace(delimiter, _CELL_END))

    def __len__(self) -> int:
        return len(self.widths)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return list(self.take(index))
        return self._seen.get(index) or self._seen.setdefault(index, self._unpack(index))

    def __iter__(self) -> Iterator[Row]:
        return map(self._unpack, range(len(self)))

    def take(self, rows: Indices | slice, width: int = 0) -> Self:
        """Those rows. With a width, they are cut or padded with gaps to it."""
        part = copy(self)
        part._firsts, part.widths, part._seen = self._firsts[rows], self.widths[rows], {}
        if width:
            part.widths, part._width = np.minimum(part.widths, width), width
        return part

    def replaced(self, changes: Mapping[int, Row]) -> "Rows":
        return Rows.of(changes.get(index, row) for index, row in enumerate(self)) if changes else self

    def column(self, index: int) -> tuple[str, NDArray[np.bool_] | None]:
        """A line for each cell, and which are stored."""
        cells, starts, ends = self._spans(index)
        sizes = ends - starts + 1
        stops = sizes.cumsum()
        # From one byte to the next is a step of one, but for the jump to each cell's start.
        steps = np.ones(sizes.sum(), np.intp)
        steps[stops - sizes] = starts - np.append(0, ends[:-1])
        text = self._bytes[steps.cumsum(out=steps)]
        text[text == ord("\n")] = ord(" ")
        text[stops - 1] = ord("\n")
        return text.tobytes().decode(), None if self._stored is None else self._stored[cells] & (sizes > 1)

    def longest_cell(self) -> int:
        """In bytes."""
        return int((self._ends - self._starts[:-1]).max())

    def are_empty(self) -> NDArray[np.bool_]:
        """For each row, whether nothing stands between its separators."""
        return np.asarray(self._sizes() == self.widths)

    def is_empty(self, column: int) -> NDArray[np.bool_]:
        _, starts, ends = self._spans(column)
        return np.equal(starts, ends)

    def starts_with(self, column: int, characters: str) -> NDArray[np.bool_]:
        return _among(self._bytes[self._spans(column)[1]], characters)

    def ends_with(self, column: int, characters: str) -> NDArray[np.bool_]:
        _, starts, ends = self._spans(column)
        return _among(self._bytes[ends - 1], characters) & (starts < ends)

    def places(self, row: Row) -> Indices:
        """Of every row that is the same as this one."""
        wanted = (_CELL_END.join(row) + _ROW_END).encode()
        starts = self._starts[self._firsts]
        found = np.flatnonzero(self._sizes() == len(wanted))
        for offset, byte in enumerate(wanted):
            found = found[self._bytes[starts[found] + offset] == byte]
        return found

    def line_breaks(self) -> Indices:
        """For each row, how many there are inside the cells above it."""
        breaks = np.flatnonzero(self._bytes == ord("\n"))
        return np.asarray(breaks.searchsorted(self._starts[self._firsts]))

    def _sizes(self) -> Indices:
        return np.asarray(self._starts[self._firsts + self.widths] - self._starts[self._firsts])

    def _spans(self, column: int) -> tuple[Indices, Indices, Indices]:
        """Each row's cell, and where it starts and ends. One that is lacking is empty."""
        cells = self._firsts + np.minimum(column, self.widths - 1)
        ends = self._ends[cells]
        return cells, np.where(column < self.widths, self._starts[cells], ends), ends

    def _unpack(self, index: int) -> Row:
        first = self._firsts.item(index)
        stop = first + self.widths.item(index)
        row = self._text[self._starts.item(first) : self._ends.item(stop - 1)].decode().split(_CELL_END)
        if self._stored is not None:
            flags = self._stored[first:stop].tolist()
            row = [Stored(cell) if flag else cell for cell, flag in zip(row, flags, strict=True)]
        return row + [""] * (self._width - len(row))


def _among(codes: NDArray[np.uint8], characters: str) -> NDArray[np.bool_]:
    table = np.zeros(256, dtype=bool)
    table[list(characters.encode())] = True
    return table[codes]
