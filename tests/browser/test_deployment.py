"""deploy/nginx.conf in a real nginx, and polyplay installed outside the checkout."""

import getpass
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from driving import connected, drawn, readout, slide, tells_the_story
from playwright.sync_api import expect
from serving import BIN, ROOT, Server, free_port, get, polyplay_server


def nginx(folder, site, replicas):
    program = shutil.which("nginx") or pytest.skip("No nginx on PATH. Debian's package is nginx-light.")
    port, settings = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    (folder / "polyplay").symlink_to(site)
    for number, replica in enumerate(replicas, 1):
        settings = settings.replace(f"live-{number}:5006", f"127.0.0.1:{replica.port}")
    settings = settings.replace("listen 8080", f"listen 127.0.0.1:{port}").replace("/srv", str(folder))
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; user {getpass.getuser()}; events {{}}\n"
        f"http {{ types {{ text/html html; text/javascript js; }} access_log off; {scratch}\n{settings} }}"
    )
    return Server([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"], port, "/", "/polyplay")


def test_two_replicas_under_a_prefix_with_one_stopped_midway(site, visit, tmp_path):
    with (
        polyplay_server(prefix="/polyplay") as first,
        polyplay_server(prefix="/polyplay") as second,
        nginx(tmp_path, site, [first, second]) as front,
    ):
        assert get(front.url + "/sweep", **{"Accept-Encoding": "gzip"})[1]["Content-Encoding"] == "gzip"
        prebuilt = drawn(visit(front.url + "/playground"))
        assert (
            prebuilt.get_by_role("link", name="Open live").evaluate("link => link.href").startswith(front.url)
        )
        url = front.url + "/app?view=playground&data=crowd&seed={}"
        pages = [connected(visit(url.format(seed), calm=False)) for seed in (11, 12, 13)]
        squares = [readout(page, "Squared misses").inner_text() for page in pages]
        for page in pages:
            page.evaluate("window.sinceBeforeTheStop = true")
        first.stop()
        tells_the_story(prebuilt)
        prebuilt.wait_for_timeout(1000)
        for page, before in zip(pages, squares, strict=True):
            expect(readout(connected(page), "Squared misses")).to_have_text(before)
            page.get_by_label("Data").select_option("nile")
            slide(page, "Degree", 2)
            expect(page.locator(".x-title")).to_have_text("year")
        assert {page.evaluate("'sinceBeforeTheStop' in window") for page in pages} == {True, False}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_playground(source, visit, tmp_path):
    uv, copy = BIN / "uv", tmp_path / "copy"
    tracked = subprocess.check_output(
        ["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True
    ).split()
    shipped = [name for name in tracked if name.startswith(("app/", "core/", "datasets/"))]
    for name in [*shipped, "pyproject.toml", "README.md", "LICENSE"]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    if source == "wheel":
        subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path], cwd=copy, check=True)
        (wanted,) = tmp_path.glob("*.whl")
        assert {f"polyplay/{name}" for name in shipped} <= set(zipfile.ZipFile(wanted).namelist())
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
            subprocess.run([*git, *words], cwd=copy, check=True)
        wanted = f"git+{copy.as_uri()}"
    home = tmp_path / "environment"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, home], check=True)
    install = [uv, "pip", "install", "-q", "--constraint", ROOT / "constraints.txt", wanted]
    subprocess.run(install, env={**os.environ, "VIRTUAL_ENV": str(home)}, check=True)
    shutil.rmtree(copy)
    port = free_port()
    command = [home / "bin/polyplay", "--port", port, "--no-browser"]
    # One of the two starts from nothing, as a new user's does.
    fresh = {"POLYPLAY_CACHE": str(tmp_path / "cache")} if source == "wheel" else {}
    with Server(command, port, "/health", env=fresh) as installed:
        tells_the_story(drawn(visit(installed.url)).locator("#playground"))
        live = connected(visit(installed.url + "/app?view=playground&data=nile"))
        expect(live.locator(".x-title")).to_have_text("year")
