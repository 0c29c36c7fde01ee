"""What the text of one cell is: a gap, a number, a date, a truth value or words."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Literal

from polyplay.datasets.dates import date_form
from polyplay.datasets.patterns import patterns_of, plain_text

Mark = Literal[".", ","]
"""The decimal mark."""

TRUTHS = {"false": 0.0, "true": 1.0, "no": 0.0, "yes": 1.0}
UNIT = (
    r"°[CF]?|[kcmµμn]?[mgsl][²³23]?(?:/\w+[²³]?)?|[kMG]?(?:Wh?|J|N|Pa|Hz|B)|hPa|m?[VAL]|K|in|ft|mi|lbs?|oz|h"
    r"|min|sec|yrs?|years|days|pp[mb]|mph|rpm|mol|k?cal|USD|EUR|GBP|CHF|kr|zł|Kč|руб|円|元|kilos|inches|feet"
    r"|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er)|second)s?|pounds|hours|minutes"
)

_GAP = re.compile(
    r"[-–—*.…?_#/:]*|: [a-z]{1,3}|[(\[<]?(?:n[./]?a\.?|nan|nat|null|none|missing|n\.d\.|\\N)[)\]>]?"
    r"|\[[a-z]\]|#(?:n/?a|div/[09]!|value!|ref!|num!|name\?|null!)",
    re.IGNORECASE,
)
_SYMBOL = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪￥]|USD|EUR|GBP|CHF"
_NUMBER = re.compile(
    rf" *(?P<open>\( ?)?(?P<sign>[-+] ?)?(?:(?P<symbol>{_SYMBOL}|%) *)?(?P<inner>[-+(])?"
    r"(?P<digits>(?:\d(?:[\d.,]|[ '](?=\d))*|[.,]\d+)(?:[eE][-+]?\d+|[dD][-+]\d\d)?)(?P<minus>-)?"
    rf"(?: ?(?P<after>{_SYMBOL}|[%‰])| ?(?P<unit>{UNIT}))?(?P<close> ?\))?"
    r"(?P<flag> ?[*#†‡]+| [bcdefpruz]{1,3}| ?\[(?:\w\w?|note \d+)\]| ?\([a-zA-Z]\))? *"
)
_LONGEST_NUMBER = 400


def _digits(mark: str, separators: str) -> re.Pattern[str]:
    """Thousands separators count only where they belong, so 1,5 is never fifteen."""
    western = rf"9{{1,3}}(?P<by>[{separators}])999(?:(?P=by)999)*"
    indian = r"|99?(?:,99)+,999" if mark == "." else ""
    return re.compile(rf"(?:(?:{western}{indian}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eEdD][+-]?\d+)?")


_DIGITS: dict[Mark, re.Pattern[str]] = {".": _digits(".", ", '"), ",": _digits(",", ". '")}


class Kind(Enum):
    GAP = auto()
    NUMBER = auto()
    QUANTITY = auto()
    """A number with a unit in letters. Above a column of plain numbers, 100m is a name."""
    DATE = auto()
    TRUTH = auto()
    WORDS = auto()


@dataclass(frozen=True, slots=True)
class Form:
    """What a pattern means. All but `kind` describe a number."""

    kind: Kind
    marks: tuple[Mark, ...] = ()
    """The decimal marks under which it is a number."""
    digits: tuple[int, int] = (0, 0)
    """Where its digits start and end."""
    sign: float = 1.0
    unit: str = ""
    bracketed: bool = False
    flagged: bool = False
    """Whether a footnote mark follows it."""
    doubtful_mark: str = ""
    """The mark of 1.234 or 1,234, each of which is two different numbers."""
    stored: bool = False
    """Whether a workbook holds it as a number, which is the same under either mark."""


_FORMS = {kind: Form(kind) for kind in Kind}


@lru_cache(maxsize=8192)
def form_of(pattern: str) -> Form:
    word = pattern.strip()
    if _GAP.fullmatch(word):
        return _FORMS[Kind.GAP]
    if word.lower() in TRUTHS:
        return _FORMS[Kind.TRUTH]
    return _number_form(pattern) or _FORMS[Kind.DATE if date_form(pattern) else Kind.WORDS]


@lru_cache(maxsize=8192)
def pattern_of(cell: str) -> str:
    return patterns_of(plain_text(cell.replace("\n", " ")))


def kind_of(cell: str) -> Kind:
    return form_of(pattern_of(cell)).kind


def is_value(cell: str) -> bool:
    return kind_of(cell) not in (Kind.GAP, Kind.WORDS)


def _number_form(pattern: str) -> Form | None:
    found = _NUMBER.fullmatch(pattern) if len(pattern) <= _LONGEST_NUMBER else None
    if found is None:
        return None
    digits = found["digits"]
    signs = "".join(found[part] or "" for part in ("open", "sign", "inner", "minus")).replace(" ", "")
    units = [unit for unit in found.group("symbol", "after", "unit") if unit]
    marks = tuple(mark for mark, number in _DIGITS.items() if number.fullmatch(digits))
    if not marks or len(signs) > 1 or len(units) > 1 or (signs == "(") != bool(found["close"]):
        return None
    # 12- is how some ledgers write a negative amount, but 5- may be a grade or the start of a range.
    if found["minus"] and not re.search(r"[.,]99", digits):
        return None
    return Form(
        Kind.QUANTITY if found["unit"] else Kind.NUMBER,
        marks,
        found.span("digits"),
        -1.0 if signs in ("-", "(") else 1.0,
        "".join(units),
        signs == "(",
        bool(found["flag"]),
        "".join(mark for mark in marks if mark in digits) if len(marks) == 2 else "",
    )
