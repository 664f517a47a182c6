// Data drawn as what it is.
import { App, expect, test } from "../support/app";

test("a diagram follows the run, leads to Why, and its form travels in a link", async ({
  app,
  page,
  browser,
}) => {
  await app.visit("#example=insertion-sort");
  await expect(page.getByRole("img", { name: "xs as bars. 2, 5, 4, 9, 7, 1, 8, 3." })).toBeVisible();
  await page.keyboard.press("End");
  await expect(page.getByRole("img", { name: "xs as bars. 1, 2, 3, 4, 5, 7, 8, 9." })).toBeVisible();
  await app.button("Draw as").click();
  await page.getByRole("group", { name: "Draw xs as" }).getByRole("button", { name: "heap" }).click();
  await page.keyboard.press("Escape");
  const other = new App(await browser.newPage());
  await other.visit(await app.share());
  await other.page.getByRole("img", { name: "xs as a heap" }).locator('[data-place="xs[7]"]').first().click();
  await expect(other.panel("Why")).toContainText("xs[7]");
  await other.page.close();
});
