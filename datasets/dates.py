"""Dates and times as people and programs write them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from polyplay.datasets.patterns import Patterned, as_lines

Order = Literal["dmy", "mdy", "ymd"]

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan january januar janv janvier ene enero",
            "feb february februar févr février febrero",
            "mar march mär märz mrz mars marzo",
            "apr april avr avril abr abril",
            "may mai mayo",
            "jun june juni juin junio",
            "jul july juli juil juillet julio",
            "aug august août ago agosto",
            "sep sept september septembre septiembre",
            "oct october okt oktober octobre octubre",
            "nov november novembre noviembre",
            "dec december dez dezember déc décembre dic diciembre",
        ),
        start=1,
    )
    for name in names.split()
}
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _DAY = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_ANY_ORDER = r"(?P<first>\d\d?)(?P<by>[-/.]) ?(?P<second>\d\d?)(?P=by) ?(?P<third>\d{4}|\d\d)\.?"
_DATES = (
    rf"{_YEAR}(?P<by>[-/.]) ?{_MONTH}(?P=by) ?{_DAY}",
    _ANY_ORDER,
    rf"{_YEAR}[年년] ?{_MONTH}[月월](?: ?{_DAY}[日일])?",
    rf"{_YEAR}(?:[-/]|-?M|/(?=\d$))(?P<month>\d\d)",
    rf"{_MONTH}[-/]{_YEAR}",
    rf"{_YEAR}[- :]?Q(?P<quarter>\d)",
    rf"Q(?P<quarter>\d)[- /]?{_YEAR}",
    rf"{_YEAR}-?W(?P<week>\d\d)",
    rf"{_DAY}[- /]?{_NAME},?[- /]?{_ANY_YEAR}",
    rf"{_NAME}[- /]{_DAY},?[- /]{_ANY_YEAR}",
    rf"{_NAME}(?:,? |-|(?=\d{{4}}))(?P<year>\d{{4}}|(?<=-)\d\d)",
    rf"{_YEAR}[- /]{_NAME}(?:[- /]{_DAY})?",
)
_CLOCK = (
    r"(?P<hour>\d{1,3}):(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,](?P<fraction>\d{1,6})\d*)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)? ?(?:Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_FORMS = (
    *(rf"{_WEEKDAY}{date}(?:(?:T|,? +){_CLOCK})?" for date in _DATES),
    _CLOCK,
    r"(?P<lap>\d\d?):(?P<seconds>\d\d)[.,](?P<fraction>\d{1,6})",
)
_NOT_DIGITS = ("name", "by", "half", "sign")
_FIELDS = {"dmy": ("day", "month", "year"), "mdy": ("month", "day", "year"), "ymd": ("year", "month", "day")}
_LONGEST = 60
_FIRST_OF_LAST_CENTURY = 69


@lru_cache(maxsize=4096)
def date_form(pattern: str) -> re.Match[str] | None:
    """Where each part of a date or time stands in a pattern, if it is one."""
    if len(pattern) > _LONGEST or "99" not in pattern:
        return None
    matches = (re.fullmatch(rf" *(?:{form}) *", pattern, re.IGNORECASE) for form in _FORMS)
    return next(filter(None, matches), None)


@dataclass(frozen=True)
class _Group:
    """The cells that share one pattern."""

    rows: NDArray[np.intp]
    words: dict[str, str]
    """Each part as it stands in the pattern."""
    parts: dict[str, NDArray[np.int64]]


class WrittenDates:
    """A column of text, split into years, months and so on, before the order of 01/02/2024 is known."""

    def __init__(self, text: Patterned, rows: NDArray[np.bool_] | bool = True) -> None:
        """Only the `rows` that are marked are read."""
        self._length = len(text.codes)
        self._groups = [
            _split(form, members, text)
            for code, pattern in enumerate(text.patterns)
            if (form := date_form(pattern)) and len(members := np.flatnonzero(rows & (text.codes == code)))
        ]
        self.has_dates = self.has("year") or self.has("third")
        """False for times of day and durations."""

    def has(self, part: str, pattern: str = "") -> bool:
        """Whether any cell has this part, and in this pattern if one is given."""
        return any(part in group.words and pattern in ("", group.words[part]) for group in self._groups)

    def moments(self, order: Order) -> NDArray[Any]:
        """datetime64, or timedelta64 if there are no dates. NaT for each cell that is no real moment."""
        moments = np.full(self._length, "NaT", dtype="M8[us]" if self.has_dates else "m8[us]")
        for group in self._groups:
            time, valid = _time_of_day(group)
            if self.has_dates:
                if not group.words.keys() & {"year", "third"}:
                    continue
                date, real = _date(group, order)
                time, valid = date + time, valid & real & (time < np.timedelta64(2, "D"))
            moments[group.rows[valid]] = time[valid]
        return moments


def year_first(text: str, order: Order) -> str:
    """With each date such as 01/02/24 that is real in this order written as 2024-02-01."""

    def rewritten(found: re.Match[str]) -> str:
        [moment] = WrittenDates(Patterned(as_lines([found[0]]))).moments(order)
        return found[0] if np.isnat(moment) else str(moment.astype("M8[D]"))

    return re.sub(rf"(?<!\d){_ANY_ORDER}(?!\d)", rewritten, text)


def _split(form: re.Match[str], rows: NDArray[np.intp], text: Patterned) -> _Group:
    digits = text.characters(rows, *form.span()) - ord("0")
    words = {part: word for part, word in form.groupdict().items() if word}
    parts = {part: np.zeros(len(rows), np.int64) for part in words if part not in _NOT_DIGITS}
    for part, number in parts.items():
        for place in range(*form.span(part)):
            number *= 10
            number += digits[:, place]
    return _Group(rows, words, parts)


def _date(group: _Group, order: Order) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    parts, ones = dict(group.parts), np.ones(len(group.rows), np.int64)
    if "third" in parts:
        parts.update(zip(_FIELDS[order], (parts["first"], parts["second"], parts["third"]), strict=True))
    year, day = parts["year"], parts.get("day", ones)
    if len(group.words.get("third") or group.words["year"]) == 2:
        year = year + np.where(year < _FIRST_OF_LAST_CENTURY, 2000, 1900)
    if "name" in group.words:
        month = _MONTHS.get(group.words["name"].lower(), 0) * ones
    else:
        month = parts.get("month", 3 * parts.get("quarter", ones) - 2)
    start = (12 * (year - 1970) + month - 1).astype("M8[M]")
    date = start.astype("M8[D]") + (day - 1).astype("m8[D]")
    if "week" in parts:
        # The first ISO week is the one with the 4th of January in it.
        monday = np.busday_offset(date + np.timedelta64(3, "D"), 0, roll="backward", weekmask="Mon")
        return monday + (parts["week"] - 1).astype("m8[W]"), (parts["week"] >= 1) & (parts["week"] <= 53)
    return date, (month >= 1) & (month <= 12) & (date.astype("M8[M]") == start)


def _time_of_day(group: _Group) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    def part(name: str) -> NDArray[np.int64]:
        return group.parts[name] if name in group.parts else np.zeros(len(group.rows), np.int64)

    hour, valid = part("hour"), (part("minute") < 60) & (part("seconds") <= 60)
    if "half" in group.words:
        hour, valid = hour % 12 + 12 * (group.words["half"] in "pP"), valid & (hour <= 12)
    zone = (60 * part("zone") + part("zone_minute")) * (-1 if group.words.get("sign") == "-" else 1)
    seconds = 60 * (60 * hour + part("minute") + part("lap") - zone) + part("seconds")
    fraction = part("fraction") * 10 ** (6 - len(group.words.get("fraction", "")))
    return (10**6 * seconds + fraction).astype("m8[us]"), valid
