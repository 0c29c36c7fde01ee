"""Numbers and words as a reader sees them. Every figure on a page passes through here."""

import math
import re
from collections.abc import Sequence

from polyplay.core import messages
from polyplay.core.messages import say
from polyplay.core.terms import superscript as superscript

UNDEFINED = say("undefined")
# Past this, digits in full are too long to read and more than a fit can vouch for.
_LONGEST = 1e9


def scientific(value: float, digits: int = 3) -> str:
    mantissa, power = f"{_off_the_half(value, abs(value) / 10**digits):.{digits - 1}e}".split("e")
    return f"{_marked(mantissa)} × 10{superscript(int(power))}"


def fixed(value: float | None, places: int = 2, grouped: bool = True) -> str:
    """A set number of decimal places: −43,736.00."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if abs(value) >= _LONGEST:
        return scientific(value)
    return _marked(f"{_off_the_half(value, 10.0**-places):z{',' * grouped}.{places}f}")


def significant(value: float | None, digits: int = 4) -> str:
    """At least this many significant digits, whatever the size."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    if not 1e-4 <= abs(value) < _LONGEST:
        return scientific(value, digits)
    return fixed(value, max(0, digits - 1 - math.floor(math.log10(abs(value)))))


def plain(value: float, grouped: bool = True) -> str:
    """A value that someone measured or chose, with no padding: 0.000001, 131, 16.1."""
    if value and not 1e-6 <= abs(value) < 1e15:
        return scientific(value, 4)
    places = max(0, 11 - math.floor(math.log10(abs(value)))) if value else 0
    digits = f"{value:z{',' * grouped}.{places}f}"
    return _marked(digits.rstrip("0").rstrip(".") if places else digits)


def score(value: float | None, places: int = 4) -> str:
    """R². Far below zero, two places say enough."""
    return fixed(value, 2 if value is not None and value <= -10 else places)


def with_unit(number: str, unit: str) -> str:
    """A unit that starts with a digit, such as 10⁸ m³, must not read as a second number."""
    return f"{number}{' × ' if unit[0].isdigit() else ' '}{unit}" if unit else number


def percent(share: float, places: int = 1) -> str:
    return fixed(100 * share, places) + messages.number("%")


def count(number: int, singular: str, plural: str = "") -> str:
    """For the command line, which is in English. What a student reads takes `say_count`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listing(words: Sequence[str], joiner: str = "and") -> str:
    """a, b and c. The joiner is "and" or "or", and is shown as the language's own word."""
    language = messages.language()
    last = {"and": language.before_and, "or": language.before_or}[joiner]
    return "".join(words) if len(words) < 2 else _comma(words).join(words[:-1]) + last + words[-1]


def english_listing(words: Sequence[str], joiner: str = "and") -> str:
    """For messages to authors and programmers, which stay in English."""
    return "".join(words) if len(words) < 2 else f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def series(words: Sequence[str]) -> str:
    """a, b, c."""
    return _comma(words).join(words)


def sentence_gap() -> str:
    """A space, except where punctuation brings its own, as in Chinese."""
    return " " if messages.language().comma.endswith(" ") else ""


def closed_up(sentences: str) -> str:
    """Without the spaces that joining them has left after a full-width stop."""
    return sentences.replace("。 ", "。")


def to_places(value: float, places: int) -> str:
    """Like `fixed`, for a number of places that follows the data's unit and may be any size."""
    if places > 8:
        return scientific(value) if abs(value) >= 10.0**-places / 2 else "0"
    return fixed(value, max(places, 0))


def share(fraction: float) -> str:
    """A share of the whole, which never rounds up to all of it."""
    if 0.9995 <= fraction < 1 - 1e-12:
        return say("more than {share}", share=percent(0.999))
    return percent(fraction)


def _off_the_half(value: float, last_place: float) -> float:
    """A half rounds away from zero, even where a machine's last bits have left it just short."""
    return value + math.copysign(min(1e-12 * abs(value), 1e-4 * last_place), value)


def _marked(written: str) -> str:
    return messages.number(written).replace("-", "−")


def _comma(words: Sequence[str]) -> str:
    """Beside a decimal comma, another comma would run two numbers together."""
    language = messages.language()
    has_decimal_comma = language.decimal == "," and any(re.search(r"\d,\d", word) for word in words)
    return "; " if has_decimal_comma else language.comma
