"""Built files on disk, gzipped, under a key that changes whenever anything that shapes them does.

The server reads this before it has imported numpy, Bokeh or Panel, so keep its imports light.
"""

import contextlib
import gc
import gzip
import hashlib
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

import polyplay.app

_LIBRARIES = (
    "babel",
    "bokeh",
    "jinja2",
    "latex2mathml",
    "markdown-it-py",
    "mdit-py-plugins",
    "numpy",
    "panel",
)
_KEPT_FOR = 14 * 24 * 3600


@cache
def fingerprint() -> str:
    digest = hashlib.sha256(repr([sys.version, *map(version, _LIBRARIES)]).encode())
    root = Path(polyplay.app.__file__).parents[1]
    for package in ("app", "core", "datasets"):
        for path in sorted((root / package).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def _folder() -> Path:
    root = os.environ.get("POLYPLAY_CACHE") or platformdirs.user_cache_dir("polyplay")
    return Path(root, f"built-{fingerprint()}")


def read(name: str) -> bytes | None:
    """The gzipped file, if it has been built."""
    try:
        return (_folder() / f"{name}.gz").read_bytes()
    except OSError:
        return None


def compress(name: str, content: bytes) -> bytes:
    """The engine's parts and the packs are compressed already, so gzip is only wrapped round them."""
    return gzip.compress(content, 0 if name.endswith(".bin") else 9, mtime=0)


def compressed(name: str, build: Callable[[], bytes]) -> bytes:
    """The gzipped file, built now if need be. An unwritable cache only costs time."""
    if (content := read(name)) is None:
        content = compress(name, build())
        path = _folder() / f"{name}.gz"
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(uuid.uuid4().hex)
            draft.write_bytes(content)
            draft.replace(path)
    return content


def text(name: str, build: Callable[[], str]) -> str:
    return gzip.decompress(compressed(name, lambda: build().encode())).decode()


def collect_seldom() -> None:
    """For a process that builds. Frames are millions of small objects with no cycles to find among them."""
    gc.set_threshold(1_000_000)


def prune() -> None:
    """Remove what other versions built more than two weeks ago."""
    for folder in _folder().parent.glob("built-" + "[0-9a-f]" * 12):
        with contextlib.suppress(OSError):
            if folder != _folder() and time.time() - folder.stat().st_mtime > _KEPT_FOR:
                shutil.rmtree(folder)
