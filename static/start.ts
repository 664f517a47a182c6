// The page's first script. It is tiny, so that the engine and the page's wasm are on their way before main.ts,
// which has the editor in it, keeps the browser busy.
import { compilePage, type PageDownload } from "./download";
import { spawn } from "./engine/spawn";

/** A worker starts only while the page is idle, so main.ts waits this long for its first word. */
const WAIT_FOR_WORKER_MS = 50;
const MAIN = new URL("main.js", import.meta.url).href;

async function start(page: PageDownload): Promise<void> {
  let worker: Worker | undefined;
  // Whatever goes wrong with it, the page tries again, and says why it cannot.
  await new Promise((resolve) => {
    worker = spawn();
    worker.onmessage = resolve;
    worker.onerror = () => (worker = undefined);
    setTimeout(resolve, WAIT_FOR_WORKER_MS);
  }).catch(() => undefined);
  const main = (await import(MAIN)) as typeof import("./main");
  main.start(page, worker);
}

void start(compilePage());
