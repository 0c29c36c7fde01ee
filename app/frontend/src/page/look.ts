// How the page looks: its theme, and whether it is embedded or presented. The page's head has set all three.

import { say, type Words } from "../model/spec";
import type { Look } from "../view/chart";
import { onAction } from "../view/dom";
import { type Entries, readFlag } from "./link";

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export const look = {
  get dark(): boolean {
    return root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches;
  },

  get embedded(): boolean {
    return root.classList.contains("embed");
  },

  get presenting(): boolean {
    return root.classList.contains("present");
  },

  get forCharts(): Look {
    // A little more than the text grows in present.css. Any more, and the axes crowd out a lower chart.
    const scale = this.presenting ? Math.max(1, Math.min(innerWidth / 730, innerHeight / 550)) : 1;
    return { dark: this.dark, scale };
  },

  get theme(): Entries {
    return root.dataset.theme ? [["theme", root.dataset.theme]] : [];
  },

  get entries(): Entries {
    const flags = ["embed", "present"].filter((flag) => root.classList.contains(flag));
    const step: Entries = root.dataset.step ? [["step", root.dataset.step]] : [];
    return [...flags.map((flag): Entries[0] => [flag, "1"]), ...step, ...this.theme];
  },

  complaints(query: URLSearchParams, words: Words): string[] {
    const isFlag = (value: string) => readFlag(value) !== undefined;
    const allowed = {
      theme: (value: string) => /^(light|dark)$/i.test(value),
      embed: isFlag,
      present: isFlag,
    };
    return Object.entries(allowed).flatMap(([name, isAllowed]) => {
      const value = query.get(name);
      return value === null || isAllowed(value) ? [] : [say(words.badValue, { name, value })];
    });
  },

  watch(onChange: () => void): void {
    prefersDark.addEventListener("change", onChange);
    onAction(document, "theme", () => {
      root.dataset.theme = this.dark ? "light" : "dark";
      onChange();
    });
    if (parent === window) return;
    // Canvas acts on this message by itself, and any other host can.
    new ResizeObserver(() => {
      if (this.presenting) return;
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      parent.postMessage({ subject: "lti.frameResize", height }, "*");
    }).observe(document.body);
  },
};
