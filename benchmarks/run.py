"""Print the figures of docs/performance.md, and our targets. ARGS="rivals hall" picks some parts."""

import sys

import engine
import every_widget
import interfaces
import lecture_hall
import own_files
import rivals
from playwright.sync_api import sync_playwright
from serving import launch_chromium

PARTS = {
    "rivals": rivals.measure,
    "weight": rivals.weights,
    "hall": lecture_hall.measure,
    "widgets": every_widget.measure,
    "building": every_widget.measure_building,
    "engine": engine.measure,
    "files": own_files.measure,
    "panel": own_files.measure_panel,
    "core": interfaces.measure_core,
    "interfaces": interfaces.measure,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part called {unknown.pop()}. Choose from {', '.join(PARTS)}.")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright) or sys.exit("Install Chromium first.")
        for part in sys.argv[1:] or PARTS:
            PARTS[part](browser)
