"""A cell's pattern is its text with each digit written as 9.

A long column has few patterns, so each can be examined once, with care, at no cost in speed. The cells
that share one have their digits in the same places, so they can be read together.
"""

import re
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_PLAIN = dict(zip("−–－．，\u00a0\u202f\u2009\t\1’", "---.,     '", strict=True))
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
# The zero of 0,123 stays, since it shows that the mark does not separate thousands.
_LEADING_ZERO = re.compile(r"0(?=[.,])(?:(?<![\d.,' /]0)|(?<=\D 0))")
_NINES = bytes.maketrans(b"012345678\1", b"9999999990")


class Patterned:
    """A column, given `as_lines`, sorted by pattern."""

    patterns: list[str]
    """Each one once."""
    codes: NDArray[np.intp]
    """For each cell, the index of its pattern."""

    def __init__(self, lines: str) -> None:
        text = plain_text(lines)
        self._ascii = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
        bounds = np.append(0, np.flatnonzero(self._ascii == ord("\n")) + 1)
        self._starts, sizes = bounds[:-1], np.diff(bounds)
        patterns = patterns_of(text)
        encoding, unit = ("ascii", "u1") if patterns.isascii() else ("utf-32-le", "<u4")
        characters = np.frombuffer(patterns.encode(encoding), unit)
        self.patterns, self.codes = [], np.zeros_like(sizes)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            rows = np.flatnonzero(sizes == size)
            order, new = _sorted(sliding_window_view(characters, size)[self._starts[rows]])
            self.codes[rows[order]] = len(self.patterns) - 1 + new.cumsum()
            starts = self._starts[rows[order[new]]].tolist()
            self.patterns += [patterns[start : start + size - 1] for start in starts]

    def characters(self, rows: NDArray[np.intp], start: int, stop: int) -> NDArray[np.uint8]:
        """That stretch of each of these cells, as a row of ASCII codes. A line break ends every cell."""
        return np.asarray(sliding_window_view(self._ascii, stop - start)[self._starts[rows] + start])


def _sorted(cells: NDArray[np.unsignedinteger]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """An order that brings equal rows of characters together, and whether each then starts a run."""
    places = np.ascontiguousarray(cells.T)
    places = places[(places != places[:, :1]).any(axis=1)]
    order = np.lexsort(places) if len(places) else np.arange(len(cells))
    return order, np.append(True, np.diff(places.take(order, axis=1)).any(axis=0))


def as_lines(cells: Iterable[str]) -> str:
    """One line for each cell, with a line break after it."""
    return "".join([cell.replace("\n", " ") + "\n" for cell in cells])


def plain_text(text: str) -> str:
    """In plain digits and signs, with every character in its place."""
    for lookalike, plain in _PLAIN.items():
        text = text.replace(lookalike, plain)
    for digit in () if text.isascii() else set(_OTHER_DIGIT.findall(text)):
        text = text.replace(digit, str(int(digit)))
    return text


def patterns_of(text: str) -> str:
    """Of the lines of `plain_text`."""
    return _LEADING_ZERO.sub("\1", text).encode(errors="replace").translate(_NINES).decode()
