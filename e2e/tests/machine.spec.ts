import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { expect, test } from "../support/app";

const engineTests = (name: string) =>
  readFileSync(new URL(`../../engine/tests/tests/${name}`, import.meta.url), "utf8");

test.beforeEach(async ({ app }) => {
  await app.visit();
});

test("every language construct agrees with CPython", async ({ app }) => {
  const lines = gunzipSync(readFileSync(new URL("../fixtures/constructs.jsonl.gz", import.meta.url)))
    .toString()
    .trim()
    .split("\n");
  expect(lines).toHaveLength(41);
  for (const { id, code, tests, stdin, exception, stdout, statements } of lines.map((line) =>
    JSON.parse(line),
  )) {
    const result = await app.api({ code, tests, stdin, statements: statements.length });
    expect
      .soft(result, id)
      .toMatchObject({ exception, limit: null, statements, stdout: stdout ?? result.stdout });
  }
});

test("everyday programs agree with CPython", async ({ app }) => {
  const lines = gunzipSync(readFileSync(new URL("../fixtures/python.jsonl.gz", import.meta.url)))
    .toString()
    .trim()
    .split("\n");
  expect(lines).toHaveLength(23);
  for (const { id, code, exception, stdout, statements } of lines.map((line) => JSON.parse(line))) {
    const result = await app.api({ code, statements: statements.length });
    expect.soft(result, id).toMatchObject({ exception, limit: null, statements, stdout });
  }
});

test("sys.maxsize stands for no limit", async ({ app }) => {
  const code =
    "from sys import maxsize\nprint('a b'.split(maxsplit=maxsize), 'a,b'.rsplit(',', maxsize), 'aa'.replace('a', 'b', maxsize))";
  expect((await app.api({ code })).stdout).toBe("['a', 'b'] ['a', 'b'] bb\n");
});

test("each promised module works in wasm", async ({ app }) => {
  const programs = engineTests("library.py").split("\n## ").slice(1);
  expect(programs).toHaveLength(39);
  for (const program of programs) {
    expect
      .soft(await app.api({ code: `#${program}` }), program.split("\n")[0])
      .toMatchObject({ exception: null, limit: null });
  }
});

test("sets keep 64-bit CPython's order in wasm", async ({ app }) => {
  expect((await app.api({ code: engineTests("set_order.py") })).stdout).toBe(engineTests("set_order.txt"));
});

test("floats match desktop CPython to the last digit", async ({ app }) => {
  const code =
    "import math\nprint(125 / (4 * math.tan(math.pi / 5)), math.sin(math.radians(240)), 2 ** 0.5, math.exp(1), math.log(10))";
  expect((await app.api({ code })).stdout).toBe(
    "43.01193501472417 -0.8660254037844384 1.4142135623730951 2.718281828459045 2.302585092994046\n",
  );
});

test("the differences that docs/python.md lists for wasm", async ({ app }) => {
  const { stdout, exception } = await app.api({
    code: "import array, struct\nprint(struct.calcsize('P'), array.array('l').itemsize, len(range(2**40)))\n[0] * 2**40",
  });
  expect([stdout, exception]).toEqual([`4 4 ${2 ** 40}\n`, "OverflowError"]);
});

test("no run affects the next, and a run repeats exactly", async ({ app }) => {
  const look =
    "import builtins, math, os, random, sys, time\nprint(len('ab'), math.pi, os.listdir(), sys.getrecursionlimit(), id([]), random.random(), time.time(), hasattr(builtins, 'left'))";
  const before = await app.api({ code: look });
  await app.api({
    code: "import builtins, math, sys, time\nbig = [0] * 10**7\nmath.pi = builtins.left = 3\nopen('f', 'w')\nsys.setrecursionlimit(99)\ntime.sleep(9)\nbuiltins.len = None",
  });
  expect(await app.api({ code: look })).toEqual(before);
  expect(before.stdout).toMatch(/^2 3\.14\d+ \['main.py'\] 1000 .* False\n$/);
});

