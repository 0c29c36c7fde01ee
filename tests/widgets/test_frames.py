"""Every setting of every widget, on the bundled data and on awkward data."""

import base64
import gzip
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from polyplay.app import widgets
from polyplay.app.engine import packs
from polyplay.app.engine.layout import Chart, Table, Text
from polyplay.app.engine.scene import Scene
from polyplay.app.frontend.placement import place
from polyplay.app.site import prebuilt
from polyplay.datasets import Column, Dataset, from_arrays, people

BROKEN = re.compile(r"\b(nan|inf|None)\b|(?<![\w/])-\d|\de[+-]\d")
PRIVATE_WORDS = re.compile(r"\b(miss|misses|held.back|weights)\b", re.IGNORECASE)


def opened(content):
    return json.loads(gzip.decompress(base64.b64decode(content)))


def broken_words(content):
    entries = content["pool"]
    words = {word for entry in entries if isinstance(entry, list) for word in entry} | {
        entry for entry in entries if isinstance(entry, str)
    }
    return [
        word
        for word in words
        if isinstance(word, str) and (BROKEN.search(word) or PRIVATE_WORDS.search(word))
    ]


@pytest.mark.parametrize("name", widgets.NAMES)
def test_every_dial_says_what_it_does(name):
    assert all(dial.doc.endswith(".") for dial in widgets.load(name).dials.values())


@pytest.mark.parametrize("name", widgets.NAMES)
def test_every_frame_is_clean_and_the_layout_asks_only_for_fields_that_frames_have(name):
    widget, made = widgets.load(name), set()
    # One pack for each data set. Other seeds and sizes of crowd give nothing new in kind.
    for pins in (pins for pins in widget.prebuilt if pins.get("seed", "1") == "1"):
        # These are the site's own packs, so they are built once for all the tests.
        content = opened(prebuilt.packed(place(name), pins))
        assert broken_words(content) == []
        made |= {
            key for part in content["parts"] for at in part["frames"] for key in content["pool"][at]["record"]
        }
    wanted = {"sentence", *(readout.field for readout in widget.layout.readouts)}
    for block in widget.layout.blocks():
        if isinstance(block, Chart):
            wanted |= {block.x, block.y, block.numbers, *(mark.field for mark in block.marks)}
            wanted |= {f"{kind}_handles" for kind in block.handles} | {block.probe or block.x}
        elif isinstance(block, Table | Text):
            wanted.add(block.field)
    # These arrows appear only for data that sends a curve out of its frame.
    assert {field for field in wanted - made if not field.endswith("_arrows")} == set()


# Other stops of these dials repeat the same work.
FEWER = {
    "bootstrap": {"resamples": "20"},
    "folds": {"fold": "1"},
    "smooth": {"window": "0"},
}


def awkward(case):
    random = np.random.default_rng(0)
    x, other, noise = random.uniform(1, 9, 40), random.uniform(0, 1, 40), random.normal(size=40)
    x, y, held = {
        "timestamps": (1.7e9 + 1e5 * x, 1e12 * (x + noise), 10),
        "tiny": (1e-9 * x, 1e-9 * (x + noise), 10),
        "flat y": (x, np.full(40, 5.0), 10),
        "flat x": (np.full(40, 3.0), noise, 10),
        "three values": (np.arange(40.0) % 3, noise, 1),
        "exact line": (x, 2 * x, 0),
        "outlier": (np.append(1e6, x[1:]), x + noise, 10),
        "three rows": (x[:3], noise[:3], 1),
        "one row": (x[:1], noise[:1], 0),
    }[case]
    inputs = (Column("a", x), Column("b", other[: len(x)]))
    return Scene(Dataset(case, inputs, Column("c", y), np.arange(len(x)) < held))


@pytest.mark.parametrize(
    "case",
    [
        "timestamps",
        "tiny",
        "flat y",
        "flat x",
        "three values",
        "exact line",
        "outlier",
        "three rows",
        "one row",
    ],
)
def test_awkward_data_gets_a_frame_or_a_reason_in_every_widget(case):
    scene = awkward(case)
    for widget in map(widgets.load, widgets.NAMES):
        if "data" in widget.dials:
            # The lowest and the highest penalty stand for the rest.
            for fixed in [{"penalty": "0"}, {"penalty": "1000"}] if "penalty" in widget.dials else [{}]:
                pins = widget.pins({"data": "own"}) | fixed | FEWER.get(widget.name, {})
                content = json.loads(
                    json.dumps(packs.finish(packs.build(widget, pins, scene)), allow_nan=False)
                )
                assert broken_words(content) == [], widget.name
            assert {"sentence", "refusal"} & widget.frame({"data": "own"}, scene).keys()


def test_a_widget_of_two_predictors_asks_for_the_second():
    one_column = Scene(Scene(people()).one_predictor)
    assert "second x" in widgets.load("products").frame({"data": "own"}, one_column)["refusal"]


def test_the_playground_gives_each_rss_apart_and_mse_on_request():
    data, playground = people(), widgets.load("playground")
    x, y, held = data.x.values, data.y.values, data.held
    squares = (y - np.polynomial.Polynomial.fit(x[~held], y[~held], 3)(x)) ** 2
    frame = playground.frame({"degree": "3", "score": "mse"})
    for name, rows in (("training", ~held), ("validation", held)):
        assert frame[f"{name}_rss"] == f"{squares[rows].sum():,.2f}"
        assert float(frame[f"{name}_score"]) == pytest.approx(squares[rows].mean(), rel=1e-3)
        assert frame[f"{name}_score_heading"] == f"{name.capitalize()} MSE"
    assert playground.frame({"degree": "14"})["training_rss"] == "0.00"


def test_the_mse_chart_is_a_u_whose_bottom_can_be_seen():
    frame = widgets.load("sweep").frame({"score": "mse"})
    errors, up = frame["on_validation"]["ys"][0], frame["score_axis"]
    assert 0 < errors.argmin() < 13
    assert up.low < errors.min() < errors[0] < up.high < errors[-1]


def test_the_credit_tells_what_the_reader_skipped():
    data = replace(people(), dropped=3, notes=("The last row is a total, and was skipped.",))
    for widget in map(widgets.load, widgets.NAMES):
        if "data" in widget.dials:
            credit = widget.frame({"data": "own", "edits": "0"}, Scene(data))["credit"]
            assert data.notes[0] in credit
            assert "left out of the fit: 3." in credit


def test_products_draws_every_row_of_any_crowd_on_axes_that_hold_still():
    products = widgets.load("products")
    for seed in ("1", "77"):
        stops = products.dials["correlation"].spellings
        frames = [products.frame({"data": "crowd", "seed": seed, "correlation": each}) for each in stops]
        assert len({(frame["x_axis"], frame["y_axis"]) for frame in frames}) == 1
        assert all(len(frame["training"]["x"]) == len(frame["point_handles"]["x"]) for frame in frames)


def test_a_unit_that_starts_with_a_digit_is_not_a_second_number():
    assert re.search(r"\d × 10⁸ m³", widgets.load("bins").frame({"data": "nile"})["sentence"])


def test_a_refusal_offers_a_penalty_only_where_there_is_a_dial_for_one():
    three_rows = Scene(from_arrays([1.0, 2.0, 4.0], [1.0, 3.0, 2.0], holdout=0.0))
    for name in ("playground", "residuals", "steps", "luck", "bootstrap", "folds"):
        widget = widgets.load(name)
        state = {"data": "own"} | ({"degree": "5"} if "degree" in widget.dials else {})
        assert ("penalty" in widget.frame(state, three_rows).get("refusal", "")) == (name == "playground")
