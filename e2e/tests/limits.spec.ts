import { App, expect, test } from "../support/app";

const STEPS = { limit: "steps", message: "limit of 1,000,000 steps" };
const TIME = { limit: "time", message: "time limit of 3 s" };
const MEMORY = { limit: "memory", message: "memory limit" };
const RECURSION = { exception: "RecursionError", message: "RecursionError" };
const NESTING = { limit: "size", message: "nested too deeply" };

interface Expected {
  limit?: string;
  exception?: string;
  message: string;
}

const DEEP_LIST = "x = []\nfor _ in range(200_000): x = [x]\n";

const programs: [string, string, Expected][] = [
  ["an endless loop", "while True: pass", STEPS],
  [
    "an endless loop that catches everything",
    "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    STEPS,
  ],
  ["an endless comprehension", "sum(0 for _ in iter(int, 1))", TIME],
  ["a huge power", "x = 10**10**9", TIME],
  ["a catastrophic regular expression", "import re\nre.match('(a+)+$', 'a' * 50 + 'b')", TIME],
  ["plain recursion", "def f(): f()\nf()", RECURSION],
  ["recursion through a generator expression", "def f(): return sum(f() for _ in 'a')\nf()", RECURSION],
  [
    "recursion through a cache",
    "import functools\n@functools.cache\ndef f(n): return f(n + 1)\nf(0)",
    RECURSION,
  ],
  ["recursion through a lambda", "f = lambda: list(map(lambda _: f(), [1]))\nf()", RECURSION],
  [
    "recursion through a property",
    "class A:\n    @property\n    def x(self): return self.x\nA().x",
    RECURSION,
  ],
  [
    "recursion through __repr__",
    "class A:\n    def __repr__(self): return repr(self)\nprint(A())",
    RECURSION,
  ],
  ["recursion through a constructor", "class A:\n    def __init__(self): A(**{})\nA()", RECURSION],
  ["recursion through generators", "def f(): yield from f()\nlist(f())", RECURSION],
  [
    "printing a very deep list",
    `${DEEP_LIST}print(x)`,
    { ...RECURSION, message: "Recursion this deep is not available" },
  ],
  ["one huge allocation", "x = [0] * 10**9", MEMORY],
  ["values that fill the recording", "while True: xs = [0] * 200", MEMORY],
  ["a string that doubles", "s = 'ab'\nwhile True: s += s", MEMORY],
  ["a memory bomb", "xs = []\nwhile True: xs.append('x' * 10**7 + str(len(xs)))", MEMORY],
  [
    "a flood of output",
    "while True: print('flood ' * 20)",
    { limit: "output", message: "output limit of 1,000,000 bytes" },
  ],
  [
    "a panic in the interpreter",
    "f = lambda: len\nf.__code__ = f.__code__.replace(co_names=())\nf()",
    { exception: "SystemError", message: "interpreter crashed" },
  ],
];

async function expectEnding(app: App, code: string, { limit, exception, message }: Expected) {
  expect(await app.api({ code })).toMatchObject({ limit: limit ?? null, exception: exception ?? null });
  await app.open({ code });
  await expect(app.panel("Blocks")).toContainText(message);
  expect(await app.api({ code: "print(sorted({2, 1}))" })).toMatchObject({
    stdout: "[1, 2]\n",
    exception: null,
  });
}

test.describe.configure({ mode: "parallel" });
test.beforeEach(async ({ app }) => {
  await app.visit();
});

for (const [name, code, expected] of programs) {
  test(`${name} ends with its cause named and its trace kept`, async ({ app }) => {
    test.slow();
    // Only the limit under test may be the one that is reached, however busy the machine.
    await app.setLimit("Seconds", expected === TIME ? 3 : 60);
    await expectEnding(app, `kept = 41 + 1\n${code}`, expected);
    await app.timeline().fill("1");
    await expect(app.variables()).toContainText("kept42");
  });
}

test("the trace of a run that hangs in native code goes up to the statement that hung", async ({ app }) => {
  await app.setLimit("Seconds", 3);
  await app.open({ code: "for i in range(3000): pass\nx = 10**10**9" });
  await expect(app.currentLine()).toHaveText("x = 10**10**9");
  await expect(app.variables()).toContainText("i2999");
});

test("Stop keeps the trace so far, and the next run works", async ({ app }) => {
  await app.setLimit("Seconds", 100);
  await app.button("New").click();
  await app.paste("kept = 42\nsum(0 for _ in iter(int, 1))");
  await app.button("Run").click();
  await app.page.waitForTimeout(3000);
  await app.button("Stop").click();
  await expect(app.panel("Blocks")).toContainText("Stopped by you");
  await expect(app.variables()).toContainText("kept42");
  await app.paste("print('again')");
  await app.run();
  await expect(app.panel("Output")).toHaveText("again");
});

