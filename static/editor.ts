// CodeMirror, set up for Python. app/src/widgets/editor.rs drives it.
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { type Check, type Complete, type Help, helpWhileTyping } from "./editor-help";
import { type Describe, type Marks, marking, setMarks, valuesOnHover } from "./marks";
import { veiledLines } from "./veiled-lines";

const fromPage = Annotation.define<true>();

export class CodeEditor {
  /** The early editor, whose selection, undo history and focus pass to the page's editor of the code. */
  static predecessor: CodeEditor | undefined;
  private hadFocus = false;
  private readonly view: EditorView;
  private onGutter?: (line: number) => void;
  private describe?: Describe;
  private help?: Help;
  private readonly forPython = [pythonLanguage, helpWhileTyping(() => this.help)];
  private readonly extensions: Extension[];
  private shownFrom: number | undefined;
  private path = "";
  /** The files that are not on show, each with where it was scrolled to. */
  private readonly others = new Map<string, [EditorState, StateEffect<unknown>]>();

  constructor(
    parent: HTMLElement,
    private readonly label: string,
    hint: string,
    onChange: (text: string) => void,
    onLine: (line: number) => void,
    tidy: (text: string) => string,
  ) {
    this.extensions = [
      lineNumbers({
        domEventHandlers: {
          // Handled on the press, so that the editor does not take the keyboard.
          mousedown: ({ state }, { from }) => {
            this.onGutter?.(state.doc.lineAt(from).number);
            return true;
          },
        },
      }),
      history(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
      indentOnInput(),
      indentUnit.of("    "),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      placeholder(hint),
      search({ top: true }),
      marking,
      veiledLines,
      valuesOnHover((offset) => this.describe?.(offset) ?? Promise.resolve([])),
      // The page runs the code on Mod-Enter, so the editor must not add a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...searchKeymap, ...defaultKeymap, ...historyKeymap]),
      // Someone who tabs through a course page must not be caught here.
      keymap.of(window === window.top ? [indentWithTab] : []),
      EditorView.contentAttributes.of({
        "aria-label": label,
        tabindex: "0",
        "aria-description": "To leave, press Escape and then Tab.",
      }),
      // A paste into the middle of the code may be indented on purpose.
      EditorView.clipboardInputFilter.of((text, { doc, selection: { main } }) =>
        main.to - main.from === doc.length ? tidy(text) : text,
      ),
      EditorView.updateListener.of((update) => {
        const isOwn = update.transactions.some((change) => !change.annotation(fromPage));
        if (update.docChanged && isOwn) onChange(update.state.doc.toString());
      }),
      EditorView.domEventHandlers({
        click(event, view) {
          // After a tap the editor has yet to hear of the caret, and the page's marks would put the old one back.
          const isTap = event.pointerType === "touch" && getSelection()?.isCollapsed;
          const tapped = isTap ? view.posAtCoords({ x: event.clientX, y: event.clientY }, false) : undefined;
          if (tapped !== undefined) view.dispatch({ selection: { anchor: tapped } });
          const { doc, selection } = view.state;
          if (selection.main.empty) onLine(doc.lineAt(selection.main.head).number);
        },
        // The page opens a dropped file; the editor would paste it.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
    this.view = new EditorView({ parent });
  }

  listen(onGutter: (line: number) => void, describe: Describe, check: Check, complete: Complete): void {
    this.onGutter = onGutter;
    this.describe = describe;
    this.help = { check, complete };
  }

  destroy(): void {
    this.view.destroy();
  }

  retire(): void {
    this.hadFocus = this.view.hasFocus;
    this.destroy();
  }

  /** With no history, so that undo cannot bring back another draft's text. */
  open(doc: string, path: string): void {
    this.others.clear();
    this.path = path;
    const [config, fields] = [this.configFor(path), { history: historyField }];
    const early = CodeEditor.predecessor?.label === this.label ? CodeEditor.predecessor : undefined;
    const inherited =
      early?.view.state.doc.toString() === doc && (early.view.state.toJSON(fields) as unknown);
    this.view.setState(
      inherited ? EditorState.fromJSON(inherited, config, fields) : EditorState.create({ doc, ...config }),
    );
    this.shownFrom = undefined;
    if (inherited) this.view.dispatch({ scrollIntoView: true });
    if (early?.hadFocus) this.view.focus();
    if (early) CodeEditor.predecessor = undefined;
  }

  switchTo(doc: string, path: string): void {
    if (path !== this.path) {
      const [state, scroll] = this.others.get(path) ?? [EditorState.create({ doc, ...this.configFor(path) })];
      this.others.set(this.path, [this.view.state, this.view.scrollSnapshot()]);
      this.view.setState(state);
      this.view.dispatch({ effects: scroll ?? EditorView.scrollIntoView(0) });
      [this.path, this.shownFrom] = [path, undefined];
    }
    this.setText(doc);
  }

  private configFor(path: string): { extensions: Extension } {
    return { extensions: [this.extensions, /\.py$/i.test(path) ? this.forPython : []] };
  }

  /** As one step of the undo history. */
  private setText(text: string): void {
    const { state } = this.view;
    if (!state.doc.eq(state.toText(text))) {
      this.view.dispatch({
        changes: { from: 0, to: state.doc.length, insert: text },
        annotations: [fromPage.of(true), isolateHistory.of("full")],
      });
    }
  }

  setMarks(marks: Marks): void {
    const { state } = this.view;
    const effects: StateEffect<unknown>[] = [setMarks.of(marks)];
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
