// Starts the page's wasm, which does everything else.
import init from "./generated/app.js";

declare const BUILD: string;
// The page gives this to its worker as a name.
document.documentElement.dataset.build = BUILD;

async function start(): Promise<void> {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly turned off");
  const response = await fetch(new URL("app.wasm", import.meta.url)).catch(() => {
    throw new Error(navigator.onLine ? "the download of app.wasm failed" : "you are offline");
  });
  if (!response.ok) throw new Error(`the host answered HTTP ${String(response.status)} for app.wasm`);
  await init({ module_or_path: response });
}

start().catch((error: unknown) => {
  const [reason, retry] = [document.createElement("p"), document.createElement("button")];
  reason.role = "alert";
  reason.textContent = `Blockwise could not be loaded: ${error instanceof Error ? error.message : String(error)}.`;
  retry.textContent = "Try again";
  retry.onclick = () => location.reload();
  document.getElementById("splash")?.replaceChildren(reason, retry);
});
