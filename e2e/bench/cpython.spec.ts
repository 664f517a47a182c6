// CPython's own tests, here and under Pyodide: `CPYTHON_TESTS=FOLDER cargo xtask bench cpython`. See docs/python.md.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app";

const FOLDER = process.env.CPYTHON_TESTS ?? "";
const MODULES =
  "bisect bool collections deque dict float functools heapq int itertools list random range set string tuple unicode".split(
    " ",
  );
const HELPERS = [
  "__init__.py",
  "list_tests.py",
  "mapping_tests.py",
  "seq_tests.py",
  "string_tests.py",
  "test_grammar.py",
  "formatfloat_testcases.txt",
  "floating_points.txt",
];
/** test_grammar imports these, which Python 3.14 cannot run, and the tests here need none of them. */
const EMPTIED = ["ann_module.py", "ann_module2.py", "ann_module3.py"];
const DRIVER = readFileSync(new URL("cpython_tests.py", import.meta.url), "utf8");

/** Each test's outcome by its id. One that ends the run stays as "started", and the rest run without it. */
async function outcomes(module: string, run: (suite: string) => Promise<string>) {
  const support = readdirSync(join(FOLDER, "support")).filter((name) => name.endsWith(".py"));
  const paths = [...HELPERS, ...support.map((name) => `support/${name}`), `test_${module}.py`];
  const files = Object.fromEntries([
    ...paths.map((path) => [path, readFileSync(join(FOLDER, path), "utf8")]),
    ...EMPTIED.map((path) => [path, ""]),
  ]) as object;
  const found = new Map<string, string>();
  for (let isCut = true; isCut;) {
    const printed = await run(JSON.stringify({ module: `test_${module}`, done: [...found.keys()], files }));
    const lines = [...printed.matchAll(/^(started|passed|skipped|failed) (\S+)(.*)/gm)];
    for (const [, outcome, id, why] of lines) found.set(id, outcome + why);
    isCut = lines.at(-1)?.[1] === "started";
  }
  return found;
}

/** In a process of its own, since a test that overflows its stack takes that down. */
function underPyodide(suite: string): Promise<string> {
  const script = `
    const pyodide = await (await import("pyodide")).loadPyodide();
    pyodide.FS.writeFile("suite.json", await (await import("node:stream/consumers")).text(process.stdin));
    pyodide.runPython(${JSON.stringify(DRIVER)});`;
  return new Promise((resolve) => {
    const flags = ["--input-type=module", "--eval", script];
    execFile(process.execPath, flags, { maxBuffer: 1 << 26 }, (_, printed) => resolve(printed)).stdin?.end(
      suite,
    );
  });
}

test("CPython's tests of the core types and of the modules that courses use", async ({ app }) => {
  test.skip(!FOLDER, "CPYTHON_TESTS names no folder");
  test.setTimeout(3_600_000);
  await app.visit();
  await app.setLimit("Seconds", 120);
  const here = async (text: string) =>
    (await app.api({ code: DRIVER, files: [{ name: "suite.json", text }], record: false })).stdout;
  const rows: Record<string, { pyodide: number; here: number }> = { all: { pyodide: 0, here: 0 } };
  for (const module of MODULES) {
    const [ours, theirs] = await Promise.all([outcomes(module, here), outcomes(module, underPyodide)]);
    const wanted = [...theirs.keys()].filter((id) => theirs.get(id) === "passed");
    const missed = wanted.filter((id) => ours.get(id) !== "passed");
    expect(wanted, module).not.toEqual([]);
    for (const id of missed) console.log(id, ours.get(id) ?? "not reached");
    rows[module] = { pyodide: wanted.length, here: wanted.length - missed.length };
    rows.all = { pyodide: rows.all.pyodide + wanted.length, here: rows.all.here + rows[module].here };
  }
  console.table(rows);
  expect(rows.all.here / rows.all.pyodide).toBeGreaterThanOrEqual(0.98);
});
