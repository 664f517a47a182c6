// Starts the engine's worker and the page's wasm, which does everything else.
import { hasEarlyWork, showEarlyEditor } from "./early-editor";
import { spawnEarly } from "./engine/spawn";
import init from "./generated/app.js";

async function loadPage(): Promise<void> {
  const response = await fetch(new URL("app.wasm", import.meta.url)).catch(() => {
    throw new Error(navigator.onLine ? "the download of app.wasm failed" : "you are offline");
  });
  if (!response.ok) throw new Error(`the host answered HTTP ${String(response.status)} for app.wasm`);
  await init({ module_or_path: response });
}

function showFailure(error: unknown): void {
  const [reason, retry] = [document.createElement("p"), document.createElement("button")];
  reason.role = "alert";
  reason.textContent = `Blockwise could not be loaded: ${error instanceof Error ? error.message : String(error)}.`;
  retry.textContent = "Try again";
  // Nothing has stored what was typed so far, and a reload would lose it.
  retry.onclick = () => (hasEarlyWork() ? void loadPage().catch(showFailure) : location.reload());
  document.querySelector("#splash .empty")?.replaceChildren(reason, retry);
}

if (typeof WebAssembly === "undefined") {
  showFailure("this browser has WebAssembly turned off");
} else {
  loadPage().catch(showFailure);
  spawnEarly();
  void showEarlyEditor();
}
