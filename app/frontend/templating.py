"""The Jinja environment of every package's templates. Every value is escaped, translations too."""

from typing import Any

import jinja2
from markupsafe import Markup, escape

from polyplay.app import text
from polyplay.core.messages import language, say, say_count, say_unfilled


def rich(sentence: str, **values: object) -> Markup:
    """`rich(say_unfilled("Run {command}."), command=code("ls"))`. Only a value can be markup."""
    return escape(sentence).format(**values)


def code(words: str) -> Markup:
    return Markup("<code>{}</code>").format(words)


def environment(package: str, **globals: Any) -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader(package), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    made.globals.update(say=say, say_count=say_count, say_unfilled=say_unfilled, language=language)
    made.globals.update(rich=rich, code=code, gap=text.sentence_gap(), **globals)
    return made
