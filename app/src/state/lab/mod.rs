//! The Lab: the batch on show and its scores. Its tasks, prompts and replies stay in the store until asked for.

mod exports;
pub mod form;
mod imports;
pub mod running;
mod store;

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_lab::batch::{Batch, Key};
use blockwise_lab::dataset::Problem;
use blockwise_lab::trial::{Score, Trial};
use blockwise_project::limits::Limits;
use leptos::prelude::*;
use leptos::task::spawn_local;
use running::{Pace, Phase};
use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::database::StoreError;
use super::notices::Notices;
use super::settings::Settings;
use super::{State, shelf, storage};
use crate::engine::Python;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// It begins with the time, so ids sort by age.
    pub id: String,
    pub batch: Batch,
}

/// What a reload goes back to.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Session {
    is_open: bool,
    batch: Option<String>,
    is_running: bool,
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub is_open: RwSignal<bool>,
    pub form: form::Form,
    /// The newest first.
    pub batches: RwSignal<Vec<Arc<Stored>>>,
    pub shown: RwSignal<Option<Arc<Stored>>>,
    pub phase: RwSignal<Phase>,
    pub pace: RwSignal<Pace>,
    /// What else is being done, such as reading a file.
    pub chore: RwSignal<Option<&'static str>>,
    /// Its readers are woken now and then, and not by every run.
    pub scores: RwSignal<BTreeMap<Key, Score>>,
    /// A worker of its own, so that the playground neither waits for a batch nor stops one.
    python: Python,
    settings: Settings,
    notices: Notices,
}

impl Lab {
    pub fn new(settings: Settings, notices: Notices) -> Self {
        let shown = RwSignal::new(None::<Arc<Stored>>);
        let limits = move || shown.read().as_ref().map_or_else(Limits::default, |own| own.batch.limits);
        Self {
            is_open: RwSignal::new(false),
            form: form::Form::new(),
            batches: RwSignal::default(),
            shown,
            phase: RwSignal::new(Phase::Idle),
            pace: RwSignal::default(),
            chore: RwSignal::new(None),
            scores: RwSignal::default(),
            python: Python::new(Signal::derive(limits)),
            settings,
            notices,
        }
    }

    /// Goes on with what this tab was doing before a reload.
    pub(super) fn restore(self) {
        let Session { is_open, batch, is_running } = storage::LAB.load(self.notices).unwrap_or_default();
        self.is_open.set(is_open);
        let session = move || Session {
            is_open: self.is_open.get(),
            batch: self.shown.read().as_ref().map(|own| own.id.clone()),
            is_running: self.phase.read().goes_on(),
        };
        let keep_session =
            move || Effect::watch(session, |session, _, _| _ = storage::LAB.replace(session), true);
        let Some(id) = batch else {
            keep_session();
            return;
        };
        let owner = Owner::current().unwrap_or_default();
        spawn_local(async move {
            let batches = store::batches().await.unwrap_or_default();
            if let Some(stored) = batches.into_iter().find(|own| own.id == id)
                && self.load(stored).await.is_ok()
                && is_running
            {
                self.resume();
            }
            owner.with(keep_session);
        });
    }

    pub fn is_busy(self) -> bool {
        matches!(*self.phase.read(), Phase::Running | Phase::Pausing) || self.chore.read().is_some()
    }

    pub fn list(self) {
        spawn_local(async move { self.batches.set(store::batches().await.unwrap_or_default()) });
    }

    pub fn show(self, stored: Arc<Stored>) {
        self.attend("Opening the batch", async move { self.load(stored).await });
    }

    pub fn delete(self, id: String) {
        self.attend("Deleting the batch", async move {
            let Some(_claim) = Claim::on(&id).await else {
                self.notices.problem("Another tab is running that batch, so it was not deleted.");
                return Ok(());
            };
            store::delete(&id).await?;
            if self.shown.read_untracked().as_ref().is_some_and(|own| own.id == id) {
                self.phase.set(Phase::Idle);
                self.shown.set(None);
            }
            Ok(())
        });
    }

    pub fn start(self, batch: Batch, problems: Vec<Problem>) {
        self.attend("Storing the tasks", async move {
            let stored = Stored { id: shelf::new_id(), batch };
            store::create(&stored, &problems).await?;
            self.load(Arc::new(stored)).await?;
            self.resume();
            Ok(())
        });
    }

    pub async fn trial(self, key: Key) -> Result<Trial, StoreError> {
        let id = self.shown.get_untracked().ok_or(StoreError::Gone)?.id.clone();
        store::trials(&id, &[key]).await?.pop().ok_or(StoreError::Gone)
    }

    async fn load(self, stored: Arc<Stored>) -> Result<(), StoreError> {
        let scores = store::scores(&stored.id).await?;
        self.pace.set(Pace::of(&scores));
        self.scores.set(scores);
        self.phase.set(Phase::Idle);
        self.shown.set(Some(stored));
        Ok(())
    }

    fn attend(self, chore: &'static str, work: impl Future<Output = Result<(), StoreError>> + 'static) {
        self.chore.set(Some(chore));
        spawn_local(async move {
            if let Err(error) = work.await {
                self.notices.problem(format!("{chore} failed: {error}."));
            }
            self.chore.set(None);
            self.list();
        });
    }
}

impl State {
    pub fn open_trial(self, key: Key) {
        spawn_local(async move {
            match self.lab.trial(key).await {
                Ok(trial) => {
                    let verdict = trial.failure.as_ref().map_or("It passed every test.".to_owned(), |why| {
                        format!("Graded on all tests, it failed: {why}")
                    });
                    self.open_bundle(
                        &trial.bundle(),
                        &format!("From the Lab: {}, by {}. {verdict}", trial.score.task_id, trial.score.arm),
                    );
                }
                Err(error) => self.notices.problem(format!("That run could not be opened: {error}.")),
            }
        });
    }
}
