// Flaws and completions in CodeMirror. app/models/src/editing works them out.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Diagnostic, linter, lintKeymap } from "@codemirror/lint";
import { type Extension, Prec, StateField } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

export type Check = (offset: number) => Promise<{ from: number; to: number; message: string }[]>;
export type Complete = (offset: number) => Promise<{ from: number; near: string[]; far: string[] }>;
export interface Help {
  check: Check;
  complete: Complete;
}

const WORTH_COMPLETING = /(\.[\p{L}\p{N}_]*|[\p{L}_][\p{L}\p{N}_]+)$/u;

/** A program that is only being read is not checked: its bug may be the exercise. */
const isEdited = StateField.define<boolean>({
  create: () => false,
  update: (was, change) => was || change.isUserEvent("input") || change.isUserEvent("delete"),
});

async function completions(context: CompletionContext, help?: Help): Promise<CompletionResult | null> {
  const isProse = /String|Comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (!help || isProse || !(context.explicit || context.matchBefore(WORTH_COMPLETING))) return null;
  const { from, near, far } = await help.complete(context.pos);
  // A word that is whole needs no list over the next line.
  const isWhole = [...near, ...far].includes(context.state.sliceDoc(from, context.pos));
  if (isWhole && !context.explicit) return null;
  const options = [...near.map((label) => ({ label, boost: 50 })), ...far.map((label) => ({ label }))];
  return { from, options };
}

/** Nothing is chosen until the user chooses, so that Enter always starts a new line. Tab takes the first. */
function takeCompletion(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function helpWhileTyping(help: () => Help | undefined): Extension {
  const flaws = async ({ state }: EditorView): Promise<Diagnostic[]> => {
    const found = state.field(isEdited) ? await help()?.check(0) : [];
    return (found ?? []).map((flaw) => ({ ...flaw, severity: "error" }));
  };
  return [
    isEdited,
    linter(flaws, { delay: 600 }),
    autocompletion({
      override: [(context) => completions(context, help())],
      selectOnOpen: false,
      interactionDelay: 0,
      filterStrict: true,
      icons: false,
    }),
    Prec.high(keymap.of([{ key: "Tab", run: takeCompletion }, ...lintKeymap])),
  ];
}
