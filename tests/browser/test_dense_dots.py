"""Thousands of dots are painted as one image. Bokeh, painting each in turn, is the oracle."""

import base64
import io

import numpy as np
import pytest
from driving import drawn
from PIL import Image

from polyplay.app.cli import main

# The canvas of the last chart of rows, after a repaint with or without our own painter.
CANVAS = """async (isOurs) => {
  const { view } = polyplay.widgets[0].charts.findLast(({ spec }) => spec.probe);
  let replaced = 0;
  for (const { glyph } of view.renderer_views.values()) {
    replaced += Object.hasOwn(glyph ?? {}, "_paint");
    if (!isOurs) delete glyph?._paint;
  }
  await new Promise((done) => (view.repainted.connect(done), view.request_repaint()));
  return replaced && view.canvas_view.primary.el.toDataURL().split(",")[1];
}"""


def exported(name, folder):
    random = np.random.default_rng(0)
    x = random.gamma(4, 12, 1500)
    rows = np.column_stack([x, np.log(x) + random.normal(0, 0.3, len(x))])
    np.savetxt(folder / "rows.csv", rows, "%.3f", ",", header="a,b", comments="")
    options = ["--data", str(folder / "rows.csv"), "--x", "a", "--y", "b", "--hide", "data"]
    assert main(["export", name, "-o", str(folder / "page.html"), *options]) == 0
    return (folder / "page.html").as_uri()


def on_paper(png, block):
    """Means over blocks of pixels, since a dot may move by half of one."""
    picture = Image.open(io.BytesIO(base64.b64decode(png)))
    paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return 255 - np.asarray(paper.convert("RGB").reduce(block), float)


@pytest.mark.parametrize(("name", "density"), [("residuals", 1), ("bootstrap", 2)])
def test_dense_dots_look_as_if_each_were_painted_alone(tmp_path, visit, name, density):
    page = drawn(visit(exported(name, tmp_path), device_scale_factor=density))
    ours, theirs = (on_paper(page.evaluate(CANVAS, is_ours), 6 * density) for is_ours in (True, False))
    assert theirs.max() > 150
    assert not np.array_equal(ours, theirs)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99
    np.testing.assert_allclose(ours.sum(axis=(0, 1)), theirs.sum(axis=(0, 1)), rtol=0.08)
