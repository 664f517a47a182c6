//! The seam between the methods and whatever runs Python.

mod event;
mod grader;
mod job;
mod report;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
pub use event::TestEvent;
pub use grader::{Grader, Grading, STOPPED};
pub use job::{Entry, Job, SessionRun, Work};
pub use report::{OrderEffect, Report};
use serde::{Deserialize, Serialize};

use crate::errand::{Call, Errand, Evaluation};
use crate::parser::{ParseRequest, Parser};
use crate::suite::Suite;

/// How much a run logs, besides its output and its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tracing {
    On,
    /// Only [`TestEvent`]s: each test's result, and which lines ran.
    Tally,
    Off,
}

/// Why a run was ended from outside the interpreter, so that its log has no ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Abort {
    Time,
    Memory,
    Stack,
    Crash,
    Stop,
}

/// The engine could not be started. A program's own failure is never one of these.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(pub String);

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Runner: Parser {
    /// What can be said of a task's tests without running anything.
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError>;

    fn limits(&self) -> Limits;

    /// Runs in a clean interpreter.
    async fn execute(&self, job: Job, tracing: Tracing) -> Result<Recording, EngineError>;

    /// `suite` is from the task's [`Report`].
    async fn record(&self, task: &Task, suite: &Suite, entry: Entry) -> Result<Recording, EngineError> {
        self.execute(Job::of_entry(task, suite, entry, self.limits()), Tracing::On).await
    }

    /// What a call comes to in the task's code, and the run that showed it.
    async fn evaluate(
        &self,
        task: &Task,
        call: &Call,
        limits: Limits,
    ) -> Result<(Evaluation, Recording), EngineError> {
        let job = Job::new(&task.with_tests(""), Work::Errand(Errand::Evaluate(call.clone())), limits);
        let recording = self.execute(job, Tracing::On).await?;
        Ok((Evaluation::of(&recording), recording))
    }

    /// Whether importing a module beside the task's files needs something that the playground lacks.
    async fn lacks_module(&self, task: &Task, module: &str) -> Result<bool, EngineError> {
        let import = Work::Errand(Errand::Import(module.to_owned()));
        let job = Job::new(&task.with_code("").with_tests(""), import, self.limits());
        let recording = self.execute(job, Tracing::On).await?;
        Ok(matches!(recording.ending(), Ending::Raised(error) if error.unavailable.is_some()))
    }
}

/// A message to the engine's process or worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Answered by a JSON [`Suite`].
    Discover(Task),
    /// Answered by a [`blockwise_recording::log`].
    Run(Job, Tracing),
    /// Answered as [`ParseRequest::answer`] does.
    Parse(ParseRequest),
}

impl Request {
    pub fn uses_pytest(&self) -> bool {
        matches!(self, Self::Run(job, _) if job.uses_pytest())
    }
}
