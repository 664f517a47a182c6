import { expect, test, TOTAL_TASK } from "../support/app";

const SERVER = process.env.BLOCKWISE_TEST_MODEL;

// A model this small fixes almost nothing, so only the wire format is under test.
for (const dialect of ["chat", "messages"]) {
  test(`real llama.cpp answers in the ${dialect} dialect`, async ({ app, page, request }) => {
    test.skip(!SERVER, "BLOCKWISE_TEST_MODEL is not set to a llama.cpp server");
    test.setTimeout(900_000);
    const status = () => request.get(`${SERVER}/health`).then((response) => response.status(), String);
    await expect.poll(status, { timeout: 600_000 }).toBe(200);
    await app.open(TOTAL_TASK);
    await app.chooseModel(`${SERVER}`, { model: "", dialect });
    await app.openModelDialog();
    await app.button("List models").click();
    await page.getByLabel("Listed models").selectOption({ index: 1 });
    await app.button("Test connection").click();
    await expect(page.getByRole("dialog")).toContainText(/The model answered. Its context is [\d,]+ tokens/);
    await app.button("Save").click();
    await app.chooseMethod(["LDB"], { "Most rounds": 1, "Tokens in a reply": 60 });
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
    // With no "about", the count is the server's own.
    await expect(app.modelPane()).toContainText(/LDB: [23] calls, [\d,]+ tokens/, { timeout: 600_000 });
    expect(await page.evaluate("streamed.size")).toBeGreaterThan(5);
    await expect(app.modelPane()).toContainText(dialect === "chat" ? "/v1/chat/completions" : "/v1/messages");
    await expect(app.modelPane()).not.toContainText("nothing came");
  });
}
