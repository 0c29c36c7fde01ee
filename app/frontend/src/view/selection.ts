// The handle that is picked up: its ring on the chart, and the tools that act on it.

import type { HandleKind, HandlePoints } from "../model/spec";
import type { ChartView, Pixels } from "./chart";
import { all, one, setText } from "./dom";

export interface Handle {
  chart: ChartView;
  kind: HandleKind;
  id: number | string;
}

export function handlePoints(chart: ChartView, kind: HandleKind): HandlePoints | undefined {
  return chart.frame?.[`${kind}_handles`] as HandlePoints | undefined;
}

export function indexOf({ chart, kind, id }: Handle): number {
  return handlePoints(chart, kind)?.ids.indexOf(id) ?? -1;
}

export class Selection {
  handle?: Handle;
  /** Where a hand has taken it, which the engine may not have drawn yet. */
  carried?: { chart: ChartView; at: Pixels };

  constructor(
    private readonly widget: HTMLElement,
    private readonly charts: ChartView[],
  ) {
    for (const chart of charts) chart.onPaint.push(() => this.show());
  }

  select(handle: Handle | undefined): void {
    this.handle = handle;
    this.show();
    this.focus();
  }

  /** The next handle from this index on, going round, that is not under the veil. */
  selectFrom(chart: ChartView, kind: HandleKind, start: number, by: number): void {
    const { ids = [], held = [] } = handlePoints(chart, kind) ?? {};
    for (let turns = 1; turns <= ids.length; turns++) {
      const index = (start + turns * (by + ids.length)) % ids.length;
      if (!(chart.veiled && held[index])) return this.select({ chart, kind, id: ids[index] });
    }
    this.select(undefined);
  }

  /** Keys keep working when the handle, or the button that had the focus, has gone. */
  focus(): void {
    const { surface } = this.handle?.chart ?? this.charts[0];
    const grip = one(".grip", surface);
    (grip.hidden ? surface : grip).focus({ preventScroll: true });
  }

  show(): void {
    const { handle, carried } = this;
    const index = handle ? indexOf(handle) : -1;
    for (const chart of this.charts) {
      const grip = one(".grip", chart.surface);
      const points = handle?.chart === chart ? handlePoints(chart, handle.kind) : undefined;
      const hadFocus = grip.matches(":focus");
      chart.place(grip, carried?.chart === chart ? carried.at : chart.pixelsOf(points, index));
      const label = points?.labels[index];
      if (label && label !== grip.getAttribute("aria-label")) {
        grip.setAttribute("aria-label", label);
        // Most screen readers say a name as the focus arrives, and not when it changes.
        setText(one(".moved-to", chart.surface), hadFocus && !carried ? label : "");
      }
      if (hadFocus && grip.hidden) chart.surface.focus({ preventScroll: true });
    }
    for (const button of all<HTMLButtonElement>("[data-needs]", this.widget)) {
      button.disabled = index < 0 || !button.dataset.needs?.includes(handle?.kind ?? "");
    }
  }
}
