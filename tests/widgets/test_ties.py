"""A tie is shown as a tie."""

from itertools import groupby

import numpy as np

from polyplay import datasets
from polyplay.app import widgets
from polyplay.app.engine.scene import Scene


def test_steps_lists_every_degree_that_is_best():
    assert widgets.load("steps").frame({"data": "clean"})["best_degrees"] == "3–14"


def test_residuals_shades_every_longest_run():
    data = datasets.people()
    x, y, held = data.x.values, data.y.values, data.held
    for degree in range(1, 9):
        above = y > np.polynomial.Polynomial.fit(x[~held], y[~held], degree)(x)
        lengths = [len(list(run)) for _, run in groupby(above)]
        frame = widgets.load("residuals").frame({"degree": str(degree)})
        assert len(frame["longest_band"]["left"]) == lengths.count(max(lengths))
        assert ("tie" in frame["veiled_sentence"]) == (lengths.count(max(lengths)) > 1)


def test_a_run_at_one_value_of_x_is_not_said_to_go_from_there_to_there():
    x, y = [1, 2, 3, 3, 3, 4, 5], [1, -2.5, 1, 1, 1, -2.5, 1]
    frame = widgets.load("residuals").frame({"data": "own"}, Scene(datasets.from_arrays(x, y, holdout=0)))
    assert "has length 3, at 3, above the fit." in frame["veiled_sentence"]
