// The script around engine/worker: what wasm cannot do for itself. It puts the memory back between
// runs, and gets the log out however the run ends.
import * as engine from "../generated/worker_bg.js";
import { Stacks } from "./stacks";

export type Abort = "time" | "memory" | "stack" | "crash";

export interface Outcome {
  abort: Abort | null;
  reason: string;
  /** The end of the answer, which has not been sent. */
  rest: ArrayBuffer;
  /** What was thrown through the engine, if anything. */
  error?: unknown;
}

export interface World {
  send(bytes: ArrayBuffer): void;
  /** The engine is about to read what starts at this address. It may throw, to end the run. */
  need(address: number): void;
}

export const PAGE = 1 << 16;
/** The page is at most this far behind, should it stop the worker. */
const SEND_EVERY_MS = 40;
/** Pushed as arguments, to see whether 96 KB of stack are left. */
const STACK_GAUGE = new Array<number>(12_000).fill(0);

class OutOfTime extends Error {}
/** Made once, since taking the stack for a new error is slow. */
const FINISHED = new Error("finished");

const isParse = (request: string): boolean => request.startsWith('{"Parse"');

export class Machine {
  readonly memory: WebAssembly.Memory;
  stackTop = 0;
  private readonly stacks = new Stacks();
  private outbox = 0;
  private clean = { from: 0, bytes: new Uint8Array() };
  /** As `clean`, with pytest loaded. */
  private withPytest: Uint8Array | undefined;
  /** Which of the two the memory was last put back to. */
  private hasPytest = false;
  /** Whether the memory has served a parse since it was last put back. */
  private hasParsed = false;
  private checked = { sources: "", compiles: false };
  private run = {
    seconds: Infinity,
    deadline: Infinity,
    sentAt: 0,
    sentBytes: 0,
    outOfMemory: false,
    panic: "",
  };

  constructor(
    pages: number,
    private readonly world: World,
  ) {
    this.memory = new WebAssembly.Memory({ initial: pages });
    Object.assign(globalThis, { host: this.host() });
  }

  /** Lets a module fill its share of the memory. If it has code, that code serves from now on. */
  async use(module: WebAssembly.Module): Promise<WebAssembly.Exports> {
    const imports = { env: { memory: this.memory }, "./worker_bg.js": engine, stacks: this.stacks.imports() };
    const { exports } = await WebAssembly.instantiate(module, imports);
    if (exports.stack_pointer) {
      engine.__wbg_set_wasm(exports);
      (exports.__wbindgen_start as () => void)();
      this.stacks.use(exports);
      this.stackTop = this.stacks.pointer.value;
      this.outbox = engine.outbox_address();
    }
    return exports;
  }

  /** Takes the copy that `reset` puts back. */
  keepClean(from: number, to: number): void {
    this.clean = { from, bytes: new Uint8Array(this.memory.buffer.slice(from, to)) };
  }

  reset(hasPytest = this.hasPytest): void {
    const withPytest = hasPytest ? this.withPytest : undefined;
    [this.hasParsed, this.hasPytest] = [false, withPytest !== undefined];
    this.stacks.reset(this.stackTop);
    new Uint8Array(this.memory.buffer).set(withPytest ?? this.clean.bytes, this.clean.from);
  }

  /** Putting the memory back takes longer than a parse, so that waits until a row of them is over. */
  tidyUp(request: string, { abort }: Outcome): void {
    if (abort || !isParse(request)) return this.reset();
    this.hasParsed = true;
    new DataView(this.memory.buffer).setUint32(this.outbox, 0, true);
  }

  async serve(request: string, seconds: number, usesPytest = false): Promise<Outcome> {
    if (!isParse(request) && (this.hasParsed || this.hasPytest !== usesPytest)) this.reset(usesPytest);
    try {
      this.startRun(seconds);
      for (engine.accept(request); !(await this.stacks.call("serve")); engine.accept(request)) this.reset();
    } catch (error) {
      if (error !== FINISHED) {
        const [abort, reason] = [this.classify(error), this.run.panic || String(error)];
        return { abort, reason, rest: this.takeUnsent(), error };
      }
    }
    return { abort: null, reason: "", rest: this.takeUnsent() };
  }

  private startRun(seconds: number): void {
    const now = performance.now();
    const deadline = now + 1000 * seconds;
    this.run = { seconds, deadline, sentAt: now, sentBytes: 0, outOfMemory: false, panic: "" };
  }

  /** It must come before any request that uses pytest. */
  loadPytest(): void {
    this.reset(false);
    this.startRun(Infinity);
    engine.load_pytest();
    this.withPytest = new Uint8Array(this.memory.buffer.slice(this.clean.from, engine.heap_end()));
    this.hasPytest = true;
  }

  get lacksPytest(): boolean {
    return !this.withPytest;
  }

  private classify(error: unknown): Abort {
    // Running off the bottom of the module's own stack is an overflow too.
    if (this.stacks.isExhausted || /call stack|too much recursion/i.test(String(error))) return "stack";
    if (error instanceof OutOfTime) return "time";
    return this.run.outOfMemory || this.run.panic.includes("capacity overflow") ? "memory" : "crash";
  }

  private takeUnsent(): ArrayBuffer {
    const [length, start] = [new DataView(this.memory.buffer).getUint32(this.outbox, true), this.outbox + 4];
    const unsent = this.memory.buffer.slice(start + this.run.sentBytes, start + length);
    this.run.sentBytes = length;
    return unsent;
  }

  private sendOutbox(): void {
    const unsent = this.takeUnsent();
    if (unsent.byteLength) this.world.send(unsent);
  }

  /** Declared in engine/worker/src/lib.rs. */
  private host(): object {
    return {
      need: this.world.need,
      tick: (): void => {
        const now = performance.now();
        if (now > this.run.deadline) throw new OutOfTime();
        if (now - this.run.sentAt > SEND_EVERY_MS) {
          this.run.sentAt = now;
          this.sendOutbox();
        }
      },
      restart_clock: (): void => void (this.run.deadline = performance.now() + 1000 * this.run.seconds),
      finish: (): never => {
        throw FINISHED;
      },
      drain: (): void => {
        this.sendOutbox();
        this.run.sentBytes = 0;
      },
      stack_has_room: (): boolean => {
        if (this.stacks.canSwitch) return true;
        try {
          return Math.max(...STACK_GAUGE) === 0;
        } catch {
          return false;
        }
      },
      reserve: (bytes: number): boolean => {
        const missing = bytes - this.memory.buffer.byteLength;
        try {
          // In large steps, since each growth is slow.
          if (missing > 0) this.memory.grow(Math.ceil(Math.max(missing, bytes / 8) / PAGE));
          return true;
        } catch {
          return false;
        }
      },
      remember: (sources: string, compiles: boolean): void => void (this.checked = { sources, compiles }),
      recall: (sources: string): boolean | undefined =>
        sources === this.checked.sources ? this.checked.compiles : undefined,
      out_of_memory: (): void => void (this.run.outOfMemory = true),
      panicked: (message: string): void => void (this.run.panic = message),
    };
  }
}
