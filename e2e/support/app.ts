import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export interface Task {
  code: string;
  tests?: string;
  stdin?: string;
  description?: string;
  kind?: "repair" | "write" | "translate";
  cpp?: string;
  argv?: string[];
  draw?: Record<string, string>;
  files?: { name: string; text: string }[];
}

export interface RunResult {
  exception: string | null;
  limit: string | null;
  stdout: string;
  steps: number;
  statements: [number, Record<string, string>][];
}

declare global {
  interface Window {
    blockwise: {
      run(request: Task & { statements?: number; record?: boolean }): Promise<RunResult>;
      link(task: Task): Promise<string>;
    };
  }
}

export const TOTAL = "def total(xs):\n    t = 0\n    for x in xs:\n        t = x\n    return t\n";
export const FIXED = TOTAL.replace("t = x", "t += x");
export const TOTAL_TASK = { code: TOTAL, tests: "assert total([]) == 0\nassert total([2, 3]) == 5\n" };

/** As a browser does when it is set to keep no site data. */
export const blockStorage = (page: Page) =>
  page.addInitScript(() => {
    const deny = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: deny });
    Object.defineProperty(navigator, "serviceWorker", { get: deny });
    IDBFactory.prototype.open = deny;
  });

/** The page, in the terms of someone using it. */
export class App {
  constructor(readonly page: Page) {}

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  editor = (name = "Code") => this.page.getByRole("textbox", { name, exact: true });
  panel = (name: string) => this.page.getByRole("tabpanel", { name });
  variables = () => this.page.getByRole("region", { name: "Variables" });
  timeline = () => this.page.getByRole("slider", { name: "Timeline" });
  modelPane = () => this.page.getByRole("region", { name: "Model" });
  currentLine = () => this.editor().locator(".current-step");
  /** The text of a cell in the picture of the variables. */
  cell = (place: string) => this.variables().locator(`[data-place="${place}"] > text:not(.note)`);

  fileTabs = () => this.page.getByRole("tablist", { name: "Project" }).getByRole("tab");
  openTab = () => this.fileTabs().and(this.page.getByRole("tab", { selected: true }));

  async chooseFile(path: string) {
    await this.page.getByRole("tab", { name: path, exact: true }).click();
  }

