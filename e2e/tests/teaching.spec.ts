// Examples, presenting, predicting, notes, limits on help, and embedding.
import { App, blockStorage, expect, TOTAL_TASK } from "../support/app";
import { fragmentOf } from "../support/formats";
import { test } from "../support/host";

const strip = (app: App) => app.page.getByRole("region", { name: "This step" });
const note = (app: App) => app.page.getByRole("region", { name: "Pinned note" });

test("every example with a bug has a labelled replay, which repairs it in the browser", async ({
  app,
  page,
}) => {
  test.slow();
  await app.visit();
  await app.button("Examples").click();
  await expect(app.dialog().getByRole("heading", { level: 3 })).toHaveText([
    "First steps",
    "Further on",
    "Harder",
    "To watch",
  ]);
  const lessons = await app.dialog().locator(".card:has(.tag) .aside").allTextContents();
  expect(lessons.length).toBeGreaterThanOrEqual(16);
  await page.keyboard.press("Escape");
  for (const lesson of lessons) {
    await app.openExample(lesson);
    await app.button("Replay").click();
    await expect(app.modelPane().getByRole("note"), lesson).toContainText("Replay. Written by Claude");
    await expect(app.modelPane(), lesson).toContainText("passes every visible test");
    await expect(page.getByText("The replay ended sooner")).toHaveCount(0);
  }
});

test("an example is found by search, leaves the draft alone, and shows a false claim caught", async ({
  app,
  page,
}) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.button("Examples").click();
  await page.getByRole("searchbox").fill("zebra");
  await expect(app.dialog()).toContainText("No example has those words");
  await page.getByRole("searchbox").fill("false CLAIM");
  await expect(app.dialog().getByRole("listitem")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await page.reload();
  await app.button("Replay").click();
  await expect(page.getByRole("article", { name: "Round 1" })).toContainText("Contradicted at step 22");
  await app.button("Apply").click();
  await expect(page.getByText("3 of 3 pass")).toBeVisible();
  await app.button("Back to my draft").click();
  await app.expectCode("mine = 1");
});

test("Present has large type and one view, and works by a clicker", async ({ app, page }) => {
  await app.open(TOTAL_TASK);
  const lineHeight = async () => (await app.currentLine().boundingBox())!.height;
  const usual = await lineHeight();
  await app.button("Present").click();
  await expect(page.getByRole("tabpanel")).toHaveCount(1);
  await expect.poll(lineHeight).toBeGreaterThanOrEqual(1.5 * usual);
  await page.keyboard.press("+");
  await expect.poll(lineHeight).toBeGreaterThanOrEqual(1.75 * usual);
  for (const key of ["PageDown", " ", "ArrowRight", "PageUp"]) await page.keyboard.press(key);
  await expect(strip(app)).toHaveText("Line 4: t = x  (t: 0 → 2)");
  await page.keyboard.press("2");
  await expect(app.cell("t")).toHaveText("2");
  await page.keyboard.press("b");
  await expect(page.getByRole("button", { name: "The screen is blank" })).toBeVisible();
  await page.keyboard.press("PageDown");
  await app.editor().focus();
  await page.keyboard.press("PageDown");
  await expect(strip(app)).toContainText("x: 2 → 3");
  await app.timeline().focus();
  await page.keyboard.press("Escape");
  await expect(app.button("Present")).toBeFocused();
});

test("predicting hides what comes next, and asks for it", async ({ app, page }) => {
  const code =
    "def half(n):\n    m = n // 2\n    if m > 100:\n        m = 0\n    print(m + 1)\n    return m + 2\n";
  await app.visit(fragmentOf({ code, tests: "assert half(84) == 0", mode: "predict" }));
  const expectHidden = async (answer: RegExp) => {
    for (const view of ["Output", "Variables", "Blocks"]) {
      await app.tab(view);
      expect(await page.locator("body").ariaSnapshot()).not.toMatch(answer);
      expect(await page.locator("body").innerText()).not.toMatch(answer);
    }
  };
  await expect(page.getByRole("tab")).toHaveCount(3);
  await page.keyboard.press("PageDown");
  await expect(strip(app)).toContainText("What will m be?");
  await expect(app.currentLine()).toHaveAttribute("data-note", "?");
  await expectHidden(/4[234]/);
  await page.getByLabel("Your prediction").fill("42");
  await page.keyboard.press("PageDown");
  await expect(strip(app)).toContainText("Right: 42.");
  await app.button("Go on").click();
  await expect(strip(app)).toContainText("Is the condition true?");
  await expectHidden(/4[34]|print\(m \+ 1\).*print\(m \+ 1\)/s);
  await app.button("True").click();
  await expect(strip(app)).toContainText("Not True, but False.1 of 2 right");
  await page.keyboard.press("PageDown");
  await expect(strip(app)).toContainText("What does it print?");
  await expect(page.getByLabel("Your prediction")).toBeFocused();
  await page.keyboard.press(" ");
  await expect(strip(app)).toContainText("The answer: 43.");
  await expectHidden(/44/);
  await app.button("Predict").click();
  await expect(app.panel("Blocks").getByText("returns 44").first()).toBeVisible();
});

