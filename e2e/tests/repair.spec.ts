import { expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { event, fenced, finish, test, verdict } from "../support/endpoint";

const WRONG = verdict(4, false, "It overwrites t.");

test.beforeEach(async ({ app, endpoint }) => {
  await app.open(TOTAL_TASK);
  await app.chooseModel(endpoint.url, { key: "sk-secret" });
  await app.chooseMethod(["LDB"], { "Most rounds": 2 });
});

test("verdicts appear as they stream, and Stop keeps them and hangs up", async ({ app, endpoint }) => {
  let hungUp = false;
  endpoint.answers = [
    (response) => void response.on("close", () => (hungUp = true)).write(event({ content: WRONG })),
  ];
  await app.button("Repair").click();
  await expect(app.panel("Blocks")).toContainText("Model: wrong. It overwrites t.");
  await app.button("Stop").click();
  await expect(app.modelPane()).toContainText("Stopped.");
  await expect(app.modelPane().getByRole("listitem")).toContainText("It overwrites t.");
  await expect.poll(() => hungUp).toBe(true);
});

test("a second round judges the first round's candidate", async ({ app, endpoint }) => {
  endpoint.answers = [
    WRONG,
    fenced(TOTAL.replace("t = x", "t -= x")),
    verdict(2, false, "It subtracts."),
    fenced(FIXED),
  ];
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("passes every visible test");
  await expect(app.modelPane().getByRole("article").first()).toContainText(
    "1 of 2 tests pass: total([2, 3]) gave -5",
  );
  await app.modelPane().getByRole("button", { name: "t -= x" }).click();
  await expect(app.panel("Blocks")).toContainText("the model's version (round 1)");
  await expect(app.panel("Blocks").getByRole("listitem").filter({ hasText: "It subtracts." })).toContainText(
    "t: 0 → -2",
  );
  await app.expectCode(TOTAL);
});

test("the rounds end at the limit", async ({ app, endpoint }) => {
  endpoint.answers = [WRONG, fenced(TOTAL), WRONG, fenced(TOTAL)];
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("The rounds are used up");
  await expect(app.modelPane().getByText("unchanged")).toHaveCount(2);
  expect(endpoint.received).toHaveLength(4);
});

test("Stop ends a candidate that never returns", async ({ app, endpoint }) => {
  endpoint.answers = [WRONG, fenced("def total(xs):\n    return 10**10**9\n")];
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("Not tested yet");
  await app.button("Stop").click();
  expect((await app.api({ code: "print(1)" })).stdout).toBe("1\n");
});

test("a model's markup stays text", async ({ app, page, endpoint }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  endpoint.answers = [
    verdict(4, false, markup),
    (response) => finish(response, fenced(FIXED.replace("t = 0", `t = 0  # ${markup}`))),
  ];
  await app.button("Repair").click();
  await expect(app.modelPane().getByRole("insertion").first()).toContainText(markup);
  await expect(app.panel("Blocks")).toContainText(markup);
  await expect(page.locator("main img, main b")).toHaveCount(0);
});

test("a test hidden in the list grades the repair and is in no request", async ({ app, page, endpoint }) => {
  await app.open({ ...TOTAL_TASK, tests: `assert total([777, 1]) == 778\n${TOTAL_TASK.tests}` });
  await app.button("Hide this test from the model").first().click();
  await expect(page.getByRole("list", { name: "Results" })).toContainText("hidden");
  endpoint.answers = [WRONG, fenced(FIXED)];
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("1 of 1 hidden tests pass");
  expect(endpoint.received.map(({ body }) => body.includes("777"))).toEqual([false, false]);
});

test("a missing module is a limit of the playground, and is not sent", async ({ app, page, endpoint }) => {
  await app.open({ ...TOTAL_TASK, code: `import numpy\n${TOTAL}` });
  await expect(page.getByRole("alert")).toContainText("a limit of Blockwise, not a mistake");
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("numpy is not available");
  expect(endpoint.received).toEqual([]);
});
