"""polyplay built from a clean copy of its source, and installed outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from serving import BIN, ROOT, Server, free_port, get

UV = BIN / "uv"
PACKAGES = ("app/", "core/", "datasets/")
BUILD_ONLY = ("app/frontend/src/", "app/frontend/build.js", "app/frontend/slim-bokeh.js")
LISTING = """
import json
from polyplay.app.site import runtime
print(json.dumps({path: len(build()) for path, build in runtime.files().items()}))
"""


@pytest.fixture(scope="module")
def tracked():
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    return [name for name in names.splitlines() if (ROOT / name).is_file()]


@pytest.fixture
def source(tracked, tmp_path):
    for name in tracked:
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    return tmp_path / "source"


@pytest.fixture(autouse=True)
def outside_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def building():
    """An environment whose cache has Pyodide's libraries, which installing this checkout compiled."""
    is_ours = os.environ["POLYPLAY_CACHE"].startswith(str(ROOT / ".pytest_cache"))
    return os.environ | {"POLYPLAY_CACHE": ""} if is_ours else dict(os.environ)


def assert_complete(shipped, tracked):
    wanted = {name for name in tracked if name.startswith(PACKAGES) and not name.startswith(BUILD_ONLY)}
    dist = ROOT / "app/frontend/dist"
    wanted |= {path.relative_to(ROOT).as_posix() for path in dist.rglob("*") if path.is_file()}
    assert "app/frontend/dist/runtime/wasm.bin" in wanted
    assert shipped == wanted


def test_a_wheel_built_from_the_sdist_holds_everything(source, tracked, tmp_path, building):
    subprocess.run([UV, "build", "-q", "-o", tmp_path], cwd=source, env=building, check=True)
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert_complete({name.removeprefix("polyplay/") for name in names if ".dist-info" not in name}, tracked)


def test_an_install_from_a_git_url_serves_the_site_and_the_panel_app(source, tracked, tmp_path, building):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *words], cwd=source, check=True)
    home = tmp_path / "environment"
    subprocess.run([UV, "venv", "-q", "--python", sys.executable, home], check=True)
    install = [UV, "pip", "install", "-q", "--constraint", ROOT / "constraints.txt", f"git+{source.as_uri()}"]
    subprocess.run(install, env=building | {"VIRTUAL_ENV": str(home)}, check=True)
    shutil.rmtree(source)
    (package,) = home.glob("lib/*/site-packages/polyplay")
    files = {path.relative_to(package).as_posix() for path in package.rglob("*") if path.is_file()}
    assert_complete(files, tracked)

    sizes = json.loads(subprocess.check_output([home / "bin/python", "-c", LISTING], cwd=tmp_path))
    port = free_port()
    with Server([home / "bin/polyplay", "--port", port, "--no-browser"], port, "/health") as site:
        assert "0.9620" in get(site.url + "/playground")[2].decode()
        for path in (path for path in sizes if not path.endswith(".js")):
            status, _, body = get(f"{site.url}/{path}")
            assert (path, status, len(body)) == (path, 200, sizes[path])
    port = free_port()
    command = [home / "bin/panel", "serve", package / "app", "--port", port, "--address", "127.0.0.1"]
    with Server(command, port, "/app/metadata", quiet=True) as panel:
        status, _, body = get(panel.url + "/app?view=playground")
        # Bokeh serves an empty page under this title when the app has raised an error.
        assert status == 200 and b"<title>Bokeh Application" not in body


def test_make_recovers_from_a_venv_that_failed_halfway(source):
    (source / ".venv/bin").mkdir(parents=True)
    (source / ".venv/bin/python").symlink_to(sys.executable)
    plan = subprocess.check_output(["make", "--dry-run", "run"], cwd=source, text=True)
    assert plan.index("-m venv --clear") < plan.index("pip install")


def test_make_builds_again_only_when_the_front_end_changes(source):
    (source / ".venv/bin").mkdir(parents=True)
    for name in ("bin/python", "bin/pip", ".installed"):
        (source / ".venv" / name).touch()

    def is_stale():
        return subprocess.run(["make", "--question", ".venv/.installed"], cwd=source).returncode == 1

    later = (source / ".venv/.installed").stat().st_mtime + 5
    os.utime(source / "core/solver.py", (later, later))
    assert not is_stale()
    os.utime(source / "app/frontend/src/worker/worker.ts", (later, later))
    assert is_stale()


def test_the_notices_name_everything_that_pages_carry():
    from polyplay.app.site import runtime

    titles = " ".join(re.findall("^==== (.*) ====$", runtime.notices(), re.MULTILINE)).lower()
    wheels = re.findall(r"^([\w-]+)==", (ROOT / "tools/wheels.txt").read_text(), re.MULTILINE)
    bundled = json.loads((ROOT / "package.json").read_text())["dependencies"].keys() - {
        "esbuild",
        "@bokeh/bokehjs",
    }
    for name in [*(name.replace("-", "_") for name in wheels), *bundled, "bokehjs", "cpython", "inter "]:
        assert name in titles


def test_the_lock_pins_by_hash_and_names_no_registry():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert all("integrity" in entry and "resolved" not in entry for name, entry in packages.items() if name)
