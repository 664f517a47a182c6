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

interface Suite {
  tests: { id: unknown; session: unknown; kind: { Output?: number } }[];
}

const LIMITS = { steps: 1_000_000, seconds: 600, output_bytes: 100_000 };
const [folder = "", pages, functions, countsStart, countsEnd] = process.argv.slice(2);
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

async function ask(request: object, usesPytest = false): Promise<Buffer> {
  answer = [];
  const { abort, reason, rest } = await machine.serve(JSON.stringify(request), LIMITS.seconds, usesPytest);
  if (abort) throw new Error(`${abort}: ${reason}, in ${JSON.stringify(request).slice(0, 300)}`);
  machine.reset();
  return Buffer.concat([...answer, new Uint8Array(rest)]);
}

const job = (task: Task, work: unknown, tracing = "On"): object => ({
  Run: [{ task, work, limits: LIMITS }, tracing],
});

function tests(session: unknown, choices: object = {}): object {
  const usual = { left_out: [], without_hidden: false, stops_at_failure: false, goes_past_examples: false };
  return { Tests: { session, uses_pytest: typeof session === "string", ...usual, ...choices } };
}

/** As the page does, but for pytest's sessions, which are no part of the first download. */
async function run(task: Task): Promise<void> {
  const suite = JSON.parse((await ask({ Discover: task })).toString()) as Suite;
  await ask(job(task, "Interactive"));
  await ask(job(task, "Script", "Tally"));
  for (const { id, session, kind } of suite.tests) {
    for (const [tracing, choices] of [
      ["On", { traced: id }],
      ["Tally", { only: id, without_hidden: true }],
      ["Tally", { left_out: [id] }],
    ] as const) {
      await ask(job(task, session ? tests(session, choices) : { Case: kind.Output }, tracing));
    }
  }
}

function takeCalled(): number[] {
  const flags = new Uint8Array(machine.memory.buffer, 0, Number(functions));
  const called = [...flags.keys()].filter((index) => flags[index]);
  flags.fill(0);
  return called;
}

/** How often each branch has gone each way. */
const counts = (): Uint8Array =>
  new Uint8Array(machine.memory.buffer).subarray(Number(countsStart), Number(countsEnd));

const exports = await machine.use(new WebAssembly.Module(readFileSync(join(folder, "engine.wasm"))));
engine.place_heap(machine.memory.buffer.byteLength);
engine.start();
const runAtStart = takeCalled();
counts().fill(0);
const objectTableLength = (exports.__wbindgen_externrefs as WebAssembly.Table).length;
const heapEnd = engine.heap_end();
writeFileSync(join(folder, "memory"), new Uint8Array(machine.memory.buffer, 0, heapEnd));
machine.keepClean(machine.stackTop, heapEnd);

needed.clear();
const firstExample = {
  code: text("static/examples/total.py"),
  tests: text("static/examples/total_tests.py"),
};
const firstTest = { node: "tests.py::1", example: 0 };
const warmUp = JSON.stringify(job(firstExample, tests({ Statements: 1 }, { traced: firstTest })));
await run(firstExample);
await ask(job({ code: "print({1, 2})" }, "Script", "Off"));
const gallery = readdirSync("engine/sharing/gallery").map(
  (file) => (JSON.parse(text("engine/sharing/gallery", file)) as { data: Task }).data,
);
// A turtle brings in half a megabyte of modules, which no other program should wait for.
const draws = (task: Task): boolean => JSON.stringify(task).includes("import turtle");
for (const task of gallery.filter((task) => !draws(task))) await run(task);
// Each program of this file starts with a line of its own.
for (const code of text("xtask/rehearsal/first.txt").split(/^# %%.*\n/m)) await run({ code, stdin: "1 2\n" });
// What a repair asks for besides runs, and what the page asks about code that does not parse.
const broken = "@cache\ndef f(x: int):\n\tprint “x”, f'{x}' == [-1.5, {2: None}\n    return (1\n";
for (const kind of [
  "LogicalLine",
  "Statement",
  "CallSite",
  "LiteralSite",
  "Slip",
  "PlainCell",
  "SyntaxNode",
  "Outline",
]) {
  await ask({ Parse: { kind, texts: [text("xtask/rehearsal/first.txt"), broken] } });
}
for (const code of [broken, "x = 1\n"]) await ask(job({ code }, "Compile", "Off"));
const items = [{ Int: 1 }, { Text: "a" }, { Float: [0, null] }];
const values = [{ Set: items }, { Tuple: items }, { Dict: [["None", { List: [{ Bool: true }] }]] }];
for (const errand of [
  { Evaluate: { path: "main.py", function: "f", arguments: values } },
  { Import: "numpy" },
  { ListAttributes: "builtins" },
  { ListAttributes: "builtins.list" },
]) {
  const task = { code: "def f(*values):\n    return values\n" };
  await ask(job(task, { Errand: errand }));
}
const check = (kind: object): object => ({ home: null, set_up: "n = 2\n", kind, turns: 9 });
const rig = {
  pieces: [{ path: "main.py", text: "def f(n):\n    for i in range(n):\n        n = n**i\n    return n\n" }],
  checks: [
    { Equal: ["f(n)", "3"] },
    { Statement: "assert f(99)" },
    { Value: "f([])" },
    { Output: ["", "1"] },
  ].map(check),
  to_beat: [],
};
await ask(job({ code: "" }, { Screening: [rig, [[], [[0, "def ("]], [[0, "while 1: n = [1]"]]]] }, "Off"));
await run({ code: "f = abs", tests: "def check(candidate):\n    assert candidate(1) == 1\ncheck(f)\n" });
await run({
  code: "import sys\nfrom shop import rates\nrates.RATE += 1\nopen('out.txt', 'w').write(sys.argv[1])\n",
  argv: ["a"],
  files: [
    { name: "shop/__init__.py", text: "from .rates import *\n" },
    { name: "shop/rates.py", text: "RATE = 2\ndef tax(n):\n    return n * RATE\n" },
    { name: "test_shop.py", text: "import shop\nassert shop.tax(1) == 3\n" },
  ],
});
for (const tracing of ["On", "Tally", "Off"])
  await ask(job({ code: text("xtask/rehearsal/busy.txt") }, "Script", tracing));
writeFileSync(join(folder, "counts"), counts());
const [runLater, neededFirst] = [takeCalled(), [...needed]];
await run({ code: text("xtask/rehearsal/often.txt") });
for (const task of gallery.filter(draws)) await run(task);
const neededOften = [...needed];
needed.clear();
machine.loadPytest();
await ask(job({ code: text("xtask/rehearsal/pytest.txt") }, tests("Pasted"), "Tally"), true);

const library = [...engine.library()];
const report = {
  warmUp,
  objectTableLength,
  runAtStart,
  runLater,
  library,
  neededFirst,
  neededOften,
  neededByPytest: [...needed],
};
writeFileSync(join(folder, "report.json"), JSON.stringify(report));
