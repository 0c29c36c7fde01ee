import io
import threading

import pytest

from polyplay.app.commands import progress


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty, self.written = lambda: is_terminal, threading.Event()

    def write(self, text):
        self.written.set()
        return super().write(text)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_the_line_and_notes_follow_it(monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr("sys.stderr", screen := Screen(is_terminal))
    with progress.Progress("Reading") as line:
        line.note("A row was skipped.")
        assert not is_terminal or screen.written.wait(60)
    shown, _, last = screen.getvalue().rpartition("\r")
    assert ("Reading [00:" in shown, last) == (is_terminal, "Note: A row was skipped.\n")
