"""What a page can ask of the engine, and the answers. A Web Worker and a Panel component both hold one.

The page owns the state and the user's files. A session only caches them, and answers `missing` for what it
lacks, so it can be replaced at any moment. app/frontend/src/model/engine.ts is the other end.
"""

import base64
import logging
from collections.abc import Callable, Generator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from polyplay.app import text
from polyplay.app.engine import encoding, packs
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.standard import OWN
from polyplay.app.engine.widget import Settings, Widget
from polyplay.core import Refusal
from polyplay.core.messages import say
from polyplay.datasets import Dataset, limits

if TYPE_CHECKING:
    from polyplay.app.engine.preview import OpenedFile

Message = dict[str, Any]
Steps = Generator[float, None, Message]

LINK_ROWS = 500
"""The most rows that a link may carry."""
_KEPT_UPLOADS = 8
_KEPT_ROWS = 2 * limits.MAX_ROWS

_log = logging.getLogger(__name__)


class _Missing(Exception):
    pass


class _BadDial(Refusal):
    """The page puts this dial back to its default, and keeps the others."""

    def __init__(self, dial: str, refusal: Refusal) -> None:
        super().__init__(str(refusal))
        self.dial = dial


class Session:
    def __init__(self, load_widget: Callable[[str], Widget]) -> None:
        self._load_widget = load_widget
        self._file: tuple[str, OpenedFile] | None = None
        self.uploads: dict[str, Scene] = {}
        """The user's own rows, by fingerprint, the newest last."""

    def answer(self, message: Message) -> Message:
        return packs.finish(self.steps(message))

    def steps(self, message: Message) -> Steps:
        """The same, pausing with the share done wherever the host may turn to a more urgent question."""
        try:
            if message["ask"] == "pack":
                return (yield from self._pack(message))
            return self._answers[message["ask"]](message)
        except _Missing as missing:
            return {"missing": str(missing)}
        except Refusal as refusal:
            return {"refusal": text.closed_up(str(refusal)), "dial": getattr(refusal, "dial", None)}
        except MemoryError:
            return {
                "refusal": say("There is not enough memory for that. Try fewer rows, or close other tabs.")
            }
        except Exception:
            # The page is waiting, and must not wait for ever.
            _log.exception("Could not answer %r", message.get("ask"))
            return {"refusal": say("polyplay could not work that out. Its log has the details.")}

    def keep(self, data: Dataset) -> str:
        """Hold these rows, and give the value of the `upload` dial that names them."""
        key = encoding.fingerprint(data)
        known = self.uploads.pop(key, None)
        self.uploads[key] = known if known and known.data.title == data.title else Scene(data)
        while len(self.uploads) > _KEPT_UPLOADS or self._rows_held() > _KEPT_ROWS:
            del self.uploads[next(iter(self.uploads))]
        return key

    def scene(self, key: str) -> Scene | None:
        """The rows that this value of the `upload` dial names, if they are at hand."""
        return self.uploads.get(key)

    def _rows_held(self) -> int:
        return sum(len(scene.data) for scene in self.uploads.values())

    @cached_property
    def _answers(self) -> dict[str, Callable[[Message], Message]]:
        return {
            "ping": self._ping,
            "check": self._check,
            "frame": self._frame,
            "code": self._code,
            "rows": self._rows,
            "open": self._open_file,
            "preview": lambda message: self._opened(message).preview(message["choices"]),
            "choose": self._choose,
            "forget": self._forget,
        }

    def _check(self, message: Message) -> Message:
        """Nothing, if this state can be shown."""
        self._scene(message)
        return {}

    def _ping(self, message: Message) -> Message:
        """With `reader`, someone is choosing a file, which is time enough to load what will read it."""
        if message.get("reader"):
            from polyplay.app.engine.preview import OpenedFile

            OpenedFile("", b"x,y\n1,2\n2,3\n3,5\n").preview({})
        return {}

    def _frame(self, message: Message) -> Message:
        """The one frame on screen, after a gesture if there was one."""
        widget, settings, scene = self._scene(message)
        changes = {}
        if message.get("gesture"):
            gesture = Gesture(**message["gesture"])
            changes = widget.call(widget.gestures[gesture.target], settings, scene, gesture=gesture)
        state = message["state"] | changes
        content = packs.finish(packs.build(widget, state, self._own(settings)))
        return {"pins": state, "pack": content, "changes": changes}

    def _pack(self, message: Message) -> Steps:
        widget, settings, _ = self._scene(message)
        pins = widget.pins(message["state"])
        content = yield from packs.build(widget, pins, self._own(settings))
        # The page knows the pack by its own spelling of the values.
        return {"pins": {name: message["state"][name] for name in pins}, "pack": packs.compress(content)}

    def _code(self, message: Message) -> Message:
        from polyplay.app import families

        fits = self._fits(message)
        fit, data = fits[min(message["fit"], len(fits) - 1)]
        chosen = fit, data.in_english
        return {
            "fits": [families.caption(fit) for fit, _ in fits],
            "equation": families.equation(fit, data),
            "python": families.python_script(*chosen),
            "r": families.r_script(*chosen),
            "file": families.rows_file(*chosen),
        }

    def _rows(self, message: Message) -> Message:
        from polyplay.app import families

        fit, data = self._fits(message)[message["fit"]]
        return {"csv": families.rows_csv(fit, data.in_english)}

    def _open_file(self, message: Message) -> Message:
        # The reader is slow to load, and most visitors bring no file.
        from polyplay.app.engine.preview import OpenedFile

        self._file = message["file"], OpenedFile(message["name"], base64.b64decode(message["content"]))
        return {}

    def _choose(self, message: Message) -> Message:
        if "encoded" in message:
            data = encoding.decode(message["encoded"])
        else:
            data = self._opened(message).dataset(message["choices"])
        encoded = encoding.encode(data) if len(data) <= LINK_ROWS else None
        return {"key": self.keep(data), "title": data.title, "encoded": encoded}

    def _forget(self, message: Message) -> Message:
        self._file = None
        for key in message["keys"]:
            self.uploads.pop(key, None)
        return {}

    def _opened(self, message: Message) -> "OpenedFile":
        if self._file is None or self._file[0] != message["file"]:
            raise _Missing("file")
        return self._file[1]

    def _fits(self, message: Message) -> list[tuple[Any, Dataset]]:
        widget, settings, scene = self._scene(message)
        assert widget.fits is not None
        return list(widget.call(widget.fits, settings, scene))

    def _own(self, settings: Settings) -> Scene | None:
        if settings.get("data") != OWN:
            return None
        if (scene := self.scene(settings["upload"])) is None:
            raise _Missing("upload")
        return scene

    def _scene(self, message: Message) -> tuple[Widget, Settings, Scene]:
        widget = self._load_widget(message["view"])
        for name, given in message["state"].items():
            try:
                widget.dial(name).read(given)
            except Refusal as refusal:
                raise _BadDial(name, refusal) from None
        settings = widget.read(message["state"])
        try:
            return widget, settings, widget.scene(settings, self._own(settings))
        except Refusal as refusal:
            raise _BadDial("edits", refusal) from None
