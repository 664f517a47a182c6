import { expect, test, TOTAL_TASK } from "../support/app";

const SERVER = process.env.BLOCKWISE_TEST_MODEL;

// A model this small fixes almost nothing, so only the wire format is under test.
test("a reply streams from real llama.cpp", async ({ app, page, request }) => {
  test.skip(!SERVER, "BLOCKWISE_TEST_MODEL is not set to a llama.cpp server");
  test.setTimeout(900_000);
  const status = () => request.get(`${SERVER}/health`).then((response) => response.status(), String);
  await expect.poll(status, { timeout: 600_000 }).toBe(200);
  await app.open(TOTAL_TASK);
  await app.chooseModel(`${SERVER}/v1`, { model: "smollm2-135M", rounds: 1 });
  await page.evaluate(() => {
    const seen = new Set<string>();
    const note = () => seen.add(document.querySelector(".stream")?.textContent ?? "");
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    Object.assign(window, { streamed: seen });
  });
  await app.button("Repair").click();
  await page.waitForFunction("streamed.size > 5", null, { timeout: 240_000 });
  // It may ramble until its context is full, so the test does not wait for the end.
  await app
    .button("Stop")
    .click({ timeout: 1000 })
    .catch(() => undefined);
  await page.getByText("Verdicts: request and reply").click();
  await expect(app.modelPane().locator(".exchange > pre").nth(1)).toHaveText(/\S+\s+\S+/);
  await expect(app.modelPane()).not.toContainText("nothing came", { useInnerText: true });
  await expect(app.modelPane().getByRole("alert")).toHaveCount(0);
});
