//! The page's state, as signals, with the actions that change it. Nothing here draws.

pub mod exploring;
pub mod files;
mod indexing;
pub mod model;
pub mod notices;
pub mod questions;
pub mod repair;
pub mod runs;
pub mod settings;
mod storage;
pub mod talk;
pub mod thread;
pub mod workspace;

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
    Method,
    Share,
    Limits,
    Keys,
}

#[derive(Clone, Copy)]
pub struct State {
    pub notices: notices::Notices,
    pub settings: settings::Settings,
    pub workspace: workspace::Workspace,
    pub python: Python,
    pub runs: runs::Runs,
    pub repair: thread::Thread,
    pub talk: thread::Thread,
    /// Which of those two was started last, and so stands lower in the pane.
    pub is_talk_latest: RwSignal<bool>,
    pub applied: RwSignal<Option<repair::Applied>>,
    pub model: model::ChosenModel,
    pub exploring: exploring::Exploring,
    pub task_tab: RwSignal<TaskTab>,
    pub pane: RwSignal<Pane>,
    pub dialog: RwSignal<Option<Dialog>>,
}

impl State {
    pub fn start() -> Self {
        let notices = notices::Notices::default();
        let settings = settings::Settings::load(notices);
        let workspace = workspace::Workspace::load(notices);
        let runs = runs::Runs::new(workspace.task);
        let (repair, talk) = Default::default();
        let state = Self {
            notices,
            settings,
            workspace,
            python: Python::new(Signal::derive(move || settings.saved.read().limits)),
            runs,
            repair,
            talk,
            is_talk_latest: RwSignal::new(false),
            applied: RwSignal::new(None),
            model: model::ChosenModel::new(settings, [repair, talk]),
            exploring: exploring::Exploring::new(runs, workspace.task),
            task_tab: RwSignal::new(TaskTab::Tests),
            pane: RwSignal::new(Pane::Task),
            dialog: RwSignal::new(None),
        };
        indexing::keep_ahead(runs);
        state.run();
        window_event_listener(leptos::ev::hashchange, move |_| {
            if workspace.follow_address() {
                state.start_afresh();
            }
        });
        state
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// For when the task has been replaced by another.
    pub fn start_afresh(self) {
        self.repair.clear();
        self.talk.clear();
        self.exploring.breakpoints.set(Default::default());
        self.runs.shown.set(None);
        self.task_tab.set(TaskTab::Tests);
        self.run();
    }

    pub fn stop(self) {
        if self.runs.is_running.get_untracked() {
            return self.stop_running();
        }
        self.repair.stop();
        self.talk.stop();
    }
}
