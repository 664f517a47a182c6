// Findings, hints and repairs with no model.
import { type App, expect, FIXED, TOTAL_TASK } from "../support/app";
import { test } from "../support/host";

const findings = (app: App) => app.page.getByRole("group", { name: "Findings" });

test.describe("offline", () => {
  test.use({ serviceWorkers: "allow" });

  test("a failing test leads to a sentence, three hints and a tested fix", async ({
    app,
    page,
    context,
    host,
  }) => {
    await app.install(host.url);
    host.isDown = true;
    await context.setOffline(true);
    await page.reload();
    await app.settled();
    await app.open({
      code: "def evens(items):\n    for item in items:\n        if item % 2:\n            items.remove(item)\n    return items\n",
      tests: "assert evens([2, 4]) == [2, 4]\nassert evens([1, 7, 8]) == [8]\n",
    });
    const sentence = "Line 4 removes from items while line 2 loops over it, so 7 was never looked at.";
    await expect(page.locator("li.test").filter({ hasText: "evens([1, 7, 8])" })).toContainText(sentence);
    await expect(app.editor().getByTitle(sentence).first()).toBeVisible();
    await findings(app).getByRole("button").click();
    await expect(app.currentLine()).toHaveText("items.remove(item)");

    for (const name of ["Hint", "Hint 2: why", "Hint 3: what"]) await app.button(name).click();
    await expect(app.modelPane().getByRole("article")).toContainText([
      "Look at line 4",
      sentence,
      "Loop over a copy",
    ]);
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("2 of 2 tests pass");
    await expect(app.modelPane()).not.toContainText("earlier code");
    await app.button("Apply").click();
    await expect(page.getByText("2 of 2 pass")).toBeVisible();
    await expect(app.modelPane().getByText("earlier code")).toHaveCount(3);
    await expect(findings(app)).toHaveCount(0);
  });
});

test("a finding is text, goes with an edit, and stays out of a link that allows only hints", async ({
  app,
  page,
}) => {
  await app.open({ code: "s = '<img src=x>'\ns.upper()\nprint(s)\n" });
  await expect(findings(app)).toContainText("s is still '<img src=x>'");
  const link = await app.share({ help: "Hints only" });
  await page.keyboard.press("Escape");
  await app.editor().press("#");
  await expect(findings(app)).toHaveCount(0);
  await page.goto("about:blank");
  await app.visit(link);
  for (const name of ["Hint", "Hint 2: why"]) await app.button(name).click();
  await expect(app.modelPane()).toContainText("throws the result away");
  await expect(findings(app)).toHaveCount(0);
});

test("what it should have printed becomes a test, which the search then meets", async ({ app, page }) => {
  await app.open({ code: "n = int(input())\nprint('Twice:', n + 2)\n", stdin: "71\n" });
  await app.button("Hint").click();
  await page.getByLabel("What should it have printed?").fill("Twice: 142");
  await app.button("Make this output a test").click();
  await expect(page.getByText("0 of 1 pass")).toBeVisible();
  await app.button("Repair").click();
  await expect(app.modelPane().getByRole("insertion")).toContainText("n * 2");
});

test("what a call should have returned becomes a test", async ({ app, page }) => {
  await app.open({ code: `${FIXED.replace("+=", "-=")}total([2, 3])\n` });
  await app.button("Repair").click();
  const answer = page.getByLabel("What should it have returned?");
  await answer.fill("five");
  await answer.press("Enter");
  await expect(app.modelPane().getByRole("alert")).toContainText("plain Python value");
  await answer.fill("5");
  await answer.press("Enter");
  await app.expectCode("assert total([2, 3]) == 5\n", "Tests");
});

test("Explain needs no model, and a question does", async ({ app, page }) => {
  await app.open(TOTAL_TASK);
  await app.button("Explain").click();
  await app.button("The whole run").click();
  await expect(app.modelPane()).toContainText("The loop on line 3 goes round 2 times.");
  await page.getByRole("textbox", { name: "Ask about this step" }).fill("Why?");
  await app.button("Ask").click();
  await expect(app.dialog().getByLabel("URL")).toBeVisible();
});

test("the search shows its progress, and stops", async ({ app, page }) => {
  const body = Array.from({ length: 12 }, (_, at) => `    for i in range(n): t += i * ${at} % 7\n`).join("");
  await app.open({ code: `def f(n):\n    t = 0\n${body}    return t\n`, tests: "assert f(900) == 'none'\n" });
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText(/Trying small edits: [1-9][\d,]* so far/);
  await app.modelPane().getByRole("button", { name: "Stop" }).click();
  await expect(app.modelPane()).toContainText("Stopped.");
  await app.open(TOTAL_TASK);
  await expect(page.getByText("1 of 2 pass")).toBeVisible();
});

test("edits that the tests cannot tell apart are not offered, and a question is asked", async ({
  app,
  page,
}) => {
  await app.open({ code: "def middle(a, b, c):\n    return -1\n", tests: "assert middle(4, 4, 4) == 4\n" });
  await app.button("Repair").click();
  await expect(page.getByRole("form", { name: /What should middle/ })).toContainText(
    "With one change it gives",
  );
  await expect(app.modelPane()).toContainText("No small edit is sure");
  await expect(app.button("Apply")).toHaveCount(0);
});
