// A whole page round its widgets, whichever host mounts them. The address holds their state: the first
// widget has plain keys, and the others `id.dial`.

import { OWN } from "../model/dials";
import { say } from "../model/spec";
import { uploads } from "../model/uploads";
import { MOUNTED } from "../mount";
import { all } from "../view/dom";
import type { WidgetView } from "../view/widget";
import type { PageConfig } from "./config";
import { type Entries, readLink, withQuery, writeLink } from "./link";
import { look } from "./look";
import { suits, tabUpload, travel } from "./travel";

// Browsers throttle `replaceState`, so wait until the dial rests.
const REST = 120;

export class Page {
  /** In the page's order. */
  views: WidgetView[] = [];
  private readonly opened = location.href;
  private readonly query = new URLSearchParams(location.search);
  private readonly table = new URLSearchParams(location.hash.slice(1)).get("table");
  private readonly onAdopt: ((view: WidgetView) => void)[] = [];
  private saving?: ReturnType<typeof setTimeout>;

  constructor(readonly config: PageConfig) {
    document.addEventListener(MOUNTED, (event) => this.adopt((event as CustomEvent<WidgetView>).detail));
    look.watch(() => this.restyle());
    // Links are brought up to date at the last moment, however they are about to be followed.
    for (const type of ["pointerdown", "click"]) {
      document.addEventListener(type, ({ target }) => {
        const link = (target as Element).closest<HTMLAnchorElement>("a[data-page]");
        if (!link) return;
        link.dataset.page ||= link.href;
        link.href = this.addressOf(link.dataset.page, link.dataset.offers?.split(" "));
      });
    }
    // In Firefox, a late `replaceState` would cancel the move to the next page.
    addEventListener("beforeunload", () => clearTimeout(this.saving));
    setTimeout(() => void uploads.expire(), 5000);
  }

  /** Do this for every widget, those that are yet to be mounted too. */
  forEach(work: (view: WidgetView) => void): void {
    this.onAdopt.push(work);
    this.views.forEach(work);
  }

  placeOf(view: WidgetView): number {
    return this.config.widgets.findIndex(({ id }) => id === view.spec.id);
  }

  addressOf(target: string, offers?: string[]): string {
    this.saveNow();
    return travel.addressOf(
      target,
      this.views.find(({ state }) => state.data === OWN) ?? this.views[0],
      offers,
    );
  }

  restyle(): void {
    for (const view of this.views) view.setLook(look.forCharts);
    this.save();
  }

  save(): void {
    clearTimeout(this.saving);
    this.saving = setTimeout(() => this.saveNow(), REST);
  }

  saveNow(): void {
    const { widgets, pageKeys } = this.config;
    // The keys of a widget that has not arrived yet would be lost.
    if (this.views.length < widgets.length) return;
    clearTimeout(this.saving);
    const entries = this.views.flatMap((view, place) =>
      writeLink(view.spec, view, travel.upload?.follows).map(([key, value]): Entries[0] => {
        const prefixed = place > 0 || (key === "hide" && widgets.length > 1);
        return [prefixed ? `${view.spec.id}.${key}` : key, value];
      }),
    );
    travel.leave(this.opened, entries, this.views);
    const kept = [...this.query].filter(([key]) => pageKeys.includes(key));
    const linksTable =
      this.table && this.views.some(({ state }) => state.upload === this.query.get("upload"));
    const hash = linksTable ? `#table=${this.table}` : location.hash.replace(/^#table=.*/, "");
    try {
      history.replaceState(
        history.state,
        "",
        withQuery(location.pathname + hash, [...kept, ...look.entries, ...entries]),
      );
    } catch {
      // Some frames have no history of their own. The Share panel still gives the link.
    }
  }

  private adopt(view: WidgetView): void {
    const first = this.placeOf(view) === 0;
    if (this.placeOf(view) < 0) return;
    this.views = [...this.views, view].sort((one, other) => this.placeOf(one) - this.placeOf(other));
    view.element.classList.add("on-page");
    view.element.classList.toggle("spotlight", first);
    view.setLook(look.forCharts);
    this.open(view, first);
    this.shareUploads(view);
    view.on("change", () => this.save());
    for (const work of this.onAdopt) work(view);
    if (first) view.wake();
  }

  private open(view: WidgetView, first: boolean): void {
    const { spec } = view;
    const { words } = this.config;
    const given = (key: string) =>
      this.query.get(`${spec.id}.${key}`) ?? (first || key === "hide" ? this.query.get(key) : null);
    const { upload } = travel;
    const follows = !!upload?.follows && suits(upload, view);
    const { state, hidden, veiled, complaints } = readLink(
      spec,
      given,
      words,
      upload && { ...upload, follows },
    );
    if (upload?.follows && !follows && given("data") === null) complaints.push(words.needsTwo);
    const readouts = all("[data-readout]", view.element).map((part) => part.dataset.readout);
    const parts = [...Object.keys(view.controls), ...readouts];
    const unknown = [...hidden].filter((name) => !(name in spec.dials) && !parts.includes(name));
    for (const name of unknown) hidden.delete(name);
    if (this.config.widgets.length === 1)
      complaints.push(...unknown.map((name) => say(words.cannotHide, { name, choices: parts.join(", ") })));
    if (this.table && state.upload && state.upload !== spec.upload?.key) {
      uploads.hold({ key: state.upload, title: spec.words.own, encoded: this.table });
    }
    Object.assign(view, { hidden, veiled });
    view.model.state.values = state;
    view.origin = { state: look.embedded ? state : spec.start, veiled };
    travel.restoreUndo(this.opened, view);
    view.note(
      ...complaints,
      ...(first ? [...look.complaints(this.query, words), ...this.unknownPage()] : []),
    );
  }

  private unknownPage(): string[] {
    return ["view", "chapter"]
      .filter((name) => this.query.has(name) && !this.config.pageKeys.includes(name))
      .map((name) => say(this.config.words.noSuchPage, { name, value: this.query.get(name) ?? "" }));
  }

  /** Rows that one widget is given go to all the others, and to later pages. */
  private shareUploads(view: WidgetView): void {
    if (!view.controls.data) return;
    const takers = () => this.views.filter((other) => other !== view && other.controls.data);
    const last = travel.upload?.key;
    if (last && !view.spec.upload) {
      void uploads.recall(last).then((upload) => upload && !view.upload && view.offer(upload));
    }
    view.on("upload", (upload) => {
      const given = (travel.upload = tabUpload(upload, true));
      for (const other of takers().filter(({ hidden }) => !hidden.has("data"))) {
        if (suits(given, other)) other.use(upload);
        else other.offer(upload);
      }
    });
    view.on("forget", (keys) => {
      if (keys.includes(travel.upload?.key ?? "")) travel.upload = undefined;
      for (const other of takers()) other.forget(keys);
    });
    view.controls.data.element.addEventListener("input", () => {
      const { upload, state } = view;
      if (upload && upload.key !== view.spec.upload?.key)
        travel.upload = tabUpload(upload, state.data === OWN);
    });
    view.on("change", () => this.keepLinkedTable(view));
  }

  // A table that came in the link is kept only once the engine has found it sound.
  private keepLinkedTable({ state, model }: WidgetView): void {
    const key = this.query.get("upload");
    if (!this.table || !key || state.upload !== key || travel.upload?.key === key) return;
    const run = async () => {
      const upload = uploads.known(key);
      if (upload && model.state.values.upload === key && (await uploads.keep(upload))) {
        travel.upload = tabUpload(upload, true);
      }
    };
    model.queue.add({ topic: "point", run });
  }
}
