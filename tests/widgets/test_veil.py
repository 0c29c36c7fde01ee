"""The veil hides whatever depends on the validation rows."""

from dataclasses import replace

import pytest

from polyplay import datasets
from polyplay.app import widgets
from polyplay.app.engine.scene import Scene

VEILING = [each for each in map(widgets.load, widgets.NAMES) if each.layout.has_veil and "data" in each.dials]


def seen_under_the_veil(widget, data, axes):
    quick = {"method": "kfold"} if widget.name == "luck" else {}
    frame = widget.frame({"data": "own", **quick}, Scene(data, axes.x_axis, axes.y_axis))
    fields = [each.field for each in widget.layout.readouts if not each.is_under_veil]
    return {field: frame.get(field) for field in ("sentence", *fields)}


@pytest.mark.parametrize("widget", VEILING, ids=lambda widget: widget.name)
def test_no_sentence_or_readout_in_sight_depends_on_the_validation_rows(widget):
    people = datasets.people()
    other = replace(people, y=replace(people.y, values=people.y.values + 9 * people.held))
    axes = Scene(people)
    seen, seen_with_other = (seen_under_the_veil(widget, data, axes) for data in (people, other))
    assert seen == seen_with_other


def test_folds_keeps_the_model_that_it_chose_under_the_veil():
    in_sight = [
        mark.field
        for chart in widgets.load("folds").layout.charts
        for mark in chart.marks
        if not mark.is_under_veil
    ]
    assert "training" in in_sight and not {"curve", "curve_arrows", "cursor"} & set(in_sight)
