"""The bins' bands, and cuts that are placed by hand."""

import numpy as np
import pytest
import statsmodels.api as sm

from polyplay import datasets
from polyplay.app import widgets
from polyplay.app.engine.gesture import Gesture
from polyplay.core import Refusal

BINS = widgets.load("bins")


def after(state, kind, **where):
    settings, gesture = BINS.read(state), Gesture("cut", kind, **where)
    return state | BINS.call(BINS.gestures["cut"], settings, BINS.scene(settings), gesture=gesture)


@pytest.mark.parametrize("band", ["confidence", "prediction"])
def test_the_band_of_cuts_by_hand_is_that_of_statsmodels(band):
    data, frame = datasets.people(), BINS.frame({"bins": "130,165", "band": band})
    model = sm.OLS(
        data.y.values[~data.held], np.eye(3)[np.digitize(data.x.values[~data.held], [130, 165])]
    ).fit()
    low, high = model.get_prediction(np.eye(3)).conf_int(obs=band == "prediction").T
    (x,), (y,) = frame[f"{band}_band"].values()
    assert x[1:5].tolist() == [130, 130, 165, 165]
    np.testing.assert_allclose(y, np.repeat([*low, *high[::-1]], 2), atol=frame["y_axis"].span / 1500)
    assert list(map(float, frame["coefficients"]["columns"][3])) == pytest.approx(model.bse, rel=1e-3)


def test_the_cuts_of_a_tree_get_no_band_and_no_standard_errors():
    frame = BINS.frame({"placement": "tree", "band": "confidence"})
    assert "confidence_band" not in frame
    assert "tree chose its cuts" in frame["band_note"]
    assert "standard error" not in frame["coefficients"]["head"]


def test_cuts_are_added_moved_and_removed():
    state = after(after({"bins": "1"}, "add", x=165), "add", x=140)
    state = after(state, "move", id=0, x=130)
    assert state == {"bins": "130,165"}
    assert BINS.frame(state)["bins_dial"] == {"label": "3, by hand", "stop": 2}
    state = after(state, "remove", id=0)
    assert BINS.frame(state)["cut_handles"]["x"].tolist() == [165]
    assert after(state, "remove", id=0) == {"bins": "1"}


@pytest.mark.parametrize("placement", ["width", "count", "tree"])
def test_picking_up_a_cut_leaves_every_row_in_its_bin(placement):
    state = {"data": "engel", "bins": "3", "placement": placement}
    before, moved = BINS.frame(state), BINS.frame(after(state, "move", id=0))
    assert moved["numbers"] == before["numbers"]


def test_too_many_bins_is_not_read_as_a_cut():
    with pytest.raises(Refusal, match="from 1 to 12"):
        BINS.read({"bins": "13"})


def test_a_column_is_headed_by_both_ends_of_its_bin():
    head = BINS.frame({"bins": "130,165"})["indicators"]["head"]
    assert head[1:] == ["below 130", "130 to under 165", "from 165"]
