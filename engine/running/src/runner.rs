//! The seam between the methods and whatever runs Python.

use blockwise_project::limits::{Limit, Limits};
use blockwise_project::task::Task;
use blockwise_recording::ending::{Ending, PythonError};
use blockwise_recording::question::Question;
use blockwise_recording::{Decoder, Recording};
use serde::{Deserialize, Serialize};

use crate::errand::{Call, Errand, Evaluation};
use crate::footprint::Footprint;
use crate::parser::{ParseRequest, Parser};
use crate::suite::{Suite, TestResult};

/// What to run. Links hold it, so a variant is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// The entry point, then the appended tests as one script.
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
    /// With one, the run stops once it is answered, and logs nothing else.
    pub question: Option<Question>,
    /// With one, no test runs, whatever `entry` is.
    pub errand: Option<Errand>,
}

/// Whether probes are inserted. Without them a run logs only its output and ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tracing {
    On,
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

impl Job {
    pub fn new(task: &Task, entry: Entry, limits: Limits) -> Self {
        Self { task: task.clone(), entry, limits, question: None, errand: None }
    }

    fn for_errand(task: &Task, errand: Errand, limits: Limits) -> Self {
        Self { task: task.with_tests(""), entry: Entry::Script, limits, question: None, errand: Some(errand) }
    }

    /// The run must get as far as the one that is asked about did, whatever the limits are now.
    pub fn asking(self, question: Question, about: &Recording) -> Self {
        let limits = Limits { steps: self.limits.steps.max(about.steps().len() as u32), ..self.limits };
        Self { question: Some(question), limits, ..self }
    }

    /// The recording of this job's log. `abort` is why the log stops short, if it does.
    pub fn recording(&self, log: Decoder, abort: Option<(Abort, String)>) -> Recording {
        let cut_short = match abort.unwrap_or((Abort::Crash, "the run had no ending".to_owned())) {
            (Abort::Stop, _) => Ending::Stopped,
            (Abort::Time, _) => Ending::Limit(Limit::Seconds(self.limits.seconds)),
            (Abort::Memory, _) => Ending::Limit(Limit::Memory),
            (Abort::Stack, _) if log.is_compiling() => Ending::Limit(Limit::Nesting),
            (Abort::Stack, _) => Ending::Raised(PythonError::stack_overflow()),
            (Abort::Crash, reason) => Ending::Crashed(reason),
        };
        log.finish(cut_short)
    }
}

/// The engine could not be started. A program's own failure is never one of these.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(pub String);

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Runner: Parser {
    /// Finds the tests without running anything.
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError>;

    fn limits(&self) -> Limits;

    /// Runs in a clean interpreter.
    async fn execute(&self, job: Job, tracing: Tracing) -> Result<Recording, EngineError>;

    async fn run(&self, task: &Task, entry: Entry) -> Result<Recording, EngineError> {
        self.execute(Job::new(task, entry, self.limits()), Tracing::On).await
    }

    /// What a call comes to in the task's code, and the run that showed it.
    async fn evaluate(
        &self,
        task: &Task,
        call: &Call,
        limits: Limits,
    ) -> Result<(Evaluation, Recording), EngineError> {
        let job = Job::for_errand(task, Errand::Evaluate(call.clone()), limits);
        let recording = self.execute(job, Tracing::On).await?;
        Ok((Evaluation::of(&recording), recording))
    }

    /// Whether importing a module beside the task's files needs something that the playground lacks.
    async fn lacks_module(&self, task: &Task, module: &str) -> Result<bool, EngineError> {
        let job = Job::for_errand(&task.with_code(""), Errand::Import(module.to_owned()), self.limits());
        let recording = self.execute(job, Tracing::On).await?;
        Ok(matches!(recording.ending(), Ending::Raised(error) if error.unavailable.is_some()))
    }
}

/// A task's tests with their results. A task with no tests has one result: its run as a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub suite: Suite,
    pub results: Vec<TestResult>,
    pub footprints: Vec<Footprint>,
}

impl Report {
    pub async fn of(runner: &impl Runner, task: &Task) -> Result<Self, EngineError> {
        let mut report = Self { suite: runner.discover(task).await?, ..Self::default() };
        for index in 0..report.suite.tests.len().max(1) {
            let is_grading = report.is_hidden(index) && report.results.iter().all(TestResult::is_ok);
            let (result, recording) = report.try_test(runner, task, index, is_grading).await?;
            report.results.push(result);
            report.footprints.push(Footprint::of(&recording));
        }
        Ok(report)
    }

    /// The first test, hidden or not, that does not pass.
    pub async fn first_failure(runner: &impl Runner, task: &Task) -> Result<Option<TestResult>, EngineError> {
        let report = Self { suite: runner.discover(task).await?, ..Self::default() };
        for index in 0..report.suite.tests.len().max(1) {
            let (result, _) = report.try_test(runner, task, index, true).await?;
            if !result.is_ok() {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    /// A grade must not depend on how much can be recorded, so a run that outlasts its recording is
    /// graded unrecorded. Other runs are not, or every endless loop would cost the whole time limit.
    async fn try_test(
        &self,
        runner: &impl Runner,
        task: &Task,
        index: usize,
        is_grading: bool,
    ) -> Result<(TestResult, Recording), EngineError> {
        let job = Job::new(task, self.entry(index), runner.limits());
        let mut recording = runner.execute(job.clone(), Tracing::On).await?;
        let is_too_long = matches!(recording.ending(), Ending::Limit(Limit::Steps(_) | Limit::RecordingSize));
        if is_grading && is_too_long {
            recording = runner.execute(job, Tracing::Off).await?;
        }
        Ok((TestResult::judge(task, self.suite.tests.get(index), &recording), recording))
    }

    pub fn entry(&self, index: usize) -> Entry {
        if self.suite.tests.is_empty() { Entry::Script } else { Entry::Test(index) }
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.suite.tests.get(index).is_some_and(|test| test.hidden)
    }

    pub fn visible(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.results.len()).filter(|&index| !self.is_hidden(index))
    }

    pub fn visible_failures(&self) -> Vec<usize> {
        self.visible().filter(|&index| !self.results[index].is_ok()).collect()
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
    /// Answered by a [`blockwise_recording::log`].
    Run(Job, Tracing),
    /// Answered as [`ParseRequest::answer`] does.
    Parse(ParseRequest),
}
