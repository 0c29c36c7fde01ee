from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright
from serving import ROOT, launch_chromium


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        # No test keeps the engine long enough to repay optimising its WebAssembly.
        chromium = launch_chromium(playwright, "--js-flags=--liftoff-only")
        if chromium is None:
            pytest.skip("No Chromium. Install it, or run: .venv/bin/playwright install chromium")
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a page as a new visitor. An error in its console or a request to another host fails the test."""
    contexts, faults = [], []

    def open_page(url, width=1280, height=800, calm=True, **options):
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, reduced_motion="reduce", **options)
        contexts.append(context)
        page = context.new_page()
        page.on("request", lambda request: is_local(request.url) or faults.append(request.url))
        if calm:
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(str(url), timeout=90_000)
        return page

    yield open_page
    seen = list(faults)
    for context in contexts:
        context.close()
    assert seen == []


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme in ("file", "data", "blob") or parts.hostname in ("localhost", "127.0.0.1")


@pytest.fixture(scope="session")
def from_npm():
    def find(name):
        folder = next(filter(Path.exists, (up / "node_modules" / name for up in (ROOT, *ROOT.parents))), None)
        return folder or pytest.skip(f"No {name}. Install npm, then run make test again.")

    return find
