import { randomBytes } from "node:crypto";
import { App, blockStorage, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { fenced, test } from "../support/endpoint";
import { fixture } from "../support/formats";

test("the draft survives a reload", async ({ app, page }) => {
  await app.visit();
  await app.paste("print('mine 🐍')");
  await page.reload();
  await app.expectCode("print('mine 🐍')");
});

test("a link leaves the draft alone, even when it is edited", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.open(TOTAL_TASK);
  await app.expectCode(TOTAL);
  await app.paste("edited = 2");
  await page.reload();
  await app.expectCode("edited = 2");
  await app.button("Back to my draft").click();
  await app.expectCode("mine = 1");
  await page.goBack();
  await app.button("Make this my draft").click();
  await page.reload();
  await app.expectCode("edited = 2");
});

test("version 1 links and settings open whole", async ({ app, page }) => {
  const settings = fixture("settings-v1.json");
  await page.addInitScript((settings) => localStorage.setItem("blockwise.settings", settings), settings);
  await app.visit(`./#${fixture("link-v1.txt")}`);
  await expect(page.getByLabel("What should it do?")).toHaveValue("Greet 世界.");
  await expect(page.getByText("2 of 2 pass")).toBeVisible();
  await expect(app.button("Model: local")).toBeVisible();
  await page.getByRole("button", { name: /^Method/ }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByLabel("Most rounds")).toHaveValue("3");
});

for (const [name, method] of [
  ["method", "NExT"],
  ["grounded", "Grounded"],
]) {
  test(`version 1 settings of ${method} are written back whole`, async ({ app, page }) => {
    const settings = fixture(`settings-v1-${name}.json`);
    await page.addInitScript((settings) => localStorage.setItem("blockwise.settings", settings), settings);
    await app.visit();
    await expect(app.button(`Method: ${method}`)).toBeVisible();
    await app.setLimit("Seconds", 21);
    const saved = await page.evaluate(() => localStorage.getItem("blockwise.settings") ?? "");
    expect(JSON.parse(saved)).toEqual(JSON.parse(settings.replace('"seconds": 20', '"seconds": 21')));
  });
}

test("a draft that cannot be read is set aside", async ({ app, page }) => {
  await page.addInitScript(() => sessionStorage.setItem("blockwise.tab-draft", '{"version":9,"data":1}'));
  await app.visit();
  await expect(page.getByRole("alert")).toContainText("saved by a newer version");
  expect(await page.evaluate(() => sessionStorage.getItem("blockwise.tab-draft.unreadable"))).toBe(
    '{"version":9,"data":1}',
  );
});

test("New can be undone", async ({ app }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.button("New").click();
  await expect(app.panel("Blocks")).toContainText("Paste some Python");
  await app.button("Undo").click();
  await app.expectCode("mine = 1");
});

test("version 1 of the store, and of a tab's draft, opens whole", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(async ([label, bundle, draft]) => {
    sessionStorage.setItem("blockwise.tab-draft", draft);
    const opening = indexedDB.open("blockwise", 1);
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction(["labels", "bundles"], "readwrite");
    writing.objectStore("labels").put(label, "a");
    writing.objectStore("bundles").put(bundle, "a");
    writing.objectStore("labels").put('{"version": 9, "data": 0}', "later");
    await new Promise((resolve) => (writing.oncomplete = resolve));
  }, ["stored-label-v1.json", "stored-bundle-v1.json", "tab-draft-v1.json"].map(fixture));
  await page.reload();
  await expect(app.modelPane()).toContainText("allows hints only");
  await expect(page.getByRole("region", { name: "Pinned note" })).toBeVisible();
  await expect(await app.saved("Drafts")).toHaveText([/Week 2/, /saved by a newer version/]);
  await (await app.saved("Past runs")).getByRole("button", { name: "Week 1" }).click();
  await expect(page.getByRole("tab", { name: "Output", selected: true })).toBeVisible();
  await app.button("Exit").click();
  await expect(app.modelPane()).toContainText("It is 2.");
});

test("drafts have names, and can be opened, downloaded and deleted", async ({ app, page }) => {
  await app.visit();
  await app.paste("first = 1");
  await app.saved("Drafts");
  await page.getByLabel("Name of this draft").fill("Week 1");
  await page.keyboard.press("Escape");
  await app.button("New").click();
  await app.paste("second = 2");
  const drafts = await app.saved("Drafts");
  await expect(drafts).toHaveText([/second = 2.*open/, /Week 1/]);
  const file = await app.download(drafts.last().getByRole("button", { name: "Download" }));
  expect([file.name, JSON.parse(file.text).data]).toEqual([
    "week-1.blockwise.json",
    { code: "first = 1", seed: expect.any(Number) },
  ]);
  await drafts.getByRole("button", { name: "Week 1" }).click();
  await app.expectCode("first = 1");
  await app.saved("Drafts");
  await drafts.first().getByRole("button", { name: "Delete" }).click();
  await expect(drafts).toHaveCount(2);
  await app.button("Delete for good?").click();
  await expect(drafts).toHaveText([/Week 1/]);
});

