//! Signals around the plain models of `blockwise_models`, and the browser's effects. Nothing here draws.
//!
//! Each part holds the parts that it uses, so `provide` makes those first.

pub mod address;
mod any_model;
pub mod assistant;
pub mod chosen_model;
pub mod classroom;
pub mod comparison;
pub mod conversation;
pub mod conversations;
pub mod cost;
pub mod cursor;
pub mod database;
pub mod early;
pub mod editing;
pub mod endpoint_form;
pub mod files;
pub mod findings;
pub mod first_draft;
pub mod fresh;
mod indexing;
mod job;
pub mod keeping;
pub mod lab;
pub mod layout;
pub mod model_shelf;
pub mod notes;
pub mod notices;
mod observed;
pub mod offline;
pub mod opening;
pub mod picked;
pub mod playing;
pub mod runs;
pub mod saved;
pub mod settings;
pub mod sharing;
pub mod sign_in;
mod storage;
mod tab_lock;
pub mod values;
pub mod view_options;
pub mod workspace;

use blockwise_models::draft::Draft;
use gloo::events::EventListener;
use leptos::prelude::*;

use crate::engine::Python;
use crate::extras;

/// Puts each part in the context for the views, and opens what the address names or else runs the draft.
pub fn provide(draft: Draft, saved: saved::SavedWork, notices: notices::Notices) {
    provide_context(notices);
    provide_context(saved);
    let settings = provided(settings::Settings::load(notices));
    let workspace = provided(workspace::Workspace::new(draft, saved, notices));
    provide_context(model_shelf::ModelShelf::new(settings));
    sign_in::finish(settings, notices);
    let python = provided(Python::new(Signal::derive(move || settings.preferences.read().limits)));
    let cursor = provided(cursor::Cursor::new(workspace));
    let layout = provided(layout::Layout::new(cursor));
    let runs = provided(runs::Runs::new(python, workspace, cursor, layout, saved));
    let options = provided(view_options::ViewOptions::new(runs, cursor));
    let conversations =
        provided(conversations::Conversations::new(settings, workspace, runs, saved, notices));
    let lab = provided(lab::Lab::new(settings, notices));
    let opener = provided(opening::Opener {
        workspace,
        cursor,
        layout,
        runs,
        options,
        conversations,
        lab,
        saved,
        notices,
    });
    provide_context(offline::Offline::new(runs.is_running.into(), notices));
    provide_context(notes::Notes::new(workspace, cursor));
    provide_context(findings::Findings::new(workspace, cursor, runs));
    provide_context(editing::EditorHelp::new(python, workspace, cursor));
    provide_context(playing::Playing::new(workspace, cursor, runs));
    provide_context(cost::Costs::new(python, layout));
    provide_context(values::Values { python, cursor });
    provide_context(assistant::Assistant { settings, workspace, cursor, layout, runs, conversations });
    provide_context(sharing::Sharing {
        settings,
        workspace,
        cursor,
        layout,
        runs,
        conversations,
        saved,
        notices,
    });
    indexing::keep_ahead(runs, cursor);

    if !opener.follow_address() {
        runs.run();
    }
    lab.restore();
    for event in ["pointerdown", "keydown"] {
        EventListener::once(&window(), event, |_| extras::fetch_ahead()).forget();
    }
    window_event_listener(leptos::ev::hashchange, move |_| {
        notices.clear_told();
        opener.follow_address();
    });
    window_event_listener(leptos::ev::beforeunload, move |event| {
        if saved.is_behind() {
            event.prevent_default();
        }
    });
    // A phone may end a tab that is out of sight, and send it nothing more.
    for event in ["pagehide", "visibilitychange"] {
        window_event_listener_untyped(event, move |_| workspace.leave_unsaved());
    }
}

fn provided<Part: Copy + Send + Sync + 'static>(part: Part) -> Part {
    provide_context(part);
    part
}
