//! Listening to the keyboard, and obeying it.

use blockwise_analysis::moves::Move;
use blockwise_models::clicker::{Clicker, Field, Reading};
use blockwise_models::keyboard::{self, Command, KeyPress, Situation, Stride};
use blockwise_sharing::bundle::View;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::state::conversations::Conversations;
use crate::state::cursor::Cursor;
use crate::state::lab::Lab;
use crate::state::layout::{Dialog, Layout, toggle_full_screen};
use crate::state::notes::Notes;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;

pub fn listen() {
    let lab = expect_context::<Lab>();
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let conversations = expect_context::<Conversations>();
    let notes = expect_context::<Notes>();
    let situation = move || {
        untrack(|| Situation {
            is_staged: layout.is_staged.get(),
            is_presenting: layout.is_presenting.get(),
            is_predicting: cursor.is_predicting.get(),
            is_blank: layout.is_blank.get(),
            is_busy: runs.is_running.get() || runs.comparing.is_busy() || conversations.is_running(),
            can_pin: notes.can_pin(),
        })
    };
    let obey = move |command| match command {
        Command::Run => runs.run(),
        Command::Stop if runs.is_running.get_untracked() => runs.stop(),
        Command::Stop if untrack(|| runs.comparing.is_busy()) => _ = runs.comparing.stop(),
        Command::Stop => conversations.stop(),
        Command::Undo | Command::Redo => workspace.step_through_history(command == Command::Redo),
        Command::Go { by, is_forward } => match by {
            Stride::Step => cursor.take_step(is_forward),
            Stride::Block => cursor.go(&Move::Block, is_forward),
            Stride::Over => cursor.go(&Move::Over, is_forward),
            Stride::Out => cursor.go(&Move::Out, is_forward),
            Stride::Breakpoint => cursor.go(&workspace.breakpoints.get_untracked().to_move(), is_forward),
        },
        Command::First => cursor.go_to(0),
        Command::Last => cursor.go_to(usize::MAX),
        Command::ToggleBreakpoint => {
            if let Some((run, step)) = untrack(|| cursor.position()) {
                workspace.toggle_breakpoint(run.recording.program().line(run.recording.span(step)));
            }
        }
        Command::TogglePlaying => cursor.toggle_playing(),
        Command::PinNote => layout.open_dialog(Dialog::Notes),
        Command::LookInside => {
            layout.bring_up(View::Line);
            cursor.hide_stages();
        }
        Command::ListKeys => layout.open_dialog(Dialog::Keys),
        Command::SetBlank(is_blank) => layout.is_blank.set(is_blank),
        Command::FullScreen => toggle_full_screen(),
        Command::Resize(by) => layout.resize(by),
        Command::StopPresenting => layout.stop_presenting(),
        Command::Choose(side) => layout.side.set(side),
    };
    let has_dialog = move || layout.dialog.read_untracked().is_some();
    let mut clicker = Clicker::default();
    let take_clicker_keys = move |event: &web_sys::Event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>().filter(|_| !has_dialog()) else { return };
        let (key, situation) = (event.key(), situation());
        let press =
            KeyPress { key: &key, control: event.ctrl_key() || event.meta_key(), ..KeyPress::default() };
        let field = field_of(event).filter(|_| situation.is_presenting && !press.control && !event.alt_key());
        let command = match clicker.read(&key, field, situation.is_blank, event.time_stamp()) {
            Reading::Usual => keyboard::ahead_of_editor(press, situation),
            Reading::Blank => Some(Command::SetBlank(true)),
            Reading::TypeFirst(first) => {
                obey(Command::SetBlank(false));
                return type_text(&first);
            }
        };
        if let Some(command) = command {
            obey(command);
            event.prevent_default();
            event.stop_propagation();
        }
    };
    let capturing = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "keydown", capturing, take_clicker_keys).forget();
    window_event_listener(ev::keydown, move |event| {
        if !has_dialog()
            && !lab.is_open.get_untracked()
            && !is_menu_open()
            && let Some(command) = keyboard::command(key_press(&event, &event.key()), situation())
        {
            obey(command);
            event.prevent_default();
        }
    });
}

const FIELDS: &str = "select, textarea, input:not([type=range]), .cm-content";

fn field_of(event: &KeyboardEvent) -> Option<Field> {
    let field = event.target()?.dyn_into::<web_sys::Element>().ok()?.closest(FIELDS).ok()??;
    Some(if field.matches(".asking input") == Ok(true) { Field::Guess } else { Field::Other })
}

/// As if by the keyboard, into whatever has it.
fn type_text(text: &str) {
    let document = document().unchecked_into::<web_sys::HtmlDocument>();
    _ = document.exec_command_with_show_ui_and_value("insertText", false, text);
}

fn is_menu_open() -> bool {
    matches!(document().query_selector(":popover-open"), Ok(Some(_)))
}

fn key_press<'a>(event: &KeyboardEvent, key: &'a str) -> KeyPress<'a> {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let is_on =
        |selector| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    // An empty guess has no use for these keys, and a clicker sends them.
    let is_idle = is_on(".asking input:placeholder-shown")
        && ((key == " " && !is_on(".chosen")) || key == "Escape" || key.starts_with("Arrow"));
    KeyPress {
        key,
        shift: event.shift_key(),
        control: event.ctrl_key() || event.meta_key(),
        alt: event.alt_key(),
        is_handled: event.default_prevented(),
        is_typing: is_on(FIELDS) && !is_idle,
        has_own_undo: is_on(".cm-content, input:not([type=range], [type=checkbox]), textarea:not(.of-task)"),
        is_on_button: is_on("button, summary"),
        would_scroll: target.as_ref().is_some_and(|target| scrolls_by(target, key)),
    }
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
