// Makes workers for app/src/engine/worker.rs. The first is made by start.ts, before the page's own wasm has arrived.
declare const BUILD: string;

let early: Worker | undefined;

export const spawn = (): Worker => new Worker("worker.js", { type: "module", name: BUILD });

export function keepForPage(worker: Worker): void {
  early = worker;
  early.onerror = () => (early = undefined);
}

export function takeWorker(): Worker {
  const worker = early ?? spawn();
  early = undefined;
  return worker;
}
