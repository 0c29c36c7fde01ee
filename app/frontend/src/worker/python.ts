// Starts Pyodide from bytes that are already here, so that the worker itself makes no request.

import { decompress } from "fzstd";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { bytesOf, gunzip } from "../model/bytes";
import type { Part, Parts } from "./protocol";

/** A generator of app/site/runtime/host.py: nothing at each pause, and then the answer as JSON. */
export interface Steps {
  next(): { value?: string };
  destroy(): void;
}
export type Begin = (question: string, report: (share: number) => void) => Steps;

export class DamagedPart extends Error {}

export async function startPython(parts: Parts): Promise<Begin> {
  // The browser compiles the first part on other threads, while this one unpacks the rest.
  const compiled = WebAssembly.compile(unzstd(parts.wasm));
  const [stdlib, packages] = [unzstd(parts.stdlib), unzstd(parts.packages)];
  // English has no part of its own.
  const ours = [parts.polyplay, parts.language].flatMap((part) =>
    part ? gunzip(part).arrayBuffer().catch(damaged) : [],
  );
  const [module, ...archives] = await Promise.all([compiled, ...ours]);

  // Pyodide takes its own two files only by address, and waits for ever if WebAssembly fails.
  self.fetch = (address) =>
    Promise.resolve(new Response((address as URL).href.endsWith(".zip") ? stdlib : null));
  const failure = new Promise<never>((_, reject) => {
    WebAssembly.instantiateStreaming = (_response, imports) => {
      const made = WebAssembly.instantiate(module, imports).then((instance) => ({ module, instance }));
      made.catch(reject);
      return made;
    };
  });
  const loading = loadPyodide({
    indexURL: "file:///",
    lockFileContents: JSON.stringify({ info, packages: {} }),
    createPyodideModule,
    env: { PYTHONDONTWRITEBYTECODE: "1" },
  });
  const pyodide = await Promise.race([loading, failure]);
  for (const archive of [packages, ...archives]) pyodide.unpackArchive(archive, "zip");
  // Imports and frames make many small objects and few cycles, so looking for cycles often only costs time.
  pyodide.runPython("import gc; gc.set_threshold(200_000)");
  return (pyodide.pyimport("host") as { begin: Begin }).begin;
}

function unzstd(part: Part): Uint8Array<ArrayBuffer> {
  try {
    return decompress(bytesOf(part)) as Uint8Array<ArrayBuffer>;
  } catch (cause) {
    return damaged(cause);
  }
}

function damaged(cause: unknown): never {
  throw new DamagedPart(String(cause));
}
