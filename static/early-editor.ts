// On a first visit, an editor that works before the page's own wasm has arrived. The page takes it over.
import { CodeEditor } from "./editor";
import FIRST_EXAMPLE from "./examples/total.py";

/** Read by app/src/state/early.rs. */
interface EarlyWork {
  code: string;
  wantsRun: boolean;
}

let work: EarlyWork | undefined;

/** Only the page can read a link or a draft, and this must not show another program in their place. */
async function isFirstVisit(): Promise<boolean> {
  try {
    if (location.hash || location.search || localStorage.getItem("blockwise.draft")) return false;
    return !(await indexedDB.databases()).some(({ name }) => name?.startsWith("blockwise"));
  } catch {
    return false;
  }
}

export async function showEarlyEditor(): Promise<void> {
  const pane = (await isFirstVisit()) && document.querySelector<HTMLElement>("#splash .task-pane");
  const parent = pane && pane.querySelector<HTMLElement>(".editor");
  if (!parent) return;
  const own = (work = { code: FIRST_EXAMPLE, wantsRun: false });
  pane.hidden = false;
  pane.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    own.wantsRun ||= key === "Enter" && (ctrlKey || metaKey);
  });
  const onChange = (code: string): void => void (own.code = code);
  const editor = new CodeEditor(parent, "Code", "", onChange, () => undefined, String);
  editor.open(FIRST_EXAMPLE);
  CodeEditor.predecessor = editor;
}

export const hasEarlyWork = (): boolean => work !== undefined && work.code !== FIRST_EXAMPLE;

export function takeEarlyWork(): EarlyWork | undefined {
  CodeEditor.predecessor?.retire();
  return hasEarlyWork() ? work : undefined;
}
