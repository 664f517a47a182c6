//! The Lab: the open batch and its scores. Its tasks, prompts and replies stay in the store until asked for.

mod exports;
pub mod form;
mod imports;
mod running;
mod store;

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_lab::batch::{Batch, RunPosition};
use blockwise_lab::batch_run::{BatchRun, Score};
use blockwise_lab::dataset::Problem;
use blockwise_lab::progress::{BatchProgress, Phase};
use blockwise_project::limits::Limits;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::classroom::Classroom;
use super::database::StoreError;
use super::notices::Notices;
use super::opening::Opener;
use super::settings::Settings;
use super::tab_lock::TabLock;
use super::{fresh, storage};
use crate::engine::Python;
use crate::extras;
use crate::state::job::Job;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredBatch {
    /// It begins with the time, so ids sort by age.
    pub id: String,
    pub batch: Batch,
}

/// What a reload goes back to.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TabState {
    is_open: bool,
    batch: Option<String>,
    is_running: bool,
    tab: Option<form::Tab>,
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub is_open: RwSignal<bool>,
    pub form: form::Form,
    pub classroom: Classroom,
    /// The newest first.
    pub batches: RwSignal<Vec<Arc<StoredBatch>>>,
    pub open_batch: RwSignal<Option<Arc<StoredBatch>>>,
    pub phase: RwSignal<Phase>,
    pub progress: RwSignal<BatchProgress>,
    /// What else is being done, such as reading a file.
    pub busy_with: RwSignal<Option<&'static str>>,
    /// Its readers are woken now and then, and not by every run.
    pub scores: RwSignal<BTreeMap<RunPosition, Score>>,
    /// Abandons the calls under way.
    job: Job,
    /// A worker of its own, so that the playground neither waits for a batch nor stops one.
    python: Python,
    settings: Settings,
    notices: Notices,
}

impl Lab {
    pub fn new(settings: Settings, notices: Notices) -> Self {
        let open_batch = RwSignal::new(None::<Arc<StoredBatch>>);
        let limits =
            move || open_batch.read().as_ref().map_or_else(Limits::default, |stored| stored.batch.limits);
        Self {
            is_open: RwSignal::new(false),
            form: form::Form::new(notices),
            classroom: Classroom::new(settings, notices),
            job: Job::default(),
            batches: RwSignal::default(),
            open_batch,
            phase: RwSignal::new(Phase::Idle),
            progress: RwSignal::default(),
            busy_with: RwSignal::new(None),
            scores: RwSignal::default(),
            python: Python::new(Signal::derive(limits)),
            settings,
            notices,
        }
    }

    /// Goes on with what this tab was doing before a reload.
    pub(super) fn restore(self) {
        let TabState { is_open, batch, is_running, tab } =
            storage::LAB.load(self.notices).unwrap_or_default();
        self.form.tab.set(tab.unwrap_or(form::Tab::Race));
        self.is_open.set(is_open);
        let tab_state = move || TabState {
            is_open: self.is_open.get(),
            batch: self.open_batch.read().as_ref().map(|stored| stored.id.clone()),
            is_running: self.phase.read().goes_on(),
            tab: Some(self.form.tab.get()),
        };
        let keep_tab_state =
            move || Effect::watch(tab_state, |tab, _, _| _ = storage::LAB.replace(tab), true);
        let Some(id) = batch else {
            keep_tab_state();
            return;
        };
        let owner = Owner::current().unwrap_or_default();
        spawn_local(async move {
            match extras::load().await {
                Ok(extras) => (extras.reopen_batch)(self, id, is_running).await,
                Err(why) => self.notices.problem(why),
            }
            owner.with(keep_tab_state);
        });
    }

    pub async fn reopen(self, id: String, is_running: bool) {
        let batches = store::batches().await.unwrap_or_default();
        if let Some(stored) = batches.into_iter().find(|stored| stored.id == id)
            && self.load(stored).await.is_ok()
            && is_running
            // Else a duplicated tab would pay for every call again.
            && TabLock::is_available()
        {
            self.resume();
        }
    }

    pub fn is_busy(self) -> bool {
        self.phase.read().is_busy() || self.busy_with.read().is_some()
    }

    pub fn list(self) {
        spawn_local(async move { self.batches.set(store::batches().await.unwrap_or_default()) });
    }

    pub fn show(self, stored: Arc<StoredBatch>) {
        self.attend("Opening the batch", async move { self.load(stored).await });
    }

    pub fn delete(self, id: String) {
        self.attend("Deleting the batch", async move {
            let Some(_lock) = TabLock::on(&id).await else {
                self.notices.problem("Another tab is running that batch, so it was not deleted.");
                return Ok(());
            };
            store::delete(&id).await?;
            if self.open_batch.read_untracked().as_ref().is_some_and(|stored| stored.id == id) {
                self.phase.set(Phase::Idle);
                self.open_batch.set(None);
            }
            Ok(())
        });
    }

    pub fn start(self, batch: Batch, problems: Vec<Problem>) {
        self.attend("Storing the tasks", async move {
            let stored = StoredBatch { id: fresh::id(), batch };
            store::create(&stored, &problems).await?;
            self.load(Arc::new(stored)).await?;
            self.resume();
            Ok(())
        });
    }

    pub async fn batch_run(self, position: RunPosition) -> Result<BatchRun, StoreError> {
        let id = self.open_batch.get_untracked().ok_or(StoreError::Gone)?.id.clone();
        store::runs(&id, &[position]).await?.pop().ok_or(StoreError::Gone)
    }

    async fn load(self, stored: Arc<StoredBatch>) -> Result<(), StoreError> {
        let scores = store::scores(&stored.id).await?;
        self.progress.set(BatchProgress::of(scores.values()));
        self.scores.set(scores);
        self.phase.set(Phase::Idle);
        self.open_batch.set(Some(stored));
        Ok(())
    }

    fn attend(self, activity: &'static str, work: impl Future<Output = Result<(), StoreError>> + 'static) {
        self.busy_with.set(Some(activity));
        spawn_local(async move {
            if let Err(error) = work.await {
                self.notices.problem(format!("{activity} failed: {error}."));
            }
            self.busy_with.set(None);
            self.list();
        });
    }

    pub fn open_batch_run(self, position: RunPosition, opener: Opener) {
        spawn_local(async move {
            match self.batch_run(position).await {
                Ok(run) => {
                    let verdict = match &run.failure {
                        None => "It passed every test.".to_owned(),
                        Some(why) if run.score.not_run.is_some() => format!("It was not run. {why}"),
                        Some(why) => format!("Graded on all tests, it failed: {why}"),
                    };
                    opener.open_bundle(
                        &run.bundle(),
                        &format!("From the Lab: {}, by {}. {verdict}", run.score.task_id, run.score.arm),
                    );
                }
                Err(error) => self.notices.problem(format!("That run could not be opened: {error}.")),
            }
        });
    }
}
