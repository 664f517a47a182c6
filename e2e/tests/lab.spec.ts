// The Lab. Every reply here is model-written, but for those of LDB's recorded run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { App, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { CORPUS } from "../support/corpus";
import { Endpoint, fenced, finish, refusal, test, verdict } from "../support/endpoint";
import { bugs, jsonLines, Lab, rowsIn } from "../support/lab";

test.describe.configure({ mode: "parallel" });

const KEY = "sk-lab-0123456789abcdef";
const WRONG = TOTAL.replace("t = x", "t -= x");
const isForVerdicts = (body: string) => JSON.parse(body).messages.at(-1).content.includes("For every block");
const byLdb = (body: string) =>
  isForVerdicts(body) ? verdict(4, false, "It ends with t=9.") : fenced(FIXED);

test("a race shows the methods side by side, and one method on two endpoints", async ({
  app,
  page,
  endpoint,
}) => {
  const [lab, second] = [new Lab(app), await new Endpoint().start()];
  await app.openAsDraft(TOTAL_TASK);
  await app.chooseModel(endpoint.url, { key: KEY });
  [endpoint.otherwise, second.otherwise] = [byLdb, () => fenced(WRONG)];
  await lab.open();
  await expect(lab.setup().getByRole("status")).toHaveText("2 runs, which can take at most 18 calls.");
  await lab.run();
  const lane = (name: string) => page.getByRole("article", { name });
  await expect(lane("Grounded")).toContainText(/repairedRounds1Calls0Tokens0Seconds.*t \+= x/);
  await expect(lane("LDB")).toContainText(/repairedRounds1Calls2Tokens800Seconds.*t \+= x/);

  await lab.choose(["Plain"], { "Most rounds": 2 });
  await page.getByLabel("Run on").selectOption("Both");
  await app.button("Second model: none").click();
  await page.getByLabel("URL").fill(second.url);
  await page.getByLabel("Model name").fill("small");
  await page.getByLabel("API key").fill("sk-other");
  await app.button("Save").click();
  await lab.run();
  await expect(lane("Plain · scripted")).toContainText("repaired");
  await expect(lane("Plain · small")).toContainText(/failedRounds2Calls2/);
  const keys = (server: Endpoint) => [
    ...new Set(server.received.map(({ headers }) => headers.authorization)),
  ];
  expect([keys(endpoint), keys(second)]).toEqual([[`Bearer ${KEY}`], ["Bearer sk-other"]]);
  await lane("Plain · small").getByRole("button", { name: "Open in the playground" }).click();
  await expect(app.modelPane()).toContainText(/Replay. Written by small.*Round 2/s);
  expect(second.received).toHaveLength(2);
  await second.stop();
});

test("after a reload, a pause and a lost network, every task is finished once and no call is paid twice", async ({
  app,
  page,
  context,
  endpoint,
}) => {
  const lab = new Lab(app);
  await app.visit();
  await app.chooseModel(endpoint.url);
  // These calls are held, so that each break comes between the two calls of a run.
  const held = new Map<number, () => void>();
  const answered: string[] = [];
  endpoint.otherwise = (body) => async (response) => {
    const number = endpoint.received.length;
    if ([6, 12, 17].includes(number)) await new Promise<void>((resolve) => held.set(number, resolve));
    if (number !== 6) answered.push(body);
    finish(response, byLdb(body));
  };
  const reach = (number: number) => expect.poll(() => held.has(number)).toBe(true);
  await lab.open("bugs.jsonl", jsonLines(bugs(12)));
  await lab.choose(["LDB"]);
  await app.button("Start").click();

  await reach(6);
  await expect(lab.results()).toContainText(/2 of 12 runs, 2,000 tokens, about \d+ seconds? left/);
  await page.reload();
  await reach(12);
  await app.button("Pause").click();
  await expect(lab.state()).toContainText("Pausing");
  held.get(12)!();
  await expect(lab.state()).toHaveText("Paused");
  await page.reload();
  await expect(lab.results()).toContainText("5 of 12 runs");
  await expect(lab.setup().getByRole("tab", { selected: true })).toHaveText("Batch");
  await expect(app.button("Start")).toBeDisabled();
  expect(endpoint.received).toHaveLength(12);
  await app.button("Resume").click();

  await reach(17);
  await context.route(`${new URL(endpoint.url).origin}/**`, (route) => route.abort("internetdisconnected"));
  held.get(17)!();
  await expect(page.getByRole("alert")).toContainText("goes on by itself");
  await context.unrouteAll();
  await expect(lab.state()).toHaveText("Finished");
  const runs = rowsIn(await lab.exported());
  expect(runs.map((run) => [run.task_id, run.passed, run.calls])).toEqual(
    bugs(12).map((bug) => [bug.task_id, true, 2]),
  );
  expect([answered.length, new Set(answered).size]).toEqual([24, 24]);
});

