"""A text column as the second predictor of `terms` and `products`, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from polyplay import core, datasets
from polyplay.app import families, widgets
from polyplay.app.engine.gesture import Gesture
from polyplay.app.engine.scene import Scene
from polyplay.datasets import Column, Dataset

TERMS, PRODUCTS = widgets.load("terms"), widgets.load("products")


def shops(levels):
    random, codes = np.random.default_rng(0), np.arange(90.0) % levels
    x = random.uniform(0, 9, 90)
    inputs = Column("x", x), Column("shop", codes, levels=tuple(f"s{place:02}" for place in range(levels)))
    return Dataset("", inputs, Column("y", x**2 + x * codes + random.normal(size=90)), np.zeros(90, bool))


@pytest.mark.parametrize(("name", "curve"), [("groups", "x"), ("own", "(x + I(x**2))")])
def test_products_draws_and_hands_over_each_group_s_curve(name, curve):
    data, state = datasets.builds() if name == "groups" else shops(6), {"data": name}
    table = pd.DataFrame({"x": data.x.values, "g": data.inputs[1].values, "y": data.y.values})
    models = [smf.ols(f"y ~ {curve}{more}", table).fit() for more in ("", " + C(g)", " * C(g)")]
    frame, settings = PRODUCTS.frame(state, Scene(data)), PRODUCTS.read(state)
    shown = [float(frame[field].replace(",", "")) for field in ("plane", "powers", "both")]
    assert shown == pytest.approx([model.ssr for model in models], rel=1e-2)
    for place, (level, rows) in enumerate(table.groupby("g")):
        at = pd.DataFrame({"x": np.linspace(rows.x.min(), rows.x.max(), 30), "g": level})
        np.testing.assert_allclose(
            frame[f"group_{place}_curves"]["ys"], [each.predict(at) for each in models[1:]]
        )
        assert frame["levels"]["text"].count(frame[f"group_{place}_legend"][0]) == 2
    fits = PRODUCTS.call(PRODUCTS.fits, settings, PRODUCTS.scene(settings, Scene(data)))
    assert [fit.rss for fit, _ in fits] == pytest.approx([model.ssr for model in models[::-1]])
    for fit, rows in fits:
        compile(families.python_script(fit, rows), "script", "exec")


def test_a_dragged_point_stays_in_its_group():
    settings = PRODUCTS.read({"data": "groups"})
    gesture = Gesture("point", "move", 3, y=70)
    changes = PRODUCTS.call(PRODUCTS.gestures["point"], settings, PRODUCTS.scene(settings), gesture=gesture)
    assert 70 in PRODUCTS.frame({"data": "groups"} | changes)["group_1"]["y"]


def test_terms_shows_the_columns_that_a_fit_uses():
    data = shops(3)
    table = TERMS.frame({"data": "own"}, Scene(data))["matrix"]
    assert sorted(table["head"][1:]) == sorted(
        families.fit(core.Polynomial(2), data, interaction=True).terms[1:]
    )
    cells = {
        name: np.array(column, float)
        for name, column in zip(table["head"][1:], table["columns"][1:], strict=True)
    }
    assert cells["shop = s02"].tolist() == [0, 0, 1, 1]
    np.testing.assert_allclose(cells["x² × (shop = s02)"], cells["x"] ** 2 * cells["shop = s02"])


@pytest.mark.parametrize(("widget", "levels"), [(TERMS, 13), (PRODUCTS, 7)])
def test_too_many_levels_are_refused(widget, levels):
    refusal = widget.frame({"data": "own"}, Scene(shops(levels)))["refusal"]
    assert f"“shop” has {levels} levels, and this widget can show {levels - 1}" in refusal


def test_only_a_widget_with_validation_rows_offers_to_move_a_point_there():
    assert widgets.load("playground").layout.can_hold_back
    assert not PRODUCTS.layout.can_hold_back
    assert not widgets.load("folds").layout.can_hold_back
