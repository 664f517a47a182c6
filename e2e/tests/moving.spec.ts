import { type App, expect, test } from "../support/app";
import { PROGRAMS } from "../support/programs";

const CALLS =
  "def double(n):\n    m = n + n\n    return m\na = 1\nb = double(a)\nprint(b)\nprint(double(b))\n";

async function go(app: App, ...buttons: string[]) {
  await app.button("Go").click();
  for (const name of buttons) await app.button(name).click();
  await app.page.keyboard.press("Escape");
}

test("into, over and out go forwards and backwards", async ({ app, page }) => {
  await app.open({ code: CALLS });
  await app.runTo(5);
  const moves = [
    ["Step over, forwards", "print(b)"],
    ["Step over, backwards", "b = double(a)"],
    ["Step into, forwards", "def double(n):"],
    ["Step into, forwards", "m = n + n"],
    ["Step out, forwards", "print(b)"],
    ["Step into, backwards", "return m"],
    ["Step out, backwards", "b = double(a)"],
  ];
  for (const [button, line] of moves) {
    await go(app, button);
    await expect(app.currentLine()).toHaveText(line);
  }
  await page.keyboard.press("o");
  await expect(app.currentLine()).toHaveText("print(b)");
  await (await app.tab("Output")).getByText("4").click();
  await expect(app.currentLine()).toHaveText("print(double(b))");
});

test("the arrows move by block if asked", async ({ app, page }) => {
  await app.open(PROGRAMS.search);
  await app.button("Go").click();
  await page.getByLabel("Arrows and Play move by").selectOption("block");
  await page.keyboard.press("Escape");
  for (const line of ["while lo < hi:", "mid = (lo + hi) // 2", "if xs[mid] < target:"]) {
    await app.button("Next step").click();
    await expect(app.currentLine()).toHaveText(line);
  }
});

test("to a loop's pass, a variable's change and a breakpoint", async ({ app, page }) => {
  await app.open(PROGRAMS.bubble);
  await app.runTo(5);
  await app.button("Go").click();
  for (const [line, pass] of [
    [3, "2"],
    [4, "2"],
  ] as const) {
    if (line === 4) await app.button("Step into, forwards").click();
    await page.getByLabel(`Pass of the loop at line ${line}`).fill(pass);
    await page.keyboard.press("Enter");
  }
  await expect(page.locator(".menu label.way").nth(1)).toContainText("of 2");
  await expect(app.cell("i")).toHaveText("1");
  await expect(app.cell("j")).toContainText("1");
  const list = app.variables().locator("[data-place^='xs[']");
  await page.getByLabel("Variable to follow").selectOption("xs");
  await app.button("Change, forwards").click();
  await expect(list).toHaveText(["1", "2", "4", "5"]);
  await expect(app.button("Change, forwards")).toBeDisabled();
  await app.button("Change, backwards").click();
  await expect(list).toHaveText(["1", "4", "2", "5"]);
  await page.keyboard.press("Escape");
  await app.toggleBreakpoint(2);
  await go(app, "Breakpoint, backwards");
  await expect(app.currentLine()).toHaveText("n = len(xs)");
  await app.editor().click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-lineNumbers .breakpoint")).toHaveText("3");
});

test("play goes at the chosen speed, and stops at a breakpoint and at the end", async ({ app, page }) => {
  await app.open({ code: CALLS });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.toggleBreakpoint(6);
  await app.button("Go").click();
  await page.getByLabel("Speed").selectOption("5");
  await page.keyboard.press("Escape");
  await app.button("Play").click();
  await page.clock.runFor(650);
  await expect(app.timeline()).toHaveValue("3");
  await page.clock.runFor(5000);
  await expect(app.currentLine()).toHaveText("print(b)");
  await app.button("Play").click();
  await page.clock.runFor(5000);
  await expect(app.button("Next step")).toBeDisabled();
  await expect(app.button("Play")).toBeVisible();
});
