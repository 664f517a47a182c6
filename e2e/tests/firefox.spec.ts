// The main flow in a stock Firefox, which Playwright cannot drive. Every reply here is model-written.
import puppeteer, { type Page } from "puppeteer-core";
import { expect, FIXED, TOTAL } from "../support/app";
import { fenced, verdict } from "../support/endpoint";
import { test } from "../support/host";

const within = (page: Page, selector: string) =>
  expect.poll(() => page.$eval(selector, (element) => element.textContent).catch(() => ""));
const press = (page: Page, name: string) =>
  page
    .locator(
      `::-p-xpath(//*[self::button or self::label][normalize-space() = "${name}" or @aria-label = "${name}"])`,
    )
    .click();

async function fill(page: Page, editor: string, text: string) {
  await page.locator(`[role=textbox][aria-label=${editor}]`).click();
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  await page.evaluate((text) => document.execCommand("insertText", false, text), text);
}

test("paste, run, step, repair, share, replay and reload offline, in Firefox", async ({
  host,
  endpoint,
}, info) => {
  test.skip(!process.env.FIREFOX, "Firefox is not installed");
  test.slow();
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1440, height: 900 },
    timeout: 120_000,
  });
  try {
    const [page, errors] = [await firefox.newPage(), [] as unknown[]];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(90_000);
    await page.goto(host.url);
    await page.waitForSelector(".virtual-list .block");
    await fill(page, "Code", TOTAL);
    await fill(page, "Tests", "assert total([]) == 0\nassert total([2, 3]) == 5\n");
    await press(page, "Run");
    await within(page, ".caption").toContain("total([2, 3]) gave 3, expected 5");
    for (let step = 0; step < 2; step += 1) await page.keyboard.press("ArrowRight");
    await within(page, '[data-place="t"] > text').toBe("2");
    for (const [view, drawn] of Object.entries({
      Graph: ".node.current",
      Table: ".table-row",
      Calls: ".call-row",
      Blocks: ".block",
    })) {
      await press(page, view);
      await page.waitForSelector(drawn, { visible: true });
    }

    await press(page, "Model: none");
    await page.locator("input[inputmode=url]").fill(endpoint.url);
    await page.locator("input[type=password]").fill("sk-secret");
    await press(page, "Save");
    await press(page, "Method: Grounded");
    await page.locator("::-p-xpath(//label[starts-with(., 'LDB')])").click();
    await page.keyboard.press("Escape");
    endpoint.answers = [verdict(4, false, "t is replaced."), fenced(FIXED)];
    await press(page, "Repair");
    await within(page, ".outcome-box").toContain("passes every visible test");
    expect(endpoint.received.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer sk-secret",
      "Bearer sk-secret",
    ]);
    await page.screenshot({ path: info.outputPath("page.png") });
    await press(page, "Share");
    await press(page, "Include the conversation");
    const link = await page.$eval("input[readonly]", (element) => element.value);
    await press(page, "Close");
    await press(page, "Apply");
    await within(page, ".task-tabs .tag").toBe("2 of 2 pass");

    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    host.isDown = true;
    const next = await firefox.newPage();
    await next.goto(`${host.url}?never-cached`);
    await within(next, ".task-tabs .tag").toBe("2 of 2 pass");
    await next.evaluate((hash) => (location.hash = hash), new URL(link).hash);
    await within(next, ".outcome-box").toContain("passes every visible test");
    await within(next, ".replay-label").toContain("Replay.");
    await press(next, "Present");
    await next.keyboard.press("PageDown");
    await within(next, ".step-strip").toContain("x: 2 → 3");
    await next.screenshot({ path: info.outputPath("present.png") });
    expect([errors, endpoint.received.length]).toEqual([[], 2]);
  } finally {
    await firefox.close();
  }
});
