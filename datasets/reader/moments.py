"""A column of dates or times as moments."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyplay.core.messages import say
from polyplay.datasets.dates import Order, WrittenDates
from polyplay.datasets.reader.options import Question

_COMPACT = re.compile(r"((?:18|19|20)\d\d)(0[1-9]|1[012])(0[1-9]|[12]\d|3[01])?")
_DAY = np.timedelta64(1, "D")


def compact_dates(cells: Sequence[str]) -> list[str] | None:
    """With dashes put in, if every cell is a date such as 20240131, or a month such as 202401."""
    filled = [cell for cell in cells if cell]
    if len(filled) < 4 or not _COMPACT.fullmatch(filled[0]) or len(set(map(len, filled))) > 1:
        return None
    if not all(map(_COMPACT.fullmatch, filled)):
        return None
    return [f"{cell[:4]}-{cell[4:6]}-{cell[6:] or '01'}" if cell else "" for cell in cells]


def read_moments(
    written: WrittenDates, stated: Order | None, name: str, found: Callable[[int], dict[str, str]]
) -> tuple[NDArray[Any], list[str]]:
    """The moments, with NaT for what is none, and notes. `found` fills a sentence about a row."""
    notes = []
    moments = written.moments(stated or "dmy")
    if written.has("third"):
        order = stated or _order_shown(written, found)
        moments = written.moments(order)
        notes.append(
            {
                "dmy": say("The dates in {column} were read as day, month, year.", column=name),
                "mdy": say("The dates in {column} were read as month, day, year.", column=name),
                "ymd": say("The dates in {column} were read as year, month, day.", column=name),
            }[order]
        )
    if written.has("year", "99") or written.has("third", "99"):
        notes.append(say("The two-digit years in {column} were read as 1969 to 2068.", column=name))
    if written.has("zone"):
        notes.append(say("The times in {column} were converted to UTC.", column=name))
    if not written.has_dates:
        if written.has("hour") and not written.has("seconds"):
            notes.append(say("The times in {column} were read as hours and minutes.", column=name))
        if (midnight := _midnight(moments)) is not None:
            moments[midnight:] += _DAY
            notes.append(
                say(
                    "The times in {column} pass midnight, so the later ones are counted on from 24:00.",
                    column=name,
                )
            )
    return moments, notes


def _order_shown(written: WrittenDates, found: Callable[[int], dict[str, str]]) -> Order:
    orders: list[Order] = ["dmy", "mdy", "ymd"] if written.has("third", "99") else ["dmy", "mdy"]
    readings = {order: written.moments(order) for order in orders}
    faults = {order: int(np.isnat(moments).sum()) for order, moments in readings.items()}
    orders = [order for order in orders if faults[order] == min(faults.values())]
    # Nobody puts the month first between points, and the year seldom comes first unless it changes least.
    if written.has("by", ".") and "dmy" in orders:
        orders = [order for order in orders if order != "mdy"]
    if (
        orders[1:]
        and orders[-1] == "ymd"
        and _span(readings["ymd"]) >= min(_span(readings[o]) for o in orders[:-1])
    ):
        orders.pop()
    first = readings[orders[0]]
    for order in orders[1:]:
        if (differs := (first != readings[order]) & ~np.isnat(first)).any():
            row = int(differs.argmax())
            one, other = (str(moments[row].astype("M8[D]")) for moments in (first, readings[order]))
            raise Question(
                say(
                    "{place} has {cell} in {column}, which could be {one} or {other}, and no date in the "
                    "column settles it.",
                    one=one,
                    other=other,
                    **found(row),
                ),
                f"Give the order with --dates {orders[0]} or --dates {order}.",
                "dates",
            )
    return orders[0]


def _span(moments: NDArray[Any]) -> int:
    known = moments[~np.isnat(moments)].astype(np.int64)
    return int(np.ptp(known)) if len(known) else 0


def _midnight(times: NDArray[Any]) -> int | None:
    """The row at which a log of less than one day starts again from 00:00."""
    rows = np.flatnonzero(~np.isnat(times))
    known = times[rows]
    back = np.flatnonzero(known[1:] < known[:-1])
    if len(back) != 1 or len(known) < 4 or known.max() >= _DAY or known[-1] >= known[0]:
        return None
    return int(rows[back[0] + 1]) if known[back[0]] - known[back[0] + 1] > np.timedelta64(12, "h") else None
