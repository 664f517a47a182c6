//! A version of the program with its test results, and the runs that show how it fails.

use blockwise_analysis::focus::Focus;
use blockwise_project::limits::Limits;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_project::text::clip_middle;
use blockwise_recording::Recording;
use blockwise_recording::ending::{ErrorFrame, PythonError};
use blockwise_recording::program::{Source, Span};
use blockwise_running::parser::Parser;
use blockwise_running::runner::{EngineError, Entry, Job, OrderEffect, Report, Runner, Tracing};
use blockwise_running::suite::{TestCase, TestKind, TestResult};

use super::prompts::{self, fenced, fill};
use super::signature::{entry_of, first_call};
use crate::checking::Witness;
use crate::reply::program::Context;
use crate::transcript::Outcome;

const LONGEST_QUOTE: usize = 600;

/// A version of the program, with its test results.
#[derive(Clone)]
pub struct Attempt {
    pub task: Task,
    pub report: Report,
    /// The reply that it came from, if it is a model's.
    pub reply: String,
}

/// One way in which an attempt is wrong, with the run that shows it. Only a run that is to be explained may be ok.
pub struct Failure {
    pub entry: Entry,
    /// What made the recording, and can be asked about it.
    pub job: Job,
    pub test: Option<TestCase>,
    /// What happened, for the model and the user alike.
    pub summary: String,
    pub is_ok: bool,
    pub recording: Recording,
}

impl Attempt {
    pub fn new(task: Task, report: Report) -> Self {
        Self { task, report, reply: String::new() }
    }

    pub async fn of(runner: &impl Runner, task: Task) -> Result<Self, EngineError> {
        let report = Report::of(runner, &task).await?;
        Ok(Self::new(task, report))
    }

    pub async fn record(&self, runner: &impl Runner, test: usize) -> Result<Failure, EngineError> {
        let mut failure = self.record_entry(runner, self.report.entry(test)).await?;
        (failure.summary, failure.is_ok) = (self.summary(test), false);
        if !self.report.results[test].is_ok()
            && let Some(effect @ OrderEffect::PassesAlone) =
                self.report.order_effect(runner, &self.task, test).await?
        {
            failure.summary += &format!("\n{}", effect.sentence());
        }
        Ok(failure)
    }

    pub async fn record_entry(&self, runner: &impl Runner, entry: Entry) -> Result<Failure, EngineError> {
        self.record_within(runner, entry, runner.limits()).await
    }

    pub async fn record_within(
        &self,
        runner: &impl Runner,
        entry: Entry,
        limits: Limits,
    ) -> Result<Failure, EngineError> {
        let job = Job::of_entry(&self.task, &self.report.suite, entry, limits);
        let recording = runner.execute(job.clone(), Tracing::On).await?;
        let (test, result) = match entry.test().filter(|&test| test < self.report.suite.tests.len()) {
            Some(test) => (Some(self.report.suite.tests[test].clone()), self.report.results[test].clone()),
            None => (None, TestResult::of_run(&recording)),
        };
        Ok(Failure { entry, job, test, summary: result.summary(), is_ok: result.is_ok(), recording })
    }

    pub fn visible_tests(&self) -> impl Iterator<Item = &TestCase> {
        self.report.suite.tests.iter().filter(|test| !test.hidden)
    }

    /// The function or class that a test tries, which the program may not have yet.
    pub async fn entry(
        &self,
        parser: &impl Parser,
        test: Option<&TestCase>,
    ) -> Result<Option<String>, EngineError> {
        let Some(test) = test.or_else(|| self.visible_tests().next()) else { return Ok(None) };
        match entry_of(parser, &self.shown_files(), &test.text).await? {
            None => Ok(first_call(parser, &test.text).await?.map(|call| call.name)),
            defined => Ok(defined),
        }
    }

    /// One of the visible failures, at random, though the same for the same task and round.
    pub fn any_failure(&self, round: u32) -> usize {
        let failing = self.report.visible_failures();
        let mut random = fastrand::Rng::with_seed(u64::from(self.task.project.seed) << 32 | u64::from(round));
        // With none failing, it is a script that the user says is wrong.
        failing.get(random.u32(..failing.len().max(1) as u32) as usize).copied().unwrap_or(0)
    }

    pub fn shortest_failure(&self) -> usize {
        let failures = self.report.visible_failures().into_iter();
        failures.min_by_key(|&test| self.report.footprints[test].steps).unwrap_or(0)
    }

