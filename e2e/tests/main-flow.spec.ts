import { inflateSync } from "node:zlib";
import { App, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { fenced, test, verdict } from "../support/endpoint";
import { fragmentOf } from "../support/formats";

test("the first visit shows a failing test and its blocks", async ({ app, page }) => {
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await app.visit();
  await expect(app.panel("Tests").getByRole("button", { pressed: true })).toContainText("expected 5, got 3");
  await expect(app.panel("Blocks")).toContainText("result: 0 → 2");
  expect([...origins]).toEqual([new URL(page.url()).origin]);
});

test("paste, run, step, repair, apply, undo, share and reopen", async ({ app, page, endpoint, browser }) => {
  await app.visit();
  await app.paste(TOTAL);
  await app.paste(TOTAL_TASK.tests, "Tests");
  await page.getByLabel("What should it do?").fill("Sum a list.");
  await expect(page.getByText("Out of date")).toBeVisible();
  await app.run();
  await expect(page.getByText("1 of 2 pass")).toBeVisible();
  await expect(app.panel("Blocks")).toContainText("total([2, 3]) gave 3, expected 5");

  await expect(app.currentLine()).toHaveText("t = 0");
  for (let step = 0; step < 4; step += 1) await page.keyboard.press("ArrowRight");
  await expect(app.currentLine()).toHaveText("t = x");
  await expect(app.currentLine()).toHaveAttribute("data-note", "t: 2 → 3");
  await expect(app.variables()).toContainText("t3was 2");
  await app.button("Previous step").click();
  await expect(app.currentLine()).toHaveText("for x in xs:");
  await expect(app.variables()).toContainText("x3was 2");

  endpoint.answers = [verdict(0, true, "Fine.") + verdict(4, false, "t should grow to 5."), fenced(FIXED)];
  await app.chooseModel(endpoint.url, { key: "sk-secret" });
  await app.chooseMethod(["LDB"]);
  expect(endpoint.received).toEqual([]);
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("2 of 2 tests pass");
  await expect(
    app.panel("Blocks").getByRole("listitem").filter({ hasText: "t should grow to 5." }),
  ).toContainText("t: 2 → 3");
  await expect(app.modelPane().getByRole("deletion")).toHaveText(/t = x/);
  await expect(app.modelPane().getByRole("insertion")).toHaveText(/t \+= x/);
  await expect(app.modelPane()).toContainText("800 tokens");
  await app.expectCode(TOTAL);

  const [first] = endpoint.received;
  expect([first.url, first.headers.authorization]).toEqual(["/v1/chat/completions", "Bearer sk-secret"]);
  expect(JSON.parse(first.body)).toMatchObject({ model: "scripted", stream: true, temperature: 0 });
  await page.getByText("Verdicts: request and reply").click();
  await page.getByText("Exactly as sent").first().click();
  const shown = await app
    .modelPane()
    .getByText(/^POST /)
    .first()
    .innerText();
  expect(JSON.parse(shown.slice(shown.indexOf("{")))).toEqual(JSON.parse(first.body));

  await app.button("Apply").click();
  await app.expectCode(FIXED);
  await expect(page.getByText("2 of 2 pass")).toBeVisible();
  await app.button("Undo").click();
  await app.expectCode(TOTAL);
  await app.button("Apply").click();
  await app.editor().press("ControlOrMeta+z");
  await app.expectCode(TOTAL);

  await app.button("Share").click();
  await app.button("Copy link").click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const { seed } = JSON.parse(inflateSync(Buffer.from(link.split("#v2=")[1], "base64url")).toString());
  expect(link).toBe(
    await page.evaluate((task) => window.blockwise.link(task), {
      ...TOTAL_TASK,
      description: "Sum a list.",
      seed,
    }),
  );
  expect(await page.evaluate(() => JSON.stringify(localStorage) + document.body.innerText)).not.toContain(
    "sk-secret",
  );

  const other = new App(await (await browser.newContext()).newPage());
  await other.visit(link);
  await other.expectCode(TOTAL);
  await expect(other.page.getByLabel("What should it do?")).toHaveValue("Sum a list.");
  await expect(other.panel("Blocks")).toContainText("gave 3, expected 5");
  await expect(other.button("Model: none")).toBeVisible();
  await other.page.close();
});

test("a program pasted over the example is not judged by the example's tests", async ({ app, page }) => {
  await app.visit();
  await app.paste("print('mine')");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.panel("Output")).toHaveText("mine");
  await expect(page.getByLabel("What should it do?")).toHaveValue("");
  await app.expectCode("print('mine')");
});

