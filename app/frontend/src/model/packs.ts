// Looking frames up in the packs that app/engine/packs.py writes.

import { gunzip } from "./bytes";
import type { Dials, Frame, PackEntry, State } from "./spec";

interface Composite {
  list?: number[];
  record?: Record<string, number>;
  bends?: number[];
  origin: number;
  step: number;
}

export interface PackContent {
  pool: unknown[];
  parts: { dials: string[]; frames: number[] }[];
}

/** A script that hands a pack to the page. `fetch` fails from disk and in a sandbox. */
interface PackScript extends HTMLScriptElement {
  deliver: (content: string) => void;
}

export class Pack {
  private readonly values: Record<number, unknown> = {};

  constructor(
    readonly pins: State,
    private readonly content: PackContent,
  ) {}

  static async open(pins: State, content: string | PackContent): Promise<Pack> {
    if (typeof content !== "string") return new Pack(pins, content);
    return new Pack(pins, (await gunzip(content).json()) as PackContent);
  }

  static async load({ pins, content, src = "" }: PackEntry): Promise<Pack> {
    content ??= await new Promise<string>((deliver, onerror) => {
      const script: PackScript = Object.assign(document.createElement("script"), { src, deliver, onerror });
      document.head.append(script);
    });
    return Pack.open(pins, content);
  }

  frame(state: State, dials: Dials): Frame {
    const place = (index: number, name: string) =>
      index * dials[name].stops.length + dials[name].stops.indexOf(state[name]);
    const parts = this.content.parts.map((part) => this.value(part.frames[part.dials.reduce(place, 0)]));
    return Object.assign({}, ...parts) as Frame;
  }

  // The same object comes back each time, so a view can tell an unchanged field at a glance.
  private value(id: number): unknown {
    return (this.values[id] ??= this.decode(this.content.pool.at(id)));
  }

  private decode(entry: unknown): unknown {
    const { list, record, bends, origin, step } = (entry ?? {}) as Composite;
    if (list) return list.map((id) => this.value(id));
    if (record) return Object.fromEntries(Object.entries(record).map(([name, id]) => [name, this.value(id)]));
    if (!bends) return entry;
    let slope = 0;
    let level = 0;
    return Float64Array.from(bends, (bend) => origin + step * (level += slope += bend));
  }
}

export function covers(pins: State, state: State, dials: Dials): boolean {
  return Object.entries(state).every(([name, value]) =>
    name in pins ? pins[name] === value : dials[name].stops.includes(value),
  );
}
