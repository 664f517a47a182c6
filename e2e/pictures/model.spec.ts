// Pictures of the model's pane, to look at. Every reply here is model-written.
import { type App, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { fenced, test } from "../support/endpoint";
import { SIZES } from "../support/sizes";

async function shoot(app: App, name: string) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    await app.page.setViewportSize(viewport);
    if (viewport.width <= SIZES.tablet.width) await app.page.getByRole("tab", { name: "Model" }).click();
    for (const colorScheme of ["light", "dark"] as const) {
      await app.page.emulateMedia({ colorScheme });
      await app.page.screenshot({ path: `screenshots/model-${name}-${size}-${colorScheme}.png` });
    }
  }
  await app.page.setViewportSize(SIZES.wide);
}

test("a search, with its doubts", async ({ app }) => {
  await app.open({
    code: "def mean(xs):\n    return sum(xs) * len(xs)\n",
    tests: "assert mean([1, 2, 3]) == 2\n",
  });
  await shoot(app, "start");
  await app.button("Repair").click();
  await expect(app.button("Apply")).toBeVisible();
  await shoot(app, "search");
});

test("rounds of a repair", async ({ app, page, endpoint }) => {
  await app.open(TOTAL_TASK);
  await app.chooseModel(endpoint.url);
  await app.button("Method: Grounded").click();
  await page.getByLabel("Try small edits first").uncheck();
  await page.screenshot({ path: "screenshots/model-methods.png" });
  await page.keyboard.press("Escape");
  const cheat = TOTAL.replace("    t = 0", "    if xs == [2, 3]:\n        return 5\n    t = 0");
  endpoint.answers = [
    "ASK history t",
    `The sum starts well, [step 9: t = 2], and ends as [step 11: t = 5].\n${fenced(FIXED.replace("return t", "return t or None"))}`,
    `The test needs its own case.\n${fenced(cheat)}`,
    `Add each \`x\` to \`t\`.\n${fenced(`${FIXED.replace("return t", "return abs(t)")}assert total([1]) == 1\n`)}`,
  ];
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("passes every visible test");
  await shoot(app, "repaired");
  for (const number of [1, 2]) {
    await page
      .getByRole("article", { name: `Round ${number}` })
      .evaluate((element) => element.scrollIntoView());
    await shoot(app, `round-${number}`);
  }
});

test("an explanation and a question", async ({ app, page, endpoint }) => {
  await app.open(TOTAL_TASK);
  await app.chooseModel(endpoint.url);
  endpoint.answers = [
    "The loop **replaces** `t` each time:\n\n1. First [step 9: t = 2].\n2. Then [step 11: t = 3].",
    "It keeps only the last number, so at step 13 the function returns 3.",
  ];
  await app.button("Explain").click();
  await page.screenshot({ path: "screenshots/model-explain-menu.png" });
  await app.button("This error").click();
  await page.getByRole("textbox", { name: "Ask about this step" }).fill("Why is the answer not 5?");
  await app.button("Ask").click();
  await expect(app.modelPane()).toContainText("returns 3 Confirmed");
  await shoot(app, "talk");
});
