// The little of BokehJS that charts use. The host loads it, and it may arrive after this script.

import { type PlotInternals, tune } from "./bokeh-tuning";

interface Settable {
  setv(values: object, options?: { sync: boolean }): void;
}

export interface BokehAxis {
  ticker: { ticks: number[] };
  formatter: { args: object };
}

export type BokehRange = Settable;

export interface Renderer {
  name: string;
  tags: string[];
  visible: boolean;
  data_source: Settable & { columns(): string[] };
}

interface Scale {
  compute(value: number): number;
  invert(pixel: number): number;
}

interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface PlotView {
  el: HTMLElement;
  model: {
    below: BokehAxis[];
    left: BokehAxis[];
    x_range: BokehRange;
    y_range: BokehRange;
    renderers: Renderer[];
    document: { clear(): void };
  };
  frame: { x_scale: Scale; y_scale: Scale; bbox: Box };
  bbox: { width: number; height: number };
  canvas_view?: { primary?: { el?: HTMLElement } };
  repainted: { connect(handler: () => void): void };
  request_repaint(): void;
  has_finished(): boolean;
  export(): { canvas: HTMLCanvasElement };
}

interface BokehJs {
  embed?: { embed_item(item: unknown, target: HTMLElement): Promise<{ roots: PlotView[] }> };
  documents?: unknown[];
}

const loaded = () => (globalThis as { Bokeh?: BokehJs }).Bokeh;

let ready: Promise<unknown> | undefined;

export async function embed(figure: unknown, target: HTMLElement): Promise<PlotView> {
  await (ready ??= arrival().then(() => document.fonts.load('12px "Polyplay Sans"').catch(() => [])));
  const [view] = (await loaded()?.embed?.embed_item(figure, target))?.roots ?? [];
  try {
    tune(view as unknown as PlotInternals);
  } catch {
    // It only saves time.
  }
  return view;
}

export function discard({ model: { document } }: PlotView): void {
  const documents = loaded()?.documents ?? [];
  if (documents.includes(document)) documents.splice(documents.indexOf(document), 1);
  document.clear();
}

function arrival(): Promise<void> {
  return new Promise((resolve) => {
    const check = () => loaded()?.embed && resolve();
    document.addEventListener("load", check, true);
    document.addEventListener("DOMContentLoaded", check);
    check();
  });
}
