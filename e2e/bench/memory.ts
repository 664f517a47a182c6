// What a page holds. Wasm memory never shrinks, so those figures are peaks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { DIST } from "../support/host";

const KEEP_PAGES_MEMORY = `{
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    globalThis.memory ??= made.exports.memory;
    return made;
  };
}`;
const KEEP_WORKERS_MEMORY = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, given) => (globalThis.memory = new Memory(...given)),
});`;
const SIZE = "memory.buffer.byteLength";

/** Call it before the visit. The result gives the bytes in use. */
export async function watchMemory(page: Page) {
  await page.addInitScript(KEEP_PAGES_MEMORY);
  const body = KEEP_WORKERS_MEMORY + readFileSync(join(DIST, "worker.js"), "utf8");
  await page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  const browser = await page.context().newCDPSession(page);
  return async () => {
    await browser.send("HeapProfiler.collectGarbage");
    return {
      page: await page.evaluate<number>(SIZE),
      worker: await page.workers()[0].evaluate<number>(SIZE),
      script: (await browser.send("Runtime.getHeapUsage")).usedSize,
    };
  };
}