test("results keep each kind of failure apart, export safely, import, and replay", async ({
  app,
  page,
  browser,
  endpoint,
}) => {
  const lab = new Lab(app);
  await app.visit();
  await app.chooseModel(endpoint.url, { key: KEY });
  const rows = bugs(4).map((bug) => ({ ...bug, tests: `${bug.tests}assert total([-1]) == -1  # hidden\n` }));
  Object.assign(rows[0], { task_id: "=1+1 <img src=x>", code: FIXED });
  const text = `\ufeff${jsonLines(rows.slice(0, 2))}\n{"task_id": "bad"\n${jsonLines(rows.slice(2))}`;
  await lab.open("bugs.jsonl.gz", gzipSync(text.replaceAll("\n", "\r\n")));
  await expect(lab.setup()).toContainText(/4 tasks1 bad row left outline 4: it is not valid JSON/);
  await lab.choose(["No repair", "LDB"], { "Most rounds": 1 });
  endpoint.otherwise = (body) => {
    if (body.includes("number 3")) return refusal(400, "Odd request.");
    return isForVerdicts(body)
      ? byLdb(body)
      : `${KEY}\n${fenced(body.includes("number 2") ? FIXED.replace("+= x", "+= abs(x)") : FIXED)}`;
  };
  await app.button("Start").click();
  await expect(page.getByRole("alert")).toContainText("The endpoint failed 1 run");
  const success = [
    "LDB · scripted",
    "3, with 1 run missing",
    "25.0% (4.6 to 69.9)",
    "1 of 2 (50.0%)",
    "66.7% (20.8 to 93.9)",
  ];
  await expect(lab.row("Success", "LDB").locator("th, td")).toHaveText(success);
  await expect(lab.row("Cost and faults", "LDB").locator("td")).toHaveText([
    "3",
    "4",
    "1,600",
    "–",
    /\d/,
    "1",
    "–",
    "1",
  ]);
  await expect(lab.row("By bug type", "even").locator("td")).toHaveText(["1 of 2 (50.0%)", "1 of 2 (50.0%)"]);
  await expect(lab.results().getByRole("img")).toHaveCount(4);

  const csv = await app.download(app.button("Scores as CSV"));
  expect(csv.text).toContain("\n'=1+1 <img src=x>,No repair · scripted,0,even,true,true");
  expect((await app.download(page.getByRole("button", { name: "Save as SVG: pass@k" }))).text).toMatch(
    /^<svg.*LDB · scripted/,
  );
  const exported = await lab.exported();
  expect(exported).not.toMatch(new RegExp(`0123456789|${new URL(endpoint.url).host}`));
  expect(rowsIn(exported)[3]).toMatchObject({
    version: 2,
    setup: { settings: { method: "ldb", rounds: 1 } },
    conversation: [{ temperature: 0 }, { reply: { author: "scripted" } }],
  });

  endpoint.otherwise = byLdb;
  await app.button("Resume").click();
  await expect(lab.state()).toHaveText("Finished");
  await expect(lab.row("Success", "LDB")).toContainText("75.0%");

  const calls = endpoint.received.length;
  const other = new Lab(new App(await browser.newPage()));
  await other.app.visit();
  await other.open();
  await other.app.openFile(
    "runs.jsonl",
    Buffer.from(`\ufeff${exported.replaceAll("\n", "\r\n")}${exported.slice(0, 99)}`),
  );
  await expect(other.row("Success", "LDB").locator("th, td")).toHaveText(success);
  await expect(other.app.page.getByText("runs.jsonl, line 9: it is cut off")).toBeVisible();
  await other.results().getByLabel("Show").selectOption("Failed only hidden tests");
  await expect(other.row("Every run", /^t\d/)).toHaveCount(1);
  await other.results().getByRole("button", { name: "t2, LDB" }).click();
  await expect(other.app.modelPane()).toContainText(/Replay.*0 of 1 hidden tests pass/s);
  expect(endpoint.received).toHaveLength(calls);
  await other.app.page.close();
});

