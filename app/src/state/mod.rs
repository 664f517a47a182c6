//! The page's state, as signals, with the actions that change it. Nothing here draws.

pub mod address;
mod claim;
mod conversation;
pub mod database;
pub mod draft;
pub mod early;
pub mod endpoint_form;
pub mod exploring;
pub mod files;
mod indexing;
pub mod lab;
pub mod model;
pub mod notices;
pub mod offline;
pub mod opening;
mod pins;
pub mod predicting;
pub mod presenting;
pub mod questions;
pub mod repair;
mod running;
pub mod runs;
pub mod settings;
mod sharing;
pub mod shelf;
mod sign_in;
mod storage;
pub mod talk;
pub mod thread;
pub mod workspace;

use blockwise_sharing::replay::Turn;
use leptos::prelude::*;

use crate::engine::Python;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskTab {
    Tests,
    Input,
    Output,
    Files,
}

/// On a phone, one pane shows at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Task,
    Trace,
    Repair,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Model,
    SecondModel,
    Method,
    Share,
    Limits,
    Keys,
    Examples,
    Saved,
    Notes,
}

#[derive(Clone, Copy)]
pub struct State {
    pub notices: notices::Notices,
    pub settings: settings::Settings,
    pub workspace: workspace::Workspace,
    pub shelf: shelf::Shelf,
    pub offline: offline::Offline,
    pub python: Python,
    pub runs: runs::Runs,
    pub repair: thread::Thread,
    pub talk: thread::Thread,
    /// Which of those two was started last, and so stands lower in the pane.
    pub is_talk_latest: RwSignal<bool>,
    /// An example's conversation, which waits for the user to ask for it.
    pub offered: RwSignal<Vec<Turn>>,
    pub applied: RwSignal<Option<repair::Applied>>,
    pub model: model::ChosenModel,
    pub exploring: exploring::Exploring,
    pub presenting: presenting::Presenting,
    pub lab: lab::Lab,
    pub pins: pins::Pins,
    pub task_tab: RwSignal<TaskTab>,
    pub pane: RwSignal<Pane>,
    pub dialog: RwSignal<Option<Dialog>>,
}

impl State {
    pub fn start(draft: draft::Draft, shelf: shelf::Shelf, notices: notices::Notices) -> Self {
        let settings = settings::Settings::load(notices);
        let workspace = workspace::Workspace::new(draft, shelf, notices);
        let runs = runs::Runs::new(workspace.task);
        let [repair, talk] = [false, true].map(thread::Thread::new);
        let python = Python::new(Signal::derive(move || settings.saved.read().limits));
        let state = Self {
            notices,
            settings,
            workspace,
            shelf,
            offline: offline::Offline::new(runs.is_running.into(), notices),
            python,
            runs,
            repair,
            talk,
            is_talk_latest: RwSignal::new(false),
            offered: RwSignal::default(),
            applied: RwSignal::new(None),
            model: model::ChosenModel::new(settings, [repair, talk]),
            exploring: exploring::Exploring::new(runs, workspace.task),
            presenting: presenting::Presenting::new(),
            lab: lab::Lab::new(settings, notices),
            pins: pins::of(runs, workspace.notes),
            task_tab: RwSignal::new(TaskTab::Tests),
            pane: RwSignal::new(Pane::Task),
            dialog: RwSignal::new(None),
        };
        indexing::keep_ahead(runs);
        state.follow_repair();
        state.follow_side();
        state.finish_sign_in();
        if !state.follow_address() {
            state.run();
        }
        state.lab.restore();
        window_event_listener(leptos::ev::hashchange, move |_| {
            notices.clear_told();
            state.follow_address();
        });
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if shelf.is_behind() {
                event.prevent_default();
            }
        });
        state
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn stop(self) {
        if self.runs.is_running.get_untracked() {
            return self.stop_running();
        }
        self.repair.stop();
        self.talk.stop();
    }
}
