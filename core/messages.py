"""Whole sentences with placeholders, and numbers, in the reader's language. A process has one language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from gettext import c2py
from numbers import Real

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Language:
    """Plain data, so that it reaches a browser as JSON. app/languages makes one from a .po file and CLDR."""

    code: str = "en"
    sentences: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each English sentence, its translation in each plural form."""
    plural: str = "n != 1"
    """Which form suits n, in gettext's notation."""
    decimal: str = "."
    group: str = ","
    percent: str = "%"
    comma: str = ", "
    """Between the items of a list. The next two come before its last item."""
    before_and: str = " and "
    before_or: str = " or "
    months: Sequence[str] = _MONTHS
    day_month: str = "{day} {month}"
    month_year: str = "{month} {year}"
    day_month_year: str = "{day} {month} {year}"

    @cached_property
    def form(self) -> Callable[[int], int]:
        return c2py(self.plural)

    @cached_property
    def marks(self) -> dict[int, str]:
        """Those that are not as in English."""
        own = {".": self.decimal, ",": self.group, "%": self.percent}
        return {ord(english): mark for english, mark in own.items() if mark != english}


class _Marked:
    """A number that fills a placeholder in the language's own marks."""

    def __init__(self, value: Real) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        return number(format(self._value, spec))


_language = Language()


def _fill(sentence: str, values: dict[str, object]) -> str:
    for name, value in values.items():
        # Most values are text already, which is far quicker to tell.
        if type(value) is not str and isinstance(value, Real):
            values[name] = _Marked(value)
    return sentence.format_map(values)


def language() -> Language:
    return _language


def use(chosen: Language) -> None:
    """Call it before importing a widget, whose labels are translated as it is imported."""
    global _language
    _language = chosen


def say(sentence: str, /, **values: object) -> str:
    """`say("{name} does not vary.", name=name)`. The sentence is a literal, so that Babel can find it."""
    return _fill(say_unfilled(sentence), values)


def say_unfilled(sentence: str, /) -> str:
    """The translation with its placeholders still in it, for a page's script to fill."""
    return _language.sentences.get(sentence, (sentence,))[0]


def say_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which fills `{count}`."""
    forms = _language.sentences.get(one, ())
    form = _language.form(int(count)) if forms else 0
    sentence = forms[form] if 0 <= form < len(forms) else one if count == 1 else many
    return _fill(sentence, {"count": number(f"{count:,}"), **values})


def number(written: str) -> str:
    """A number that is written the English way, as −1,234.5 or 12.5%, in the language's own marks."""
    return written.translate(_language.marks) if _language.marks else written