test("a batch stops at its budget, refuses another model, and goes on with a new budget", async ({
  app,
  page,
  endpoint,
}) => {
  const lab = new Lab(app);
  await app.visit();
  await app.chooseModel(endpoint.url);
  endpoint.otherwise = () => fenced(FIXED);
  await lab.open("bugs.json", Buffer.from(JSON.stringify(bugs(9))));
  await page.getByLabel("Only these ids").fill("even, t1");
  await lab.choose(["Plain"], { "Most tasks": 4, "Token budget": 800 });
  await app.button("Start").click();
  await expect(page.getByRole("alert")).toContainText("The token budget is used up");
  await expect(lab.results()).toContainText("2 of 4 runs, 800 of 800 tokens");
  await page.getByLabel("A new budget").fill("5000");
  await app.chooseModel(endpoint.url, { model: "other" });
  await app.button("Resume").click();
  await expect(page.getByRole("alert")).toContainText('began with the model "scripted"');
  await app.chooseModel(endpoint.url);
  await app.button("Resume").click();
  await expect(lab.state()).toHaveText("Finished");
  expect(rowsIn(await lab.exported()).map((run) => run.task_id)).toEqual(["t0", "t1", "t2", "t4"]);
  await app.button("Delete").click();
  await app.button("Delete for good?").click();
  await expect(lab.results()).toContainText("Which method works");
});

test("the self-training loop, from failed samples to chats and the proxy evaluation", async ({
  app,
  page,
  endpoint,
}) => {
  const lab = new Lab(app);
  const step = (name: string, button: string) =>
    page.getByRole("listitem", { name }).getByRole("button", { name: button });
  await app.visit();
  await app.chooseModel(endpoint.url);
  await lab.open(
    "mbpp.jsonl",
    jsonLines([{ task_id: 1, text: "Add up a list.", test_list: ["assert total([2, 3]) == 5"] }]),
  );
  endpoint.answers = [TOTAL, WRONG].map(fenced);
  await lab.choose(["No repair"], { "Samples of each": 2 });
  await lab.run();
  await step("Training data", "Download").click();
  await expect(page.getByText("No run of NExT gave both")).toBeVisible();
  await step("Repair set", "Use as the data set").click();
  await expect(lab.setup()).toContainText("repair-set.jsonl: 2 tasks");

  endpoint.answers = [
    `It overwrites t.\n${fenced(FIXED)}`,
    ...Array(3).fill(`No idea.\n${fenced(TOTAL.replace("t = x", "t *= x"))}`),
  ];
  await lab.choose(["NExT"], { "NExT's tries": 1 });
  await lab.run();
  await expect(lab.row("Success", "NExT").locator("td")).toContainText([
    "2",
    "0.0%",
    "1 of 4",
    "25.0%",
    "50.0%",
  ]);
  expect(rowsIn((await app.download(step("Hard tasks", "Download"))).text).map((row) => row.task_id)).toEqual(
    ["1/2"],
  );
  const [chat, ...more] = rowsIn((await app.download(step("Training data", "Download"))).text);
  expect([chat.messages.length, chat.messages[2].content, more]).toEqual([
    3,
    expect.stringMatching(/^It overwrites t.*t \+= x/s),
    [],
  ]);

  await step("Rationales", "Use as the data set").click();
  await expect(page.getByLabel("Proxy evaluation")).toBeChecked();
  endpoint.otherwise = (body) =>
    fenced(body.includes("It overwrites t.") ? FIXED : TOTAL.replace("t = x", "t *= x"));
  await lab.run();
  await expect(lab.row("Paired differences", "With rationale")).toContainText("+25.0");
});

