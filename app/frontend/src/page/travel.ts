// What goes along to the next page, and what is waiting on coming back to this one.

import { handMade, OWN, rowDials } from "../model/dials";
import type { State, Upload } from "../model/spec";
import { tabStorage } from "../model/tab-storage";
import type { WidgetView } from "../view/widget";
import { type Entries, withQuery } from "./link";
import { look } from "./look";

/** The rows that this tab was last given. While they are in use, they follow the reader to other pages. */
export interface TabUpload {
  key: string;
  follows: boolean;
  /** Unknown for rows that came in a link. */
  predictors?: number;
}

export function tabUpload({ key, choices }: Upload, follows: boolean): TabUpload {
  return { key, follows, predictors: choices && (choices.x2 ? 2 : 1) };
}

/** Rows do not follow the reader into a widget that could only refuse them. */
export function suits({ predictors = Infinity }: TabUpload, { element }: WidgetView): boolean {
  return predictors >= Number(element.dataset.predictors ?? 1);
}

interface LeftWidget {
  state: State;
  past: State[];
  madeByHand: boolean;
}

interface Left {
  /** The keys of the page's address, but for its look. */
  entries: Entries;
  widgets: Record<string, LeftWidget>;
}

// One page has several spellings.
function pageKey(address: string): string {
  const { pathname, searchParams } = new URL(withQuery(address, []));
  const page = ["view", "chapter"].map((key) => searchParams.get(key) ?? "");
  return `page:${pathname.replace(/(index)?\.html$/, "")}?${String(page)}`;
}

export const travel = {
  get upload(): TabUpload | undefined {
    return tabStorage.get<TabUpload>("upload");
  },

  set upload(upload: TabUpload | undefined) {
    tabStorage.set("upload", upload);
  },

  leave(here: string, entries: Entries, views: WidgetView[]): void {
    const widgets = views.map(({ spec, state, model }): [string, LeftWidget] => [
      spec.id,
      { state, past: model.state.past, madeByHand: handMade(spec.dials, state).length > 0 },
    ]);
    tabStorage.set(pageKey(here), { entries, widgets: Object.fromEntries(widgets) });
  },

  /** Undo outlives a reload, if the widget opens on the rows and the work that it was left with. */
  restoreUndo(here: string, view: WidgetView): void {
    const left = tabStorage.get<Left>(pageKey(here))?.widgets[view.spec.id];
    const { dials } = view.spec;
    const names = [...rowDials(dials), ...Object.keys(dials).filter((name) => dials[name].open)];
    const { counted } = view.model.state;
    if (left && names.every((name) => [view.state[name], counted[name]].includes(left.state[name]))) {
      view.model.state.past = left.past.filter((step) => Object.keys(step).every((name) => name in dials));
    }
  },

  /**
   * The address of another page, as the reader left it. Their own rows go along, and so do their edits where
   * the page `offers` the same data, unless that would displace work that was done there.
   */
  addressOf(target: string, from: WidgetView | undefined, offers: string[] = []): string {
    const stated = [...new URL(withQuery(target, [])).searchParams.keys()];
    if (stated.some((key) => !["view", "chapter"].includes(key))) return withQuery(target, look.theme);
    const left = tabStorage.get<Left>(pageKey(target));
    const there = new Map(left?.entries);
    for (const [name, value] of from ? carried(from, offers, Object.values(left?.widgets ?? {})[0]) : []) {
      if (value === undefined) there.delete(name);
      else there.set(name, value);
    }
    return withQuery(target, [...there, ...look.theme]);
  },
};

function carried({ state, spec: { dials } }: WidgetView, offers: string[], there?: LeftWidget) {
  const goes = state.data === OWN ? offers.length : state.edits && offers.includes(state.data);
  const rows = rowDials(dials);
  const otherRows = rows.some((name) => there && (there.state[name] ?? state[name]) !== state[name]);
  if (!goes || (otherRows && there?.madeByHand)) return [];
  const spelled = (name: string) =>
    name === "data" || state[name] !== dials[name].default ? state[name] : undefined;
  return [...rows, ...(state.edits ? ["edits"] : [])].map((name) => [name, spelled(name)] as const);
}
