// One Bokeh chart, filled from each frame by the names that app/frontend/figures.py gave its parts.

import type { Axis, ChartSpec, Frame, Points } from "../model/spec";
import { type BokehAxis, type BokehRange, discard, embed, type PlotView } from "./bokeh";
import { all, one, setHidden, setText } from "./dom";
import { isDense, still } from "./still";

export interface Look {
  dark: boolean;
  /** How much larger than usual lines and type are drawn. */
  scale: number;
}

export type Pixels = [left: number, top: number];
type Columns = Record<string, number[]> | undefined;

const SIZES =
  /^(line_width|size|padding|line_dash|min_border_\w+|major_label_standoff|[xy]_offset|\w+font_size)$/;
const REACH = 22;

export class ChartView {
  readonly surface: HTMLElement;
  readonly onPaint: (() => void)[] = [];
  view?: PlotView;
  frame?: Frame;
  veiled = false;
  private look?: Look;
  private mounting = Promise.resolve();
  private drawn = new Map<unknown, unknown>();

  private readonly updateStill = () => {
    if (this.frame)
      one(".still > svg", this.surface).replaceChildren(still(this.spec, this.frame, this.veiled));
  };

  constructor(
    readonly element: HTMLElement,
    readonly spec: ChartSpec,
    private readonly darkColours: Record<string, string>,
  ) {
    this.surface = one(".plot", element);
    addEventListener("beforeprint", this.updateStill);
  }

  /** Bokeh draws on a canvas, which CSS cannot restyle, so a new look means a new figure. */
  mount(look: Look): void {
    this.mounting = this.mounting.then(async () => {
      if (look.dark === this.look?.dark && look.scale === this.look.scale) return;
      this.discard();
      this.look = look;
      const figure = restyled(this.spec.figure, look.dark ? this.darkColours : {}, look.scale);
      const view = await embed(figure, one(".canvas", this.surface));
      // Bokeh would make it a tab stop, though there is nothing in it to work.
      view.el.inert = true;
      view.repainted.connect(() => {
        if (this.drawn.size) this.element.classList.toggle("painted", true);
        for (const handler of this.onPaint) handler();
      });
      this.view = view;
      this.drawn = new Map();
      this.draw();
    });
  }

  unmount(): void {
    removeEventListener("beforeprint", this.updateStill);
    this.mounting = this.mounting.then(() => this.discard());
  }

  show(frame: Frame, veiled: boolean): void {
    Object.assign(this, { frame, veiled });
    for (const name of ["x", "y"] as const) {
      const title = one(`[data-title="${name}"]`, this.element);
      const axis = frame[this.spec[name]] as Axis | undefined;
      if (axis) setText(title, axis.title);
    }
    for (const key of all("[data-legend]", this.element)) {
      setHidden(key, isEmpty(frame[key.dataset.legend ?? ""] as Columns));
    }
    if (!this.element.classList.contains("painted")) this.updateStill();
    this.draw();
  }

  /** A point outside the frame is taken to be on its edge. */
  toPixels(x: number, y: number): Pixels {
    if (!this.view) return [NaN, NaN];
    const { x_scale, y_scale, bbox } = this.view.frame;
    const within = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
    return [
      within(x_scale.compute(x), bbox.left, bbox.right),
      within(y_scale.compute(y), bbox.top, bbox.bottom),
    ];
  }

  fromPixels([left, top]: Pixels): { x: number; y: number } {
    if (!this.view) return { x: NaN, y: NaN };
    return { x: this.view.frame.x_scale.invert(left), y: this.view.frame.y_scale.invert(top) };
  }

