// Links, files and reports. Every reply here is model-written.
import jsQR from "jsqr";
import { App, expect, FIXED, TOTAL, TOTAL_TASK } from "../support/app";
import { type Endpoint, fenced, test, verdict } from "../support/endpoint";
import { fixture, fragmentOf, unpacked } from "../support/formats";

const KEY = `sk-or-v1-${"0123456789abcdef".repeat(4)}`;

async function converse(app: App, endpoint: Endpoint) {
  await app.open(TOTAL_TASK);
  await app.chooseModel(endpoint.url, { key: KEY });
  await app.chooseMethod(["LDB"]);
  endpoint.answers = [
    "Look at the line inside the loop.",
    verdict(4, false, "t is replaced."),
    fenced(TOTAL.replace("t = x", "t -= x")),
    verdict(2, false, "It subtracts."),
    `My key is ${KEY}.\n${fenced(FIXED)}`,
  ];
  await app.button("Hint").click();
  await expect(app.modelPane()).toContainText("inside the loop");
  await app.button("Repair").click();
  await expect(app.modelPane()).toContainText("passes every visible test");
}

test("a link opens at its test, view and step, with its files, input and seed", async ({
  app,
  page,
  browser,
}) => {
  await app.visit(
    fragmentOf({
      code: "import random\ndef roll():\n    word = open('w.txt').read() + input()\n    return word, random.random()\n",
      tests: "assert roll() == 0\nassert roll()[0] == 'ab'\n",
      files: [{ name: "w.txt", text: "a" }],
      stdin: "b\nb\n",
      seed: 7,
    }),
  );
  await page.getByRole("button", { name: "passed assert roll()[0]" }).click();
  await expect(page.getByRole("button", { name: "passed assert roll()[0]", pressed: true })).toBeVisible();
  await app.tab("Calls");
  await page.keyboard.press("ArrowRight");
  const [position, calls] = [
    await app.timeline().getAttribute("aria-valuetext"),
    await app.panel("Calls").innerText(),
  ];
  expect(calls).toContain("('ab', 0.1508");
  const other = new App(await browser.newPage());
  await other.visit(await app.share());
  await expect(other.timeline()).toHaveAttribute("aria-valuetext", position!);
  await expect(other.panel("Calls")).toHaveText(calls, { useInnerText: true });
  await other.page.close();
});

test("a conversation replays in a fresh profile, with the network off after load", async ({
  app,
  page,
  browser,
  endpoint,
}) => {
  await converse(app, endpoint);
  await page.keyboard.press("End");
  const position = await app.timeline().getAttribute("aria-valuetext");
  const link = await app.share({ conversation: true });

  const profile = await browser.newContext();
  const other = new App(await profile.newPage());
  await other.visit();
  await profile.setOffline(true);
  const requests: string[] = [];
  profile.on("request", (request) => requests.push(request.url()));
  await other.page.goto(link);
  const pane = other.modelPane();
  await expect(pane).toContainText("passes every visible test");
  await expect(pane.getByRole("note")).toHaveText([
    /Replay. Written by scripted/,
    /Replay. Written by scripted/,
  ]);
  await expect(pane.getByRole("article", { name: "Hint 1" })).toContainText("inside the loop");
  await expect(pane.getByRole("article", { name: "Round 1" })).toContainText("gave -5, expected 5");
  await expect(other.timeline()).toHaveAttribute("aria-valuetext", position!);
  await expect(other.button("Model: none")).toBeVisible();
  await other.button("Apply").last().click();
  await expect(other.page.getByText("2 of 2 pass")).toBeVisible();
  expect([requests.filter((url) => !/icon\.svg|manifest/.test(url)), endpoint.received.length]).toEqual([
    [],
    5,
  ]);
  await profile.close();
});

test("opening a link calls no model, and changes neither the settings nor the draft", async ({
  app,
  page,
  endpoint,
}) => {
  await app.visit();
  await app.paste("mine = 1");
  await app.chooseModel(endpoint.url, { key: KEY });
  const settings = () => page.evaluate(() => localStorage["blockwise.settings"] as string);
  const before = await settings();
  const conversation = [
    { settings: { method: "plain", rounds: 9 }, replies: [{ text: fenced(TOTAL + "x = 1\n") }] },
  ];
  await page.goto(fragmentOf({ ...TOTAL_TASK, conversation, url: "http://127.0.0.1:9/", provider: "paste" }));
  await expect(app.modelPane()).toContainText("The recorded conversation ends here");
  expect([await settings(), endpoint.received]).toEqual([before, []]);
  await page.goBack();
  await app.expectCode("mine = 1");
});

