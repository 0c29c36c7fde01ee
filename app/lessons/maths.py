"""LaTeX as MathML. The converter lets HTML, links and styles through, so its tree is written out here."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from polyplay.app.lessons import limits
from polyplay.core import Refusal

# A macro can double its own size at each step.
_MACRO = re.compile(r"\\((re)?new(command|environment)|providecommand|[gex]?def|let|Declare\w+)(?![a-zA-Z])")
_ATTRIBUTES = re.compile(
    r"display(style)?|math(variant|size|color|background)|scriptlevel|accent(under)?|stretchy|fence|form"
    r"|separator|m(in|ax)size|[lr]space|movablelimits|largeop|linethickness|linebreak|notation|width|height"
    r"|depth|voffset|(column|row)(align|lines|spacing|span)"
)
_PRIMES = ("′", "″", "‴", "⁗")


@lru_cache(maxsize=2048)
def mathml(latex: str, block: bool) -> Markup:
    if len(latex) > limits.FORMULA_LENGTH:
        raise Refusal(f"This formula is longer than {limits.FORMULA_LENGTH:,} characters. Split it.")
    if macro := _MACRO.search(latex):
        raise Refusal(f"A formula cannot use {macro[0]}. Write out what it stands for.")
    braces = re.sub(r"\\.", "", latex)
    try:
        tree = convert_to_element(latex, display="block" if block else "inline")
    except Exception:  # The converter's errors share no base class.
        tree = None
    if tree is None or braces.count("{") != braces.count("}"):
        raise Refusal(
            f"The formula “{latex.strip()[:60]}” cannot be read. Check its braces, "
            "or write \\$ if you meant a dollar sign."
        )
    return _written(tree)


def _written(element: Element) -> Markup:
    if element.tag == "mi" and re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
        raise Refusal(f"{element.text} is not a LaTeX command that polyplay knows. Check its spelling.")
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.attrib.items()
        if _ATTRIBUTES.fullmatch(name)
    )
    tag = element.tag if re.fullmatch("m[a-z]+|none", element.tag) else "mrow"
    # A prime is small and raised already. Chromium would shrink and raise it again.
    if tag == "msup" and html.unescape(element[-1].text or "") in _PRIMES:
        tag = "mrow"
    inside = html.unescape(element.text or "") + Markup().join(map(_written, element))
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inside)
