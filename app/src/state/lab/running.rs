//! The page's side of the scheduler: starting and pausing it, and its clock and display.

use std::cell::Cell;
use std::sync::Arc;

use blockwise_lab::batch::Batch;
use blockwise_lab::batch_run::Score;
use blockwise_lab::progress::{BatchProgress, Phase};
use blockwise_lab::scheduler::{self, Frontend, Halt, Scheduler, Stop};
use blockwise_repair::model::{ModelError, ModelErrorKind};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::store::{self, BatchStore};
use super::{Lab, StoredBatch};
use crate::state::any_model::AnyModel;
use crate::state::tab_lock::TabLock;

const RETRY_MS: u32 = 5000;

struct Page<'a> {
    lab: Lab,
    batch: &'a Batch,
    drawn_at: Cell<f64>,
}

impl Frontend for Page<'_> {
    fn now(&self) -> f64 {
        js_sys::Date::now() / 1000.0
    }

    fn is_paused(&self) -> bool {
        *self.lab.phase.read_untracked() == Phase::Pausing || self.lab.may_not_send(self.batch)
    }

    fn show_progress(&self, progress: BatchProgress) {
        self.lab.progress.set(progress);
    }

    fn show_score(&self, score: Score) {
        let scores = self.lab.scores;
        scores.write_untracked().insert(score.position, score);
        // Drawing the results reads every score, so it is done the less often the more there are.
        if self.now() - self.drawn_at.get() >= scores.read_untracked().len() as f64 / 1000.0 - 0.02 {
            self.drawn_at.set(self.now());
            scores.notify();
        }
    }
}

impl Lab {
    pub fn pause(self) {
        self.phase.update(Phase::pause);
    }

    /// Pauses at once. Every finished call has been stored, and is not made again.
    pub fn cancel_calls(self) {
        self.job.stop();
    }

    /// Runs what is left, and again what the endpoint failed.
    pub fn resume(self) {
        let Some(stored) = self.open_batch.get_untracked() else { return };
        self.phase.set(Phase::Running);
        spawn_local(async move {
            let work = self.job.start(self.work_through(&stored));
            let phase = work.await.unwrap_or(Err(Halt::Paused)).map_or_else(Phase::Halted, Phase::from);
            self.scores.notify();
            self.phase.set(phase);
            let is_waiting = || self.phase.read_untracked().waits_for_endpoint();
            while is_waiting() {
                TimeoutFuture::new(RETRY_MS).await;
                if is_waiting() && self.busy_with.get_untracked().is_none() {
                    self.resume();
                }
            }
        });
    }

    pub fn set_budget(self, token_budget: Option<usize>) {
        let Some(old) = self.open_batch.get_untracked() else { return };
        let new =
            Arc::new(StoredBatch { id: old.id.clone(), batch: Batch { token_budget, ..old.batch.clone() } });
        self.open_batch.set(Some(Arc::clone(&new)));
        self.attend("Storing the budget", async move { store::describe(&new).await });
    }

    async fn work_through(self, StoredBatch { id, batch }: &StoredBatch) -> Result<Stop, Halt> {
        let clients = self.clients(batch)?;
        let _lock =
            TabLock::on(id).await.ok_or(Halt::Store("another tab is running this batch".to_owned()))?;
        // Another tab may have got further with it meanwhile.
        let scores = store::scores(id).await?;
        let queue = scheduler::queue(batch.positions(), |position| scores.get(&position));
        let earlier = BatchProgress::of(scores.values());
        self.scores.set(scores);
        let scheduler = Scheduler {
            batch,
            runner: &self.python,
            models: &clients,
            store: &BatchStore { id, settings: self.settings },
            frontend: &Page { lab: self, batch, drawn_at: Cell::new(0.0) },
        };
        Ok(scheduler.run(&queue, earlier).await)
    }

    fn may_not_send(self, batch: &Batch) -> bool {
        self.settings.preferences.read_untracked().is_paste()
            && batch.arms.iter().any(|arm| arm.model.is_some())
    }

    fn clients(self, batch: &Batch) -> Result<[AnyModel; 2], Halt> {
        // The endpoint that was set before copy and paste was chosen is still stored.
        if self.may_not_send(batch) {
            let message = "The model is set to copy and paste, so nothing is sent. Choose this batch's endpoint under Model, and resume.";
            return Err(Halt::Endpoint(ModelError::new(ModelErrorKind::UnknownModel, message)));
        }
        let endpoints = [self.settings.endpoint(), self.settings.second.get_untracked()];
        let models = endpoints.each_ref().map(|endpoint| endpoint.is_set().then_some(&*endpoint.model));
        batch.check_models(models).map_err(Halt::Endpoint)?;
        Ok(endpoints.map(|endpoint| AnyModel::new(endpoint, self.settings)))
    }
}
