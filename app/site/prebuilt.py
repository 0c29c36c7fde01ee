"""The packs that a page carries, so that its dials need no engine."""

import hashlib
import itertools
import re

from polyplay.app import languages, widgets
from polyplay.app.engine import packs
from polyplay.app.engine.standard import OWN
from polyplay.app.engine.widget import State
from polyplay.app.frontend.placement import Placement
from polyplay.app.site import cache


def reachable(placement: Placement) -> list[dict[str, str]]:
    """The pins of every pack that the visible controls can lead to. The first is the one that it opens on."""
    widget, start = placement.widget, placement.start
    opening = widget.pins(start)
    choices = {}
    for name, dial in widget.dials.items():
        if dial.paged and name != "upload":
            offered = [*dial.spellings, *[OWN] * (name == "data" and placement.own is not None)]
            choices[name] = [start[name], *([] if name in placement.hide else offered)]
    # Work done by hand stays with the opening rows, until its own control puts it aside.
    by_hand = [name for name in opening if not widget.dials[name].paged]
    found = [
        {name: value for name, value in opening.items() if name not in put_aside}
        for count in range(len(by_hand) + 1)
        for put_aside in itertools.combinations(by_hand, count)
    ]
    for values in itertools.product(*choices.values()):
        state = dict(zip(choices, values, strict=True))
        if state.get("data") == OWN:
            state["upload"] = placement.upload
        if (pins := widget.pins(state)) not in found:
            found.append(pins)
    return found


def first_dial(placement: Placement) -> dict[str, str]:
    """The pins of a small pack to open on, in which only the first slider turns."""
    dials = placement.widget.dials
    free = [name for name, dial in dials.items() if dial.control == "slider" and name not in placement.hide]
    pinned = {name: value for name, value in placement.start.items() if name not in free[:1]}
    return pinned | placement.widget.pins(placement.start)


def pack_name(placement: Placement, pins: State) -> str:
    """The same for the same pack in the same language, wherever its widget is placed."""
    own = placement.own.data if placement.own and pins.get("data") == OWN else None
    about = own and (own.title, own.credit, own.dropped, own.notes)
    digest = hashlib.sha256(repr((sorted(pins.items()), about, languages.current().words_key)).encode())
    return f"{placement.widget.name}-{digest.hexdigest()[:10]}"


def is_quick_pack(path: str) -> bool:
    """Whether this file of a site is a pack, of a widget that has no long job to share with the pages."""
    found = re.search(r"-(\w+)-[0-9a-f]{10}\.js$", path)
    return bool(found and found[1] in widgets.NAMES and not widgets.load(found[1]).slow)


def packed(placement: Placement, pins: State) -> str:
    """Packs of bundled data are cached on disk. An author's own rows are left nowhere but in the result."""
    if pins.get("data") == OWN:
        # Kept in memory with the rows, so that a lesson whose prose has changed is soon built again.
        memory, name = placement.own.memory if placement.own else {}, pack_name(placement, pins)
        if name not in memory:
            memory[name] = packs.pack(placement.widget, pins, placement.own)
        return str(memory[name])
    return cache.text(f"packs/{pack_name(placement, pins)}.bin", lambda: packs.pack(placement.widget, pins))
