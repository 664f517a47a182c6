import { expect, test } from "../support/app";
import { CORPUS, humanEvalFix } from "../support/corpus";

test("every buggy program of HumanEvalFix gives a block trace", async ({ app, page }) => {
  test.skip(!CORPUS, "BLOCKWISE_CORPUS is not set");
  test.setTimeout(900_000);
  const tasks = humanEvalFix();
  expect(tasks).toHaveLength(164);
  // Some loop for ever in each of a dozen tests.
  await app.visit();
  await app.setLimit("Seconds", 1);
  for (const task of tasks) {
    await app.open(task);
    await expect(
      page.getByRole("button", { pressed: true }).getByRole("img"),
      task.id,
    ).not.toHaveAccessibleName("passed");
    await expect(app.panel("Blocks").locator(".block:has(.before)").first(), task.id).toBeVisible();
    await expect(app.panel("Blocks").locator("[aria-current]"), task.id).toBeInViewport();
  }
});
