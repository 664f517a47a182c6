//! The list of keys. app/models/src/keyboard.rs says what each does.

use leptos::prelude::*;

const KEYS: [(&str, &str); 19] = [
    ("Ctrl/Cmd + Enter", "Run"),
    ("Ctrl/Cmd + Z", "Undo; with Shift, redo"),
    ("→  ↓  Page Down", "Next step"),
    ("←  ↑  Page Up", "Previous step"),
    ("Shift + arrow", "Next or previous block"),
    ("I", "Look inside this line, and step through it"),
    ("O", "Step over; with Shift, backwards"),
    ("U", "Step out; with Shift, backwards"),
    ("N", "Next breakpoint; with Shift, previous"),
    ("B", "Set or clear a breakpoint on this line"),
    ("P", "Play or pause"),
    ("M", "Pin a note to this step"),
    ("Home  End", "First or last step"),
    ("Esc", "Stop a run, or the model"),
    ("Ctrl + Space", "Complete a name in an editor; Tab takes it"),
    ("Ctrl/Cmd + F", "Find and replace in an editor"),
    ("Ctrl/Cmd + /", "Comment lines out, or back in"),
    ("Esc, then Tab", "Leave an editor"),
    ("?", "This list"),
];

const PRESENTING_KEYS: [(&str, &str); 6] = [
    ("Space  Page Down", "Next step, or reveal; the page keys work in an editor too"),
    ("1 to 9, 0", "Choose the view"),
    ("+  -", "Larger or smaller type"),
    ("B  .", "Blank the screen"),
    ("F5", "Full screen"),
    ("Esc", "Leave the presentation"),
];

#[component]
pub fn KeyList() -> impl IntoView {
    let row =
        |(keys, action): (&'static str, &'static str)| view! { <dt><kbd>{keys}</kbd></dt><dd>{action}</dd> };
    view! {
        <dl class="keys">{KEYS.map(row)}</dl>
        <p class="aside">"The stepping keys work anywhere outside an editor or text field."</p>
        <h3>"While presenting"</h3>
        <dl class="keys">{PRESENTING_KEYS.map(row)}</dl>
        <p class="aside">"Blockwise is built with other people's work, under their "<a href="licences.txt" target="_blank">"licences"</a>"."</p>
    }
}
