//! The seam between the methods and whatever runs Python.

use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::recording::Recording;
use crate::suite::{Suite, TestResult};
use crate::task::Task;

/// What to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// The code, then the tests as one script.
    Script,
    /// As `Script`, but input that runs out ends the run with `Ending::NeedsInput`, not `EOFError`.
    Interactive,
    /// This one of the suite's tests, alone.
    Test(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub entry: Entry,
    pub limits: Limits,
}

/// The engine could not be started. A program's own failure is never one of these.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(pub String);

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Runner {
    /// Finds the tests without running anything.
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError>;

    /// Runs in a clean interpreter.
    async fn run(&self, task: &Task, entry: Entry) -> Result<Recording, EngineError>;
}

/// A task's tests with their results. A task with no tests has one result: its run as a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub suite: Suite,
    pub results: Vec<TestResult>,
}

impl Report {
    pub async fn of(runner: &impl Runner, task: &Task) -> Result<Self, EngineError> {
        let mut report = Self { suite: runner.discover(task).await?, results: Vec::new() };
        for index in 0..report.suite.tests.len().max(1) {
            let recording = runner.run(task, report.entry(index)).await?;
            report.results.push(TestResult::judge(task, report.suite.tests.get(index), &recording));
        }
        Ok(report)
    }

    pub fn entry(&self, index: usize) -> Entry {
        if self.suite.tests.is_empty() { Entry::Script } else { Entry::Test(index) }
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.suite.tests.get(index).is_some_and(|test| test.hidden)
    }

    pub fn visible_failures(&self) -> Vec<usize> {
        (0..self.results.len())
            .filter(|&index| !self.results[index].is_ok() && !self.is_hidden(index))
            .collect()
    }

    /// How many of the hidden, or of the visible, tests pass, and of how many.
    pub fn score(&self, hidden: bool) -> (usize, usize) {
        let chosen = self.results.iter().enumerate().filter(|(index, _)| self.is_hidden(*index) == hidden);
        chosen.fold((0, 0), |(passed, all), (_, result)| (passed + usize::from(result.is_ok()), all + 1))
    }
}

/// A message to the engine's process or worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Answered by a JSON [`Suite`].
    Discover(Task),
    /// Answered by a [`crate::log`].
    Run(Job),
}
