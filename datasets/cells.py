"""What the text of one cell means: a number, a gap, or neither."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

Mark = Literal[".", ","]
"""The decimal mark."""

_GAP_WORDS = ("na", "n/a", "n.a.", "nan", "null", "none", "missing", "#n/a", "#na", "<na>")
_SPREADSHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
GAPS = frozenset(
    {"", "?", ".", "..", "-", "--", "–", "—", "NaN", *_SPREADSHEET_ERRORS}
    | {spelling for word in _GAP_WORDS for spelling in (word, word.upper(), word.title())}
)

_LOOKALIKES = str.maketrans("−–－．，\u00a0\u202f\u2009’", "---.,   '")
_SYMBOL = re.compile("[$€£¥₹%]")


def _number_pattern(mark: str, separators: str) -> re.Pattern[str]:
    western = rf"[1-9]\d{{0,2}}(?:[{separators}]\d{{3}})+"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    return re.compile(rf"[+-]?(?:(?:{western}{indian}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_NUMBER = {".": _number_pattern(".", ", '"), ",": _number_pattern(",", ". '")}
_NUMBER_LINES = {mark: re.compile(rf"(?:{number.pattern}\n)*+") for mark, number in _NUMBER.items()}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def is_gap(cell: str) -> bool:
    return cell.strip() in GAPS


def split_symbol(cell: str) -> tuple[str, str]:
    """The cell without its currency or percent sign, and that sign."""
    cell = (cell if cell.isascii() else cell.translate(_LOOKALIKES)).strip()
    symbol = _SYMBOL.search(cell)
    if symbol and (symbol.end() == len(cell) or cell[: symbol.start()] in ("", "-")):
        return (cell[: symbol.start()] + cell[symbol.end() :].lstrip()).rstrip(), symbol[0]
    return cell, ""


def to_number(digits: str, mark: Mark) -> float | None:
    """Thousands separators count only where they belong, so 1,5 is never fifteen."""
    return float(digits.translate(_TO_PLAIN[mark])) if _NUMBER[mark].fullmatch(digits) else None


def to_numbers(cells: Sequence[object], mark: Mark) -> list[float] | None:
    """A whole column in one pass, or None if any cell needs a closer look."""
    lines = "\n".join(map(str, cells)) + "\n"
    for lookalike, plain in _LOOKALIKES.items():
        lines = lines.replace(chr(lookalike), chr(plain))
    if lines.count("\n") != len(cells) or not _NUMBER_LINES[mark].fullmatch(lines):
        return None
    return list(map(float, lines.translate(_TO_PLAIN[mark]).split()))


def is_number(cell: str) -> bool:
    digits, _ = split_symbol(cell)
    return bool(_NUMBER["."].fullmatch(digits) or _NUMBER[","].fullmatch(digits))


def is_ambiguous(digits: str) -> bool:
    """1.234 and 1,234 are each two different numbers."""
    point, comma = to_number(digits, "."), to_number(digits, ",")
    return point is not None and comma is not None and point != comma


def mark_shown(cells: Iterable[str], enough: int = 200) -> Mark | None:
    """The mark that most cells prove, as 1,5 and 1,234.5 do. None when no cell proves either."""
    votes: Counter[Mark] = Counter()
    for cell in cells:
        digits, _ = split_symbol(cell)
        if digits.isdigit():
            continue
        point, comma = _NUMBER["."].fullmatch(digits), _NUMBER[","].fullmatch(digits)
        if bool(point) != bool(comma):
            votes["." if point else ","] += 1
            if votes.total() == enough:
                break
    return votes.most_common(1)[0][0] if votes else None
