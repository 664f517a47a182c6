// Makes workers for app/src/engine/worker.rs. The first is made before the page's own wasm has arrived.
declare const BUILD: string;

const spawn = (): Worker => new Worker("worker.js", { type: "module", name: BUILD });
let early: Worker | undefined;

export function spawnEarly(): void {
  try {
    early = spawn();
    early.onerror = () => (early = undefined);
  } catch {
    // The page tries again, and says why it cannot.
  }
}

export function takeWorker(): Worker {
  const worker = early ?? spawn();
  early = undefined;
  return worker;
}
