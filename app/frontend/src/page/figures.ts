// Keeps a widget in view while its text is read. lesson.css makes each figure stick: beside the text where
// there is room, and otherwise by its lower edge, above the text. There the widget is docked, in a short form.

import { all, onAction, one, setText } from "../view/dom";
import type { WidgetView } from "../view/widget";
import type { Page } from "./page";

const MARGIN = 12;
/** The share of a figure's height that one press scrolls. */
const STRIDE = 0.75;

/** The top at which a figure sticks. It is negative for one that docks. */
function restingTop(figure: HTMLElement): number {
  return parseFloat(getComputedStyle(figure).top);
}

export function figureOf({ spec }: WidgetView): HTMLElement | undefined {
  return all(".figure").find(({ dataset }) => dataset.widget === spec.id);
}

export function attachFigures(page: Page): void {
  page.forEach((view) => {
    const figure = figureOf(view);
    if (!figure) return;
    const leadAsUsual = attachNextChart(figure);
    const scroller = () => (figure.classList.contains("docked") ? view.element : figure);
    const hasMoreBelow = () =>
      scroller().scrollHeight - scroller().scrollTop - scroller().clientHeight > MARGIN;
    onAction(figure, "scroll-on", () => {
      const { scrollTop, clientHeight } = scroller();
      scroller().scrollTo({ top: hasMoreBelow() ? scrollTop + STRIDE * clientHeight : 0 });
    });
    const update = () => {
      const { top, height } = figure.getBoundingClientRect();
      // Docked, the figure keeps this height, so the text does not move.
      if (!figure.classList.contains("docked")) figure.style.setProperty("--full", `${height}px`);
      const resting = restingTop(figure);
      if (!figure.classList.toggle("docked", resting < 0 && top <= resting + 2)) leadAsUsual();
      figure.classList.toggle("more-below", hasMoreBelow());
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(update));
    for (const each of [figure, view.element]) observer.observe(each);
    // Captured, since the figure's own scrolling does not bubble.
    for (const type of ["scroll", "resize"]) addEventListener(type, update, { passive: true, capture: true });
  });
}

/** A phone's dock has room for one chart, which the reader can change. Returns what changes it back. */
function attachNextChart(figure: HTMLElement): () => void {
  const blocks = all(".stage > *", figure);
  const leading = () => blocks.findIndex((block) => block.classList.contains("leading"));
  const usual = leading();
  const lead = (place: number) => {
    blocks.forEach((block, at) => block.classList.toggle("leading", at === place));
    setText(one(".chart-count", figure), `(${place + 1}/${blocks.length})`);
  };
  one(".next-chart", figure).hidden = blocks.length < 2;
  onAction(figure, "next-chart", () => {
    lead((leading() + 1) % blocks.length);
    one(".widget", figure).scrollTop = 0;
  });
  return () => lead(usual);
}

/** Scroll as little as will show the chart and any feedback, and never so far that `pressed` is lost. */
export function keepInView(view: WidgetView | undefined, pressed: HTMLElement, feedback?: HTMLElement): void {
  const figure = view && figureOf(view);
  const from = pressed.getBoundingClientRect();
  let distance = Math.max(0, (feedback?.getBoundingClientRect().bottom ?? 0) + MARGIN - innerHeight);
  let ceiling = 0;
  if (view && figure) {
    figure.scrollTop = view.element.scrollTop = 0;
    const [box, resting] = [figure.getBoundingClientRect(), restingTop(figure) || 0];
    const stage = one(".leading", view.element).getBoundingClientRect();
    const untilPushedOff = (figure.parentElement?.getBoundingClientRect().bottom ?? 0) - box.height - resting;
    if (stage.top < 0 || stage.bottom > innerHeight) distance = Math.max(distance, box.top - resting);
    distance = Math.min(distance, untilPushedOff);
    if (resting < 0 && from.top >= box.bottom) ceiling = box.height + resting;
  }
  const [least, most] = [from.bottom + MARGIN - innerHeight, from.top - MARGIN - ceiling];
  scrollBy(0, Math.max(Math.min(least, 0), Math.min(distance, Math.max(most, 0))));
}