test("runs and conversations outlast the tab, and replay with no call", async ({
  app,
  page,
  context,
  endpoint,
}) => {
  await app.openAsDraft(TOTAL_TASK);
  await app.chooseModel(endpoint.url);
  await app.chooseMethod(["Plain"]);
  endpoint.answers = [fenced(FIXED)];
  await app.button("Repair").click();
  await app.button("Apply").click();
  await expect(await app.saved("Past runs")).toHaveText([
    /2 of 2 pass/,
    /Repair by Plain, 1 call to scripted/,
    /1 of 2 pass/,
  ]);
  await page.close();
  const next = new App(await context.newPage());
  await next.visit();
  await next.expectCode(FIXED);
  await (await next.saved("Past runs")).getByRole("button", { name: "Repair by Plain" }).click();
  await expect(next.modelPane()).toContainText("passes every visible test");
  await next.expectCode(TOTAL);
  await next.button("Undo").click();
  await next.expectCode(FIXED);
  expect(endpoint.received).toHaveLength(1);
});

for (const hasLocks of [true, false]) {
  test(`two tabs do not overwrite each other, ${hasLocks ? "with" : "without"} Web Locks`, async ({
    app,
    context,
  }) => {
    if (!hasLocks) await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
    await app.visit();
    await app.paste("shared = 0");
    await expect(await app.saved("Drafts")).toHaveText([/shared = 0/]);
    await app.page.keyboard.press("Escape");
    const other = new App(await context.newPage());
    await other.visit();
    await other.expectCode("shared = 0");
    await other.paste("second = 2");
    const drafts = await other.saved("Drafts");
    await expect(drafts).toHaveText(hasLocks ? [/second = 2/, /shared = 0/] : [/second = 2/]);
    await other.page.keyboard.press("Escape");
    await app.paste("first = 1");
    await expect((hasLocks ? other : app).page.getByText("kept as a draft of its own")).toBeVisible();
    await app.setLimit("Seconds", 21);
    await other.chooseMethod(["LDB"]);
    for (const [tab, code] of [
      [app, "first = 1"],
      [other, "second = 2"],
    ] as const) {
      await tab.page.reload();
      await tab.expectCode(code);
      await tab.page.close();
    }
    const last = new App(await context.newPage());
    await last.visit();
    await expect(last.button("Method: LDB")).toBeVisible();
    expect(await last.page.evaluate(() => localStorage["blockwise.settings"])).toContain('"seconds":21');
    await expect(await last.saved("Drafts")).toHaveText([/first = 1/, /second = 2/]);
  });
}

test("edits to a link outlast the tab, and do not become the draft", async ({ app, page, context }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.open(TOTAL_TASK);
  await app.paste("edited = 2");
  await expect(await app.saved("Drafts")).toHaveCount(2);
  await page.close();
  const next = new App(await context.newPage());
  await next.visit();
  await next.expectCode("mine = 1");
  await (await next.saved("Drafts")).getByRole("button", { name: "edited link" }).click();
  await next.expectCode("edited = 2");
});

test("a full store is reported with a download, until there is room again", async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const browser = await context.newCDPSession(page);
  const setQuota = (quotaSize?: number) =>
    browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL!).origin, quotaSize });
  await setQuota(20_000);
  await app.visit();
  const noise = `# ${randomBytes(40_000).toString("hex")}`;
  await app.paste(noise);
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("storage is full");
  expect(
    JSON.parse((await app.download(alert.getByRole("button", { name: "Download" }))).text).data.code,
  ).toBe(noise);
  await setQuota();
  await app.paste("small = 1");
  await expect(alert).toHaveCount(0);
});

test("a blocked store is reported with a download, and the page works", async ({ app, page }) => {
  await blockStorage(page);
  await app.visit();
  await app.paste("print(6 * 7)");
  await app.run();
  await expect(app.panel("Output")).toHaveText("42");
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("storage is blocked");
  expect((await app.download(alert.getByRole("button", { name: "Download" }))).text).toContain(
    "print(6 * 7)",
  );
});

test("neither undo, an opened program nor an old link reaches into another draft", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.open(TOTAL_TASK);
  await app.paste("edited = 2");
  await app.button("Back to my draft").click();
  await app.editor().press("ControlOrMeta+z");
  await app.expectCode("mine = 1");
  await (await app.saved("Drafts")).getByRole("button", { name: "edited link" }).click();
  await app.expectCode("edited = 2");
  await app.paste("further = 3");
  await page.goBack();
  await app.expectCode(TOTAL);
  await app.paste("again = 4");
  await app.button("Back to my draft").click();
  await app.openFile("other.py", Buffer.from("other = 5"));
  await app.expectCode("other = 5");
  await expect(await app.saved("Drafts")).toHaveText([/other = 5/, /again = 4/, /further = 3/, /mine = 1/]);
});

test("a draft that could not be stored is still in the download after another is opened", async ({
  app,
  page,
}) => {
  await blockStorage(page);
  await app.visit();
  await app.paste("precious = 1");
  await app.openExample("Off by one");
  const names: string[] = [];
  page.on("download", (file) => names.push(file.suggestedFilename()));
  await app.button("Download").click();
  await expect.poll(() => names).toContain("precious-1.blockwise.json");
});
