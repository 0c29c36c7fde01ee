"""A line that says what a slow command is doing. It shows only on a terminal, and only after a second."""

import sys
import threading
import time
from collections.abc import Callable
from typing import Self

_DELAY, _TICK = 1.0, 0.2


class Progress:
    """Set `step` as the work goes on, or give a function. A clock beside it runs through a long step."""

    def __init__(self, step: str | Callable[[], str]) -> None:
        self.step = step
        self._notes: list[str] = []
        self._began = time.monotonic()
        self._done = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._painter.join()
        for sentence in self._notes:
            print(f"Note: {sentence}", file=sys.stderr)

    def note(self, sentence: str) -> None:
        """For the user, once the line has been wiped."""
        self._notes.append(sentence)

    def _paint(self) -> None:
        if not sys.stderr.isatty() or self._done.wait(_DELAY):
            return
        from tqdm import tqdm

        def line() -> str:
            step = self.step() if callable(self.step) else self.step
            return f"{step} [{tqdm.format_interval(time.monotonic() - self._began)}]"

        with tqdm(desc=line(), bar_format="{desc}", leave=False) as bar:
            while not self._done.wait(_TICK):
                bar.set_description_str(line())
