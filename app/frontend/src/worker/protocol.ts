// What passes between the page (transport.ts) and its Web Worker (worker.ts).

import type { Packed } from "../model/bytes";
import type { Message } from "../model/transport";

export type PartName = "script" | "wasm" | "stdlib" | "packages" | "polyplay";
/** The small parts are gzipped. The three large ones use Zstandard, which only the worker can undo. */
export type Part = Packed;
export type Parts = Record<PartName, Part> & { language?: Part };

export type Failure = "download" | "unsupported" | "blocked" | "memory" | "crashed";

/** Written by app/site/runtime. */
export interface Runtime {
  /** Each part's address without its ending, or the id of the tag that holds it. */
  parts: Record<PartName, string> & { language?: string };
  inline: boolean;
  /** About how many bytes the parts are, together. */
  size: number;
  words: Record<Failure | "loading" | "starting", string>;
}

export type Order = { kind: "ask"; id: number; question: Message } | { kind: "stop"; id: number };

export type Report =
  | { kind: "ready" }
  | { kind: "failed"; failure: Failure; detail: string }
  /** The worker hears nothing more until this job pauses or ends. */
  | { kind: "running"; id: number }
  | { kind: "progress"; id: number; share: number }
  | { kind: "stopped"; id: number }
  | { kind: "answer"; id: number; answer: Message };