test("LDB's seeds grade at 73.8%, and with its recorded repairs our loop differs from it on one task", async ({
  app,
  endpoint,
}) => {
  test.skip(!CORPUS, "BLOCKWISE_CORPUS is not set");
  test.setTimeout(1_500_000);
  const [lab, read] = [new Lab(app), (name: string) => readFileSync(join(CORPUS!, name))];
  const paper = rowsIn(read("ldb-humaneval-results.jsonl").toString());
  const rounds = new Map<string, number>();
  endpoint.otherwise = (body) => {
    const task = paper.find(({ prompt }) => JSON.parse(body).messages[1].content.includes(prompt.trim()))!;
    if (isForVerdicts(body)) return "{}";
    rounds.set(task.task_id, (rounds.get(task.task_id) ?? 0) + 1);
    // The first is the seed.
    return fenced(`${task.implementations[rounds.get(task.task_id)!] ?? task.solution}\n`);
  };
  await app.visit();
  await app.chooseModel(endpoint.url);
  await lab.open("ldb-humaneval-seeds.jsonl", read("ldb-humaneval-seeds.jsonl"));
  await lab.choose(["LDB"]);
  await lab.run(1_400_000);
  const passed = new Map(rowsIn(await lab.exported()).map((run) => [run.task_id, run.passed]));
  // The paper's harness adds a helper to that seed, with no call. docs/lab.md explains it.
  expect(
    paper.filter((task) => passed.get(task.task_id) !== task.is_solved).map((task) => task.task_id),
  ).toEqual(["HumanEval/50"]);
  await expect(lab.row("Success", "LDB").locator("td")).toContainText([
    "164",
    "73.8%",
    "15 of 43 (34.9%), and 1 broken",
    "82.3%",
  ]);
});

test("Parquet opens, strange fields are mapped, and samples join their tasks", async ({ app, page }) => {
  const lab = new Lab(app);
  await app.visit();
  await lab.open("tasks.parquet", readFileSync(new URL("../fixtures/tasks.parquet", import.meta.url)));
  const samples = ["2 * n", "n"].map((body) => ({ task_id: 1, solution: `def f(n): return ${body}` }));
  await lab.load("samples.jsonl", jsonLines(samples));
  await lab.run();
  await expect(lab.row("Success", /No repair/)).toContainText(/50\.0%.*100\.0%/);

  await lab.load("odd.jsonl", jsonLines([{ buggy: TOTAL, checks: TOTAL_TASK.tests }]));
  await expect(lab.setup()).toContainText("not understood: buggy, checks.");
  await lab.setup().getByRole("combobox", { name: "Code" }).selectOption("buggy");
  await lab.setup().getByRole("combobox", { name: "Tests", exact: true }).selectOption("checks");
  await expect(page.getByRole("region", { name: "The first task" })).toContainText(
    /Code:\s+def total.*Tests:\s+assert/s,
  );
  await expect(app.button("Start")).toBeEnabled();
});

test("an edited prompt runs beside the original, and a call that hangs is cancelled", async ({
  app,
  page,
  endpoint,
}) => {
  const lab = new Lab(app);
  await app.visit();
  await app.chooseModel(endpoint.url);
  endpoint.answers = [fenced(FIXED), () => {}];
  endpoint.otherwise = () => fenced(FIXED);
  await lab.open("bugs.jsonl", jsonLines(bugs(2)));
  await page.getByText("Effort, prices and prompts").click();
  await lab.choose(["Plain"], { "Input price": 1000, "Output price": 1000 });
  await page.getByLabel("The prompt's text").fill("Mend it.");
  await app.button("Start").click();
  await expect.poll(() => endpoint.received.length).toBe(2);
  await app.button("Pause").click();
  await app.button("Cancel the calls under way").click();
  await expect(lab.results()).toContainText("3 runs still missing");
  await app.button("Resume").click();
  await expect(lab.state()).toHaveText("Finished");
  expect(endpoint.prompts().map((prompt) => prompt.includes("Mend it."))).toEqual([
    false,
    true,
    true,
    false,
    true,
  ]);
  await expect(lab.row("Cost and faults", /edited/)).toContainText("0.8000");
});
