// From a press of Run until every verdict and the first trace are on show: `cargo xtask bench tests`.
import { type App, expect, FIXED, test } from "../support/app";
import { pressRun } from "./engine/measures";

const RUNS = 5;

/** Its last test fails, so the trace has every other test to run first. */
function suite(count: number, write: (at: number, claim: string) => string) {
  const claim = (at: number) => `assert total([${at}, 1]) == ${at + (at === count - 1 ? 0 : 1)}`;
  return Array.from({ length: count }, (_, at) => write(at, claim(at))).join("\n");
}

const pytestFile = (count: number) =>
  `from main import total\n${suite(count, (at, claim) => `def test_${at}():\n    ${claim}\n`)}`;

async function medianRun(app: App): Promise<number> {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await pressRun(app.page));
  return Math.round(times.sort((a, b) => a - b)[Math.floor(RUNS / 2)]);
}

test("suites of 20, 30 and 300 tests", async ({ app, page }) => {
  test.setTimeout(600_000);
  await app.visit();
  const rows: Record<string, { "first, ms": number; "warm, ms": number }> = {};
  for (const kind of ["pytest", "asserts"]) {
    for (const count of [20, 30, 300]) {
      const start = Date.now();
      await app.open(
        kind === "pytest"
          ? { code: FIXED, files: [{ name: "test_total.py", text: pytestFile(count) }] }
          : { code: FIXED, tests: suite(count, (_, claim) => claim) },
      );
      await expect(page.getByText(`${count - 1} of ${count} pass`)).toBeVisible({ timeout: 60_000 });
      rows[`${kind}, ${count}`] = { "first, ms": Date.now() - start, "warm, ms": await medianRun(app) };
    }
  }
  console.table(rows);
  expect.soft(rows["pytest, 20"]["warm, ms"]).toBeLessThan(1000);
  for (const kind of ["pytest", "asserts"])
    expect.soft(rows[`${kind}, 300`]["warm, ms"] / rows[`${kind}, 30`]["warm, ms"]).toBeLessThan(12);
});
