// The script around engine/worker: what wasm cannot do for itself. It loads the module, resets its
// memory before each request, and gets the log out however the run ends.
import init from "./generated/worker.js";
import * as engine from "./generated/worker.js";

declare const ENGINE_BYTES: number;
declare const BUILD: string;

type Abort = "time" | "memory" | "stack" | "crash";

/** Mirrored by `Message` in app/src/engine/worker.rs. */
type Message =
  | { kind: "loading"; fraction: number }
  | { kind: "ready" }
  | { kind: "failed"; reason: string }
  | { kind: "done"; abort: Abort | null; reason: string; bloated: boolean };

const PAGE = 1 << 16;
/** The page is at most this far behind, should it stop the worker. */
const SEND_EVERY_MS = 40;
/** Pushed as arguments, to see whether 96 KB of stack are left. */
const STACK_GAUGE = new Array<number>(12_000).fill(0);
/** Memory never shrinks, so past this the page replaces the worker. */
const BLOATED_BYTES = 1 << 28;

class OutOfTime extends Error {}

let memory: WebAssembly.Memory;
let outbox = 0;
let run = { deadline: Infinity, sentAt: 0, sentBytes: 0, outOfMemory: false, panic: "" };

function post(message: Message): void {
  postMessage(message);
}

function sendOutbox(): void {
  const length = new DataView(memory.buffer).getUint32(outbox, true);
  if (length > run.sentBytes) {
    const bytes = memory.buffer.slice(outbox + 4 + run.sentBytes, outbox + 4 + length);
    postMessage(bytes, { transfer: [bytes] });
  }
  run.sentBytes = length;
}

/** Declared in engine/worker/src/lib.rs. */
const host = {
  tick(): void {
    const now = performance.now();
    if (now > run.deadline) throw new OutOfTime();
    if (now - run.sentAt > SEND_EVERY_MS) {
      run.sentAt = now;
      sendOutbox();
    }
  },
  drain(): void {
    sendOutbox();
    run.sentBytes = 0;
  },
  stack_has_room(): boolean {
    try {
      return Math.max(...STACK_GAUGE) === 0;
    } catch {
      return false;
    }
  },
  reserve(bytes: number): boolean {
    const missing = bytes - memory.buffer.byteLength;
    try {
      // In large steps, since each growth is slow.
      if (missing > 0) memory.grow(Math.ceil(Math.max(missing, bytes / 8) / PAGE));
      return true;
    } catch {
      return false;
    }
  },
  out_of_memory(): void {
    run.outOfMemory = true;
  },
  panicked(message: string): void {
    run.panic = message;
  },
};
Object.assign(globalThis, { host });

async function download(): Promise<Response> {
  const response = await fetch(new URL("python.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`python.wasm: HTTP ${String(response.status)}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      received += chunk.length;
      post({ kind: "loading", fraction: received / ENGINE_BYTES });
      next.enqueue(chunk);
    },
  });
  // The type is ours to say, since some hosts get it wrong.
  return new Response(response.body.pipeThrough(counter), {
    headers: { "content-type": "application/wasm" },
  });
}

function classify(error: unknown): Abort {
  if (error instanceof OutOfTime) return "time";
  if (/call stack|too much recursion/i.test(String(error))) return "stack";
  return run.outOfMemory || run.panic.includes("capacity overflow") ? "memory" : "crash";
}

async function main(): Promise<void> {
  // With no service worker to keep a release together, the host may have moved on.
  if (self.name !== BUILD) throw new Error("Blockwise has been updated since this page loaded, so reload it");
  const exports = await init({ module_or_path: download() });
  memory = exports.memory;
  outbox = engine.outbox_address();
  engine.place_heap(memory.buffer.byteLength);
  engine.start();
  // Added by xtask/src/watchdog.rs. The stack lies below it, and all else above.
  const stackPointer = Reflect.get(exports, "stack_pointer") as WebAssembly.Global;
  const stackTop = stackPointer.value as number;
  const clean = new Uint8Array(memory.buffer.slice(stackTop, engine.heap_end()));

  onmessage = ({ data }: MessageEvent<{ request: string; seconds: number }>) => {
    const now = performance.now();
    run = { deadline: now + 1000 * data.seconds, sentAt: now, sentBytes: 0, outOfMemory: false, panic: "" };
    let [abort, reason]: [Abort | null, string] = [null, ""];
    try {
      engine.serve(data.request);
    } catch (error) {
      // Running off the bottom of the module's own stack is an overflow too.
      const overflowed = (stackPointer.value as number) < PAGE;
      [abort, reason] = [overflowed ? "stack" : classify(error), run.panic || String(error)];
    }
    sendOutbox();
    post({ kind: "done", abort, reason, bloated: memory.buffer.byteLength > BLOATED_BYTES });
    stackPointer.value = stackTop;
    new Uint8Array(memory.buffer).set(clean, stackTop);
  };
  post({ kind: "ready" });
}

main().catch((error: unknown) => {
  post({ kind: "failed", reason: run.panic || String(error) });
});
