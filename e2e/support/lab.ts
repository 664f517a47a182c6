import { type App, expect, TOTAL_TASK } from "./app";

export const jsonLines = (rows: object[]) =>
  Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
export const rowsIn = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The same bug so many times, each with its number in its description. */
export const bugs = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    task_id: `t${at}`,
    description: `Bug number ${at}.`,
    bug_type: at % 2 ? "odd" : "even",
    ...TOTAL_TASK,
  }));

/** The Lab, in the terms of someone using it. */
export class Lab {
  constructor(readonly app: App) {}

  results = () => this.app.page.getByRole("region", { name: "Results" });
  setup = () => this.app.page.getByRole("region", { name: "Set-up" });
  state = () => this.results().getByRole("status");
  row = (table: string, name: string | RegExp) =>
    this.results().getByRole("table", { name: table }).getByRole("row", { name });

  async open(name?: string, bytes?: Buffer) {
    await this.app.button("Lab").click();
    if (name && bytes) await this.load(name, bytes);
  }

  async load(name: string, bytes: Buffer) {
    await this.app.openFile(name, bytes);
    await expect(this.setup().locator(".dataset")).toContainText(name);
  }

  async choose(methods: string[], numbers: Record<string, number> = {}) {
    for (const box of await this.setup()
      .getByRole("group", { name: "Methods" })
      .locator("label:visible")
      .all())
      await box.getByRole("checkbox").setChecked(methods.includes(await box.innerText()));
    for (const [label, value] of Object.entries(numbers))
      await this.setup().getByLabel(label).fill(String(value));
  }

  async run(timeout?: number) {
    const batches = this.setup().getByRole("list", { name: "Batches" }).getByRole("listitem");
    const before = await batches.count();
    await this.app.button("Start").click();
    await expect(batches).toHaveCount(before + 1);
    await expect(this.state()).toHaveText("Finished", { timeout });
  }

  async exported() {
    return (await this.app.download(this.app.button("Runs as JSON Lines"))).text;
  }
}
