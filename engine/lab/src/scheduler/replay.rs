//! Doing a run again from its recorded replies, with no model.

use blockwise_repair::model::{Model, ModelError, ModelErrorKind, Progress, Prompt, Reply};
use blockwise_running::runner::Runner;

use super::{Frontend, Halt, Ledger, Scheduler, Store};
use crate::batch::{Batch, RunPosition};
use crate::batch_run::{BatchRun, ModelCall, Score};
use crate::dataset::Problem;
use crate::progress::BatchProgress;

/// A request that differs from the recorded one ends the new run as an endpoint failure. It is not timed.
pub async fn replay(run: &BatchRun, runner: &impl Runner) -> Result<BatchRun, Halt> {
    let batch = Batch {
        tasks: vec![run.score.task_id.clone()],
        arms: vec![run.setup.clone()],
        limits: run.limits,
        ..Batch::default()
    };
    let (recorded, position) = (Recorded(run), RunPosition { task: 0, arm: 0, ..run.score.position });
    let scheduler = Scheduler {
        batch: &batch,
        runner,
        models: &[NoReplies, NoReplies],
        store: &recorded,
        frontend: &recorded,
    };
    scheduler.run_one(position, &Ledger::new(&recorded, None, 1, BatchProgress::default())).await
}

struct NoReplies;

impl Model for NoReplies {
    async fn complete(&self, _: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        Err(ModelError::new(ModelErrorKind::Other, "This request has no recorded reply."))
    }
}

/// Gives one run's task and calls, and keeps and shows nothing.
struct Recorded<'a>(&'a BatchRun);

impl Store for Recorded<'_> {
    async fn load(&self, _: RunPosition) -> Result<(Problem, Vec<ModelCall>), Halt> {
        Ok((self.0.problem(), self.0.conversation.clone()))
    }

    fn redact(&self, text: &str) -> String {
        text.to_owned()
    }

    async fn keep_call(&self, _: RunPosition, _: usize, _: &ModelCall) -> Result<(), Halt> {
        Ok(())
    }

    async fn keep_run(&self, _: &BatchRun) -> Result<(), Halt> {
        Ok(())
    }
}

impl Frontend for Recorded<'_> {
    fn now(&self) -> f64 {
        0.0
    }

    fn is_paused(&self) -> bool {
        false
    }

    fn show_progress(&self, _: BatchProgress) {}

    fn show_score(&self, _: Score) {}
}
