// Pyodide as it comes from npm, in a worker, behind the same call as ours.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Host } from "../../support/host";

const RECORDER = readFileSync(new URL("recorder.py", import.meta.url), "utf8");

const WORKER = `
const { loadPyodide } = await import(base + "pyodide.mjs");
const pyodide = await loadPyodide({ indexURL: base });
let run;
onmessage = ({ data }) => {
  run ??= pyodide.runPython(${JSON.stringify(RECORDER + "\nrun")});
  postMessage(run(data.code, data.record));
};
postMessage("ready");`;

const PAGE = `<!doctype html><script type="module">
const script = "const base = " + JSON.stringify(location.href) + ";" + ${JSON.stringify(WORKER)};
const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
const next = () => new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
await next();
window.readyAt = performance.now();
window.rival = {
  async run({ code, record }) {
    worker.postMessage({ code, record });
    const { stdout, steps } = JSON.parse(await next());
    return { stdout, steps: steps.length, exception: null, limit: null };
  },
};
</script>`;

export async function hostPyodide(): Promise<Host> {
  const host = await new Host(
    dirname(createRequire(import.meta.url).resolve("pyodide/package.json")),
  ).start();
  host.pages[new URL(host.url).pathname] = PAGE;
  return host;
}
