// A folder of 20 modules and one of 200, each module with a test: `cargo xtask bench projects`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app";
import { watchMemory } from "./memory";

const FUNCTIONS = Array.from(
  { length: 30 },
  (_, at) => `def f${at}(x):\n    y = x + ${at}\n    return y\n`,
).join("\n\n");

for (const modules of [20, 200]) {
  test(`a project of ${modules} modules`, async ({ app, page }, { outputDir }) => {
    test.setTimeout(600_000);
    const folder = join(outputDir, "project");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "main.py"), "");
    for (let at = 0; at < modules; at++) {
      writeFileSync(join(folder, `m${at}.py`), FUNCTIONS);
      writeFileSync(
        join(folder, `test_m${at}.py`),
        `import m${at}\n\ndef test_f():\n    assert m${at}.f7(1) == 8\n`,
      );
    }
    const memory = await watchMemory(page);
    await app.visit();
    const start = Date.now();
    await app.openFolder(folder);
    await expect(page.locator(".task-tabs .tag")).toHaveText(`${modules} of ${modules} pass`, {
      timeout: 500_000,
    });
    const [time, held] = [Date.now() - start, Object.values(await memory())];
    await app.editor().click();
    const typing = Date.now();
    await page.keyboard.type("#".repeat(20));
    console.table({
      modules,
      "ms to open and run every test": time,
      "ms a test": Math.round(time / modules),
      "ms a key typed": Math.round((Date.now() - typing) / 20),
      "memory, MB": Math.round(held.reduce((sum, bytes) => sum + bytes) / 1e6),
    });
  });
}
