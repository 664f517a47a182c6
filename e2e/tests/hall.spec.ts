// Presenting with a clicker, on a projector's screen.
import { expect, test, TOTAL_TASK } from "../support/app";
import { fragmentOf } from "../support/formats";

test.use({ viewport: { width: 1280, height: 720 } });

test("a clicker's keys blank the screen from the guess and the editor, and words are still typed", async ({
  app,
  page,
}) => {
  const code = "fruit = 'banana'\nprint(fruit)\n";
  await app.visit(fragmentOf({ code, mode: "predict" }));
  const [blank, guess] = [
    page.getByRole("button", { name: "The screen is blank" }),
    page.getByLabel("Your prediction"),
  ];
  const blankAndRestore = async () => {
    for (const key of ["b", "."]) {
      await page.keyboard.press(key);
      await expect(blank).toBeVisible();
      await page.keyboard.press(key);
      await expect(blank).toHaveCount(0);
    }
  };
  await page.keyboard.press("PageDown");
  await expect(guess).toBeFocused();
  await blankAndRestore();
  await expect(guess).toHaveValue("");
  await page.keyboard.type("banana\n");
  await expect(page.getByRole("region", { name: "This step" })).toContainText("Right: 'banana'.");
  await app.editor().click();
  await blankAndRestore();
  await app.expectCode(code);
});

test("Space steps, whichever button was clicked last", async ({ app, page }) => {
  await app.open(TOTAL_TASK);
  await app.button("Present").click();
  await app.button("First step").click();
  await app.button("Code").click();
  await page.keyboard.press(" ");
  await expect(app.timeline()).toHaveValue("1");
  await expect(app.button("Code")).toHaveAttribute("aria-pressed", "false");
  await page.keyboard.press("Enter");
  await expect(app.button("Code")).toHaveAttribute("aria-pressed", "true");
});

test("the code stays on the screen beside a long note, a long description and C++", async ({ app, page }) => {
  const words = "Watch what becomes of t on each pass. ".repeat(12);
  const notes = [{ text: words, test: "assert total([2, 3]) == 5", statement: "t = 0" }];
  const cpp = `${"int total(vector<int> xs) {".padEnd(99, "\n")}}`;
  await app.visit(fragmentOf({ ...TOTAL_TASK, description: words, cpp, notes, mode: "present" }));
  await expect(page.getByRole("region", { name: "Pinned note" })).toContainText(words);
  await expect(page.getByRole("figure", { name: "C++ to match" })).toContainText("int total");
  for (const line of await page.locator(".cm-line").filter({ hasText: /\S/ }).all())
    await expect(line).toBeInViewport({ ratio: 0.9 });
  await expect(app.timeline()).toBeInViewport();
});
