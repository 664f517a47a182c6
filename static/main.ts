// Starts the page's wasm, which does everything else.
import { compilePage, type PageDownload } from "./download";
import { hasEarlyWork, showEarlyEditor } from "./early-editor";
import { keepForPage } from "./engine/spawn";
import init from "./generated/app.js";

const load = (page: PageDownload): void => void init({ module_or_path: page.module }).catch(showFailure);

function showFailure(error: unknown): void {
  const [reason, retry] = [document.createElement("p"), document.createElement("button")];
  reason.role = "alert";
  reason.textContent = `Blockwise could not be loaded: ${error instanceof Error ? error.message : String(error)}.`;
  retry.textContent = "Try again";
  retry.onclick = () => {
    // Nothing has stored what was typed so far, and a reload would lose it.
    if (!hasEarlyWork()) return location.reload();
    retry.remove();
    reason.textContent = "Loading Blockwise…";
    load(compilePage());
  };
  document.querySelector("#splash .empty")?.replaceChildren(reason, retry);
}

export function start(page: PageDownload, worker: Worker | undefined): void {
  if (worker) keepForPage(worker);
  load(page);
  // It would only hold the page up.
  if (!page.hasArrived && typeof WebAssembly !== "undefined") void showEarlyEditor();
}
