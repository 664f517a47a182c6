import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import type { Route } from "@playwright/test";
import { expect } from "../support/app";
import { DIST, type Host, test } from "../support/host";
import { PROGRAMS } from "../support/programs";

const PART = /^python-\w+\.wasm$/;
const partsSent = (host: Host) => host.requested.filter((file) => PART.test(file));
const RARE = "print('before')\nimport colorsys\nprint(colorsys.rgb_to_hsv(1, 0, 0))";

test("everyday programs need only the first download", async ({ app, host }) => {
  await app.visit(host.url);
  for (const task of Object.values(PROGRAMS)) await app.open(task);
  // From each of the rehearsal's sweeps, so that one which is cut short shows.
  const code = `from typing import *\nimport math\nprint([4, 5].index(5), "a".isalpha(), *zip("a", "b"), math.ceil(0.5))`;
  expect((await app.api({ code })).stdout).toBe("1 True ('a', 'b') 1\n");
  expect(host.requested.filter((file) => file.startsWith("python"))).toEqual(["python.bin"]);
});

test("a run that fetches a part gives what it would have, and moves no object", async ({ app, host }) => {
  await app.visit(host.url);
  const addresses = { code: "print(id([]), object())" };
  const before = await app.api(addresses);
  const first = await app.api({ code: RARE, statements: 9 });
  expect(first.stdout).toBe("before\n(0.0, 1.0, 1)\n");
  const fetched = partsSent(host);
  expect(fetched.length).toBeGreaterThan(0);
  expect(await app.api({ code: RARE, statements: 9 })).toEqual(first);
  expect(partsSent(host)).toEqual(fetched);
  expect(await app.api(addresses)).toEqual(before);
});

test("every module and table can be had, and every part is one of theirs", async ({ app, host }) => {
  await app.visit(host.url);
  await app.setLimit("Seconds", 100);
  const code = `
import _imp, unicodedata
print("\\N{SNOWMAN}", unicodedata.name("é"), unicodedata.normalize("NFKD", "ﬁ"))
for codec in "gb18030 big5hkscs shift_jis euc_jis_2004 euc_kr cp950 iso2022_jp".split():
    print("中文".encode(codec).hex(), "中文".encode(codec).decode(codec))
print(sum(bool(_imp.get_frozen_object(name).co_code) for name in _imp._frozen_module_names()) > 700)`;
  const bytes = [
    "d6d0cec4",
    "a4a4a4e5",
    "928695b6",
    "c3e6cab8",
    "f1e9d9fe",
    "a4a4a4e5",
    "1b244243664a381b2842",
  ];
  expect((await app.api({ code, record: false })).stdout).toBe(
    `☃ LATIN SMALL LETTER E WITH ACUTE fi\n${bytes.map((encoded) => `${encoded} 中文\n`).join("")}True\n`,
  );
  expect(partsSent(host).sort()).toEqual(readdirSync(DIST).filter((file) => PART.test(file)));
});

test("a part that cannot be fetched is named, and can be tried again", async ({ app, page }) => {
  await page.context().route("**/python-*.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await app.open({ code: RARE });
  await expect(page.getByRole("alert")).toContainText(/part of Python that this program needs.*HTTP 503/);
  await app.button("Try again").click();
  await expect(app.panel("Output")).toContainText("(0.0, 1.0, 1)");
});

test("a part whose download breaks off is fetched again", async ({ app, host }) => {
  await app.visit(host.url);
  host.cutsShort = PART;
  expect((await app.api({ code: RARE })).stdout).toBe("before\n(0.0, 1.0, 1)\n");
  const [first, second] = partsSent(host);
  expect(second).toBe(first);
});

test("the wait for a part is shown, and is not the program's time", async ({ app, page, host }) => {
  await app.visit(host.url);
  await app.setLimit("Seconds", 2);
  const release = host.holdBack(PART);
  await app.paste(RARE);
  await app.button("Run").click();
  await expect(page.locator(".trace-views [role=status]")).toContainText("Loading Python");
  await expect(app.button("Run").locator(".working")).toBeVisible();
  // Past the limit, and the page's own grace after it.
  await page.waitForTimeout(7500);
  release();
  await expect(app.panel("Output")).toContainText("(0.0, 1.0, 1)");
});

test("the editor works before the page has loaded, and the page carries on from there", async ({
  app,
  page,
  host,
}) => {
  const release = host.holdBack(/\.(wasm|bin)$/);
  await page.goto(host.url, { waitUntil: "commit" });
  await expect(app.editor()).toContainText("def total");
  await app.editor().click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("print(6 7)");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  release();
  await app.settled();
  await page.keyboard.type("* ");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.panel("Output")).toHaveText("42");
  for (let presses = 0; presses < 12; presses += 1) await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor()).toContainText("def total");
});

