import json
from unittest.mock import patch

import numpy as np
import pytest

from polyplay import datasets
from polyplay.app import widgets
from polyplay.app.engine import edits, packs, selection
from polyplay.app.engine.scene import Scene
from polyplay.app.engine.session import Session
from polyplay.app.frontend import picture
from polyplay.datasets import Column, Dataset

OWN = {"data": "own"}


def wages(rows, high_earners=79):
    random = np.random.default_rng(0)
    age = random.integers(18, 81, rows).astype(float)
    wage = 110 - (age - 50) ** 2 / 40 + random.normal(0, 20, rows)
    wage[:high_earners] = random.uniform(260, 320, high_earners)
    return Scene(Dataset("", (Column("age", age),), Column("wage", wage), random.random(rows) < 0.3))


def heights(frame, suffix=""):
    return np.concatenate([frame[name + suffix]["y"] for name in ("training", "validation")])


def test_a_few_thousand_rows_are_all_drawn_in_both_charts():
    frame = widgets.load("playground").frame(OWN | {"degree": "4"}, wages(3000))
    assert len(heights(frame)) == len(heights(frame, "_residuals")) == 3000
    assert (heights(frame) > 250).sum() == 79
    assert "sample" not in frame["credit"]


def test_a_sample_of_many_rows_keeps_those_that_stand_apart():
    scene = wages(100_000, high_earners=0)
    scene.x[:4], scene.y[:4] = [20, 40, 60, 75], [300, 400, 350, -200]
    frame = widgets.load("playground").frame(OWN, scene)
    assert len(heights(frame)) < selection.DRAWN_ROWS
    assert {300, 400, 350, -200} <= set(heights(frame))
    assert {0, 1, 2, 3} <= set(frame["point_handles"]["ids"])
    assert "sample" in frame["credit"]


def test_every_dot_has_a_handle_near_it():
    scene = wages(3000)
    shares = np.column_stack([scene.x_axis.share(scene.x), scene.y_axis.share(scene.y)])
    gaps = np.abs(shares[:, None] - shares[selection.pickable(scene)]).max(axis=2).min(axis=1)
    assert gaps.max() < 0.08


@pytest.mark.parametrize("rows", [3000, 20_000])
def test_a_drag_changes_no_other_dot_and_sends_little(rows):
    scene, playground = wages(rows), widgets.load("playground")
    before, after = (playground.frame(OWN | {"edits": each}, scene) for each in ("", "1500,50,201,0"))
    assert set(heights(after)) - set(heights(before)) == {201}
    assert set(heights(before)) - set(heights(after)) <= {scene.y[1500]}
    assert 1500 in after["point_handles"]["ids"]
    state = {name: dial.spellings[0] for name, dial in playground.dials.items()} | OWN
    content = packs.finish(packs.build(playground, state | {"edits": "1500,50,201,0"}, scene))
    assert len(json.dumps(content, separators=(",", ":"))) < 100_000


def test_each_step_of_a_drag_applies_its_edits_once():
    session = Session(widgets.load)
    state = {name: dial.spellings[0] for name, dial in widgets.load("playground").dials.items()}
    state |= OWN | {"upload": session.keep(wages(3000).data)}
    with patch.object(edits, "apply", wraps=edits.apply) as apply:
        for x in (40, 50, 60):
            gesture = {"target": "point", "kind": "move", "id": 7, "x": x, "y": 100}
            state = session.answer(
                {"ask": "frame", "view": "playground", "state": state, "gesture": gesture}
            )["pins"]
    assert state["edits"].startswith("7,60,100")
    assert apply.call_count == 3


@pytest.mark.parametrize(("rows", "curve_is_in_front"), [(100, False), (3000, True)])
def test_dense_rows_do_not_bury_the_curve(rows, curve_is_in_front):
    playground = widgets.load("playground")
    frame = playground.frame({"data": "own"}, Scene(datasets.crowd(1, rows)))
    drawing = picture.still(playground.layout.charts[0], frame)
    assert (drawing.index('data-mark="curve"') > drawing.index('data-mark="validation"')) == curve_is_in_front
