// Every reply here is model-written.
import { type App, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { fenced, test } from "../support/endpoint";

const round = (app: App, name: string) => app.modelPane().getByRole("article", { name });
const apply = (app: App, name: string) => round(app, name).getByRole("button", { name: "Apply" });

test.describe("with no model", () => {
  test("the first visit's example is repaired by search", async ({ app, page }) => {
    await app.visit();
    await app.button("Repair").click();
    await expect(round(app, "Search")).toContainText("Found by search");
    await app.button("Apply").click();
    await expect(page.getByText("3 of 3 pass")).toBeVisible();
  });

  test("a bug beyond the search leads to the choice of a model", async ({ app, page, endpoint }) => {
    await app.open({ code: "def listed(xs):\n    pass\n", tests: "assert listed([2, 3]) == '2 and 3'\n" });
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("No small edit repairs this.");
    await app.button("Choose a model").click();
    await page.getByLabel("URL").fill(endpoint.url);
    await app.button("Save").click();
    endpoint.answers = [fenced("def listed(xs):\n    return ' and '.join(map(str, xs))\n")];
    await app.button("Ask the model").click();
    await expect(app.modelPane()).toContainText("Grounded: 1 call");
  });

  test("edits that disagree become a question, and its answer a test", async ({ app, page }) => {
    await app.open({ code: "def double(n):\n    return n - 2\n", tests: "assert double(2) == 4\n" });
    await app.button("Repair").click();
    const doubt = page.getByRole("form", { name: "What should double(0) give?" });
    await expect(doubt).toContainText(
      "With this change it gives 2. Another change that passes your tests gives 0.",
    );
    await doubt.getByLabel("Another answer").fill("zero");
    await doubt.getByRole("button", { name: "Add as a test" }).click();
    await expect(doubt.getByRole("alert")).toContainText("plain Python value");
    await doubt.getByRole("button", { name: "0", exact: true }).click();
    await app.expectCode("assert double(2) == 4\nassert double(0) == 0\n", "Tests");
    await doubt.getByRole("button", { name: "Try again" }).click();
    await expect(app.modelPane().getByRole("insertion")).toContainText("return n * 2");
  });
});

test.describe("with a model", () => {
  test.beforeEach(async ({ app, page, endpoint }) => {
    await app.open(TOTAL_TASK);
    await app.chooseModel(endpoint.url);
    await app.button("Method: Grounded").click();
    await page.getByLabel("Try small edits first").uncheck();
    await page.keyboard.press("Escape");
  });

  test.afterEach(({ endpoint }) => expect(endpoint.answers).toEqual([]));

  test("a false claim is contradicted, leads to its step, and goes back", async ({ app, endpoint }) => {
    const wrong = fenced(TOTAL.replace("t = x", "t = x + 1"));
    endpoint.answers = [
      `We have [step 9: t = 2], [step 11: t = 5] and [step 11: n = 1].\n${wrong}`,
      fenced(FIXED),
    ];
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("passes every visible test");
    const checked = round(app, "Round 1").getByRole("group", { name: "Values checked" }).getByRole("button");
    await expect(checked).toHaveText([
      "t = 2 Confirmed at step 9",
      "t = 5 Contradicted at step 11: the recording has 3",
      /n = 1 Unchecked/,
    ]);
    await expect(round(app, "Round 1")).toContainText("does not prove the reasoning");
    await checked.nth(1).click();
    await expect(app.timeline()).toHaveAttribute("aria-valuetext", /^step 11 of/);
    await expect(app.currentLine()).toHaveText("t = x");
    expect(endpoint.prompts()[1]).toContain("You wrote `t = 5` at step 11, but the recording has 3.");
  });

  test("a query is answered from the recording", async ({ app, endpoint }) => {
    endpoint.answers = ["ASK history t\nASK value sum(xs) - t at step 11", fenced(FIXED)];
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("Grounded: 2 calls");
    const answers = round(app, "Round 1").getByRole("group", { name: "A question to the recording" });
    await expect(answers).toContainText([/history t.*\[step 9\] t = 2/s, "[step 11] sum(xs) - t = 2"]);
    expect(endpoint.prompts()[1]).toContain("[step 7] t = 0\n[step 9] t = 2\n[step 11] t = 3");
  });

  test("a repeat is not run again, and leads to a fresh start", async ({ app, endpoint }) => {
    const wrong = TOTAL.replace("t = x", "t -= x");
    endpoint.answers = [fenced(wrong), fenced(wrong.replace("t -= x", "t-=(x)  # fixed")), fenced(FIXED)];
    await app.button("Repair").click();
    await expect(round(app, "Round 2")).toContainText(
      "the same program as in round 1. It was not run again.",
    );
    await expect(round(app, "Round 3")).toContainText(["A fresh start"]);
    await expect(apply(app, "Round 3")).toBeVisible();
    expect(endpoint.prompts()[2]).toContain("ruled out:\n\n- t = x\n+ t -= x");
    expect(endpoint.prompts()[2]).not.toContain("[step");
    expect(endpoint.received.map(({ body }) => JSON.parse(body).temperature)).toEqual([0, 0, 0.7]);
  });

  test("a regression is refused", async ({ app, endpoint }) => {
    await app.chooseMethod([], { "Most rounds": 1 });
    endpoint.answers = [fenced(FIXED.replace("return t", "return t or None"))];
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("The rounds are used up");
    await expect(round(app, "Round 1")).toContainText(
      "Refused. It breaks a test that passed: total([]) gave None",
    );
    await expect(app.button("Apply")).toHaveCount(0);
  });

  test("a special-cased fix is flagged", async ({ app, endpoint }) => {
    await app.chooseMethod([], { "Most rounds": 1 });
    endpoint.answers = [
      fenced(TOTAL.replace("    t = 0", "    if xs == [2, 3]:\n        return 5\n    t = 0")),
    ];
    await app.button("Repair").click();
    await expect(round(app, "Round 1")).toContainText(
      "Flagged. It seems to special-case the tests. It looks for [2, 3]",
    );
    await expect(app.modelPane().getByRole("status")).toContainText("seems to special-case them");
    await expect(apply(app, "Round 1")).not.toHaveClass(/primary/);
  });

  test("a suggested test counts once it is accepted", async ({ app, page, endpoint }) => {
    endpoint.answers = [fenced(`${FIXED}assert total([1]) == 9\n`)];
    await app.button("Repair").click();
    await expect(round(app, "Round 1")).toContainText("2 of 2 tests pass");
    await expect(page.getByText("1 of 2 pass")).toBeVisible();
    await app.button("Accept").click();
    await expect(page.getByText("1 of 3 pass")).toBeVisible();
    await expect(app.button("Added")).toBeDisabled();
  });

  test("a fix of two places arrives whole, and either can be left out", async ({ app, page, endpoint }) => {
    const twice = (first: string, second: string) => `${first}\n\n${second.replace("total", "other")}`;
    await app.open({ ...TOTAL_TASK, code: twice(TOTAL, TOTAL) });
    endpoint.answers = [fenced(twice(FIXED, FIXED))];
    await app.button("Repair").click();
    await expect(page.getByRole("group", { name: "Proposed change" }).getByRole("insertion")).toHaveCount(2);
    await page.getByText("Choose among its 2 changes").click();
    const verdict = round(app, "Round 1").getByRole("status");
    await page.getByLabel("Change 1").uncheck();
    await expect(verdict).toContainText("1 of 2 tests pass");
    await page.getByLabel("Change 1").check();
    await page.getByLabel("Change 2").uncheck();
    await expect(verdict).toContainText("2 of 2 tests pass");
    await app.button("Apply these").click();
    await app.expectCode(twice(FIXED, TOTAL));
  });

  test("a model that only asks makes as many calls as the menu says", async ({ app, page, endpoint }) => {
    await app.chooseMethod([], { "Most rounds": 2 });
    await app.button("Method: Grounded").click();
    await expect(page.getByText("up to 6 calls")).toBeVisible();
    await page.keyboard.press("Escape");
    endpoint.otherwise = () => "ASK history t";
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("The rounds are used up");
    expect(endpoint.received).toHaveLength(6);
  });
});
