"""The examples in docs/notebooks.md, in a real JupyterLab."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from driving import readout, slide
from playwright.sync_api import expect
from serving import BIN, ROOT, Server, free_port, until

from polyplay.app.notebook import show
from polyplay.core import Refusal


def test_the_examples_in_jupyterlab(visit, tmp_path):
    sources = re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebooks.md").read_text(), re.S)
    cells = [
        {"cell_type": "code", "source": s, "metadata": {}, "outputs": [], "execution_count": None}
        for s in sources
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "demo.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})
    )
    port = free_port()
    command = [
        *(BIN / "jupyter-lab", "--no-browser", "--allow-root", f"--port={port}", "--ip=127.0.0.1"),
        *(
            f"--ServerApp.root_dir={tmp_path}",
            "--IdentityProvider.token=test",
            "--LabApp.expose_app_in_browser=True",
        ),
        *("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"),
        "--LabApp.extension_manager=readonly",
    ]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with Server(command, port, "/api", env=private, quiet=True) as lab:
        page = visit(lab.url + "/lab/tree/demo.ipynb?token=test", height=1200, calm=False)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'",
            timeout=90_000,
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        until(lambda: page.wait_for_timeout(100) or (tmp_path / "trial.html").exists())
        widget = page.frame_locator("iframe[title=splines]")
        expect(readout(widget, "Less constraints")).to_have_text("20 − 12 = 8")
        slide(widget, "Degree", 1)
        expect(readout(widget, "Less constraints")).to_have_text("10 − 4 = 6")
        expect(widget.locator(".x-title").first).to_have_text("dose")
        expect(widget.locator(".plot canvas").first).to_be_visible()


def test_arrays_with_gaps_and_two_measurements(visit):
    x = np.random.default_rng(0).uniform(size=(30, 2))
    y = np.append(np.nan, x[1:].prod(axis=1))
    page = visit("data:text/html,")
    page.set_content(show("products", x, y)._repr_html_())
    expect(page.frame_locator("iframe").locator(".sentence")).to_contain_text("fall by 100%")
    expect(page.frame_locator("iframe").locator(".credit")).to_contain_text("1 row")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": [1, 2, 3], "y": [1, 2]}, "differ in length"),
        ({"x": ["a", "b"], "y": [1, 2]}, "plain numbers"),
        ({"x": pd.date_range("2020", periods=2), "y": [1, 2]}, "plain numbers"),
        ({"x": "age", "y": "wage", "table": {"age": [1]}}, "no column “wage”"),
        ({"x": [1, 2]}, "both x and y"),
        ({"degree": 40}, "degree cannot be"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        show("playground", **arguments)
