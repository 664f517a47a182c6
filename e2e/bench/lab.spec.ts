// A batch of 500 tasks and one of 5,000, against a scripted endpoint: `cargo xtask bench lab`.
import { expect, FIXED } from "../support/app";
import { event, fenced, test } from "../support/endpoint";
import { bugs, jsonLines, Lab } from "../support/lab";
import { watchMemory } from "./memory";

/** Long, so that transcripts held in memory would show. */
const REPLY = `${"The loop overwrites the sum. ".repeat(300)}\n${fenced(FIXED)}`;

for (const tasks of [500, 5000]) {
  test(`a batch of ${tasks} tasks`, async ({ app, page, endpoint }) => {
    test.setTimeout(3_600_000);
    const memory = await watchMemory(page);
    endpoint.otherwise = () => (response) => void response.end(event({ content: REPLY }, "stop"));
    const lab = new Lab(app);
    await app.visit();
    await app.chooseModel(endpoint.url);
    await lab.open(
      "bugs.jsonl",
      jsonLines(bugs(tasks).map((bug) => ({ ...bug, tests: "assert total([2, 3]) == 5" }))),
    );
    await lab.choose(["Plain"], { "Runs at a time": 4 });
    await page.evaluate(
      `window.pauses = []; new PerformanceObserver((list) => pauses.push(...list.getEntries().map((entry) => entry.duration))).observe({ type: "longtask" })`,
    );
    const start = Date.now();
    await app.button("Start").click();
    // Not by its role, which would take the page's own time to look for.
    await expect(page.locator(".lab-head [role=status]")).toHaveText("Finished", { timeout: 3_500_000 });
    const seconds = (Date.now() - start) / 1000;
    const pauses = await page.evaluate<number[]>("pauses");
    await expect(lab.row("Success", "Plain")).toContainText("100.0%");
    const held = await memory();
    const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
    console.table({
      tasks,
      seconds,
      "ms a task": Math.round((1000 * seconds) / tasks),
      "pauses over 50 ms": pauses.length,
      "longest pause, ms": Math.max(0, ...pauses),
      "page's wasm memory, MB": megabytes(held.page),
      "page's script heap, MB": megabytes(held.script),
      "replies, MB": megabytes(tasks * REPLY.length),
    });
  });
}
