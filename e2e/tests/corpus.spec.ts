import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app";

const CORPUS = process.env.BLOCKWISE_CORPUS;

test("every buggy program of HumanEvalFix gives a block trace", async ({ app, page }) => {
  test.skip(!CORPUS, "BLOCKWISE_CORPUS is not set");
  test.setTimeout(900_000);
  const tasks = readFileSync(join(CORPUS ?? "", "humanevalfix.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(tasks).toHaveLength(164);
  // Some loop for ever in each of a dozen tests.
  await app.visit();
  await app.setLimit("Seconds", 1);
  for (const task of tasks) {
    await app.open({ code: task.declaration + task.buggy_solution, tests: task.test });
    await expect(
      page.getByRole("button", { pressed: true }).getByRole("img"),
      task.task_id,
    ).not.toHaveAccessibleName("passed");
    await expect(app.panel("Blocks").locator(".block:has(.before)").first(), task.task_id).toBeVisible();
    await expect(app.panel("Blocks").locator("[aria-current]"), task.task_id).toBeInViewport();
  }
});
