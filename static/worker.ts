// The engine's worker. It starts from a small first download, and fetches another part when a run reaches
// for it. The page then asks for that run again, which gives the same result, since runs are deterministic.
import { download } from "./download";
import { type Abort, Machine, PAGE } from "./engine/machine";

declare const ENGINE_BYTES: number;
declare const BUILD: string;

interface Part {
  file: string;
  bytes: number;
  addresses: number[];
}

/** Written into python.wasm by xtask/src/engine. */
interface Layout {
  writableFrom: number;
  heapEnd: number;
  warmUp: string;
  parts: Part[];
}

/** Mirrored by `Order` in app/src/engine/worker.rs. Null only asks for "ready". */
type Order = { request: string; seconds: number } | null;

/** Mirrored by `Message` in app/src/engine/worker.rs. */
type Message =
  | { kind: "loading"; fraction: number }
  | { kind: "ready" }
  | { kind: "unavailable"; reason: string }
  | { kind: "done"; abort: Abort | null; reason: string; bloated: boolean };

/** Memory never shrinks, so past this the page replaces the worker. */
const BLOATED_BYTES = 1 << 28;
const PROGRESS_EVERY_MS = 100;
/** With no service worker to keep a release together, the host may have moved on. */
const OUTDATED = "Blockwise has been updated since this page loaded, so reload it";

class Lacks extends Error {
  constructor(readonly part: Part) {
    super();
  }
}

const post = (message: Message): void => postMessage(message);
const missing = new Map<number, Part>();

/** A download that breaks off is tried once more, apart from any that the service worker is making of it. */
async function compile(file: string, bytes: number): Promise<WebAssembly.Module> {
  return compileArriving(await download(file), bytes).catch(async () =>
    compileArriving(await download(file, "no-store"), bytes),
  );
}

function compileArriving({ body }: Response, bytes: number): Promise<WebAssembly.Module> {
  let [received, toldAt] = [0, performance.now()];
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      next.enqueue(chunk);
      received += chunk.length;
      if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = performance.now();
      post({ kind: "loading", fraction: received / bytes });
    },
  });
  // The type is ours to say, since some hosts get it wrong.
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body?.pipeThrough(counter), { headers }));
}

async function start(): Promise<Machine> {
  if (self.name !== BUILD) throw new Error(OUTDATED);
  const first = await compile("python.wasm", ENGINE_BYTES);
  const [section] = WebAssembly.Module.customSections(first, "layout");
  const { writableFrom, heapEnd, warmUp, parts } = JSON.parse(new TextDecoder().decode(section)) as Layout;
  for (const part of parts) part.addresses.forEach((address) => missing.set(address, part));
  let isWarm = false;
  const machine = new Machine(heapEnd / PAGE, {
    send: (bytes) => isWarm && postMessage(bytes, { transfer: [bytes] }),
    need(address) {
      const part = missing.get(address);
      if (part) throw new Lacks(part);
    },
  });
  await machine.use(first);
  machine.keepClean(writableFrom, heapEnd);
  // The browser compiles each function at its first call, and has time to while the page loads.
  machine.serve(warmUp, Infinity);
  machine.reset();
  isWarm = true;
  return machine;
}

async function fetchPart(machine: Machine, { file, bytes, addresses }: Part): Promise<void> {
  post({ kind: "loading", fraction: 0 });
  const module = await compile(file, bytes).catch((error: unknown) => {
    throw error instanceof Error && error.cause === 404 ? new Error(OUTDATED) : error;
  });
  await machine.use(module);
  addresses.forEach((address) => missing.delete(address));
  post({ kind: "ready" });
}

async function obey(machine: Machine, order: Order): Promise<void> {
  if (!order) return post({ kind: "ready" });
  const outcome = machine.serve(order.request, order.seconds);
  const { abort, reason, error } = outcome;
  const bloated = machine.memory.buffer.byteLength > BLOATED_BYTES;
  // The page works on the answer while the memory is put back.
  if (!(error instanceof Lacks)) post({ kind: "done", abort, reason, bloated });
  machine.tidyUp(order.request, outcome);
  if (error instanceof Lacks) await fetchPart(machine, error.part);
}

let started: Promise<Machine> | undefined = start();
// If it fails before the page is listening, it is tried again for the page.
started.catch(() => (started = undefined));
onmessage = ({ data }: MessageEvent<Order>) => {
  (started ??= start())
    .then((machine) => obey(machine, data))
    .catch((error: unknown) => {
      post({ kind: "unavailable", reason: error instanceof Error ? error.message : String(error) });
    });
};
