// Starts the page's wasm, which does everything else.
import init from "./generated/app.js";

init({ module_or_path: new URL("app.wasm", import.meta.url) }).catch((error: unknown) => {
  const splash = document.getElementById("splash");
  if (splash) splash.textContent = `Blockwise could not be loaded (${String(error)}). Reload to try again.`;
});