test("source nested thousands deep is refused", async ({ app }) => {
  const sources = [
    `x = ${"-".repeat(20_000)}1`,
    `x = ${"1 + ".repeat(50_000)}1`,
    `x = ${"lambda: ".repeat(5000)}1`,
    `x = ${"[(".repeat(5000)}1${")]".repeat(5000)}`,
  ];
  for (const code of sources) await expectEnding(app, code, NESTING);
});

test("source over the size limit is refused", async ({ app }) => {
  await expectEnding(app, "x = 1\n".repeat(90_000), { limit: "size", message: "size limit of 500 KB" });
});

test("huge, deep and cyclic values are shown in brief", async ({ app }) => {
  await app.setLimit("Seconds", 60);
  await app.open({
    code: `${DEEP_LIST}big = list(range(3_000_000))\ntext = 'ab' * 10**7\npower = 7**100_000\nloop = [1]\nloop.append({'k': loop})`,
  });
  await expect(app.panel("Blocks")).toContainText("Ran to its end");
  await expect(app.variables()).toContainText("list of 3,000,000");
  await app.button("List").click();
  for (const shown of [
    "[[[[...]]]]",
    "more (3,000,000 items)",
    "'abababab",
    "<int of about 84510 digits>",
    "loop[1, {'k': [...]}]",
  ]) {
    await expect(app.variables()).toContainText(shown);
  }
});

const depthOf = async (app: App, call: string, setUp = "", parameters = "n") => {
  const code = `${setUp}\ndef f(${parameters}):\n    global deepest\n    deepest = n\n    return ${call}\ntry: f(1)\nexcept RecursionError: print(deepest)`;
  return Number((await app.api({ code })).stdout);
};

test("recursion reaches Python's own limit by every route", async ({ app }) => {
  expect(await depthOf(app, "f(n + 1)")).toBe(999);
  expect(await depthOf(app, "f(n=n + 1)")).toBe(999);
  expect(await depthOf(app, "f(n + 1)", "", "n, unused=0")).toBe(999);
  expect(await depthOf(app, "f(n + 1)", "import functools\n@functools.cache")).toBe(999);
  // Each level of these takes two frames.
  expect(await depthOf(app, "sum(f(n + 1) for _ in 'a')")).toBe(500);
  expect(await depthOf(app, "A()[n]", "class A:\n    def __getitem__(self, n): return f(n + 1)")).toBe(500);
  expect(await depthOf(app, "f(n=n + 1)", "import sys; sys.setrecursionlimit(30_000)")).toBe(29_999);
  const lambdas = "f = lambda n: f(n=n + 1)\ntry: f(1)\nexcept RecursionError as error: print(error)";
  expect((await app.api({ code: lambdas })).stdout).toBe("maximum recursion depth exceeded\n");
});

test("recursion through a built-in goes as deep, recorded or not", async ({ app }) => {
  const start = `import functools, sys
sys.setrecursionlimit(4000)
class C:
    def __init__(self, n): self.n = n
    def __len__(self): return f(self.n)
    __hash__ = __len__`;
  const routes = [
    "sum(map(f, [n - 1]))",
    "len(C(n - 1))",
    "hash(C(n - 1))",
    "sorted([n - 1], key=f)",
    "functools.reduce(lambda a, b: f(b), [0, n - 1])",
  ];
  for (const route of routes)
    for (const record of [true, false]) {
      const code = `${start}\ndef f(n):\n    if n: ${route}\n    return 1\nprint(f(1200))`;
      expect((await app.api({ code, record })).stdout, route).toBe("1\n");
    }
});

test("threads take turns, and an error in one does not end the others", async ({ app }) => {
  const code = `import threading, time
def deep(n): return n and 1 + deep(n=n - 1)
def work(n):
    time.sleep(n)
    print(n, deep(900), 6 // n)
for n in 2, 0, 1: threading.Thread(target=work, args=[n]).start()`;
  for (const record of [true, false])
    expect((await app.api({ code, record })).stdout).toBe("1 900 6\n2 900 3\n");
  const spinning =
    "import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()";
  expect((await app.api({ code: spinning })).limit).toBe("steps");
});

test("a browser with one stack names its limits as the playground's", async ({ browser }) => {
  const app = new App(await browser.newPage({ serviceWorkers: "block" }));
  await app.page.route(/\/worker[^/]*\.js/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `delete WebAssembly.promising;${await response.text()}` });
  });
  await app.open({ code: "def f(n):\n    return n and f(n=n - 1)\nf(900)" });
  await expect(app.page.getByText("Recursion this deep is not available").first()).toBeVisible();
  const start = (target: string) =>
    `import threading, time\nthreading.Thread(target=${target}, args=[1]).start()`;
  expect((await app.api({ code: start("print") })).stdout).toBe("1\n");
  await app.open({ code: start("time.sleep") });
  await expect(app.page.getByText("a thread that waits is not available").first()).toBeVisible();
  await app.page.close();
});
