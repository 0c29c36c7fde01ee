import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from polyplay.app.cli import main
from polyplay.app.commands import serve


@pytest.mark.parametrize(("words", "port"), [([], 5006), (["--port", "5010"], 5010), (["serve"], 5006)])
def test_serving_is_the_default(monkeypatch, words, port):
    ports = []
    monkeypatch.setattr(serve, "run", lambda args: ports.append(args.port))
    assert (main(words), ports) == (0, [port])


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"polyplay {version('polyplay')}\n"


@pytest.mark.parametrize("command", [[], ["fit"], ["homework"]])
def test_help_has_examples(capsys, command):
    assert main([*command, "--help"]) == 0
    assert "examples:\n  polyplay" in capsys.readouterr().out


def test_an_unknown_command_lists_the_real_ones(capsys):
    assert main(["fot"]) == 2
    assert "homework" in capsys.readouterr().err


def python(code, **environment):
    command = [sys.executable, "-c", f"import sys; from polyplay.app.cli import main; {code}"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_reading_the_options_imports_nothing_heavy():
    loaded = python("main(['serve', '--help']); print(*sys.modules)").stdout.split()
    assert "polyplay.app.commands.fit" in loaded
    assert not {"numpy", "pandas", "bokeh", "panel"} & set(loaded)


def test_a_bundled_fit_needs_neither_pandas_nor_a_unicode_console():
    done = python("main(['fit', 'people']); sys.exit('pandas' in sys.modules)", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert "0.9620" in done.stdout