test("a link's code is shown before the page has loaded, and an edit of it is kept", async ({
  app,
  page,
  host,
}) => {
  await app.visit();
  const link = await page.evaluate(() => window.blockwise.link({ code: "print('é')", tests: "assert 7" }));
  const release = host.holdBack(/\.(wasm|bin)$/);
  await page.goto(host.url + new URL(link).hash, { waitUntil: "commit" });
  await app.expectCode("print('é')");
  await app.editor().fill("print(6 * 7)");
  release();
  await app.settled();
  await app.expectCode("print(6 * 7)");
  await expect(app.panel("Tests")).toContainText("assert 7");
});

test("what is typed early outlasts a failed download, runs if asked, and is kept", async ({ app, page }) => {
  await page.route("**/app.wasm", (route) => route.abort(), { times: 1 });
  await page.goto("./");
  await app.paste("print(6 * 7)");
  await page.keyboard.press("ControlOrMeta+Enter");
  await app.button("Try again").click();
  await expect(app.panel("Output")).toHaveText("42");

  await page.route("**/app.wasm", (route) => route.abort(), { times: 1 });
  await page.reload();
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(app.editor(), "the example must not stand in for a draft").toHaveCount(0);
  await app.button("Try again").click();
  await app.expectCode("print(6 * 7)");
});

test("the first trace needs none of the page's extras, and a failure to fetch them can be made good", async ({
  app,
  page,
}) => {
  await page.route("**/app-*.wasm", (route) => route.abort());
  await app.visit();
  await expect(page.getByRole("group", { name: "Findings" })).toBeVisible();
  await app.tab("Graph");
  await expect(page.getByRole("alert")).toContainText("A part of the page could not be loaded");
  await page.unrouteAll();
  await app.button("Try again").click();
  await expect(app.panel("Graph").locator(".node").first()).toBeVisible();
});

test("a run that is not recorded has its output and no steps", async ({ app }) => {
  await app.visit();
  expect(await app.api({ code: "print(1)\n1 / 0", record: false })).toEqual({
    exception: "ZeroDivisionError",
    limit: null,
    stdout: "1\n",
    steps: 0,
    statements: [],
  });
});

test("the site carries the licences of what is in it", async ({ app, page }) => {
  await app.visit();
  await app.button("Keys").click();
  const notices = await page.request.get(
    (await page.getByRole("link", { name: "licences" }).getAttribute("href"))!,
  );
  for (const words of [
    "rustpython-vm 0.6",
    "GNU LESSER GENERAL PUBLIC LICENSE",
    "PYTHON SOFTWARE FOUNDATION",
    "@codemirror/view",
    "SIL OPEN FONT LICENSE",
  ])
    expect(await notices.text()).toContain(words);
});

test("`cargo xtask serve` answers every connection of a burst, and only from the site", async ({
  baseURL,
}) => {
  const { hostname, port } = new URL(baseURL!);
  const paths = [...Array<string>(30).fill("/icon.svg?a=b"), "/missing", "/../Cargo.toml"];
  const sockets = paths.map(() => connect(Number(port), hostname));
  const statuses = sockets.map(async (socket, index) => {
    socket.write(`GET ${paths[index]} HTTP/1.1\r\nHost: ${hostname}\r\n\r\n`);
    return String(await once(socket, "data")).split(" ")[1];
  });
  expect(await Promise.all(statuses)).toEqual([...Array<string>(30).fill("200"), "404", "404"]);
  for (const socket of sockets) socket.destroy();
});

test("a worker that fails while the page's script is still on its way is started again", async ({
  app,
  page,
  host,
}) => {
  const release = host.holdBack(/main\.js$/);
  let hasFailed = false;
  const refuse = async (route: Route) => {
    // Longer than the first script waits for it.
    await page.waitForTimeout(300);
    await route.fulfill({ status: 503 });
    hasFailed = true;
  };
  await page.context().route("**/worker.js", refuse, { times: 1 });
  await page.goto(host.url, { waitUntil: "commit" });
  await expect.poll(() => hasFailed).toBe(true);
  await page.waitForTimeout(300);
  release();
  await app.settled();
  expect((await app.api({ code: "print(6 * 7)" })).stdout).toBe("42\n");
});
