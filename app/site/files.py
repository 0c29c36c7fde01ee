"""Pages as static files side by side, which work from any folder or host. Each is built when asked for."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from markupsafe import Markup

from polyplay.app import languages, widgets
from polyplay.app.engine.widget import State
from polyplay.app.frontend import assets
from polyplay.app.frontend.placement import Placement, place
from polyplay.app.frontend.spec import widget_html, widget_spec
from polyplay.app.languages import catalogue
from polyplay.app.site import cache, prebuilt, runtime
from polyplay.app.site.page import Link, Page, Version, page_html, site_script, template

Files = dict[str, Callable[[], bytes]]
"""How to build each file, by its path."""

_LOAD_SCRIPT = 'document.head.appendChild(document.createElement("script")).src="{}";'


def shared_files() -> Files:
    """What every page needs beside it: scripts and the engine. A site has them once for all its languages."""
    scripts: Files = {
        _asset("font"): lambda: assets.font_script().encode(),
        _asset("site"): lambda: assets.script("site").encode(),
        _asset("bokeh"): lambda: assets.script("bokeh").encode(),
    }
    return ({} if languages.current().root else scripts) | runtime.files()


def page_files(path: str, placements: Sequence[Placement], page: Callable[[], Page]) -> Files:
    """A page, its widgets' specs, and their packs. The page alone is enough to show them, still."""
    specs = _asset(_specs_name(placements))
    scripts: Files = {
        _asset(prebuilt.pack_name(placement, pins)): partial(_pack_script, placement, pins)
        for placement in placements
        for pins in prebuilt.reachable(placement)
    }
    return {
        path: lambda: _static_html(path, page(), specs).encode(),
        specs: partial(_specs_script, placements),
        **scripts,
    }


def widget_files(names: Sequence[str], contents: Sequence[Link] = (), site_title: str = "") -> Files:
    """A page for each of these widgets alone, with all that they need."""
    files = shared_files()
    for name in names:
        placement = place(name)
        page = partial(widget_page, placement, names, contents, site_title=site_title)
        files |= page_files(f"{name}.html", [placement], page)
    return files


def widget_page(
    placement: Placement,
    names: Sequence[str],
    contents: Sequence[Link],
    url_of: Callable[[str], str] = "{}.html".format,
    on_device: bool = True,
    site_title: str = "",
) -> Page:
    name, index = placement.widget.name, names.index(placement.widget.name)
    previous, following = (
        _link(names[at], url_of(names[at])) if 0 <= at < len(names) else None for at in (index - 1, index + 1)
    )
    body = widget_html(placement, level=1, on_device=on_device)
    urls = {name: url_of(name)}
    return Page(placement.title, body, [placement], contents, previous, following, urls, site_title)


def forwarding_files(pages: Iterable[str], chapters: dict[str, str]) -> Files:
    """For hosts that serve `/sweep` and `/app?view=sweep` only as folders. `chapters` maps keys to pages."""
    pages = [page.removesuffix(".html") for page in pages]
    routes = {"view": {name: name for name in pages if name in widgets.NAMES}, "chapter": chapters}

    def forward(page: str, routes: object = None) -> bytes:
        return template("forward.html").render(page=page, routes=routes or {}).encode()

    return {
        **{f"{page}/index.html": partial(forward, page) for page in pages if page != "index"},
        "app/index.html": partial(forward, "index", routes),
    }


def _static_html(path: str, page: Page, specs: str) -> str:
    root = languages.current().root
    scripts = [("defer", specs), ("defer", root + _asset("site")), ("async", root + _asset("font"))]
    head = Markup("\n").join(Markup('<script {} src="{}"></script>').format(*script) for script in scripts)
    return page_html(page, head, Markup(), versions=_versions(path))


def _specs_name(placements: Sequence[Placement]) -> str:
    about = [
        (each.id, each.title, each.start, each.hide, each.veil, each.upload, each.own and each.own.data.title)
        for each in placements
    ]
    packs = [prebuilt.pack_name(each, pins) for each in placements for pins in prebuilt.reachable(each)]
    return "widgets-" + hashlib.sha256(repr((about, packs, runtime.config())).encode()).hexdigest()[:10]


def _specs_script(placements: Sequence[Placement]) -> bytes:
    specs = [widget_spec(each, _packs(each, first=each is placements[0])) for each in placements]
    # Asked for only now, Bokeh leaves the line to the scripts that make the dials work on the still charts.
    bokeh = _LOAD_SCRIPT.format(languages.current().root + _asset("bokeh")) if placements else ""
    return (bokeh + site_script(specs, runtime.config())).encode()


def _versions(path: str) -> list[Version]:
    here = languages.current()
    return [
        Version(code, catalogue.name(code), here.root + here.folder_of(code) + path) for code in here.site
    ]


def _packs(placement: Placement, first: bool) -> list[dict[str, object]]:
    """The page's first dial has its frames in the spec, which saves a round trip."""
    packs: list[dict[str, object]] = [
        {"pins": pins, "src": _asset(prebuilt.pack_name(placement, pins))}
        for pins in prebuilt.reachable(placement)
    ]
    if first:
        pins = prebuilt.first_dial(placement)
        packs.insert(0, {"pins": pins, "content": prebuilt.packed(placement, pins)})
    return packs


def _link(name: str, url: str) -> Link:
    widget = widgets.load(name)
    offers = widget.dials["data"].spellings if "data" in widget.dials else []
    return Link(widget.title, url, offers=offers)


def _asset(name: str) -> str:
    return f"assets/{cache.fingerprint()}-{name}.js"


def _pack_script(placement: Placement, pins: State) -> bytes:
    return f'document.currentScript.deliver("{prebuilt.packed(placement, pins)}")'.encode()
