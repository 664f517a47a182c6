// The engine's worker. It starts from a small first download, and fetches another part when a run reaches
// for it. The page then asks for that run again, which gives the same result, since runs are deterministic.
import { ZSTDDecoder } from "zstddec";
import { download } from "./download";
import { type Abort, Machine, PAGE } from "./engine/machine";

declare const ENGINE_BYTES: number;
declare const BUILD: string;

interface Part {
  file: string;
  bytes: number;
  addresses: number[];
}

/** Of the downloads that are under way together. */
interface Progress {
  received: number;
  bytes: number;
}

/** Written into the first module by xtask/src/engine. */
interface Layout {
  writableFrom: number;
  heapEnd: number;
  warmUp: string;
  parts: Part[];
  /** The files of those that pytest needs. */
  pytestParts: string[];
}

/** Mirrored by `Order` in app/src/engine/worker.rs. Null only asks for "ready". */
type Order = { request: string; seconds: number; usesPytest: boolean } | null;

/** Mirrored by `Message` in app/src/engine/worker.rs. */
type Message =
  | { kind: "loading"; fraction: number }
  | { kind: "ready" }
  | { kind: "unavailable"; reason: string }
  | { kind: "done"; abort: Abort | null; reason: string; bloated: boolean; rest: ArrayBuffer };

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

const post = (message: Message, ...transfer: ArrayBuffer[]): void => postMessage(message, { transfer });
const missing = new Map<number, Part>();
let partsOfPytest: Part[] = [];
let isAwaited = false;

type Compiler = (body: ReadableStream<Uint8Array> | undefined) => Promise<WebAssembly.Module>;

// The type is ours to say, since some hosts get it wrong.
const plain: Compiler = (body) =>
  WebAssembly.compileStreaming(new Response(body, { headers: { "content-type": "application/wasm" } }));

const zstd: Compiler = async (body) => {
  const decoder = new ZSTDDecoder();
  const [packed] = await Promise.all([new Response(body).arrayBuffer(), decoder.init()]);
  return WebAssembly.compile(decoder.decode(new Uint8Array(packed)) as Uint8Array<ArrayBuffer>);
};

/** A download that breaks off is tried once more, apart from any that the service worker is making of it. */
async function compile(file: string, compiler: Compiler, progress: Progress): Promise<WebAssembly.Module> {
  const from = ({ body }: Response): Promise<WebAssembly.Module> =>
    compiler(body?.pipeThrough(counter(progress)));
  return from(await download(file)).catch(async () => from(await download(file, "no-store")));
}

function counter(progress: Progress): TransformStream<Uint8Array, Uint8Array> {
  let toldAt = performance.now();
  return new TransformStream({
    transform(chunk, next) {
      next.enqueue(chunk);
      progress.received += chunk.length;
      if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = performance.now();
      post({ kind: "loading", fraction: Math.min(1, progress.received / progress.bytes) });
    },
  });
}

async function start(): Promise<Machine> {
  if (self.name !== BUILD) throw new Error(OUTDATED);
  post({ kind: "loading", fraction: 0 });
  const first = await compile("python.bin", zstd, { received: 0, bytes: ENGINE_BYTES });
  const [section] = WebAssembly.Module.customSections(first, "layout");
  const layout = JSON.parse(new TextDecoder().decode(section)) as Layout;
  const { writableFrom, heapEnd, warmUp, parts, pytestParts } = layout;
  partsOfPytest = parts.filter((part) => pytestParts.includes(part.file));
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
  // The browser compiles each function at its first call, and has time to if the page is still loading.
  if (!isAwaited) {
    await machine.serve(warmUp, Infinity);
    machine.reset();
  }
  isWarm = true;
  return machine;
}

/** Fetches those that have yet to come, all at once. */
async function fetchParts(machine: Machine, parts: Part[]): Promise<void> {
  post({ kind: "loading", fraction: 0 });
  const wanted = parts.filter((part) => part.addresses.some((address) => missing.has(address)));
  const progress = { received: 0, bytes: wanted.reduce((sum, part) => sum + part.bytes, 0) };
  const fetchPart = async ({ file, addresses }: Part): Promise<void> => {
    const module = await compile(file, plain, progress).catch((error: unknown) => {
      throw error instanceof Error && error.cause === 404 ? new Error(OUTDATED) : error;
    });
    await machine.use(module);
    addresses.forEach((address) => missing.delete(address));
  };
  // All of them settle first, so that none arrives in the middle of a later request.
  for (const result of await Promise.allSettled(wanted.map(fetchPart))) {
    if (result.status === "rejected") throw result.reason;
  }
}

async function loadPytest(machine: Machine, parts: Part[]): Promise<void> {
  await fetchParts(machine, parts);
  try {
    machine.loadPytest();
  } catch (error) {
    machine.reset();
    if (!(error instanceof Lacks)) throw error;
    await loadPytest(machine, [error.part]);
  }
}

async function obey(machine: Machine, order: Order): Promise<void> {
  if (!order) return post({ kind: "ready" });
  if (order.usesPytest && machine.lacksPytest) {
    await loadPytest(machine, partsOfPytest);
    return post({ kind: "ready" });
  }
  const outcome = await machine.serve(order.request, order.seconds, order.usesPytest);
  const { abort, reason, rest, error } = outcome;
  const bloated = machine.memory.buffer.byteLength > BLOATED_BYTES;
  // The page works on the answer while the memory is put back.
  if (!(error instanceof Lacks)) post({ kind: "done", abort, reason, bloated, rest }, rest);
  machine.tidyUp(order.request, outcome);
  if (!(error instanceof Lacks)) return;
  await fetchParts(machine, [error.part]);
  post({ kind: "ready" });
}

let started: Promise<Machine> | undefined = start();
// If it fails before the page is listening, it is tried again for the page.
started.catch(() => (started = undefined));
onmessage = ({ data }: MessageEvent<Order>) => {
  isAwaited = true;
  (started ??= start())
    .then((machine) => obey(machine, data))
    .catch((error: unknown) => {
      post({ kind: "unavailable", reason: error instanceof Error ? error.message : String(error) });
    });
};