test("a click in any view moves the one cursor", async ({ app, page }) => {
  await app.open({
    code: "def show(n):\n    print('n is', n)\nfor i in range(3):\n    show(i)\ndone = True\n",
  });
  await app.panel("Output").getByText("n is 1").click();
  await expect(app.currentLine()).toHaveText("print('n is', n)");
  await expect(app.variables()).toContainText("shown1");
  await expect(app.panel("Output").locator(".future")).toHaveText("n is 2");
  await app.editor().getByText("done").click();
  await expect(app.panel("Blocks").locator("[aria-current]")).toContainText("done = True");
  await app.panel("Blocks").getByText("show(n=2)").click();
  await expect(app.currentLine()).toHaveText("def show(n):");
  await app.timeline().fill("2");
  await expect(page.getByText("step 3 of 20")).toBeVisible();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(app.currentLine()).toHaveText("show(i)");
  await page.keyboard.press("End");
  await expect(page.getByText("step 20 of 20")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
});

test("aliases and fields are shown", async ({ app }) => {
  await app.open({ code: "class Box:\n    pass\nbox = Box()\nbox.items = a = [1]\nb = a\nb.append(2)\n" });
  await app.button("List").click();
  await expect(app.variables()).toContainText("boxBox(items=[1, 2])a[1, 2]b[1, 2]same object as a");
});

test("a trace of a million steps scrolls to any place, drawing few rows", async ({ app, page }) => {
  await app.open({ code: "n = 0\nwhile True:\n    n += 1\n" });
  const blocks = app.panel("Blocks");
  await expect(blocks).toContainText("Stopped at the limit of 1,000,000 steps");
  await expect(blocks.locator("[aria-current]")).toBeInViewport();
  await app.timeline().fill("600001");
  await expect(blocks.locator("[aria-current]")).toContainText("n: 299999 → 300000");
  await expect(blocks.locator("[aria-current]")).toBeInViewport();
  await page.getByRole("group", { name: "Executed blocks" }).evaluate((list) => list.scrollTo(0, 0));
  await expect(blocks.getByText("n: 0 → 1")).toBeInViewport();
  expect(await blocks.getByRole("listitem").count()).toBeLessThan(60);
});

test("the editor works while Python loads, and a failed load can be retried", async ({
  app,
  page,
  context,
}) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await context.route("**/python.bin", (route) => held.then(() => route.abort()), { times: 1 });
  await page.goto("./");
  await expect(page.getByRole("progressbar", { name: "Loading Python" })).toBeVisible();
  await app.paste("print(6 * 7)");
  await app.expectCode("print(6 * 7)");
  // Run does not start the download again, which would succeed.
  await app.button("Run").click();
  release();
  await expect(page.getByRole("alert")).toContainText("Python could not be started");
  await app.button("Try again").click();
  await expect(app.panel("Output")).toHaveText("42");
});

test("on a phone the panes are tabs, and nothing overflows", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.visit();
  for (const [tab, content] of [
    ["Trace", app.variables()],
    ["Model", app.button("Repair")],
    ["Program", app.editor()],
  ] as const) {
    await expect(content).toBeHidden();
    await page.getByRole("tab", { name: tab }).click();
    await expect(content).toBeVisible();
  }
  for (const name of ["Share", "Run", "Last step"])
    await expect(app.button(name)).toBeInViewport({ ratio: 1 });
});

test("panes resize", async ({ app, page }) => {
  await app.visit();
  const handle = await page.getByRole("separator", { name: "Width of the program" }).boundingBox();
  await page.mouse.move(handle?.x ?? 0, 300);
  await page.mouse.down();
  await page.mouse.move(720, 300);
  await page.mouse.up();
  expect((await page.getByRole("region", { name: "Program" }).boundingBox())?.width).toBeCloseTo(720, -1);
});

test("the failing test is brought into sight among many that pass", async ({ app, page }) => {
  const tests = Array.from({ length: 30 }, (_, n) => `assert f(${n}) == ${n}\n`).join("");
  await app.visit(fragmentOf({ code: "def f(n):\n    return n % 25\n", tests }));
  await expect(page.getByRole("button", { name: "failed assert f(25)" })).toBeInViewport();
});
