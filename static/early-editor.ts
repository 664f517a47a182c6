// On a first visit, an editor that works before the page's own wasm has arrived. The page takes it over.
import { CodeEditor } from "./editor";
import FIRST_EXAMPLE from "./examples/total.py";

/** Read by app/src/state/early.rs. */
interface EarlyWork {
  code: string;
  wantsRun: boolean;
}

let work: EarlyWork | undefined;

/** Set on the first visit, after which there may be a draft. */
const VISITED = "blockwise.visited";

/** Only the page can read a link or a draft, and this must not show another program in their place. */
function isFirstVisit(): boolean {
  try {
    if (location.search) return false;
    const isKnown =
      navigator.serviceWorker?.controller ??
      Object.keys(localStorage).find((key) => key.startsWith("blockwise."));
    localStorage.setItem(VISITED, "");
    return !isKnown && !location.hash;
  } catch {
    return false;
  }
}

export function showEarlyEditor(): void {
  const pane = isFirstVisit() && document.querySelector<HTMLElement>("#splash .task-pane");
  const parent = pane && pane.querySelector<HTMLElement>(".editor");
  if (!parent) return;
  const typed: EarlyWork = (work = { code: FIRST_EXAMPLE, wantsRun: false });
  pane.hidden = false;
  pane.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    typed.wantsRun ||= key === "Enter" && (ctrlKey || metaKey);
  });
  addEventListener("beforeunload", (event) => hasEarlyWork() && event.preventDefault());
  const onChange = (code: string): void => void (typed.code = code);
  const editor = new CodeEditor(parent, "Code", "", onChange, () => undefined, String);
  editor.open(FIRST_EXAMPLE, "main.py");
  CodeEditor.predecessor = editor;
}

export const hasEarlyWork = (): boolean => work !== undefined && work.code !== FIRST_EXAMPLE;

export function takeEarlyWork(): EarlyWork | undefined {
  CodeEditor.predecessor?.retire();
  const taken = hasEarlyWork() ? work : undefined;
  work = undefined;
  return taken;
}
