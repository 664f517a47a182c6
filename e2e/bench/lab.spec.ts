// A batch of 500 tasks and one of 5,000, against a scripted endpoint: `cargo xtask bench`.
import { expect, FIXED } from "../support/app";
import { event, fenced, test } from "../support/endpoint";
import { bugs, jsonLines, Lab } from "../support/lab";

/** Long, so that transcripts held in memory would show. */
const REPLY = `${"The loop overwrites the sum. ".repeat(300)}\n${fenced(FIXED)}`;

for (const tasks of [500, 5000]) {
  test(`a batch of ${tasks} tasks`, async ({ app, page, context, endpoint }) => {
    test.setTimeout(3_600_000);
    await page.addInitScript(() => {
      const instantiate = WebAssembly.instantiateStreaming;
      WebAssembly.instantiateStreaming = async (...given) => {
        const made = await instantiate(...given);
        Object.assign(window, { memory: made.instance.exports.memory, pauses: [] });
        return made;
      };
    });
    endpoint.otherwise = () => (response) => void response.end(event({ content: REPLY }, "stop"));
    const [lab, browser] = [new Lab(app), await context.newCDPSession(page)];
    await app.visit();
    await app.chooseModel(endpoint.url);
    await lab.open(
      "bugs.jsonl",
      jsonLines(bugs(tasks).map((bug) => ({ ...bug, tests: "assert total([2, 3]) == 5" }))),
    );
    await lab.choose(["Plain"], { "Runs at a time": 4 });
    await page.evaluate(
      `new PerformanceObserver((list) => pauses.push(...list.getEntries().map((own) => own.duration))).observe({ type: "longtask" })`,
    );
    const start = Date.now();
    await app.button("Start").click();
    // Not by its role, which would take the page's own time to look for.
    await expect(page.locator(".lab-head [role=status]")).toHaveText("Finished", { timeout: 3_500_000 });
    const seconds = (Date.now() - start) / 1000;
    const pauses = await page.evaluate<number[]>("pauses");
    await expect(lab.row("Success", "Plain")).toContainText("100.0%");
    await browser.send("HeapProfiler.collectGarbage");
    const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
    console.table({
      tasks,
      seconds,
      "ms a task": Math.round((1000 * seconds) / tasks),
      "pauses over 50 ms": pauses.length,
      "longest pause, ms": Math.max(0, ...pauses),
      "page's wasm memory, MB": megabytes(await page.evaluate<number>("memory.buffer.byteLength")),
      "page's script heap, MB": megabytes((await browser.send("Runtime.getHeapUsage")).usedSize),
      "replies, MB": megabytes(tasks * REPLY.length),
    });
  });
}
