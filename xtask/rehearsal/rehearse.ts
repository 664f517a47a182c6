// Run by xtask/src/engine/rehearsal.rs, on an engine whose functions each set a byte when they are called.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as engine from "../../static/generated/worker_bg.js";
import { Machine } from "../../static/engine/machine";

interface Task {
  code: string;
  tests?: string;
  stdin?: string;
  argv?: string[];
  files?: { name: string; text: string }[];
}

const LIMITS = { steps: 1_000_000, seconds: 600, output_bytes: 100_000 };
const [folder = "", pages, functions] = process.argv.slice(2);
const text = (...path: string[]): string => readFileSync(join(...path), "utf8");

// So that the same sources give the same memory.
Object.assign(crypto, { getRandomValues: (bytes: Uint8Array) => bytes.fill(0x5b) });
Date.now = () => 0;

const needed = new Set<number>();
let answer: Uint8Array[] = [];
const machine = new Machine(Number(pages), {
  send: (bytes) => answer.push(new Uint8Array(bytes)),
  need: (address) => needed.add(address),
});

function ask(request: object): Buffer {
  answer = [];
  const { abort, reason } = machine.serve(JSON.stringify(request), LIMITS.seconds);
  if (abort) throw new Error(`${abort}: ${reason}, in ${JSON.stringify(request).slice(0, 300)}`);
  machine.reset();
  return Buffer.concat(answer);
}

/** As the page's Run button does. */
function run(task: Task): void {
  const suite = JSON.parse(ask({ Discover: task }).toString()) as { tests: unknown[] };
  for (const entry of ["Interactive", ...suite.tests.map((_, index) => ({ Test: index }))]) {
    ask({ Run: [{ task, entry, limits: LIMITS }, "On"] });
  }
}

function takeCalled(): number[] {
  const flags = new Uint8Array(machine.memory.buffer, 0, Number(functions));
  const called = [...flags.keys()].filter((index) => flags[index]);
  flags.fill(0);
  return called;
}

const exports = await machine.use(new WebAssembly.Module(readFileSync(join(folder, "engine.wasm"))));
engine.place_heap(machine.memory.buffer.byteLength);
engine.start();
const runAtStart = takeCalled();
const objectTableLength = (exports.__wbindgen_externrefs as WebAssembly.Table).length;
const heapEnd = engine.heap_end();
writeFileSync(join(folder, "memory"), new Uint8Array(machine.memory.buffer, 0, heapEnd));
machine.keepClean(machine.stackTop, heapEnd);

needed.clear();
const firstExample = {
  code: text("static/examples/total.py"),
  tests: text("static/examples/total_tests.py"),
};
const warmUp = JSON.stringify({ Run: [{ task: firstExample, entry: { Test: 0 }, limits: LIMITS }, "On"] });
run(firstExample);
ask({ Run: [{ task: { code: "print({1, 2})" }, entry: "Script", limits: LIMITS }, "Off"] });
for (const file of readdirSync("engine/sharing/gallery")) {
  run((JSON.parse(text("engine/sharing/gallery", file)) as { data: Task }).data);
}
// Each program of this file starts with a line of its own.
for (const code of text("xtask/rehearsal/first.txt").split(/^# %%.*\n/m)) run({ code, stdin: "1 2\n" });
// What a repair asks for besides runs, and what the page asks about code that does not parse.
const broken = "@cache\ndef f(x: int):\n\tprint “x”, f'{x}' == [-1.5, {2: None}\n    return (1\n";
for (const kind of ["LogicalLine", "Statement", "CallSite", "LiteralSite", "Slip", "PlainCell"]) {
  ask({ Parse: { kind, texts: [text("xtask/rehearsal/first.txt"), broken] } });
}
const items = [{ Int: 1 }, { Text: "a" }, { Float: [0, null] }];
const values = [{ Set: items }, { Tuple: items }, { Dict: [["None", { List: [{ Bool: true }] }]] }];
for (const errand of [
  { Evaluate: { path: "main.py", function: "f", arguments: values } },
  { Import: "numpy" },
]) {
  const task = { code: "def f(*values):\n    return values\n" };
  ask({ Run: [{ task, entry: "Script", limits: LIMITS, errand }, "On"] });
}
run({ code: "f = abs", tests: "def check(candidate):\n    assert candidate(1) == 1\ncheck(f)\n" });
run({
  code: "import sys\nfrom shop import rates\nrates.RATE += 1\nopen('out.txt', 'w').write(sys.argv[1])\n",
  argv: ["a"],
  files: [
    { name: "shop/__init__.py", text: "from .rates import *\n" },
    { name: "shop/rates.py", text: "RATE = 2\ndef tax(n):\n    return n * RATE\n" },
    { name: "test_shop.py", text: "import shop\ndef test_tax():\n    assert shop.tax(1) == 3\n" },
  ],
});
const [runLater, neededFirst] = [takeCalled(), [...needed]];
run({ code: text("xtask/rehearsal/often.txt") });

const library = [...engine.library()];
const report = {
  warmUp,
  objectTableLength,
  runAtStart,
  runLater,
  library,
  neededFirst,
  neededOften: [...needed],
};
writeFileSync(join(folder, "report.json"), JSON.stringify(report));