test("Python can reach no JavaScript, network or storage", async ({ app, context }) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  const attempts = [
    "import js",
    "import _js",
    "import _browser",
    "import browser",
    "import ctypes",
    "import _interpreters",
  ];
  for (const code of attempts) expect((await app.api({ code })).exception, code).toBe("ModuleNotFoundError");
  const fetches = `import urllib.request\nurllib.request.urlopen('${app.page.url()}')`;
  expect((await app.api({ code: fetches })).exception).toBe("URLError");
  // Importing urllib fetches parts of the engine itself, and the page may still be fetching its own.
  expect(requests.filter((url) => !/\/(python|app)-\w+\.wasm$/.test(url))).toEqual([]);
});

test("input() reads the Input tab, then asks in the Output pane", async ({ app, page }) => {
  await app.open({
    code: "a = input('A? ')\nb = input('B? ')\nprint(a + b)\nimport sys\nprint(len(sys.stdin.read()))",
    stdin: "x",
  });
  await expect(app.panel("Output")).toContainText("A? x\nB? ");
  await page.getByLabel("The program is waiting").fill("y");
  await page.keyboard.press("Enter");
  await expect(app.panel("Output")).toContainText("A? x\nB? y\nxy");
  await app.button("No more input").click();
  await expect(app.panel("Output")).toContainText("A? x\nB? y\nxy\n0");
  await app.button("Clear the input and answer again").click();
  await expect(app.panel("Output")).toHaveText("A? No more input");
});

test("the seed is part of the task, and a new one can be drawn", async ({ app }) => {
  await app.open({ code: "import random\nprint(random.random())" });
  await expect(app.panel("Output")).toContainText("0.8444218515250481");
  await (await app.tab("Input")).getByRole("button", { name: "Draw a new seed" }).click();
  await expect(app.panel("Output")).toHaveText(/^0\.(?!8444218515250481)\d+|e-/);
});

test("an input with its expected output is a test", async ({ app, page }) => {
  await app.open({ code: "print(int(input()) * 2)" });
  await (await app.tab("Input")).getByRole("button", { name: "Add an input" }).click();
  await page.getByLabel("Input 1").fill("4");
  await page.getByLabel("Expected output 1").fill("9");
  await app.run();
  await expect(await app.tab("Tests")).toContainText("expected 9, got 8");
});

test("the API refuses a call without code, and says why", async ({ page }) => {
  await expect(page.evaluate("blockwise.run({ tests: '' })")).rejects.toThrow(/missing field `code`/);
  await expect(page.evaluate("blockwise.link({ code: 5 })")).rejects.toThrow(/expected a string/);
});

test("a later test has the syntax warnings and errors of the whole task", async ({ app }) => {
  const code = "def f(x):\n    return x\n";
  await app.open({ code, tests: "assert f(1) == 1\nassert f(2) == 3\n" });
  await expect(app.panel("Blocks")).toContainText("f(2) == 3");
  await app.open({ code, tests: "assert f(1) is 1\nassert f(2) == 3\n" });
  await expect(await app.tab("Output")).toContainText('SyntaxWarning: "is" with');
  // Only the compiler finds this one, and it is in no test but the last.
  await app.open({ code, tests: "assert f(1) == 1\nassert (yield)\n" });
  await expect(app.panel("Blocks")).toContainText("f(1) == 1");
  await expect(app.panel("Blocks")).toContainText("'yield' outside function");
});

test("operators agree with CPython on awkward values, once they have run hot on others", async ({ app }) => {
  const path = fileURLToPath(new URL("../../engine/tests/oracles/operators.py", import.meta.url));
  const stdout = execFileSync(process.platform === "win32" ? "python" : "python3", [path], {
    encoding: "utf8",
  });
  await app.setLimit("Seconds", 100);
  const result = await app.api({ code: readFileSync(path, "utf8"), record: false });
  expect(result.stdout.split("\n")).toEqual(stdout.split(/\r?\n/));
});

test("a program gets the day's date at each press of Run, and a link keeps its own", async ({
  app,
  page,
}) => {
  const code = "import datetime\nprint(datetime.date.today())\n";
  await page.clock.setFixedTime(new Date(2031, 4, 6, 12));
  await app.open({ code });
  await expect(await app.tab("Output")).toContainText("2031-05-06");
  await page.clock.setFixedTime(new Date(2031, 4, 7, 12));
  await app.run();
  await expect(app.panel("Output")).toContainText("2031-05-06");
  await app.button("Make this my draft").click();
  await app.run();
  await expect(app.panel("Output")).toContainText("2031-05-07");
});