test("no link, snippet, report, file or QR code has the key or the endpoint", async ({
  app,
  page,
  endpoint,
}) => {
  await converse(app, endpoint);
  await page.getByLabel("What should it do?").fill(`Sum. ${KEY}`);
  const link = await app.share({ conversation: true });
  await expect(app.dialog()).toContainText(`${link.length.toLocaleString("en")} characters`);
  await expect(app.dialog()).toContainText("A key stood in the text");

  await app.button("Enlarge for a room").click();
  const picture = (await page.getByRole("img", { name: "QR code" }).screenshot()).toString("base64");
  const { pixels, width, height } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]),
    );
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
    canvas.drawImage(image, 0, 0);
    const { data, width, height } = canvas.getImageData(0, 0, image.width, image.height);
    return {
      pixels: Array.from(
        data.filter((_, at) => at % 4 === 0),
        (red) => (red < 128 ? 0 : 1),
      ).join(""),
      width,
      height,
    };
  }, picture);
  expect(
    jsQR(
      new Uint8ClampedArray(4 * pixels.length).map((_, at) => 255 * Number(pixels[at >> 2])),
      width,
      height,
    )?.data,
  ).toBe(link);
  await app.button("Shrink").click();

  await app.tab("Embed");
  const snippet = await app.copy("Copy the HTML");
  await app.tab("Report");
  const report = await app.copy("Copy the report");
  expect(report).toContain("+        t += x");
  await app.dialog().getByRole("tab", { name: "File" }).click();
  const file = await app.download(app.button("Download the file"));
  await page.keyboard.press("Escape");
  const past = await app.download(
    (await app.saved("Past runs")).filter({ hasText: "LDB" }).getByRole("button", { name: "Download" }),
  );
  const byApi = await page.evaluate((code) => window.blockwise.link({ code }), KEY);
  for (const text of [
    ...[link, snippet, report, byApi].map(unpacked),
    report,
    file.name + file.text,
    past.text,
  ]) {
    expect(text).toContain("[key removed]");
    expect(text).not.toMatch(new RegExp(`0123456789|${new URL(endpoint.url).host}`));
  }
});

