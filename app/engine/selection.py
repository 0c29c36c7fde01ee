"""Which rows are drawn, which can be picked up, and which are listed. Fits and scores use them all."""

from collections.abc import Callable

import numpy as np

from polyplay.app.engine.caching import cached
from polyplay.app.engine.scene import Rows, Scene

DRAWN_ROWS = 4000
PICKABLE_ROWS = 250
LISTED_ROWS = 30
_SAMPLED_ROWS = 1000


@cached
def drawn(scene: Scene) -> Rows:
    """Every row, up to a few thousand. Past that, a fixed sample and every row that stands apart."""
    if scene.is_edited:
        return _carried_over(scene, drawn)
    rows = scene.ids
    if len(rows) > DRAWN_ROWS:
        rows = np.union1d(pickable(scene), np.random.default_rng(0).choice(rows, _SAMPLED_ROWS, False))
    if len(rows) <= PICKABLE_ROWS:
        return pickable(scene)
    # Neighbours on the chart stay neighbours here, so their residuals are alike and pack small.
    return np.asarray(rows[np.lexsort((scene.y[rows], np.floor(80 * scene.x_axis.share(scene.x[rows]))))])


@cached
def pickable(scene: Scene) -> Rows:
    """The rows with a tip and a handle, in x order. Where dots crowd, one stands for its neighbours."""
    if scene.is_edited:
        rows = _carried_over(scene, pickable)
    else:
        rows = scene.ids if len(scene.ids) <= PICKABLE_ROWS else _one_from_each_cell(scene)
    return np.asarray(rows[np.argsort(scene.x[rows], kind="stable")])


@cached
def listed(scene: Scene) -> Rows:
    """The rows that tables show: all of a small set, or some spread evenly through it."""
    rows = drawn(scene)[np.argsort(scene.x[drawn(scene)], kind="stable")]
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(len(rows), LISTED_ROWS)).round().astype(int)])


def _carried_over(scene: Scene, choose: Callable[[Scene], Rows]) -> Rows:
    """What was chosen before the edits, in its order, so that no other dot comes or goes in a drag."""
    chosen = choose(scene.source)
    places = np.searchsorted(scene.ids, chosen).clip(max=len(scene.ids) - 1)
    kept = places[scene.ids[places] == chosen]
    return np.concatenate([kept, scene.edited_rows[~np.isin(scene.edited_rows, kept)]])


def _one_from_each_cell(scene: Scene) -> Rows:
    """Of the finest grid that leaves few enough, and the four extremes."""
    shares = np.array([scene.x_axis.share(scene.x), scene.y_axis.share(scene.y)])
    extremes = np.concatenate([shares.argmin(axis=1), shares.argmax(axis=1)])
    rows = scene.ids
    for cells in (96, 64, 48, 32, 24, 20, 16, 12):
        # Short whole numbers are sorted in one pass.
        across, up = (cells * shares[:, rows].clip(0, 1)).astype(np.int16)
        rows = rows[np.unique(across * cells + up, return_index=True)[1]]
        if len(rows) + len(extremes) <= PICKABLE_ROWS:
            break
    return np.union1d(rows, extremes)
