// Bokeh does work on each paint for selecting, zooming, fitting ranges and styling by CSS. That costs more
// than the drawing, and these charts use none of it. The methods are private, so only our own plots are
// touched, and without this file a chart is only slower.

import { DISTANCES, paintDots } from "./dense-dots";

/** More are painted as one image, which moves each to the nearest pixel. */
const MOST_SINGLE_DOTS = 300;

interface Column<Value = number> {
  get(row: number): Value;
}

interface Painter {
  visuals: Iterable<object> & { line: { doit: boolean } };
}

interface Glyph extends Painter {
  model: { type: string };
  _paint(context: CanvasRenderingContext2D, rows: number[]): void;
}

type Scatter = Glyph &
  Record<"sx" | "sy", ArrayLike<number>> &
  Record<"size" | "line_width" | `${"fill" | "line"}_${"color" | "alpha"}`, Column> & {
    marker: Column<string>;
  };

interface Renderer extends Painter {
  model: { formatter?: { args: object } };
  glyph?: Glyph;
  all_indices: object;
}

interface Axis extends Renderer {
  dimension: 0 | 1;
  get_size(): { width: number; height: number };
}

type Borders = Record<"min_border_left" | "min_border_bottom", number>;

export interface PlotInternals {
  model: Borders & { document: object };
  renderer_views: Map<unknown, Renderer>;
  element_views: object[];
  _range_manager: object;
}

export function tune(plot: PlotInternals): void {
  skip(plot, "_update_attribution", "_paint_empty", "_paint_outline");
  for (const panel of plot.element_views) skip(panel, "reposition");
  skip(plot._range_manager, "update_dataranges");
  skip(plot.model.document, "partially_update_all_models");
  // Every font's size is in pixels, and asking the page for its own would lay the page out.
  Object.defineProperty(plot, "base_font_size", { value: null });
  for (const renderer of plot.renderer_views.values()) {
    const { glyph } = renderer;
    skip(renderer, "update_position");
    for (const visual of [...renderer.visuals, ...(glyph?.visuals ?? [])]) skip(visual, "_get_css_value");
    if (renderer.model.formatter) measureSeldom(renderer as Axis, plot.model);
    if (!glyph) continue;
    for (const use of ["selection", "nonselection", "muted", "decimated"]) {
      const spare = Reflect.get(renderer, `${use}_glyph`) as object;
      skip(spare, "set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data");
    }
    // Python has left out what is off the chart, so there is nothing for a spatial index to find.
    skip(glyph, "index_data");
    Object.assign(renderer, { _update_masked_indices: () => renderer.all_indices });
    if (glyph.model.type === "Scatter") paintCrowdsAtOnce(glyph as Scatter);
  }
}

function skip(owner: object, ...methods: string[]): void {
  for (const method of methods) Reflect.set(owner, method, () => "");
}

/** Labels are measured once, and those that fit in the chart's border do not lay it out again. */
function measureSeldom(axis: Axis, borders: Borders): void {
  const measured = new WeakMap<object, unknown>();
  const get = () => {
    const labels = axis.model.formatter?.args ?? {};
    if (!measured.has(labels))
      measured.set(labels, Reflect.get(Object.getPrototypeOf(axis), "extents", axis));
    return measured.get(labels);
  };
  Object.defineProperty(axis, "extents", { get });
  const needed = axis.get_size.bind(axis);
  const border = axis.dimension ? borders.min_border_left : borders.min_border_bottom;
  axis.get_size = () => ({ width: 0, height: Math.max(border, needed().height) });
}

function paintCrowdsAtOnce(glyph: Scatter): void {
  const paintEach = glyph._paint.bind(glyph);
  glyph._paint = (context, rows) => {
    if (rows.length <= MOST_SINGLE_DOTS || !(glyph.marker.get(0) in DISTANCES))
      return paintEach(context, rows);
    const part = glyph.visuals.line.doit ? "line" : "fill";
    paintDots(context, rows, {
      marker: glyph.marker.get(0),
      x: glyph.sx,
      y: glyph.sy,
      size: (row) => glyph.size.get(row),
      colour: glyph[`${part}_color`].get(0),
      alpha: glyph[`${part}_alpha`].get(0),
      ring: part === "line" ? glyph.line_width.get(0) : 0,
    });
  };
}
