// Findings and repairs with no model, on real bugs: `cargo xtask bench keyless`. docs/keyless.md has the table.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type App, expect, type Task, test } from "../support/app";
import { CORPUS, rowsOf } from "../support/corpus";
import { median } from "./engine/measures";

interface Result {
  task_id: string;
  passed: boolean;
  outcome?: string;
  findings?: unknown[];
}
type Student = Task & { task_id: string };

/** Reported apart: docs/keyless.md says how little was chosen with its submissions in sight. */
const SET_ASIDE = "4";
/** Every so-manieth bug is also repaired in the page. */
const STRIDE = 6;
const HOPELESS = {
  code: "def place(x, seq):\n    for i in range(len(seq)):\n        if x <= seq[i]:\n            return i\n    return len(seq)\n",
  tests:
    "assert place(3, [1, 5, 10]) == 777\nassert place(30, [1, 5, 10]) == 3\nassert place(3, [1, 5, 11]) == 888\n",
};

const questionOf = ({ task_id }: { task_id: string }) => task_id.split("_")[1];
const share = (part: unknown[], whole: unknown[]) => ({
  value: (100 * part.length) / whole.length,
  text: `${part.length} of ${whole.length} (${((100 * part.length) / whole.length).toFixed(1)}%)`,
});
const repaired = (results: Result[]) =>
  share(
    results.filter((each) => each.passed && each.outcome === "repaired"),
    results,
  );
const explained = (results: Result[]) =>
  share(
    results.filter((each) => each.findings?.length),
    results,
  );

function wrongOffers(results: Result[]) {
  const offers = results.filter((each) => each.outcome === "repaired");
  return share(
    offers.filter((each) => !each.passed),
    offers,
  );
}

function command(name: string, ...words: string[]): Result[] {
  const out = test.info().outputPath(`${name}.jsonl`);
  try {
    execFileSync("cargo", ["xtask", "cli", ...words, "--out", out], { stdio: "ignore" });
  } catch (error) {
    // 1 only says that some program fails.
    expect((error as { status: number }).status).toBe(1);
  }
  return readFileSync(out, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Result);
}

/** From a press of Repair to its outcome, by the page's own clock. */
async function pressRepair(app: App) {
  return app.modelPane().evaluate(async (pane) => {
    const [start, earlier] = [performance.now(), pane.querySelector(".outcome-box")];
    pane.querySelector<HTMLElement>(".bar .primary")?.click();
    while ([null, earlier].includes(pane.querySelector(".outcome-box")))
      await new Promise(requestAnimationFrame);
    const tried = Number(/Tried ([\d,]+)/.exec(pane.textContent ?? "")?.[1].replace(",", ""));
    return {
      seconds: (performance.now() - start) / 1000,
      tried,
      isOffered: Boolean(pane.textContent?.includes("Found by search")),
    };
  });
}

test("the keyless table", async ({ app }) => {
  test.skip(!CORPUS, "BLOCKWISE_CORPUS is not set");
  test.setTimeout(3_600_000);
  mkdirSync(test.info().outputDir, { recursive: true });
  const [bugs, right] = ["bugs", "right"].map((set) => join(CORPUS ?? "", `student-${set}.jsonl.gz`));
  const students = rowsOf<Student>("student-bugs.jsonl.gz");

  await app.open(HOPELESS);
  const rates = [];
  for (let run = 0; run < 7; run++)
    rates.push(await pressRepair(app).then(({ tried, seconds }) => tried / seconds));
  const times: [Student, number][] = [];
  for (const student of students.filter((_, at) => at % STRIDE === 0)) {
    await app.open({ code: student.code, tests: student.tests });
    const { seconds, isOffered } = await pressRepair(app);
    if (isOffered) times.push([student, seconds]);
  }

  const repairs = command("repairs", "repair", bugs, "--endpoint", "none");
  const benchmark = command(
    "benchmark",
    "repair",
    join(CORPUS ?? "", "humanevalfix.jsonl"),
    "--endpoint",
    "none",
  );
  const [wrong, sound] = [command("wrong", "explain", bugs), command("right", "explain", right)];
  const guided = rowsOf<{ question: string; code: string }>("student-references.jsonl").flatMap(
    ({ question, code }) => {
      const solution = test.info().outputPath(`solution-${question}.py`);
      writeFileSync(solution, code);
      const own = students
        .filter((student) => questionOf(student) === question)
        .flatMap(({ task_id }) => ["--only", task_id]);
      return command(
        `guided-${question}`,
        "repair",
        bugs,
        "--endpoint",
        "none",
        "--solution",
        solution,
        ...own,
      );
    },
  );

  const table: Record<string, Record<string, string>> = {};
  const row = (name: string, measure: typeof repaired, results: Result[], must: [number, number]) => {
    const aside = results.filter((each) => questionOf(each) === SET_ASIDE);
    table[name] = { all: measure(results).text, "set aside": aside.length ? measure(aside).text : "" };
    const { value } = measure(results);
    expect.soft(must[0] <= value && value < must[1], name).toBe(true);
  };
  row("Students' bugs repaired", repaired, repairs, [40, Infinity]);
  row("HumanEvalFix repaired", repaired, benchmark, [55, Infinity]);
  row("Wrong offers, students", wrongOffers, repairs, [0, 10]);
  row("Wrong offers, HumanEvalFix", wrongOffers, benchmark, [0, 10]);
  row("Wrong submissions with a finding", explained, wrong, [60, Infinity]);
  // Some were marked wrong for calling `sort`, and pass every test.
  row(
    "  of those that fail a test",
    explained,
    wrong.filter((each) => !each.passed),
    [60, Infinity],
  );
  row("Right submissions with a finding", explained, sound, [0, 5]);
  row("Repaired, with the teacher's solution", repaired, guided, [40, Infinity]);
  row("Wrong offers, with the teacher's solution", wrongOffers, guided, [0, 10]);
  const seconds = (kept: typeof times) => median(kept.map(([, time]) => time));
  table["Variants a second, in the page"] = { all: median(rates).toFixed(0) };
  table["Median seconds to an offer, in the page"] = {
    all: `${seconds(times).toFixed(2)}, of ${times.length}`,
    "set aside": seconds(times.filter(([student]) => questionOf(student) === SET_ASIDE)).toFixed(2),
  };
  console.table(table);
  expect.soft(median(rates)).toBeGreaterThan(2000);
  expect.soft(seconds(times)).toBeLessThan(5);
});
