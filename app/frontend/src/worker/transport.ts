// The engine in the page itself: Python under Pyodide, in a Web Worker that starts at the first question.

import { gunzip } from "../model/bytes";
import type { Asking, Message, Transport } from "../model/transport";
import { download } from "./download";
import type { Failure, Order, Parts, Report, Runtime } from "./protocol";

export type { Runtime };

/** How long an abandoned job may keep others waiting, or longer on a device that needs longer to start anew. */
const PATIENCE_MS = 2000;
/** The part of the loading bar that the download fills. The rest is Python starting. */
const DOWNLOAD_SHARE = 0.9;

interface Job extends Asking {
  question: Message;
  resolve: (answer: Message) => void;
  reject: (reason: Error) => void;
}

export class WorkerTransport implements Transport {
  private readonly jobs = new Map<number, Job>();
  private asked = 0;
  private parts?: Promise<Parts>;
  private downloadFailed = false;
  private worker?: Worker;
  private address = "";
  private phase: "off" | "loading" | "ready" = "off";
  private loaded = 0;
  private startedAt = 0;
  private startTook = 0;
  private running?: number;
  private patience?: ReturnType<typeof setTimeout>;

  constructor(private readonly runtime: Runtime) {}

  ask(question: Message, asking: Asking = {}): Promise<Message> {
    const { signal } = asking;
    const id = ++this.asked;
    const abort = () => this.abort(id);
    return new Promise<Message>((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", abort);
      this.jobs.set(id, { ...asking, question, resolve, reject });
      if (this.phase === "ready") this.send({ kind: "ask", id, question });
      else if (this.phase === "loading") this.showLoading(this.loaded);
      else void this.start();
      this.watch();
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  private abort(id: number): void {
    const job = this.take(id);
    job?.reject(job.signal?.reason as Error);
    if (this.phase === "ready") this.send({ kind: "stop", id });
    this.watch();
  }

  private async start(): Promise<void> {
    if (!("WebAssembly" in self && "Worker" in self && "DecompressionStream" in self)) {
      return this.fail("unsupported");
    }
    this.phase = "loading";
    this.showLoading(0);
    let parts, script;
    try {
      this.parts ??= download(this.runtime, this.downloadFailed, (share) => this.showLoading(share));
      parts = await this.parts;
      script = new Blob([await gunzip(parts.script).arrayBuffer()], { type: "text/javascript" });
    } catch (error) {
      return this.fail("download", error);
    }
    this.showLoading(1);
    this.startedAt = performance.now();
    try {
      // Only a classic worker from a blob starts in every browser, in a sandboxed frame and from disk too.
      this.address = URL.createObjectURL(script);
      this.worker = new Worker(this.address, { name: "polyplay" });
    } catch (error) {
      return this.fail("blocked", error);
    }
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => this.receive(data);
    this.worker.onerror = (event) => this.fail(this.phase === "ready" ? "crashed" : "blocked", event.message);
    this.worker.postMessage(parts);
  }

  private showLoading(share: number): void {
    if (this.phase !== "loading") return;
    this.loaded = share;
    const words = this.runtime.words[share < 1 ? "loading" : "starting"];
    for (const job of this.jobs.values()) job.onProgress?.(share * DOWNLOAD_SHARE, words);
  }

  private receive(report: Report): void {
    switch (report.kind) {
      case "ready":
        this.phase = "ready";
        this.startTook = performance.now() - this.startedAt;
        for (const [id, { question }] of this.jobs) this.send({ kind: "ask", id, question });
        break;
      case "failed":
        return this.fail(report.failure, report.detail);
      case "running":
        this.running = report.id;
        break;
      case "progress":
        this.jobs.get(report.id)?.onProgress?.(report.share);
        break;
      case "answer":
      case "stopped":
        if (this.running === report.id) this.running = undefined;
        if (report.kind === "answer") this.take(report.id)?.resolve(report.answer);
    }
    this.watch();
  }

  /** Python cannot be interrupted, but a session holds only caches, so a stuck worker can be replaced. */
  private watch(): void {
    if (this.running !== undefined && !this.jobs.has(this.running) && this.jobs.size) {
      this.patience ??= setTimeout(
        () => {
          this.end();
          void this.start();
        },
        Math.max(PATIENCE_MS, this.startTook),
      );
    } else {
      clearTimeout(this.patience);
      this.patience = undefined;
    }
  }

  private fail(failure: Failure, cause?: unknown): void {
    this.end();
    this.downloadFailed = failure === "download";
    if (this.downloadFailed) this.parts = undefined;
    const error = new Error(this.runtime.words[failure], { cause });
    for (const id of [...this.jobs.keys()]) this.take(id)?.reject(error);
  }

  private end(): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    URL.revokeObjectURL(this.address);
    this.worker = this.running = undefined;
    this.phase = "off";
    this.watch();
  }

  private take(id: number): Job | undefined {
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    return job;
  }

  private send(order: Order): void {
    this.worker?.postMessage(order);
  }
}
