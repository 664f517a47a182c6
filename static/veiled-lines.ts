// An exercise's hidden tests stand in its text as long numbers, which a student would take for damage.
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";

class Label extends WidgetType {
  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), {
      className: "tok-comment",
      textContent: "# Hidden by your teacher",
    });
  }
}

// engine/running/src/suite/veiling.rs writes these lines.
const matcher = new MatchDecorator({
  regexp: /^(?:assert )?exec\(bytes\.fromhex\('[0-9a-f]+'\)\)(?: is None)? {2}# hidden$/g,
  decoration: Decoration.replace({ widget: new Label() }),
});

export const veiledLines = ViewPlugin.define(
  (view) => ({
    labels: matcher.createDeco(view),
    update(change: ViewUpdate): void {
      this.labels = matcher.updateDeco(change, this.labels);
    },
  }),
  { decorations: (plugin) => plugin.labels },
);
