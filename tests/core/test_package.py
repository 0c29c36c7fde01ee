"""The import rule, the public names and the examples in the docs."""

import ast
import doctest
import re
import sys
from importlib.util import resolve_name
from pathlib import Path

from polyplay import core

ROOT = Path(__file__).parents[2]


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(["polyplay", *path.relative_to(ROOT).parent.parts])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def test_core_imports_only_numpy_and_the_standard_library():
    outside = {name.split(".")[0] for name in imports_of("core") if not name.startswith("polyplay.core.")}
    assert outside - sys.stdlib_module_names == {"numpy"}


def test_datasets_never_imports_the_app():
    assert not [
        name for name in imports_of("datasets") if re.match(r"(polyplay\.app|panel|bokeh|param)\b", name)
    ]


def test_the_library_page_names_everything_public():
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert [name for name in core.__all__ if not re.search(rf"\b{name}\b", page)] == []


def test_the_library_pages_examples_run():
    blocks = re.findall(
        r"```pycon\n(.*?)```", (ROOT / "docs/library.md").read_text(encoding="utf-8"), re.DOTALL
    )
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "library.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed
