import base64
import gzip
import re
import subprocess
import sys

import psutil
import pytest
from serving import BIN, get, join_live, polyplay_server, until
from websockets.exceptions import InvalidStatus

from polyplay.app.cli import main


def listening(server):
    """Asked of the system, since a builder may end between being listed and being asked."""
    family = {server.process.pid, *(child.pid for child in psutil.Process(server.process.pid).children())}
    return [each for each in psutil.net_connections() if each.status == "LISTEN" and each.pid in family]


def live_process(server):
    return psutil.Process(next(each.pid for each in listening(server) if each.pid != server.process.pid))


def test_pages_are_compressed_and_can_be_cached(server):
    status, headers, body = get(server.url + "/playground", **{"Accept-Encoding": "gzip"})
    assert (status, headers["Content-Encoding"]) == (200, "gzip")
    assert gzip.decompress(body) == get(server.url + "/playground.html")[2]
    assert get(server.url + "/playground", **{"If-None-Match": headers["Etag"]})[0] == 304
    bokeh = re.search(r'async src="(.*?)"', gzip.decompress(body).decode())[1]
    _, headers, script = get(f"{server.url}/{bokeh}", **{"Accept-Encoding": "gzip"})
    assert "immutable" in headers["Cache-Control"]
    assert len(body) + len(script) < 1_000_000


@pytest.mark.parametrize("path", ["/nowhere", "/live/index.html", "/listing.json", "/static/nothing.js"])
def test_unknown_paths_get_a_plain_page(server, path):
    status, _, body = get(server.url + path)
    assert status == 404
    assert b"No such page" in body


def test_a_live_page_leaves_out_the_webgl_bundle(server):
    page = get(server.url + "/app")[2]
    assert b"/bokeh.min.js" in page and b"bokeh-gl" not in page


def test_it_listens_on_loopback_alone(server):
    get(server.url + "/app")
    sockets = listening(server)
    assert len(sockets) == 2
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_port_in_use_is_one_plain_message(server):
    done = subprocess.run([BIN / "polyplay", "--port", str(server.port)], capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert f"Port {server.port} is in use" in done.stderr


@pytest.mark.parametrize("options", [["--port", "70000"], ["--prefix", "a b"], ["--max-live", "-1"]])
def test_impossible_options_are_refused(options, capsys):
    assert main(["serve", *options]) == 2
    assert options[1] in capsys.readouterr().err


def test_a_stop_in_the_middle_of_building_is_quiet(tmp_path, capfd):
    with polyplay_server(env={"POLYPLAY_CACHE": str(tmp_path)}) as building:
        until(lambda: len(psutil.Process(building.process.pid).children()) > 2)
    assert (building.process.returncode, capfd.readouterr().err) == (0, "")


def test_the_front_starts_without_the_heavy_libraries():
    code = "import sys, polyplay.app.cli, polyplay.app.server.front; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "bokeh", "panel", "pandas"} & set(loaded)


def test_a_room_can_join_by_any_name_but_other_sites_cannot():
    with polyplay_server("--address", "0.0.0.0", prefix="/course") as room:
        for name in ("127.0.0.1", "localhost"):
            with join_live(f"http://{name}:{room.port}/course") as visitor:
                assert visitor.ask(ask="ping") == {"id": 1}
        with pytest.raises(InvalidStatus, match="403"), join_live(room.url, origin="http://localhost:1"):
            pass
        family = psutil.Process(room.process.pid).children()
    until(lambda: not any(child.is_running() and child.status() != "zombie" for child in family))


def test_past_the_limit_the_next_visitor_is_sent_to_the_prebuilt_widget():
    with polyplay_server("--max-live", "1") as small:
        with join_live(small.url):
            status, _, body = get(small.url + "/app?view=sweep&degree=4")
            assert status == 503
            assert b'href="/sweep?view=sweep&amp;degree=4"' in body
            assert get(small.url + "/sweep")[0] == 200
        until(lambda: get(small.url + "/app")[0] == 200)


def test_the_memory_of_an_empty_live_app_goes_back_to_the_system():
    with polyplay_server() as own:
        with join_live(own.url):
            used = live_process(own)
        until(lambda: not used.is_running())
        with join_live(own.url) as visitor:
            assert visitor.ask(ask="ping") == {"id": 1}


def test_a_live_process_that_dies_is_started_again():
    with polyplay_server() as own:
        get(own.url + "/app")
        live_process(own).kill()
        until(lambda: get(own.url + "/app/metadata")[0] == 200)
        with join_live(own.url) as visitor:
            assert visitor.ask(ask="ping") == {"id": 1}


def test_a_socket_that_reaches_another_replica_than_its_page_names_no_other_host(server):
    with polyplay_server() as other, join_live(other.url, page_from=server.url) as visitor:
        assert visitor.ask(ask="ping") == {"id": 1}
        assert re.findall(r"https?://[\w.]+", str(visitor.document)) == []


def test_a_link_that_names_its_session_does_not_share_an_upload(server):
    named = "&bokeh-session-id=" + "a" * 44
    own = {"ask": "frame", "view": "playground", "state": {"data": "own"}}
    with join_live(server.url, query=named) as first:
        chunk = base64.b64encode(b"x,y\n1,2\n2,3\n3,5\n").decode()
        first.ask(ask="upload", name="mine.csv", decimal="", start=0, chunk=chunk, last=True)
        first.ask(ask="choose", x="x", x2="", y="y", holdout="0")
        assert "pack" in first.ask(**own)
        with join_live(server.url, query=named) as meanwhile:
            assert "pack" not in meanwhile.ask(**own)
    with join_live(server.url, query=named) as later:
        assert "pack" not in later.ask(**own)
