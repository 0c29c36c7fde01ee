"""Which mark is the decimal one, in a column whose own cells, such as 1.234, do not say."""

import re
from collections.abc import Iterable

from polyplay.datasets.reader.body import Body
from polyplay.datasets.reader.cells import Kind, Mark
from polyplay.datasets.reader.numbers import WrittenNumbers

_FIRST_ROWS = 200
_CHOICES = re.compile(r"([1-9]\d?),([1-9]\d?)")


def decimal_mark(body: Body, column: int, chosen: Iterable[int]) -> Mark | None:
    """None where the file leaves it open."""
    numbers, separator = body.numbers(column), body.grid.separator
    if numbers.proven_mark:
        return numbers.proven_mark
    points = numbers.where(lambda form: form.doubtful_mark == ".")
    commas = numbers.where(lambda form: form.doubtful_mark == ",")
    if not commas.any() and (separator == "," or not points.any()):
        return "."
    if mark := _agreed(body.numbers(other) for other in chosen):
        return mark
    # Beside 1.234, a bare 987 hints at thousands. Without one, three decimals are by far the likelier.
    bare = numbers.where(lambda form: form.marks and not form.doubtful_mark).any()
    usual: Mark | None = "." if separator == "," or not (separator == ";" or bare or commas.any()) else None
    others = (
        WrittenNumbers(*body.rows.take(slice(_FIRST_ROWS)).column(other))
        for other in body.shape.kinds
        if other < body.width
    )
    shown = _agreed(filter(_is_measurement, others))
    # Semicolons come with decimal commas, so there a point elsewhere cannot make 1,234 a thousand.
    if shown and ((usual and shown != usual) or (separator == ";" and shown == "." and commas.any())):
        return None
    return shown or usual


def _agreed(columns: Iterable[WrittenNumbers]) -> Mark | None:
    marks = {column.proven_mark for column in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def _is_measurement(column: WrittenNumbers) -> bool:
    """Not text, nor a survey's ticked choices, such as 1,4."""
    pairs = [_CHOICES.fullmatch(cell.strip()) for cell in column.cells if "," in cell]
    ticked = bool(pairs) and all(pair and int(pair[1]) < int(pair[2]) for pair in pairs)
    return not ticked and not column.where(lambda form: form.kind is Kind.WORDS).any()
