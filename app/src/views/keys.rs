//! The keyboard.

use blockwise_analysis::moves::Move;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::state::{Dialog, State};

pub const KEYS: [(&str, &str); 14] = [
    ("Ctrl/Cmd + Enter", "Run"),
    ("→  ↓  Page Down", "Next step"),
    ("←  ↑  Page Up", "Previous step"),
    ("Shift + arrow", "Next or previous block"),
    ("O", "Step over; with Shift, backwards"),
    ("U", "Step out; with Shift, backwards"),
    ("N", "Next breakpoint; with Shift, previous"),
    ("B", "Set or clear a breakpoint on this line"),
    ("P", "Play or pause"),
    ("M", "Pin a note to this step"),
    ("Home  End", "First or last step"),
    ("Esc", "Stop a run, or the model"),
    ("Esc, then Tab", "Leave an editor"),
    ("?", "This list"),
];

pub const PRESENTING_KEYS: [(&str, &str); 6] = [
    ("Space  Page Down", "Next step, or reveal; the page keys work in an editor too"),
    ("1 to 9, 0", "Choose the view"),
    ("+  -", "Larger or smaller type"),
    ("B  .", "Blank the screen"),
    ("F5", "Full screen"),
    ("Esc", "Leave the presentation"),
];

pub fn listen(state: State) {
    // Ahead of the editor, which would take a clicker's keys for its own.
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let take_page_keys = move |event: &web_sys::Event| {
        let key = event
            .dyn_ref::<KeyboardEvent>()
            .filter(|own| !own.ctrl_key() && !own.meta_key())
            .map(KeyboardEvent::key);
        let is_ours = untrack(|| state.presenting.is_staged() && state.dialog.read().is_none());
        if let Some(key) = key.filter(|key| is_ours && key.starts_with("Page")) {
            on_stage(state, &key, false, false);
            event.prevent_default();
            event.stop_propagation();
        }
    };
    EventListener::new_with_options(&window(), "keydown", options, take_page_keys).forget();
    window_event_listener(ev::keydown, move |event| {
        if state.dialog.get_untracked().is_none()
            && !state.lab.is_open.get_untracked()
            && !is_menu_open()
            && act(state, &event)
        {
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
    let is_on = |selector| target.as_ref().is_some_and(|own| matches!(own.closest(selector), Ok(Some(_))));
    let is_typing = is_on("select, textarea, input:not([type=range]), .cm-content");
    // An empty guess has no use for these keys, and a clicker sends them.
    let is_idle = is_on(".asking input:placeholder-shown")
        && (key == " " || key == "Escape" || key.starts_with("Arrow"));
    let is_typing = is_typing && !is_idle;
    if event.default_prevented() {
        return false;
    }
    if untrack(|| state.presenting.is_staged()) && on_stage(state, &key, is_typing, is_on("button, summary"))
    {
        return true;
    }
    if is_typing || target.is_some_and(|own| scrolls_by(&own, &key)) {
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
        "m" | "M" if untrack(|| state.can_pin()) => state.dialog.set(Some(Dialog::Notes)),
        "Home" => runs.go_to(0),
        "End" => runs.go_to(usize::MAX),
        "Escape" => state.stop(),
        "?" => state.dialog.set(Some(Dialog::Keys)),
        _ => return false,
    }
    true
}

/// A clicker sends the page keys, F5, Esc, and B or a full stop.
fn on_stage(state: State, key: &str, is_typing: bool, is_on_button: bool) -> bool {
    let (presenting, is_presenting) = (state.presenting, state.presenting.is_on.get_untracked());
    let is_busy =
        untrack(|| state.runs.is_running.get() || state.repair.is_running() || state.talk.is_running());
    match key {
        "Shift" => return false,
        _ if presenting.is_blank.get_untracked() => presenting.is_blank.set(false),
        "PageDown" | "PageUp" => state.exploring.step(key == "PageDown"),
        "F5" if is_presenting => presenting.toggle_full_screen(),
        _ if is_typing => return false,
        " " if !is_on_button => state.exploring.step(true),
        "b" | "B" | "." if is_presenting => presenting.is_blank.set(true),
        "+" | "=" | "-" if is_presenting => presenting.resize(if key == "-" { -1 } else { 1 }),
        "Escape" if is_presenting && !is_busy => state.stop_presenting(),
        _ => {
            let place = key.parse::<usize>().ok().map(|digit| (digit + 9) % 10);
            let Some((side, _)) = place.and_then(|place| untrack(|| state.sides()).get(place)) else {
                return false;
            };
            presenting.side.set(*side);
        }
    }
    true
}

/// Text that has the keyboard, and has more than it shows, keeps the arrows that would scroll it.
fn scrolls_by(target: &web_sys::Element, key: &str) -> bool {
    let is = |selector| target.matches(selector) == Ok(true);
    match key {
        "ArrowUp" | "ArrowDown" => is("pre, p, .scrolls") && target.scroll_height() > target.client_height(),
        "ArrowLeft" | "ArrowRight" => is("pre, .diff") && target.scroll_width() > target.client_width(),
        _ => false,
    }
}
