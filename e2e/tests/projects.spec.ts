// Programs of several files. Every reply here is model-written.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { App, expect, TOTAL_TASK } from "../support/app";
import { fenced, test } from "../support/endpoint";

const folder = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
const source = (path: string) => readFileSync(folder(path), "utf8");

/** The files in which the editor marks a line, going through the whole run. */
async function filesSteppedThrough(app: App): Promise<string[]> {
  const seen = new Set<string>();
  await app.page.keyboard.press("Home");
  const last = Number(await app.timeline().getAttribute("max"));
  for (let step = 0; step <= last; step++) {
    if (await app.currentLine().count()) seen.add((await app.openTab().innerText()).trim());
    await app.page.keyboard.press("ArrowRight");
  }
  return [...seen].sort();
}

test("a folder is stepped through, repaired in the file at fault, and reopened from a link", async ({
  app,
  page,
  browser,
  endpoint,
}) => {
  await app.open({ ...TOTAL_TASK, description: "The one before.", stdin: "old\n", argv: ["old"] });
  await app.openFolder(folder("shop"));
  await expect(page.getByText("4 of 7 pass")).toBeVisible();
  await expect(app.fileTabs()).toHaveText(["shop.py", "cart.py", "pricing.py", "test_shop.py"]);
  for (const label of ["What should it do?", "Lines for input()", "Arguments for sys.argv"])
    await expect(page.getByLabel(label)).toHaveValue("");
  expect(await filesSteppedThrough(app)).toEqual(["cart.py", "pricing.py", "shop.py", "test_shop.py"]);

  await app.chooseFile("pricing.py");
  await app.runTo(8);
  await expect(app.currentLine()).toHaveText("return amount - percent");
  const other = new App(await browser.newPage());
  await other.visit(await app.share());
  await expect(other.openTab()).toHaveText("pricing.py");
  await expect(other.currentLine()).toHaveText("return amount - percent");
  await expect(other.cell("percent")).toHaveText("10");
  await other.page.close();
  await page.keyboard.press("Escape");

  const pricing = source("shop/pricing.py");
  const mended = pricing
    .replace("CODES[code]", "CODES.get(code, 0)")
    .replace("- percent", "* (100 - percent) / 100");
  endpoint.answers = [`pricing.py\n${fenced(mended)}`];
  await app.chooseModel(endpoint.url);
  await page.getByRole("button", { name: /^Method/ }).click();
  await page.getByLabel("Try small edits first").uncheck();
  await page.keyboard.press("Escape");
  await app.button("Repair").click();
  await expect(page.getByRole("group", { name: "Proposed change" })).toContainText(/pricing.py.*CODES.get/);
  await app.button("Apply").click();
  await expect(page.getByText("7 of 7 pass")).toBeVisible();
  await app.modelPane().getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("4 of 7 pass")).toBeVisible();
  await app.chooseFile("pricing.py");
  await app.expectCode(pricing);
});

test("tests that import main reach the traced code, and the search mends it", async ({ app, page }) => {
  await app.visit();
  await app.openFolder(folder("import-main"));
  expect(await filesSteppedThrough(app)).toEqual(["main.py", "test_main.py"]);
  await app.button("Repair").click();
  await app.button("Apply").click();
  await expect(page.getByText("2 of 2 pass")).toBeVisible();
  await app.visit(await app.share());
  await expect(page.getByText("2 of 2 pass")).toBeVisible();
  await expect(app.editor()).toContainText("s += x");
});

