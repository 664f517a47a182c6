import { readFileSync } from "node:fs";
import { expect, test, TOTAL, TOTAL_TASK } from "../support/app";

const fixture = (name: string) =>
  readFileSync(new URL(`../../engine/core/tests/fixtures/${name}`, import.meta.url), "utf8").trim();

test("the draft survives a reload", async ({ app, page }) => {
  await app.visit();
  await app.paste("print('mine 🐍')");
  await page.reload();
  await app.expectCode("print('mine 🐍')");
});

test("a link leaves the draft alone, even when it is edited", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.open(TOTAL_TASK);
  await app.expectCode(TOTAL);
  await app.paste("edited = 2");
  await page.reload();
  await app.expectCode("edited = 2");
  await app.button("Back to my draft").click();
  await app.expectCode("mine = 1");
  await page.goBack();
  await app.button("Make this my draft").click();
  await page.reload();
  await app.expectCode("edited = 2");
});

test("a damaged link says so and leaves the draft alone", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  const link = await page.evaluate((task) => window.blockwise.link(task), TOTAL_TASK);
  const damaged = [
    [link.slice(0, -20), "cut off"],
    [`${link.slice(0, -4)}AAAA`, "has been changed"],
    [link.replace("#v1", "#v9"), "newer version"],
  ];
  for (const [url, message] of damaged) {
    await page.goto("about:blank");
    await page.goto(url);
    await expect(page.getByRole("alert").first()).toContainText(message);
    await app.expectCode("mine = 1");
  }
});

test("version 1 links, drafts and settings open whole", async ({ app, page }) => {
  const stored = {
    "blockwise.draft": fixture("draft-v1.json"),
    "blockwise.settings": fixture("settings-v1.json"),
  };
  await page.addInitScript((stored) => Object.assign(localStorage, stored), stored);
  for (const url of ["./", `./#${fixture("link-v1.txt")}`]) {
    await app.visit(url);
    await expect(page.getByLabel("What should it do?")).toHaveValue("Greet 世界.");
    await expect(page.getByText("2 of 2 pass")).toBeVisible();
  }
  await expect(app.button("Model: local")).toBeVisible();
  await page.getByRole("button", { name: /^Method/ }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByLabel("Most rounds")).toHaveValue("3");
});

for (const [name, method] of [
  ["method", "NExT"],
  ["grounded", "Grounded"],
]) {
  test(`version 1 settings of ${method} are written back whole`, async ({ app, page }) => {
    const settings = fixture(`settings-v1-${name}.json`);
    await page.addInitScript((settings) => localStorage.setItem("blockwise.settings", settings), settings);
    await app.visit();
    await expect(app.button(`Method: ${method}`)).toBeVisible();
    await app.setLimit("Seconds", 21);
    const saved = await page.evaluate(() => localStorage.getItem("blockwise.settings") ?? "");
    expect(JSON.parse(saved)).toEqual(JSON.parse(settings.replace('"seconds": 20', '"seconds": 21')));
  });
}

test("a draft that cannot be read is set aside, and one that cannot be saved is reported", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => localStorage.setItem("blockwise.draft", '{"version":9,"data":1}'));
  await app.visit();
  await expect(page.getByRole("alert")).toContainText("saved by a newer version");
  expect(await page.evaluate(() => localStorage.getItem("blockwise.draft.unreadable"))).toBe(
    '{"version":9,"data":1}',
  );
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.paste("x = 1");
  await expect(page.getByRole("alert").last()).toContainText("Your draft could not be saved");
});

test("markup in a link stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.open({
    description: markup,
    code: `def f():\n    print('${markup}')\n    raise ValueError('${markup}')`,
    tests: `assert f() == '${markup}'`,
  });
  await expect(app.panel("Blocks")).toContainText(`ValueError: ${markup}`);
  await expect(page.locator("main img:not(.cm-widgetBuffer)")).toHaveCount(0);
});

test("New can be undone", async ({ app }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.button("New").click();
  await expect(app.panel("Blocks")).toContainText("Paste some Python");
  await app.button("Undo").click();
  await app.expectCode("mine = 1");
});