    pub fn first_failure(&self) -> usize {
        self.report.visible_failures().first().copied().unwrap_or(0)
    }

    /// A visible test that fails because a file of the program does not parse.
    pub fn syntax_failure(&self) -> Option<usize> {
        let is_unparsed = |&test: &usize| {
            matches!(&self.report.results[test], TestResult::Raised(error)
                if error.is_syntax_error() && error.span().is_some_and(|span| span.source == Source::Code))
        };
        let unparsed_main = self.report.suite.syntax_tree.is_none().then(|| self.first_failure());
        unparsed_main
            .or_else(|| self.report.visible().find(is_unparsed).filter(|_| self.task.project.has_modules()))
    }

    /// What happened in a test, for the model and the user alike.
    pub fn summary(&self, test: usize) -> String {
        match &self.report.results[test] {
            result @ TestResult::Raised(error) => {
                let is_in_code =
                    |frame: &&ErrorFrame| frame.span.is_some_and(|span| span.source == Source::Code);
                let place = error
                    .frames
                    .iter()
                    .rfind(is_in_code)
                    .map(|frame| format!(" (at `{}`)", frame.line_text.trim()));
                result.summary() + &place.unwrap_or_default()
            }
            TestResult::Unavailable(PythonError { unavailable: Some(what), .. }) => {
                format!("{what} is not available, so the program must do without it.")
            }
            result if result.is_ok() => {
                "It runs without an error, and does not do what the description says.".to_owned()
            }
            result => result.summary(),
        }
    }

    /// What a reply about this program is read against.
    pub fn context<'a>(&'a self, entry: Option<&'a str>) -> Context<'a> {
        let (project, suite) = (&self.task.project, &self.report.suite);
        let footprints =
            self.report.visible_failures().into_iter().filter_map(|test| self.report.footprints.get(test));
        let ran = footprints.flat_map(|footprint| footprint.lines.iter().cloned()).collect();
        Context { project, shown: self.shown_files(), suite, entry, broke_at: self.broke_at(), ran }
    }

    /// See [`Context::broke_at`]. Only written tests would show that a statement is missed.
    fn broke_at(&self) -> Option<Span> {
        self.visible_tests().find(|test| !matches!(test.kind, TestKind::Output(_)))?;
        let (TestResult::Raised(error) | TestResult::Unavailable(error)) =
            &self.report.results[self.first_failure()]
        else {
            return None;
        };
        let frame = error.frames.iter().rfind(|frame| frame.span.is_some())?;
        let is_top_level = frame.function.as_deref().is_none_or(|name| name == "<module>");
        frame.span.filter(|span| is_top_level && span.source == Source::Code)
    }

    /// Set once there is no more to do.
    pub fn success(&self) -> Option<Outcome> {
        let outcome = if self.report.suite.tests.is_empty() { Outcome::Unchecked } else { Outcome::Repaired };
        self.report.visible_failures().is_empty().then_some(outcome)
    }
}

impl Failure {
    pub fn focus(&self) -> Focus<'_> {
        Focus::new(&self.recording, self.test.as_ref())
    }

    pub async fn witness(&self, parser: &impl Parser) -> Result<Witness<'_>, EngineError> {
        Witness::new(parser, &self.job, self.entry, self.test.as_ref(), &self.recording).await
    }

    /// The test and its result.
    pub fn describe(&self, task: &Task) -> String {
        if let Some(test) = &self.test {
            let template = if self.is_ok { prompts::PASSED_TEST } else { prompts::FAILED_TEST };
            return fill(template, &[("test", &fenced(&test.text)), ("result", &self.summary)]);
        }
        let quoted = |lead: &str, text: &str| match text.trim_end() {
            "" => String::new(),
            text => format!("{lead}{:?}", clip_middle(text, LONGEST_QUOTE)),
        };
        let Project { argv, stdin, .. } = &task.project;
        let arguments = if argv.is_empty() { String::new() } else { format!(" with the arguments {argv:?}") };
        let input =
            arguments + &quoted(if argv.is_empty() { " with the input " } else { " and the input " }, stdin);
        let output = quoted("\nIt printed ", &self.recording.stdout());
        let template = if self.is_ok { prompts::PASSED_SCRIPT } else { prompts::FAILED_SCRIPT };
        fill(template, &[("input", &input), ("result", &self.summary), ("output", &output)])
    }
}
