// What commit 0d59d06 made and stored. Every reply in the fixtures is model-written.
import { type App, expect } from "../support/app";
import { fenced, test } from "../support/endpoint";
import { fixture } from "../support/formats";
import { Lab, rowsIn } from "../support/lab";

for (const { id, fragment, line, t, confirmed, contradicted } of rowsIn(fixture("links-v1.jsonl"))) {
  test(`the link ${id} opens as it did`, async ({ app }) => {
    await app.visit(`./${fragment}`);
    if (line) {
      await expect(app.currentLine()).toHaveText(line);
      return expect(app.cell("t")).toHaveText(t);
    }
    await expect(app.modelPane()).toContainText("passes every visible test");
    const checked = app.modelPane().getByRole("group", { name: "Values checked" });
    await expect(checked.getByText("Confirmed")).toHaveCount(confirmed);
    await expect(checked.getByText("Contradicted")).toHaveCount(contradicted);
  });
}

/** Both databases, as that commit's page left them. The task in them imports a module. */
const visitWithOldStores = (app: App) => app.visitWithStores(JSON.parse(fixture("browser-v1.json")));

test("a draft opens with its files, input and note, and its module is traced now", async ({ app, page }) => {
  await visitWithOldStores(app);
  await expect(app.fileTabs()).toHaveText(["main.py", "rules.py", "a.txt"]);
  await expect(page.getByLabel("What should it do?")).toHaveValue("Add up the scores.");
  await expect((await app.tab("Input")).getByLabel("Lines for input()")).toHaveValue("typed\n");
  await page.getByRole("button", { name: /^Next note/ }).click();
  await expect(page.getByRole("region", { name: "Pinned note" })).toContainText(
    "The first score is lost here.",
  );
  await expect(app.currentLine()).toHaveText("t = rules.score(x)");
  await expect(app.cell("x")).toHaveText("3");
  await page.keyboard.press("ArrowRight");
  await expect(app.openTab()).toHaveText("rules.py");
});

test("a conversation's claims are checked against the steps that they were made about", async ({ app }) => {
  await visitWithOldStores(app);
  await (
    await app.saved("Past runs")
  )
    .filter({ hasText: "Questions and hints" })
    .getByRole("button")
    .first()
    .click();
  const checked = app.modelPane().getByRole("group", { name: "Values checked" });
  await expect(checked).toContainText([/t = 4 Confirmed.*t = 10 Contradicted/, "t = 6 Confirmed"]);
  await checked.last().getByRole("button").click();
  await expect(app.currentLine()).toHaveText("t = rules.score(x)");
  await expect(app.cell("x")).toHaveText("3");
});

test("with copy and paste chosen, Resume sends nothing to the endpoint before", async ({
  app,
  page,
  endpoint,
}) => {
  await visitWithOldStores(app);
  await app.chooseModel(endpoint.url);
  await app.openModelDialog();
  await page.getByLabel("Provider").selectOption("paste");
  await app.button("Save").click();
  const lab = new Lab(app);
  await lab.open();
  await lab
    .setup()
    .getByRole("button", { name: /scores.jsonl/ })
    .click();
  await app.button("Resume").click();
  await expect(page.getByRole("alert")).toContainText("nothing is sent");
  expect(endpoint.received).toHaveLength(0);
});

test("a half-finished batch goes on, and no call is paid twice", async ({ app, endpoint }) => {
  await visitWithOldStores(app);
  await app.chooseModel(endpoint.url);
  const fix = fenced("def total(xs):\n    return sum(map(rules.score, xs))\n");
  endpoint.answers = [fix, "No verdict.", fix];
  const lab = new Lab(app);
  await lab.open();
  await lab
    .setup()
    .getByRole("button", { name: /scores.jsonl/ })
    .click();
  await expect(lab.results()).toContainText("1 of 3 runs");
  await app.button("Resume").click();
  await expect(lab.state()).toHaveText("Finished");
  const runs = rowsIn(await lab.exported());
  expect(runs.map((run) => [run.task_id, run.passed, run.calls])).toEqual(
    [0, 1, 2].map((at) => [`t${at}`, true, 2]),
  );
  expect(endpoint.received).toHaveLength(3);
});
