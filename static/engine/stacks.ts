// A browser gives wasm one small stack. Where it can also make others, the engine gets a fresh one as calls
// nest, and one for each thread. Declared in engine/worker/src/stacks.rs and xtask/src/engine/recursion.rs.
import * as engine from "../generated/worker_bg.js";

type Call = (...numbers: number[]) => unknown;

interface Switching {
  promising(call: unknown): (...numbers: number[]) => Promise<unknown>;
  Suspending: new (call: Call) => Call;
}

const switching = "promising" in WebAssembly ? (WebAssembly as unknown as Switching) : undefined;

// Each of the browser's stacks has a twin in the engine's memory, where a call takes 3 to 10 KB. It may take as much
// of the browser's, which has just under 1 MB, so these bytes of the twin leave a wide margin.
const BYTES_TO_A_STACK = 3 << 17;
/** For what the interpreter does between two of Python's calls. */
const SPARE_BYTES = 1 << 19;
const BYTES_TAKEN_AT_ONCE = 8 << 20;

export class Stacks {
  readonly canSwitch = switching !== undefined;
  /** These two globals of the engine are added by xtask. */
  pointer = { value: 0 };
  private freshBelow = { value: 0 };
  /** The lowest address of the memory that the running stack is in. */
  private base = 0;
  private calls = new Map<string, Call>();
  /** By its base, what lets each paused thread go on. */
  private paused = new Map<number, (value: null) => void>();
  private mainThread?: PromiseWithResolvers<null>;

  use(exports: WebAssembly.Exports): void {
    this.pointer = exports.stack_pointer as WebAssembly.Global;
    this.freshBelow = exports.fresh_stack_below as WebAssembly.Global;
    for (const name of ["serve", "run_frame", "run_body"])
      this.calls.set(name, switching?.promising(exports[name]) ?? (exports[name] as Call));
  }

  /** However the last run ended. */
  reset(top: number): void {
    [this.pointer.value, this.freshBelow.value, this.base] = [top, 0, 0];
    this.paused.clear();
  }

  get isExhausted(): boolean {
    return this.pointer.value < this.base + (1 << 16);
  }

  /** Calls one of the engine's functions on a fresh stack. */
  call(name: string, ...numbers: number[]): unknown {
    this.freshBelow.value = switching
      ? Math.max(this.pointer.value - BYTES_TO_A_STACK, this.base + SPARE_BYTES)
      : 0;
    return this.calls.get(name)?.(...numbers);
  }

  imports(): WebAssembly.ModuleImports {
    // The caller is back on its own stack afterwards.
    const away = (call: Call): Call => {
      const andBack: Call = async (...numbers) => {
        const own = [this.pointer.value, this.freshBelow.value, this.base] as const;
        await call(...numbers);
        [this.pointer.value, this.freshBelow.value, this.base] = own;
      };
      return switching ? new switching.Suspending(andBack) : andBack;
    };
    return {
      can_switch: () => this.canSwitch,
      go_deeper: away((...numbers) => this.goDeeper(numbers)),
      resume: away((base, bytes, body) => this.resume(base, bytes, body)),
      pause: away((base) => this.pause(base)),
      forget: (base: number) => this.paused.delete(base),
    };
  }

  private async goDeeper(numbers: number[]): Promise<void> {
    const own = this.pointer.value;
    const base =
      own - this.base < BYTES_TO_A_STACK + SPARE_BYTES ? engine.take_stack(BYTES_TAKEN_AT_ONCE) : 0;
    if (base) [this.base, this.pointer.value] = [base, base + BYTES_TAKEN_AT_ONCE];
    await this.call("run_frame", ...numbers);
    this.pointer.value = own;
    if (base) engine.free_stack(base, BYTES_TAKEN_AT_ONCE);
  }

  private resume(base: number, bytes: number, body: number): Promise<null> {
    this.mainThread = Promise.withResolvers();
    const goOn = this.paused.get(base);
    if (goOn) goOn(null);
    else {
      [this.base, this.pointer.value] = [base, base + bytes];
      // A thread never returns, but what it throws ends the run.
      Promise.resolve(this.call("run_body", base, body)).catch((error: unknown) =>
        this.mainThread?.reject(error),
      );
    }
    return this.mainThread.promise;
  }

  private pause(base: number): Promise<null> {
    this.mainThread?.resolve(null);
    return new Promise((goOn) => this.paused.set(base, goOn));
  }
}
