// A chart for a reader who cannot see it: its description, and the keys that read its rows and play it.
// None of them changes a dial or a point, or asks anything of the engine.

import { type Axis, type Field, say, type Table, type Words } from "../model/spec";
import type { ChartView } from "./chart";
import { make, one, setText } from "./dom";
import { type Path, play, type Score, stop } from "./pitch";
import { probeOf, type Pointer } from "./probes";

type Columns = Record<string, number[] | undefined>;

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};
/** Time for a screen reader to say a curve's name before it plays. */
const NAMING_SECONDS = 1;

export class ByEar {
  private readonly descriptions: HTMLElement[];
  private readonly speech: HTMLElement;
  private row = -1;
  private curve = -1;

  constructor(
    widget: HTMLElement,
    private readonly chart: ChartView,
    private readonly residuals: ChartView | undefined,
    private readonly point: Pointer,
    private readonly words: Words,
  ) {
    const written = one(`[data-shape="${chart.element.dataset.chart}"]`, widget);
    // Firefox gives a screen reader no new text from inside closed details, but does from a hidden element.
    const spoken = chart.surface.appendChild(make("span", { id: `${written.id}-spoken`, hidden: true }));
    this.descriptions = [written, spoken];
    this.speech = one(".speech", chart.surface);
    const canvas = one(".canvas", chart.surface);
    canvas.tabIndex = 0;
    // A screen reader keeps arrows and letters for itself, but passes them on in a toolbar: ours, and the
    // handles' too. Orca does not do so in an application.
    chart.surface.setAttribute("role", "toolbar");
    chart.surface.setAttribute("aria-roledescription", words.chart);
    canvas.setAttribute("aria-describedby", `${spoken.id} ${one(".chart-keys", chart.surface).id}`);
    canvas.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && this.press(event)) {
        event.preventDefault();
        // A notebook has keys of its own.
        event.stopPropagation();
      }
    });
    canvas.addEventListener("blur", () => {
      stop();
      this.point(undefined);
      this.speak("");
    });
  }

  show(): void {
    const shapes = this.seen<string>(this.chart, this.chart.spec.byEar.shapes);
    const text = shapes.map(({ value }) => value).join(this.words.gap);
    for (const description of this.descriptions) setText(description, text);
  }

  /** Whether the key was one of ours. */
  private press({ key, repeat }: KeyboardEvent): boolean {
    const player = {
      c: () => this.playCurve(),
      d: () => this.playDots(this.chart),
      e: () => this.playDots(this.residuals),
    }[key.toLowerCase()];
    if (key === "Escape") return stop();
    if (key in STEPS) this.walk(STEPS[key]);
    else if (!player) return false;
    else if (!repeat) player();
    return true;
  }

  private walk(step: number): void {
    const { chart, words } = this;
    const { field, underVeil } = chart.spec.byEar.table;
    const probe = probeOf(chart);
    if (!probe && chart.veiled && underVeil) return this.speak(words.rowsVeiled);
    const table = probe?.table ?? upright(chart.frame?.[field] as Table | undefined);
    const rows = [...(table?.columns[0] ?? []).keys()].filter((row) => !(chart.veiled && probe?.held?.[row]));
    if (!table || !rows.length) return this.speak(words.nothingToRead);
    const ahead = rows.filter((row) => (step > 0 ? row > this.row : row < this.row));
    const next = Math.abs(step) === 1 ? ahead.at(step > 0 ? 0 : -1) : undefined;
    const row = (this.row = next ?? rows[step > 0 ? rows.length - 1 : 0]);
    const cells = table.head.flatMap((heading, column) => {
      const value = table.columns[column][row];
      return value && heading ? [say(words.cell, { heading, value })] : value || [];
    });
    const end = row === rows[0] ? [words.firstRow] : row === rows.at(-1) ? [words.lastRow] : [];
    this.speak([...cells, ...end].join(words.gap));
    if (probe) this.point({ chart, index: row });
  }

  /** Each press plays the next of the chart's curves. */
  private playCurve(): void {
    const { chart } = this;
    const drawn = this.seen<{ xs: number[][]; ys: number[][] }>(chart, chart.spec.byEar.curves).filter(
      ({ value }) => value.xs.length,
    );
    if (!drawn.length) return this.speak(this.words.nothingToPlay);
    const { value, field, name = "" } = drawn[(this.curve = (this.curve + 1) % drawn.length)];
    const curves = value.xs.map((x, index) => ({ x, y: value.ys[index] })).filter(({ x }) => x.length > 1);
    const isOneOfMany = drawn.length > 1;
    this.speak(isOneOfMany ? ((chart.frame?.[`${field}_legend`] as string | undefined) ?? name) : "");
    play({ ...axesOf(chart), curves }, isOneOfMany ? NAMING_SECONDS : 0);
  }

  private playDots(chart: ChartView | undefined): void {
    const drawn = chart ? this.seen<Columns>(chart, chart.spec.byEar.dots) : [];
    const dots = drawn.map(({ value, underVeil }) => ({ ...pathOf(value), hollow: underVeil }));
    if (!chart || !dots.some(({ x }) => x.length)) return this.speak(this.words.nothingToPlay);
    this.speak("");
    play({ ...axesOf(chart), dots, level: chart.spec.byEar.showsResiduals ? 0 : undefined });
  }

  /** Those of these fields that the frame has and the veil does not hide. */
  private seen<Value>({ frame, veiled }: ChartView, fields: Field[]): (Field & { value: Value })[] {
    return fields
      .filter(({ field, underVeil }) => frame?.[field] && !(veiled && underVeil))
      .map((each) => ({ ...each, value: frame?.[each.field] as Value }));
  }

  /** A new node each time, so that the same words are said again. */
  private speak(words: string): void {
    this.speech.replaceChildren(...(words ? [words] : []));
  }
}

/** A table whose headings are numbers and whose rows have names runs sideways, as its chart does. */
function upright(table: Table | undefined): Table | undefined {
  if (!table || !/^\d/.test(table.head[1]) || /\d/.test(table.columns[0][0])) return table;
  const [names, ...rest] = table.columns;
  const columns = names.map((_, row) => rest.map((column) => column[row]));
  return { head: [table.head[0], ...names], columns: [table.head.slice(1), ...columns] };
}

function axesOf({ frame, spec }: ChartView): Pick<Score, "across" | "up"> {
  return { across: frame?.[spec.x] as Axis, up: frame?.[spec.y] as Axis };
}

/** A bar sounds at its top. */
function pathOf({ x, y, left, top }: Columns): Path {
  return { x: x ?? left ?? [], y: y ?? top ?? [] };
}
