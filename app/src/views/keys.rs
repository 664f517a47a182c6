//! The keyboard.

use blockwise_core::recording::RowKind;
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::state::{Dialog, State};

pub const KEYS: [(&str, &str); 8] = [
    ("Ctrl/Cmd + Enter", "Run"),
    ("→  ↓  Page Down", "Next step"),
    ("←  ↑  Page Up", "Previous step"),
    ("Shift + arrow", "Next or previous block"),
    ("Home  End", "First or last step"),
    ("Esc", "Stop a run or a repair"),
    ("Esc, then Tab", "Leave an editor"),
    ("?", "This list"),
];

pub fn listen(state: State) {
    window_event_listener(ev::keydown, move |event| {
        if state.dialog.get_untracked().is_none() && !is_menu_open() && act(state, &event) {
            event.prevent_default();
        }
    });
}

fn is_menu_open() -> bool {
    matches!(document().query_selector(":popover-open"), Ok(Some(_)))
}

/// Returns whether the key was ours.
fn act(state: State, event: &KeyboardEvent) -> bool {
    let (key, runs) = (event.key(), state.runs);
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return (key == "Enter" && !event.alt_key()).then(|| state.run()).is_some();
    }
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let is_typing = target
        .and_then(|target| target.closest("select, textarea, input:not([type=range]), .editor").ok()?)
        .is_some();
    if is_typing || event.default_prevented() {
        return false;
    }
    let step =
        |direction| if event.shift_key() { step_by_block(state, direction) } else { runs.step_by(direction) };
    match key.as_str() {
        "ArrowRight" | "ArrowDown" | "PageDown" => step(1),
        "ArrowLeft" | "ArrowUp" | "PageUp" => step(-1),
        "Home" => runs.go_to(0),
        "End" => runs.go_to(usize::MAX),
        "Escape" => state.stop(),
        "?" => state.dialog.set(Some(Dialog::Keys)),
        _ => return false,
    }
    true
}

fn step_by_block(state: State, direction: isize) {
    let Some((shown, cursor)) = untrack(|| state.runs.at_cursor()) else { return };
    let blocks = shown.recording.rows().iter().filter(|row| row.kind != RowKind::Call);
    let mut starts = blocks.map(|row| row.first_step as usize);
    let target = if direction > 0 {
        starts.find(|&start| start > cursor)
    } else {
        starts.rfind(|&start| start < cursor)
    };
    target.into_iter().for_each(|step| state.runs.go_to(step));
}