  async openFolder(path: string) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.button("Open folder").click(),
    ]);
    await chooser.setFiles(path);
    await expect(this.page.getByText(`Opened ${basename(path)}.`)).toBeVisible();
    await this.settled();
  }

  async tab(name: string): Promise<Locator> {
    await this.page.getByRole("tab", { name: new RegExp(`^${name}`) }).click();
    await expect(this.page.locator(".awaited .working")).toHaveCount(0);
    return this.panel(name);
  }

  /** Each database is its stores, and each store its records. */
  async visitWithStores(databases: Record<string, Record<string, Record<string, string>>>) {
    await this.page.goto("./icon.svg");
    await this.page.evaluate(async (databases) => {
      localStorage.setItem("blockwise.visited", "");
      for (const [name, stores] of Object.entries(databases)) {
        const opening = indexedDB.open(name, 1);
        opening.onupgradeneeded = () => {
          for (const [name, records] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(name);
            for (const [key, text] of Object.entries(records)) store.put(text, key);
          }
        };
        await new Promise((resolve) => (opening.onsuccess = resolve));
        opening.result.close();
      }
    }, databases);
    await this.visit();
  }

  async visit(url = "./") {
    await this.page.goto(url);
    await this.settled();
    // A touch has the page fetch its extras, which no test should then have to race.
    await this.page.waitForFunction(() => {
      dispatchEvent(new Event("pointerdown"));
      return performance.getEntriesByType("resource").some(({ name }) => /\/app-\w+\.wasm$/.test(name));
    });
  }

  /** Visits, and waits until the page can work offline. */
  async install(url: string) {
    await this.visit(url);
    await this.button("Saved").click();
    await expect(this.dialog()).toContainText("Ready to work offline");
    await this.page.keyboard.press("Escape");
    await this.page.waitForFunction(() => navigator.serviceWorker.controller);
  }

  async settled() {
    await expect(this.timeline()).toBeVisible();
    // Longer than any time limit that a test sets.
    await expect(this.page.locator(":is(.trace-views, .stage) :is(progress, .working)")).toHaveCount(0, {
      timeout: 90_000,
    });
  }

  async open(task: Task) {
    if (this.page.url() === "about:blank") await this.visit();
    await this.page.evaluate(async (task) => {
      const changed = new Promise((resolve) => addEventListener("hashchange", () => setTimeout(resolve)));
      location.href = await window.blockwise.link(task);
      await changed;
    }, task);
    await this.settled();
  }

  /** As a draft that this tab has edited. A reload keeps whatever is changed after that. */
  async openAsDraft(task: Task) {
    const stamp = { writer: "test", time: Date.now() };
    const label = { id: randomUUID(), title: task.code.split("\n")[0], stamp };
    const draft = JSON.stringify({ version: 1, data: { task, label, lineage: [stamp] } });
    await this.page.addInitScript(
      ([id, draft]) => {
        if (sessionStorage.getItem(id) !== null) return;
        sessionStorage.setItem(id, "");
        sessionStorage.setItem("blockwise.tab-draft", draft);
        localStorage.setItem("blockwise.visited", "");
      },
      [label.id, draft],
    );
    await this.visit();
  }

  async toggleBreakpoint(line: number) {
    await this.page
      .locator(".code-area .cm-lineNumbers")
      .getByText(String(line), { exact: true })
      .filter({ visible: true })
      .click();
  }

  /** To the first time that a line of the code runs. */
  async runTo(line: number) {
    await this.toggleBreakpoint(line);
    await this.page.keyboard.press("Home");
    await this.page.keyboard.press("n");
    await this.toggleBreakpoint(line);
  }

  /** Presses a copy button, and gives what it copied. */
  async copy(button: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(button).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  async paste(text: string, into = "Code") {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor(into).click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async run() {
    await this.button("Run").click();
    await this.settled();
  }

  async expectCode(code: string, editor = "Code") {
    await expect
      .poll(async () => (await this.editor(editor).locator(".cm-line").allTextContents()).join("\n"))
      .toBe(code);
  }

  async openModelDialog() {
    await this.page.getByRole("button", { name: /^Model/ }).click();
  }

  async show(name: "Suspects" | "Counts" | "Inline trace", isOn: boolean) {
    await this.button("Show").click();
    await this.page.getByLabel(name).setChecked(isOn);
    await this.page.keyboard.press("Escape");
  }

  async chooseModel(url: string, { model = "scripted", key = "", dialect = "" } = {}) {
    await this.openModelDialog();
    await this.page.getByLabel("URL").fill(url);
    await this.page.getByLabel("Model name").fill(model);
    await this.page.getByLabel("API key").fill(key);
    if (dialect) await this.page.getByLabel("Dialect").selectOption(dialect);
    await this.button("Save").click();
  }

  /** Picks the menu's choices, then fills the method's settings by their labels. */
  async chooseMethod(choices: string[], settings: Record<string, number> = {}) {
    await this.page.getByRole("button", { name: /^Method/ }).click();
    for (const name of choices) await this.page.getByRole("radio", { name: new RegExp(`^${name}`) }).check();
    await this.page.getByRole("button", { name: "Settings" }).click();
    for (const [label, value] of Object.entries(settings))
      await this.page.getByLabel(label).fill(String(value));
    await this.button("Save").click();
  }

  dialog = () => this.page.getByRole("dialog");

  /** Opens Share, and gives the link. The dialog stays open. */
  async share({ conversation = false, opensAs = "", help = "" } = {}): Promise<string> {
    await this.button("Share").click();
    if (conversation) await this.page.getByLabel("Include the conversation").check();
    if (opensAs) await this.page.getByLabel("It opens as").selectOption(opensAs);
    if (help) await this.page.getByLabel("Help from a model").selectOption(help);
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** Presses a button, and gives the file that it saves. */
  async download(button: Locator): Promise<{ name: string; text: string }> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }

  async openFile(name: string, buffer: Buffer) {
    await this.page.locator("header input[type=file]").setInputFiles({ name, mimeType: "", buffer });
  }

  async openExample(title: string) {
    await this.button("Examples").click();
    await this.dialog().getByRole("button", { name: title }).click();
    await this.settled();
  }

  /** The rows of one of the lists under Saved. The dialog stays open. */
  async saved(list: "Drafts" | "Past runs"): Promise<Locator> {
    if (!(await this.dialog().isVisible())) await this.button("Saved").click();
    return (await this.tab(list)).getByRole("listitem");
  }

  async setLimit(name: string, value: number) {
    await this.button("Limits").click();
    await this.page.getByLabel(name).fill(String(value));
    await this.button("Save").click();
    await this.settled();
  }

  api(request: Task & { statements?: number; record?: boolean }): Promise<RunResult> {
    return this.page.evaluate((request) => window.blockwise.run(request), request);
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(new App(page));
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
});
export { expect };