test("files are added, renamed, run, deleted, and come back from a zip", async ({ app, page }) => {
  const fileMenu = async (action: string) => {
    await app.button("File").click();
    await app.button(action).click();
  };
  const name = async (path: string) => {
    await page.getByLabel("File name").fill(path);
    await page.keyboard.press("Enter");
  };
  await app.open({ code: "from kit import tools\nprint(tools.N)\n" });
  await app.button("New file").click();
  await name("../tools.py");
  await expect(app.dialog().getByRole("alert")).toContainText("inside the project");
  await name("tools.py");
  await app.paste("N = 5\nprint(__name__)\n");
  await fileMenu("Rename");
  await name("kit/tools.py");
  await app.run();
  await expect(app.panel("Output")).toHaveText("kit.tools 5");

  await app.button("File").click();
  const [zip] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Download the project as a zip").click(),
  ]);
  await app.chooseFile("kit/tools.py");
  await fileMenu("Make it the entry point");
  await expect(app.panel("Output")).toHaveText("__main__");
  await fileMenu("Delete");
  await expect(app.fileTabs()).toHaveText(["main.py"]);
  await app.button("Undo").click();
  await expect(app.fileTabs()).toHaveText(["tools.py", "main.py"]);
  await app.chooseFile("main.py");
  await app.openTab().press("ArrowRight");
  await expect(app.openTab()).toHaveText("tools.py");
  await expect(app.openTab()).toBeFocused();

  await app.button("New").click();
  await app.openFile(zip.suggestedFilename(), readFileSync(await zip.path()));
  await expect(app.panel("Output")).toHaveText("kit.tools 5");
});

test("each file has its own undo history, and a run from the keyboard leaves the typist in their file", async ({
  app,
  page,
}) => {
  await app.open({ code: "import a\nb = 1\n", files: [{ name: "a.py", text: "x = 1\n" }] });
  await app.chooseFile("a.py");
  await app.paste("x = 2\n");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.locator(".trace-views.stale")).toHaveCount(0);
  await expect(app.openTab()).toHaveText("a.py");
  await app.chooseFile("main.py");
  await app.editor().press("ControlOrMeta+z");
  await app.expectCode("import a\nb = 1\n");
  await app.chooseFile("a.py");
  await app.editor().press("ControlOrMeta+z");
  await app.expectCode("x = 1\n");
});

test("a program is given arguments, and what it writes can be read and downloaded", async ({ app, page }) => {
  await app.open({ code: "import sys\nopen('out.txt', 'w').write('|'.join(sys.argv))\n" });
  await (await app.tab("Input")).getByLabel("Arguments for sys.argv").fill(`-n 3 "two words"`);
  await app.run();
  const written = page.getByRole("region", { name: "Files that the run wrote" });
  await written.getByText("out.txt").click();
  await expect(written).toContainText("main.py|-n|3|two words");
  expect(await app.download(app.button("Download out.txt"))).toEqual({
    name: "out.txt",
    text: "main.py|-n|3|two words",
  });
  expect((await app.api({ code: "import sys\nprint(sys.argv[1:])", argv: ["a b"] })).stdout).toBe(
    "['a b']\n",
  );
});

test("a dropped folder opens whole", async ({ app, page, context }) => {
  await app.visit();
  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [folder("shop")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data });
  await expect(page.getByText("4 of 7 pass")).toBeVisible();
});

test("what git ignores is left out of a folder, and a key is left out of its link", async ({ app }, info) => {
  const home = info.outputPath("mine");
  const key = `sk-${"Ab1".repeat(14)}`;
  const files = {
    ".gitignore": "marks.*\n",
    "marks.csv": "Ada,A",
    "main.py": `import os\nprint(sorted(os.listdir()), "${key}")\n`,
  };
  mkdirSync(home, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(`${home}/${name}`, text);
  await app.visit();
  await app.openFolder(home);
  await expect(app.panel("Output")).toHaveText(`['main.py'] ${key}`);
  const link = await app.share();
  await expect(app.dialog()).toContainText("A key stood in the text");
  await app.page.goto("about:blank");
  await app.visit(link);
  await expect(app.panel("Output")).toHaveText("['main.py'] [key removed]");
});

test("a notebook runs cell after cell, and its magics are named", async ({ app, page }) => {
  const cells = ["%matplotlib inline\nn = 2", "print(n * 21)"].map((source) => ({
    cell_type: "code",
    source,
  }));
  await app.visit();
  await app.openFile("week.ipynb", Buffer.from(JSON.stringify({ cells, nbformat: 4 })));
  await expect(app.panel("Output")).toHaveText("42");
  await expect(page.getByRole("alert")).toContainText("%matplotlib inline on line 2");
});
