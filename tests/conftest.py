import os
from pathlib import Path

import pytest
from filelock import FileLock
from serving import ROOT, polyplay_server

# Built pages are shared between runs, which their fingerprint makes safe, and stay out of the user's cache.
os.environ.setdefault("POLYPLAY_CACHE", str(ROOT / ".pytest_cache" / "polyplay"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

IN_PARALLEL = "PYTEST_XDIST_WORKER" in os.environ


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("POLYPLAY_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip here. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def reference():
    folder = os.environ.get("POLYPLAY_REFERENCE_DATA")
    return Path(folder or pytest.skip("Set POLYPLAY_REFERENCE_DATA to the folder of outside data sets."))


@pytest.fixture(scope="session")
def server(request):
    if IN_PARALLEL:
        # Or each worker's server would work out every pack, at the same time.
        request.getfixturevalue("site")
    with polyplay_server() as running:
        yield running


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The exported lesson, in a folder that a host will serve under a sub-path."""
    from polyplay.app.cli import main

    own = tmp_path_factory.getbasetemp()
    shared = own.parent if IN_PARALLEL else own
    folder = shared / "host" / "course" / "lesson"
    with FileLock(shared / "site.lock"):
        if not folder.exists():
            assert main(["export", "site", "-o", str(folder)]) == 0
    return folder
