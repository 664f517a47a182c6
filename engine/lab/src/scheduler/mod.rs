//! Working through a batch until it is done, paused or halted, in the page and on the command line.

mod ledger;
mod one_run;
mod replay;
mod resuming_model;

use blockwise_repair::model::{Model, ModelError};
use blockwise_running::runner::{EngineError, Runner};
use futures::StreamExt;
use ledger::Ledger;
pub use replay::replay;

use crate::batch::{Batch, RunPosition};
use crate::batch_run::{BatchRun, ModelCall, Score};
use crate::dataset::Problem;
use crate::progress::BatchProgress;

/// Why a run was left unfinished, and no other should start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Halt {
    #[error("Paused.")]
    Paused,
    #[error("The token budget is used up.")]
    OutOfTokens,
    #[error(transparent)]
    Endpoint(ModelError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("The results could not be kept: {0}.")]
    Store(String),
}

/// Where a batch's tasks come from, and where its calls and runs are kept.
#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Store {
    /// The run's task, and the calls that it finished when it was last begun.
    async fn load(&self, position: RunPosition) -> Result<(Problem, Vec<ModelCall>), Halt>;

    /// Takes any API key out of what an endpoint has said, before it is kept.
    fn redact(&self, text: &str) -> String;

    /// It stands in place of any that the run had at that number: see [`ModelCall::put_in`].
    async fn keep_call(&self, position: RunPosition, number: usize, call: &ModelCall) -> Result<(), Halt>;

    async fn keep_run(&self, run: &BatchRun) -> Result<(), Halt>;
}

/// The clock and the display of the page or the command.
pub trait Frontend {
    /// In seconds, from any start.
    fn now(&self) -> f64;

    /// Asked before each run, and before each call that would cost something.
    fn is_paused(&self) -> bool;

    fn show_progress(&self, progress: BatchProgress);

    /// Told of each run once it is kept.
    fn show_score(&self, score: Score);
}

pub struct Scheduler<'a, R, M, S, F> {
    pub batch: &'a Batch,
    pub runner: &'a R,
    /// The first endpoint and the second, as far as there are any.
    pub models: &'a [M],
    pub store: &'a S,
    pub frontend: &'a F,
}

/// How [`Scheduler::run`] ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// The first reason to stop. It may have come with the last run, so that none is left.
    pub halt: Option<Halt>,
    /// Those of the queue that were not begun, or were left part of the way.
    pub runs_left: usize,
}

/// Those of `positions` that are still to be run, in the order to run them.
pub fn queue<'a>(
    positions: impl IntoIterator<Item = RunPosition>,
    earlier_score: impl Fn(RunPosition) -> Option<&'a Score>,
) -> Vec<RunPosition> {
    let is_left = |&position: &RunPosition| !earlier_score(position).is_some_and(Score::is_finished);
    let mut queue: Vec<RunPosition> = positions.into_iter().filter(is_left).collect();
    // One that the endpoint fails every time must not hold up the rest.
    queue.sort_by_key(|&position| earlier_score(position).is_some());
    queue
}

impl<R: Runner, M: Model, S: Store, F: Frontend> Scheduler<'_, R, M, S, F> {
    /// `earlier` is how far the batch had got, and its tokens count against the budget. After a pause or
    /// a halt, the calls under way are still answered and kept, since they are paid for.
    pub async fn run(&self, queue: &[RunPosition], earlier: BatchProgress) -> Stop {
        let ledger = Ledger::new(self.frontend, self.batch.token_budget, queue.len(), earlier);
        let run_and_keep = async |position| {
            let run = self.run_one(position, &ledger).await?;
            self.store.keep_run(&run).await?;
            ledger.count(run.score);
            Ok(())
        };
        let attempt = async |position| run_and_keep(position).await.unwrap_or_else(|halt| ledger.halt(halt));
        let started = queue.iter().copied().take_while(|_| ledger.reason_to_stop().is_none());
        futures::stream::iter(started).for_each_concurrent(self.batch.jobs.max(1) as usize, &attempt).await;
        Stop { halt: ledger.reason_to_stop(), runs_left: ledger.runs_left() }
    }
}
