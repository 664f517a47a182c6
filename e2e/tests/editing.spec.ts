// Help while typing: flaws, completions, find and replace, and comments.
import { expect, test, TOTAL_TASK } from "../support/app";

test("a syntax error and an undefined name are marked as one types, and unmarked once mended", async ({
  app,
  page,
}) => {
  await app.open({ code: "total = 1\n" });
  const marks = page.locator(".cm-lintRange-error");
  await app.editor().press("Control+End");
  await page.keyboard.type("print(totl");
  await expect(marks).toHaveText("(");
  await page.keyboard.type(")");
  await expect(marks).toHaveText("totl");
  await page.keyboard.press("F8");
  await expect(page.getByText("The name 'totl' is not defined.").first()).toBeVisible();
  await page.keyboard.type("total");
  await expect(marks).toHaveCount(0);
});

test("Tab takes a completion, and Enter starts a line unless one was chosen", async ({ app, page }) => {
  await app.open({ code: "import math\nwords = []\n" });
  const options = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await app.editor().press("Control+End");
  await page.keyboard.type("wo");
  await expect(options).toHaveText(["words"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(".app");
  await expect(options).toHaveText(["append"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type("(1)\nmath.sq");
  await expect(options).toHaveText(["sqrt"]);
  await page.keyboard.press("Enter");
  await page.keyboard.type("1");
  await app.expectCode("import math\nwords = []\nwords.append(1)\nmath.sq\n1");
});

test("text is found and replaced, and a line is commented out", async ({ app, page }) => {
  await app.open(TOTAL_TASK);
  await app.editor().press("Control+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("xs");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("numbers");
  await page.getByRole("button", { name: "replace all" }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("textbox", { name: "Find" })).toHaveCount(0);
  await app.editor().press("Control+Home");
  await page.keyboard.press("Control+/");
  await app.expectCode(`# ${TOTAL_TASK.code.replaceAll("xs", "numbers")}`);
});
