import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { App, expect, TOTAL_TASK } from "../support/app";
import { test } from "../support/host";
import { Shelf } from "../support/shelf";

const GGUF = process.env.BLOCKWISE_TEST_GGUF ?? "";
const FOLDER = "/some/folder/";

test("nothing is fetched before it is agreed to, and a bad file leaves nothing behind", async ({
  app,
  host,
  page,
  context,
}) => {
  host.pages[`${FOLDER}models.json`] = JSON.stringify([
    { name: "Ours", url: "ours.gguf", bytes: 3e6, licence: "MIT" },
  ]);
  host.pages[`${FOLDER}ours.gguf`] = `GGUF${"x".repeat(3e6)}`;
  host.pages[`${FOLDER}page.gguf`] = "<!doctype html><p>Sign in";
  const shelf = new Shelf(app);
  await app.visit(host.url);
  await shelf.open();
  const ours = page.getByRole("listitem").filter({ hasText: "Ours" });
  await expect(ours).toContainText("3 MB, needs 604 MB of memory, MIT");
  await app.button("Save").click();
  await expect(shelf.status()).toContainText("Download a model first");
  expect(host.requested.filter((file) => /llama|gguf/.test(file))).toEqual([]);

  const says = (words: string) => expect(shelf.status().first()).toContainText(words);
  host.cutsShort = /ours/;
  await ours.getByRole("button").click();
  await says("The download broke off");
  await shelf.download("page.gguf");
  await says("not a model in the GGUF format");
  await ours.getByRole("button").click();
  await says("cut off, damaged");
  const release = host.holdBack(/ours/);
  await ours.getByRole("button").click();
  await app.dialog().getByRole("button", { name: "Stop" }).click();
  release();
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(host.url).origin, quotaSize: 1e6 });
  await ours.getByRole("button").click();
  await says("There is no room");
  await expect(shelf.stored()).toHaveCount(0);
});

test("a host's list of models that cannot be read is named", async ({ app, host }) => {
  host.pages[`${FOLDER}models.json`] = '[{"name": "Ours",}]';
  const shelf = new Shelf(app);
  await app.visit(host.url);
  await shelf.open();
  await expect(shelf.status().first()).toContainText("models.json could not be read: trailing comma");
});

test.describe("with a real model", () => {
  test.use({ serviceWorkers: "allow" });
  test.beforeEach(async () => {
    test.skip(!GGUF, "BLOCKWISE_TEST_GGUF does not name a model's file");
    test.setTimeout(900_000);
    await expect.poll(() => existsSync(GGUF), { timeout: 600_000 }).toBe(true);
  });

  test("a model from a file streams a reply, stops one, and works offline after a reload", async ({
    app,
    host,
    page,
    context,
  }) => {
    const outside: string[] = [];
    const isOutside = (url: URL) =>
      url.protocol.startsWith("http") && url.origin !== new URL(host.url).origin;
    await context.route(isOutside, (route) => {
      outside.push(route.request().url());
      return route.abort();
    });
    const shelf = new Shelf(app);
    await app.install(host.url);
    expect(host.requested.filter((file) => file.startsWith("llama"))).toEqual([]);
    await app.open(TOTAL_TASK);
    await shelf.use(GGUF);
    await app.chooseMethod(["Plain"], { "Most rounds": 1, "Tokens in a reply": 400 });
    await app.button("Repair").click();
    await expect(app.modelPane()).toContainText("Writing, at", { timeout: 300_000 });
    await app.modelPane().getByRole("button", { name: "Stop" }).click();
    await expect(app.modelPane()).not.toContainText("Writing, at");

    host.isDown = true;
    await page.reload();
    await app.settled();
    await app.chooseMethod(["LDB"], {
      "Most rounds": 1,
      "Tokens in a reply": 24,
      "Blocks kept of a trace": 2,
    });
    await app.button("Repair").click();
    // Left to itself, a model this small does not keep to the form of a verdict.
    await expect(app.modelPane()).toContainText('{"block": "BLOCK-', { timeout: 300_000 });
    await expect(app.modelPane()).toContainText(/on one core, it read [\d.]+ tokens a second/, {
      timeout: 300_000,
    });
    await app.modelPane().getByRole("button", { name: "Stop" }).click();

    await app.openModelDialog();
    await app.button("Delete smollm2-135M").click();
    await expect(shelf.stored()).toHaveCount(0);
    await app.page.keyboard.press("Escape");
    await expect(app.button("Model: none")).toBeVisible();
    expect(outside).toEqual([]);
  });

  test("too little memory and a file that is cut off each get their own words", async ({
    playwright,
    launchOptions,
    host,
  }) => {
    // 160 MB for each WebAssembly memory: enough for Python, and not for the model.
    const browser = await playwright.chromium.launch({
      ...launchOptions,
      args: ["--js-flags=--wasm-max-mem-pages=2560"],
    });
    const shelf = new Shelf(new App(await browser.newPage()));
    await shelf.app.visit(host.url);
    await shelf.open();
    await shelf.choose({ name: "cut.gguf", mimeType: "", buffer: (await readFile(GGUF)).subarray(0, 5e6) });
    await expect(shelf.status()).toContainText("cut off, damaged");
    await shelf.choose(GGUF);
    await expect(shelf.status()).toContainText("too little memory", { timeout: 120_000 });
    await expect(shelf.stored()).toHaveCount(1);
    await browser.close();
  });
});