  pointer({ clientX, clientY }: { clientX: number; clientY: number }): Pixels {
    const box = this.surface.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  /** The point within reach of the pointer, if any. A `flat` one reaches from top to bottom. */
  nearest(points: Points | undefined, [left, top]: Pixels, flat = false) {
    let best: { index: number; distance: number } | undefined;
    for (let index = 0; points && index < points.x.length; index++) {
      if (this.veiled && points.held?.[index]) continue;
      const [across, down] = this.toPixels(points.x[index], points.y[index]);
      const distance = Math.hypot(across - left, flat ? 0 : down - top);
      if (distance < (best?.distance ?? REACH * (this.look?.scale ?? 1))) best = { index, distance };
    }
    return best;
  }

  pixelsOf(points: Points | undefined, index = -1): Pixels | undefined {
    const exists = this.view && points && index >= 0 && index < points.x.length;
    return exists ? this.toPixels(points.x[index], points.y[index]) : undefined;
  }

  /** Put an element of the page over the chart, or hide it. */
  place(element: HTMLElement, at: Pixels | undefined): void {
    setHidden(element, !at);
    if (!at || !this.view) return;
    Object.assign(element.style, { left: `${at[0]}px`, top: `${at[1]}px` });
    element.classList.toggle("leftward", at[0] > this.view.bbox.width / 2);
    element.classList.toggle("upward", at[1] > this.view.bbox.height / 2);
  }

  private discard(): void {
    if (!this.view) return;
    discard(this.view);
    this.updateStill();
    this.element.classList.remove("painted");
    this.view = this.look = undefined;
  }

  private draw(): void {
    const { view, frame, look } = this;
    if (!view || !frame || !look) return;
    const plot = view.model;
    this.setAxis(plot.below[0], plot.x_range, frame[this.spec.x] as Axis | undefined);
    this.setAxis(plot.left[0], plot.y_range, frame[this.spec.y] as Axis | undefined);
    for (const renderer of plot.renderers) {
      const { name, tags, data_source: source } = renderer;
      const data = this.veiled && tags.includes("under_veil") ? undefined : (frame[name] as Columns);
      // An empty renderer would still be mapped and masked on every paint.
      renderer.visible = !isEmpty(data);
      if (this.drawn.get(source) === data) continue;
      this.drawn.set(source, data);
      const column = (key: string) =>
        (look.scale !== 1 && SIZES.test(key) ? data?.[key].map((size) => size * look.scale) : data?.[key]) ??
        [];
      // Bokeh ignores equal columns, as most are in each new pack of a drag.
      const columns = Object.fromEntries(source.columns().map((key) => [key, column(key)]));
      source.setv({ data: columns }, { sync: false });
    }
    // The rows have a canvas of their own, which goes behind the curves' where they are dense.
    const curves = view.canvas_view?.primary?.el;
    if (curves) curves.style.zIndex = isDense(this.spec, frame) ? "1" : "";
  }

  private setAxis(axis: BokehAxis, range: BokehRange, wanted: Axis | undefined): void {
    // By value, since each step of a drag brings the same axis in a new pack.
    if (!wanted || this.drawn.get(axis) === JSON.stringify(wanted)) return;
    this.drawn.set(axis, JSON.stringify(wanted));
    axis.ticker.ticks = wanted.ticks;
    axis.formatter.args = {
      labels: new Map(wanted.ticks.map((tick, index) => [tick, wanted.labels[index]])),
    };
    range.setv({ start: wanted.low, end: wanted.high });
    this.view?.request_repaint();
  }
}

function isEmpty(columns: Columns): boolean {
  return !Object.values(columns ?? {})[0]?.length;
}

function restyled(figure: unknown, colours: Record<string, string>, scale: number): unknown {
  return JSON.parse(JSON.stringify(figure), (key, value: unknown) => {
    if (typeof value === "string" && Object.hasOwn(colours, value)) return colours[value];
    if (scale === 1 || !SIZES.test(key)) return value;
    const grow = (size: unknown): unknown => {
      if (Array.isArray(size)) return size.map(grow);
      if (typeof size === "string") return `${parseFloat(size) * scale}px`;
      if (typeof size === "number")
        return /^(min_border|major|padding)/.test(key) ? Math.round(size * scale) : size * scale;
      const wrapped = size as { type?: string; value: unknown } | null;
      return wrapped?.type === "value" ? { ...wrapped, value: grow(wrapped.value) } : size;
    };
    return grow(value);
  });
}
