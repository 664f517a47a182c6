// Verdicts in the page, where pytest is a download of its own and only the worker can end a stuck test.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type App, expect, TOTAL_TASK } from "../support/app";
import { test } from "../support/host";

interface Case {
  id: string;
  files: Record<string, string>;
  passed: boolean;
  tests?: Record<string, string>;
}

const CASES = readFileSync(new URL("../fixtures/verdicts.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line) as Case);
const WORDS: Record<string, string> = { xfailed: "expected to fail" };

const rows = (app: App) => app.page.getByRole("list", { name: "Results" }).getByRole("listitem");

async function statuses(app: App): Promise<[string, string][]> {
  await app.tab("Tests");
  return rows(app).evaluateAll((rows) =>
    rows.map((row): [string, string] => [
      row.querySelector(".test-name")!.textContent!,
      row.querySelector(".status")!.ariaLabel!,
    ]),
  );
}

test("each project, opened as a folder, gets the real runner's verdicts", async ({ app, page }, info) => {
  test.setTimeout(300_000);
  await app.visit();
  for (const { id, files, passed, tests } of CASES) {
    const folder = info.outputPath(id.replace("/", "-"));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    await app.openFolder(folder);
    const expected = Object.entries(tests ?? {}).map(([name, status]) => [name, WORDS[status] ?? status]);
    // A docstring has a row for each example, named after it.
    if (id.startsWith("doctest/"))
      await expect
        .poll(async () => (await statuses(app)).map(([, word]) => word), id)
        .toEqual([expected[0][1]]);
    else if (tests) await expect.poll(() => statuses(app), id).toEqual(expected);
    const failures = page.locator(":is(.task-tabs .tag, .caption .status).failed");
    await expect.poll(async () => (await failures.count()) === 0, id).toBe(passed);
  }
});

test("a test that fails only in order says so, and is traced with what the earlier one left", async ({
  app,
  page,
}) => {
  const code = "def add(item, basket=[]):\n    basket.append(item)\n    return basket\n";
  await app.open({ code: `${code}assert add("a") == ["a"]\nassert add("b") == ["b"]\n` });
  await expect(page.getByText("1 of 2 pass")).toBeVisible();
  await expect(app.currentLine()).toHaveText("basket.append(item)");
  await expect(app.cell("basket[0]")).toHaveText("'a'");
  await app.tab("Tests");
  await expect(rows(app).nth(1)).toContainText("expected ['b'], got ['a', 'b']");
  await expect(rows(app).nth(1)).toContainText("It passes when run alone");
});

test("tests that are stuck, overflow the stack or fill the memory cost only their own verdicts", async ({
  app,
}) => {
  test.setTimeout(180_000);
  const bodies = [
    "while True: pass",
    "sum(itertools.repeat(1))",
    "deep = lambda n: list(map(deep, [n]))\n    sys.setrecursionlimit(10**6)\n    deep(0)",
    "[bytes(10**8) + b'x' for _ in range(20)]",
    "os._exit(0)",
  ];
  const tests = bodies.map(
    (body, at) => `def test_${at}():\n    ${body}\ndef test_after_${at}():\n    pass\n`,
  );
  await app.open({ code: "import itertools, os, sys\n", tests: tests.join("") });
  const passing = async () => (await statuses(app)).map(([, word]) => word === "passed");
  await expect.poll(passing, { timeout: 90_000 }).toEqual(bodies.flatMap(() => [false, true]));
});

test("pytest is fetched only for a task that uses it, and leaves no trace in one that does not", async ({
  app,
  host,
  page,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "serviceWorker", { value: undefined }));
  const parts = () => host.requested.filter((file) => file.startsWith("python-"));
  await app.visit(host.url);
  await app.open(TOTAL_TASK);
  await expect(page.getByText("1 of 2 pass")).toBeVisible();
  expect(parts()).toEqual([]);
  const modules = () =>
    page.evaluate(() => window.blockwise.run({ code: "import sys\nprint(list(sys.modules), id([]))" }));
  const before = await modules();
  await app.open({ code: TOTAL_TASK.code, tests: "def test_one():\n    assert total([1]) == 1\n" });
  await expect(page.getByText("1 of 1 pass")).toBeVisible();
  expect(parts()).not.toEqual([]);
  expect(await modules()).toEqual(before);
});
