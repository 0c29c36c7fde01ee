"""Dates and times as plain numbers, and the way back."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import language, say
from polyplay.core.refusal import Refusal
from polyplay.datasets.dates import WrittenDates
from polyplay.datasets.names import quoted
from polyplay.datasets.patterns import Patterned, as_lines

_SECOND = 10**6
_MINUTE = 60 * _SECOND
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR
_YEAR = 365 * _DAY + _DAY // 4
_MONTH = _YEAR // 12
_UNITS = {"seconds": _SECOND, "minutes": _MINUTE, "hours": _HOUR, "days": _DAY, "years": _YEAR}
_PRECISIONS = {"D": _DAY, "m": _MINUTE, "s": _SECOND, "ms": 1000, "us": 1}
# The least span that each unit suits, and the numpy unit to which its origin is rounded down.
_CHOICES = (
    (4 * _YEAR, "years", "Y"),
    (3 * _DAY, "days", "M"),
    (3 * _HOUR, "hours", "D"),
    (3 * _MINUTE, "minutes", "h"),
    (0, "seconds", "m"),
)
_TICK_STEPS = (
    *(count * 10**power for power in range(6) for count in (1, 2, 5)),
    *(count * unit for unit in (_SECOND, _MINUTE) for count in (1, 2, 5, 10, 15, 30)),
    *(count * _HOUR for count in (1, 2, 3, 6, 12)),
    *(count * _DAY for count in (1, 2, 7, 14)),
    *(count * _MONTH for count in (1, 2, 3, 6)),
    *(count * 10**power * _YEAR for power in range(4) for count in (1, 2, 5)),
)
_FARTHEST = 100_000 * _YEAR


@dataclass(frozen=True)
class TimeScale:
    """A value v stands for the moment v `unit` after `origin`. A year is 365.25 days."""

    origin: str
    """As "2020-01-01" or "2020-01-01 10:00", or as "10:00" for times with no date."""
    unit: str
    """One of seconds, minutes, hours, days and years."""
    precision: str = "D"
    """The finest part that is written, as a numpy unit: D, m, s, ms or us."""

    @property
    def has_dates(self) -> bool:
        return "-" in self.origin[1:]

    @property
    def statement(self) -> str:
        """In English, as it is part of the data and of its fingerprint."""
        return f"{self.unit} since {self.origin}"

    @property
    def shown_statement(self) -> str:
        return {
            "seconds": say("seconds since {origin}", origin=self.origin),
            "minutes": say("minutes since {origin}", origin=self.origin),
            "hours": say("hours since {origin}", origin=self.origin),
            "days": say("days since {origin}", origin=self.origin),
            "years": say("years since {origin}", origin=self.origin),
        }[self.unit]

    def text(self, value: float) -> str:
        step = _PRECISIONS[self.precision]
        return _written(round(self._moment(value) / step) * step, self.precision, self.has_dates)

    def parse(self, text: str) -> float:
        """The value of a date or time as a user types it."""
        moment = _microseconds(text, self.has_dates)
        if moment is None:
            kind = "date" if self.has_dates else "time"
            raise Refusal(f"{quoted(text)} is not clearly a {kind}. Write it like {self.text(0)}.")
        return self._value(moment)

    def ticks(self, low: float, high: float, about: int = 6) -> tuple[list[float], list[str]]:
        """Round calendar moments from `low` to `high`, and a short label for each."""
        first, last = self._moment(low), self._moment(high)
        wanted = max((last - first) / max(about, 1), _PRECISIONS[self.precision])
        steps = [step for step in _TICK_STEPS if self.has_dates or step < _MONTH]
        step = min(steps, key=lambda step: abs(np.log(step / wanted)))
        if step >= _MONTH:
            every = step // _MONTH
            start, stop = (int(_as_date(end).astype("M8[M]").astype(np.int64)) for end in (first, last))
            months = range(start - (start + 1970 * 12) % every, stop + 1, every)
            moments = [_count(np.datetime64(month, "M")) for month in months]
        else:
            monday = 4 * _DAY if self.has_dates and step >= 7 * _DAY else 0
            moments = list(range(first - (first - monday) % step, last + 1, step))
        moments = [moment for moment in moments if first <= moment <= last]
        return [self._value(moment) for moment in moments], _tick_labels(moments, step, self.has_dates)

    def _start(self) -> int:
        return _microseconds(self.origin, self.has_dates) or 0

    def _moment(self, value: float) -> int:
        return self._start() + round(min(max(float(value) * _UNITS[self.unit], -_FARTHEST), _FARTHEST))

    def _value(self, moment: int) -> float:
        return float(moment - self._start()) / _UNITS[self.unit]


def count_time(moments: NDArray[Any]) -> tuple[NDArray[np.float64], TimeScale]:
    """datetime64 or timedelta64 values as numbers from a round origin, with NaN for each NaT."""
    has_dates = moments.dtype.kind == "M"
    gaps = np.isnat(moments)
    counts = moments.astype("M8[us]" if has_dates else "m8[us]").astype(np.int64)
    known = counts[~gaps] if not gaps.all() else np.zeros(1, dtype=np.int64)
    first, span = int(known.min()), int(known.max() - known.min())
    precision = next(
        name for name, step in _PRECISIONS.items() if (has_dates or name != "D") and not (known % step).any()
    )
    choices = _CHOICES[:2] if precision == "D" else _CHOICES if has_dates else _CHOICES[2:]
    _, unit, rounding = next((choice for choice in choices if span >= choice[0]), choices[-1])
    start = _count(_as_date(first).astype(f"M8[{rounding}]")) if has_dates or first > 0 else 0
    origin = _written(start, "D" if has_dates and not start % _DAY else "m", has_dates)
    values = np.where(gaps, np.nan, (np.where(gaps, start, counts) - start) / _UNITS[unit])
    return values, TimeScale(origin, unit, precision)


@lru_cache(maxsize=256)
def _microseconds(text: str, has_dates: bool) -> int | None:
    """None unless the text is one moment of that kind, whichever way round its day and month are."""
    text = text.strip()
    sign = -1 if text.startswith("-") and not has_dates else 1
    written = WrittenDates(Patterned(as_lines([f"{text}-01" if text.isdigit() else text.removeprefix("-")])))
    readings = np.concatenate([written.moments("dmy"), written.moments("mdy")])
    moments = set(readings[~np.isnat(readings)].astype(np.int64).tolist())
    return sign * moments.pop() if len(moments) == 1 and written.has_dates == has_dates else None


def _as_date(moment: int) -> np.datetime64:
    return np.datetime64(moment, "us")


def _count(date: np.datetime64) -> int:
    return int(date.astype("M8[us]").astype(np.int64))


def _written(moment: int, precision: str, has_dates: bool) -> str:
    if has_dates:
        return str(_as_date(moment).astype(f"M8[{precision}]")).replace("T", " ")
    hours, rest = divmod(abs(moment), _HOUR)
    return f"{'-' * (moment < 0)}{hours:02}:{_written(rest, precision, True).partition(':')[2]}"


def _tick_labels(moments: list[int], step: int, has_dates: bool) -> list[str]:
    """A label gives the year or the day only where that differs from the label before it."""
    precision = next(name for name, size in _PRECISIONS.items() if name != "D" and size <= step)
    if not has_dates:
        return [_written(moment, precision, False) for moment in moments]
    labels, before, words = [], "", language()
    for moment in moments:
        date, clock = _written(moment, precision, True).split()
        year, month, day = date.rsplit("-", 2)
        parts = {
            "day": int(day),
            "month": words.months[int(month) - 1],
            "month_number": int(month),
            "year": year,
        }
        same_year = before.startswith(year)
        if step >= _YEAR:
            label = year
        elif step >= _MONTH:
            label = ("{month}" if same_year else words.month_year).format(**parts)
        elif step >= _DAY:
            label = (words.day_month if same_year else words.day_month_year).format(**parts)
        else:
            label = clock if date == before else f"{words.day_month.format(**parts)} {clock}"
        labels.append(label)
        before = date
    return labels
