//! The keyboard.

use blockwise_core::analysis::moves::Move;
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::state::{Dialog, State};

pub const KEYS: [(&str, &str); 13] = [
    ("Ctrl/Cmd + Enter", "Run"),
    ("→  ↓  Page Down", "Next step"),
    ("←  ↑  Page Up", "Previous step"),
    ("Shift + arrow", "Next or previous block"),
    ("O", "Step over; with Shift, backwards"),
    ("U", "Step out; with Shift, backwards"),
    ("N", "Next breakpoint; with Shift, previous"),
    ("B", "Set or clear a breakpoint on this line"),
    ("P", "Play or pause"),
    ("Home  End", "First or last step"),
    ("Esc", "Stop a run, or the model"),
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
    let (key, runs, exploring) = (event.key(), state.runs, state.exploring);
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return (key == "Enter" && !event.alt_key()).then(|| state.run()).is_some();
    }
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let is_typing = target
        .and_then(|target| target.closest("select, textarea, input:not([type=range]), .cm-content").ok()?)
        .is_some();
    if is_typing || event.default_prevented() {
        return false;
    }
    let step = |is_forward| {
        if event.shift_key() { exploring.go(&Move::Block, is_forward) } else { exploring.step(is_forward) }
    };
    match key.as_str() {
        "ArrowRight" | "ArrowDown" | "PageDown" => step(true),
        "ArrowLeft" | "ArrowUp" | "PageUp" => step(false),
        "o" | "O" => exploring.go(&Move::Over, !event.shift_key()),
        "u" | "U" => exploring.go(&Move::Out, !event.shift_key()),
        "n" | "N" => exploring.go(&Move::Lines(exploring.breakpoints.get_untracked()), !event.shift_key()),
        "b" | "B" => exploring.toggle_breakpoint_here(),
        "p" | "P" => exploring.toggle_playing(),
        "Home" => runs.go_to(0),
        "End" => runs.go_to(usize::MAX),
        "Escape" => state.stop(),
        "?" => state.dialog.set(Some(Dialog::Keys)),
        _ => return false,
    }
    true
}
