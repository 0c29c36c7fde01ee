"""A whole page round its widgets: the masthead, the links to other pages, and the Share panel."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from polyplay.app import languages
from polyplay.app.engine.session import LINK_ROWS
from polyplay.app.frontend import assets, templating
from polyplay.app.frontend.placement import Placement
from polyplay.app.frontend.words import browser_words
from polyplay.core.messages import say, say_unfilled


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    short: str = ""
    number: int | None = None
    offers: Sequence[str] = ()
    """The data that its widget offers. Edits that were made on one of these go along."""
    presentable: bool = True
    """Whether a presentation can go on to it."""


@dataclass(frozen=True)
class Page:
    title: str
    body: Markup
    placements: Sequence[Placement]
    contents: Sequence[Link] = ()
    previous: Link | None = None
    next: Link | None = None
    widget_urls: Mapping[str, str] = field(default_factory=dict)
    """By id, the page on which a widget stands alone with the same start. Share links lead there."""
    site_title: str = ""
    is_deck: bool = False
    """Its widgets, links and questions are the steps of a presentation."""


@dataclass(frozen=True)
class Version:
    """The same page in one of the site's languages."""

    code: str
    name: str
    url: str


def page_html(
    page: Page, head: Markup, tail: Markup, page_keys: Sequence[str] = (), versions: Sequence[Version] = ()
) -> str:
    """The host puts its scripts and font in `head` and `tail`. `page_keys` name the page in its address."""
    config = {
        "widgets": [{"id": each.id, "url": page.widget_urls.get(each.id)} for each in page.placements],
        "words": _words(),
        "pageKeys": page_keys,
    }
    styles = Markup(assets.styles("page", "lesson", "present"))
    return template("page.html").render(
        page=page, config=config, styles=styles, head=head, tail=tail, link_rows=LINK_ROWS, versions=versions
    )


def site_script(specs: Sequence[Any], runtime: Any) -> str:
    """What the bundle `site` must be given before it runs."""
    written = json.dumps({"specs": specs, "runtime": runtime}, separators=(",", ":"))
    return f"globalThis.polyplaySite={written}"


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def _words() -> dict[str, str]:
    return {
        "badValue": say_unfilled("{name} cannot be “{value}”, so it is at its default."),
        "cannotHide": say_unfilled(
            "There is no dial or readout called “{name}” to hide. Choose from {choices}."
        ),
        "needsTwo": say("This needs two predictors, and your data has one, so you see the lesson’s data."),
        "noSuchPage": say_unfilled("There is no {name} “{value}”, so this is the start of the lesson."),
        "unknownRows": say("This link does not say which file its edits were made on, so they are left out."),
        "ownPutAside": say(
            "The text is about this data, so it has taken the place of yours. Undo brings yours back."
        ),
        "editsPutAside": say("The text is about the data as it came. Undo brings your edits back."),
        "veil": say("Validation rows, until Reveal"),
        "undo": say("Undo"),
        "showAll": say("Show all dials and readouts"),
        "predicted": say("As you predicted."),
        "right": say("That is right."),
        "wrong": say("Not quite."),
        "chooseFirst": say("Choose an answer first."),
        "typeFirst": say("Type a number first."),
        "step": say_unfilled("Step {step} of {steps}"),
    }


@cache
def _environment() -> jinja2.Environment:
    environment = templating.environment(
        "polyplay.app.site",
        edition=languages.current,
        browser_words=browser_words,
        menu_script=lambda: assets.script_tag(assets.script("languages")),
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
