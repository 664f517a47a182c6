// CodeMirror, set up for Python. app/src/widgets/editor.rs drives it.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState, type Range, StateEffect, StateField, Transaction } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  WidgetType,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

type Span = [from: number, to: number];

interface Marks {
  current?: Span;
  note: string;
  error?: Span;
  comments: [line: number, text: string][];
}

const fromPage = Annotation.define<true>();
const setMarks = StateEffect.define<DecorationSet>();
const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

class Comment extends WidgetType {
  constructor(private readonly text: string) {
    super();
  }

  override eq(other: Comment): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), {
      className: "inline-trace",
      textContent: ` # ${this.text}`,
    });
  }
}

function decorations({ doc }: EditorState, { current, note, error, comments }: Marks): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const inside = (offset: number): number => Math.min(offset, doc.length);
  if (current) {
    const [first, last] = [doc.lineAt(inside(current[0])).number, doc.lineAt(inside(current[1])).number];
    for (let line = first; line <= last; line += 1) {
      const attributes = line === last && note ? { "data-note": note } : undefined;
      ranges.push(Decoration.line({ class: "current-step", attributes }).range(doc.line(line).from));
    }
  }
  if (error && doc.length > 0) {
    // Something missing is marked on the character before the gap.
    const to = inside(Math.max(error[1], 1));
    ranges.push(Decoration.mark({ class: "error-mark" }).range(Math.min(error[0], to - 1), to));
  }
  for (const [line, text] of comments.filter(([line]) => line <= doc.lines)) {
    ranges.push(Decoration.widget({ widget: new Comment(text), side: 1 }).range(doc.line(line).to));
  }
  return Decoration.set(ranges, true);
}

export class CodeEditor {
  private readonly view: EditorView;
  private isBlank = true;
  private shownFrom: number | undefined;

  constructor(
    parent: HTMLElement,
    label: string,
    hint: string,
    onChange: (text: string) => void,
    onLine: (line: number) => void,
    tidy: (text: string) => string,
  ) {
    const extensions = [
      lineNumbers(),
      history(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
      indentOnInput(),
      indentUnit.of("    "),
      bracketMatching(),
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      placeholder(hint),
      marksField,
      // The page runs the code on Mod-Enter, so the editor must not add a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      // A paste into the middle of the code may be indented on purpose.
      EditorView.clipboardInputFilter.of((text, { doc, selection: { main } }) =>
        main.to - main.from === doc.length ? tidy(text) : text,
      ),
      EditorView.updateListener.of((update) => {
        const isOwn = update.transactions.some((change) => !change.annotation(fromPage));
        if (update.docChanged && isOwn) onChange(update.state.doc.toString());
      }),
      EditorView.domEventHandlers({
        click(_, { state }) {
          if (state.selection.main.empty) onLine(state.doc.lineAt(state.selection.main.head).number);
        },
        // The page opens a dropped file; the editor would paste it.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  /** As one step of the undo history. */
  setText(text: string): void {
    const { state } = this.view;
    if (!state.doc.eq(state.toText(text))) {
      const history = this.isBlank ? Transaction.addToHistory.of(false) : isolateHistory.of("full");
      this.view.dispatch({
        changes: { from: 0, to: state.doc.length, insert: text },
        annotations: [fromPage.of(true), history],
      });
    }
    this.isBlank = false;
  }

  setMarks(marks: Marks): void {
    const { state } = this.view;
    const effects: StateEffect<unknown>[] = [setMarks.of(decorations(state, marks))];
    const from = (marks.current ?? marks.error)?.[0];
    if (from !== undefined && from !== this.shownFrom && !this.view.dom.closest(".tests")) {
      effects.push(
        EditorView.scrollIntoView(state.doc.lineAt(Math.min(from, state.doc.length)).from, { yMargin: 40 }),
      );
    }
    this.shownFrom = from;
    this.view.dispatch({ effects });
  }
}