test("markup in every field of a link stays text", async ({ app, page }) => {
  const markup = (field: string) => `<img src=x onerror=alert(1)><b>${field}</b>`;
  const test = `assert f() == '${markup("tests")}'`;
  const code = `def f():\n    print('${markup("code")}')\n    return 1\n`;
  const said = (text: string) => ({ author: markup("author"), reasoning: markup("reasoning"), text });
  const talk = {
    entry: { Test: 0 },
    topic: { question: 5 },
    question: markup("question"),
    reader: { language: markup("language") },
  };
  const bundle = {
    description: markup("description"),
    code,
    tests: test,
    cpp: markup("cpp"),
    stdin: markup("stdin"),
    cases: [{ stdin: markup("case"), expected: markup("expected") }],
    files: [{ name: markup("name"), text: markup("file") }],
    step: 0,
    entry: { Test: 0 },
    notes: [
      { test, text: markup("note") },
      { test: markup("test"), statement: markup("statement"), text: "elsewhere" },
    ],
    conversation: [
      { talk, replies: [said(`${markup("reply")} ![x](x.png) [x](javascript:alert(1))`)] },
      {
        settings: { method: "ldb" },
        replies: [said(verdict(0, false, markup("verdict"))), said(fenced(`${code}# ${markup("fix")}\n`))],
      },
    ],
  };
  const expectText = async (...fields: string[]) => {
    const all = () =>
      page.evaluate(
        () =>
          document.body.textContent +
          Array.from(
            document.querySelectorAll("input, textarea"),
            (element) => (element as HTMLInputElement).value,
          ).join(),
      );
    for (const field of fields) await expect.poll(all).toContain(markup(field));
    await expect(page.locator("img[src^=x], a, b:not([class])")).toHaveCount(0);
  };
  await app.visit(fragmentOf(bundle));
  await expectText(
    ..."description code tests cpp stdin case expected name note author reasoning question language verdict fix".split(
      " ",
    ),
  );
  await app.chooseFile(markup("name"));
  await expectText("file");
  for (const view of ["Graph", "Table", "Calls", "Why", "Compare"]) {
    await app.tab(view);
    await expectText();
  }
  await app.tab("Blocks");
  await page.keyboard.press("Home");
  await app.button("Pin a note").click();
  await expectText("note", "test");
  await app.button("Save").click();
  await expect(await app.saved("Drafts")).toContainText([markup("description")]);
  await expectText();
  await page.keyboard.press("Escape");
  await app.share({ conversation: true });
  await app.tab("Embed");
  expect((await app.copy("Copy the HTML")).match(/</g)).toHaveLength(2);
  await app.tab("Report");
  expect((await app.copy("Copy the report")).replace(/^(`{3,}).*\n[^]*?\n\1$/gm, "")).not.toContain("<img");
  await page.keyboard.press("Escape");
  await app.button("Present").click();
  await expectText("description", "note");
});

test("a bad link says which way it is bad, and leaves the draft alone", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  const link = await page.evaluate((task) => window.blockwise.link(task), TOTAL_TASK);
  const bad = [
    [link.slice(0, -20), "is cut off"],
    [`${link.slice(0, -4)}AAAA`, "has been changed"],
    [`${link.slice(0, 70)} > ${link.slice(70, -30)}`, "was wrapped"],
    [link.replace("#v2", "#v9"), "newer version"],
    [fragmentOf({ code: " ".repeat(6_000_000) }), "too large"],
    ["#example=none", "an example that is not here"],
  ];
  for (const [url, message] of bad) {
    await page.goto("icon.svg");
    await page.goto(url.startsWith("#") ? `./${url}` : url);
    await expect(page.getByRole("alert").first()).toContainText(message);
    await app.expectCode("mine = 1");
  }
  await page.goto(`${link.slice(0, 70)} > ${link.slice(70)}`);
  await expect(page.getByText("It is whole again")).toBeVisible();
  await app.expectCode(TOTAL);
});

test("a link whose test, step or turn is out of range still opens", async ({ app, page }) => {
  const talk = { entry: { Test: 99 }, topic: { block: 4_000_000_000 } };
  await app.visit(
    fragmentOf({
      ...TOTAL_TASK,
      entry: { Test: 99 },
      step: 4_000_000_000,
      conversation: [{ talk, replies: [{ text: "Hm." }] }],
    }),
  );
  await expect(app.modelPane().getByRole("note")).toContainText("an unnamed model");
  await expect(app.modelPane().locator(".working")).toHaveCount(0);
  await expect(page.getByText("1 of 2 pass")).toBeVisible();
});

test("a file opens by button or by drop, however an editor has saved it", async ({ app, page }) => {
  await app.visit();
  await app.paste("mine = 1");
  const text = fixture("file-v1.blockwise.json").replace('"predict"', '"page"');
  const expectOpen = async () => {
    await expect(app.modelPane()).toContainText("It is 2.");
    await expect(app.panel("Graph")).toBeVisible();
    await app.button("Undo").first().click();
    await app.expectCode("mine = 1");
  };
  for (const bytes of [
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]) {
    await app.openFile("renamed.txt", bytes);
    await expectOpen();
  }
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "one.blockwise.json"));
    return data;
  }, text);
  await app.editor().dispatchEvent("drop", { dataTransfer });
  await expectOpen();
  await app.openFile("one.blockwise.json", Buffer.from(text.slice(0, 300)));
  await expect(page.getByRole("alert")).toContainText("one.blockwise.json was not opened: it is cut off");
  await app.expectCode("mine = 1");
});

test("what is too large for a link goes as a file", async ({ app, page }) => {
  await app.visit();
  const files = Array.from({ length: 12 }, (_, at) => ({
    name: `${10 + at}.txt`,
    text: "0123456789".repeat(45_000),
  }));
  const data = { code: "print(len(open('11.txt').read()))", files };
  await app.openFile(
    "big.blockwise.json",
    Buffer.from(JSON.stringify({ format: "blockwise", version: 1, data })),
  );
  await expect(app.panel("Output")).toHaveText("450000");
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("too large for a link");
  expect(JSON.parse((await app.download(app.button("Download the file"))).text).data).toEqual(data);
});