test("predicting does not show what comes of a call before the call is over", async ({ app, page }) => {
  await app.visit(fragmentOf({ code: "def f(n):\n    return n * 7\nx = f(6)\ny = 0\n", mode: "predict" }));
  for (let step = 0; step < 4; step += 1) {
    await page.keyboard.press("PageDown");
    expect(await page.locator("body").ariaSnapshot()).not.toContain("42");
    await expect(app.currentLine()).not.toHaveAttribute("data-note", /42/);
  }
  await expect(strip(app)).toContainText("What does f return?");
  await page.keyboard.press("PageDown");
  await expect(app.panel("Blocks").getByText("x: 42")).toBeVisible();
});

test("a note stays with its step through an edit, a reload and a link", async ({ app, page, browser }) => {
  await app.openAsDraft(TOTAL_TASK);
  await app.runTo(4);
  await page.keyboard.press("m");
  await page.getByLabel("Note at step 9").fill("Watch t here.");
  await app.button("Save").click();
  await expect(note(app)).toContainText("Watch t here.");
  await app.paste(`import math\n${TOTAL_TASK.code}`);
  await page.reload();
  await app.settled();
  await expect(note(app)).toContainText("No note at this step");
  const other = new App(await browser.newPage());
  await other.visit(await app.share({ opensAs: "A presentation" }));
  await other.button("Next note: step 10").click();
  await expect(note(other)).toContainText("Watch t here.");
  await expect(strip(other)).toContainText("t = x");
  await other.button("Pin a note").click();
  await other.button("Remove this note").click();
  await expect(note(other)).toHaveCount(0);
  await other.page.close();
});

test("a link can allow hints only, or no model, and says that it is no lock", async ({
  app,
  page,
  endpoint,
}) => {
  await app.openAsDraft(TOTAL_TASK);
  await app.chooseModel(endpoint.url);
  const hints = await app.share({ help: "Hints only" });
  await expect(app.dialog()).toContainText("a convenience, not a lock");
  await page.keyboard.press("Escape");
  const none = await app.share({ help: "No model" });
  await page.keyboard.press("Escape");

  await page.goto(hints);
  await expect(app.modelPane().getByRole("button")).toHaveText(["Hint"]);
  await expect(app.modelPane()).toContainText("a convenience, not a lock");
  endpoint.answers = ["Look inside the loop."];
  await app.button("Hint").click();
  await expect(app.modelPane()).toContainText("Look inside the loop.");
  await page.goto(none);
  await expect(app.modelPane()).toContainText("with no help");
  await app.button("Make this my draft").click();
  await expect(app.modelPane().getByRole("button")).toHaveCount(0);
  await app.button("New").click();
  await expect(app.button("Repair")).toBeVisible();
});

test("the embed works inside a page of another origin, with storage blocked", async ({
  app,
  page,
  context,
  host,
}) => {
  await app.open(TOTAL_TASK);
  await app.button("Repair").click();
  await expect(app.button("Apply")).toBeVisible();
  await app.share({ conversation: true });
  await app.tab("Embed");
  await page.getByLabel("It shows first").selectOption("The variables");
  host.pages["/course"] =
    `<main style="width: 720px"><h1>Week 1</h1>${await app.copy("Copy the HTML")}</main>`;

  await blockStorage(page);
  await page.goto(`http://localhost:${new URL(host.url).port}/course`);
  await expect(page.locator("iframe")).toHaveAttribute("allow", /loopback-network; local-network/);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("region", { name: "Variables" })).toContainText("xs");
  for (let step = 0; step < 2; step += 1) await frame.getByRole("button", { name: "Next step" }).click();
  await expect(frame.getByRole("region", { name: "This step" })).toContainText("t: 0 → 2");
  expect(
    await frame
      .locator("html")
      .evaluate((element) => [
        element.scrollWidth - element.clientWidth,
        element.scrollHeight - element.clientHeight,
      ]),
  ).toEqual([0, 0]);
  await frame.getByRole("tab", { name: "Model" }).click();
  await frame.getByRole("button", { name: "Apply" }).click();
  await expect(frame.getByRole("textbox", { name: "Code" })).toContainText("t += x");
  await expect(frame.getByRole("alert")).toHaveCount(0);
  const [whole] = await Promise.all([
    context.waitForEvent("page"),
    frame.getByRole("button", { name: "Open in Blockwise" }).click(),
  ]);
  await expect(whole.getByText("2 of 2 pass")).toBeVisible();
});
