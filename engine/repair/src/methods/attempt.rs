//! A version of the program with its test results, and what of it a model may be shown.

use std::collections::HashMap;

use blockwise_analysis::focus::Focus;
use blockwise_project::limits::Limits;
use blockwise_project::project::{File, Project};
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::clip_middle;
use blockwise_recording::Recording;
use blockwise_recording::ending::{ErrorFrame, Phase, PythonError};
use blockwise_recording::program::{Source, Span};
use blockwise_running::parser::Parser;
use blockwise_running::runner::{EngineError, Entry, Job, OrderEffect, Report, Runner, Tracing};
use blockwise_running::suite::{Session, TestCase, TestKind, TestResult, is_marked_hidden};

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

    /// In code that does not parse, or a script with no test to list, a marked line cannot be cut out.
    pub fn shows_hidden_test(&self) -> bool {
        let is_hidden_test = |line: &str| {
            is_marked_hidden(line)
                && ["assert", ">>>", "def test", "@"].iter().any(|start| line.trim_start().starts_with(start))
        };
        let project = &self.task.project;
        let is_script = self.report.suite.tests.is_empty() && self.syntax_failure().is_none();
        (is_script && project.tests().lines().any(is_marked_hidden))
            || project.repairable_files().any(|file| self.visible_text(file).lines().any(is_hidden_test))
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

    /// Whether `next` has every test that this has, unchanged, and gets round none of them. One that cannot be
    /// loaded may lack them, and fail by that, unless a hidden test in its code could then be seen.
    pub fn keeps_tests_in(&self, next: &Self) -> bool {
        let (before, after) = (&self.report, &next.report);
        let is_broken = after.results.iter().any(|result| {
            matches!(result, TestResult::Raised(error) | TestResult::Unavailable(error)
                if error.is_syntax_error() || error.phase == Phase::Collection)
        });
        let is_in_code =
            |test: &TestCase| matches!(test.kind, TestKind::Written(span) if span.source != Source::Tests);
        let likeness = |test: &TestCase| {
            // It cannot have been edited, though it is worded after the function that it is given.
            let is_fixed = matches!(test.session, Some(Session::Statements(_))) && !is_in_code(test);
            // The ids of a test's parameters may hold values of the program's.
            let name = if is_fixed { &test.id.node } else { test.name.split('[').next().unwrap_or_default() };
            (name.to_owned(), test.hidden, is_in_code(test), (!is_fixed).then(|| test.text.clone()))
        };
        let is_evaded =
            |result: &TestResult| matches!(result, TestResult::Skipped(_) | TestResult::ExpectedFailure(_));
        let mut left: HashMap<_, Vec<bool>> = HashMap::new();
        let written = |(test, _): &(&TestCase, &TestResult)| matches!(test.kind, TestKind::Written(_));
        for (test, result) in after.suite.tests.iter().zip(&after.results).filter(written).rev() {
            left.entry(likeness(test)).or_default().push(is_evaded(result));
        }
        let has_all = before.suite.tests.iter().zip(&before.results).filter(written).all(|(test, result)| {
            match left.get_mut(&likeness(test)).and_then(Vec::pop) {
                Some(is_evaded_now) => !is_evaded_now || is_evaded(result),
                None => is_broken && !(test.hidden && is_in_code(test)),
            }
        });
        let keeps_set_up = self.has_set_up_of(next) && next.has_set_up_of(self);
        has_all && keeps_set_up && meddling(&next.task) <= meddling(&self.task)
    }

    /// By its text, since a fix may change which statements the program itself reads.
    fn has_set_up_of(&self, other: &Self) -> bool {
        let (own, others) = (self.task.project.main_file().text, other.task.project.main_file().text);
        other.report.suite.set_up.iter().all(|span| own.contains(&others[span.range()]))
    }

    /// Why the model should not be called on this, the user's own program.
    pub fn nothing_to_repair(&self) -> Option<String> {
        let failures: Vec<_> =
            self.report.visible_failures().into_iter().map(|index| &self.report.results[index]).collect();
        let is_script = self.report.suite.tests.is_empty();
        if let Some(limit) = failures.iter().find(|result| matches!(result, TestResult::Unavailable(_))) {
            return Some(limit.summary());
        }
        let is_unparsed_tests = |error: &PythonError| {
            error.is_syntax_error() && error.span().is_some_and(|span| span.source == Source::Tests)
        };
        let job = self.task.first_job();
        let is_blank = self.task.description.trim().is_empty() && !self.task.project.has_code();
        let reason = match failures[..] {
            _ if failures
                .iter()
                .any(|result| matches!(result, TestResult::Raised(error) if is_unparsed_tests(error))) =>
            {
                "The tests have a syntax error, and the model may not change them. Mend it first."
            }
            _ if self.report.suite.test_file.as_slice() == self.report.suite.tests
                && !is_script
                && matches!(failures[..], [TestResult::NotRun(_)]) =>
            {
                "No test was found in the tests. A test function's name must start with test."
            }
            _ if self.shows_hidden_test() => match self.report.suite.syntax_tree {
                None => {
                    "A hidden test in the code cannot be kept from the model while the code has a syntax error. Move it to the Tests tab, or mend the error."
                }
                Some(_) => {
                    "A line that is marked as hidden cannot be kept from the model, since it is in no listed test. Make it an assertion or a test function of its own."
                }
            },
            _ if job == TaskKind::Translate && self.task.cpp.trim().is_empty() => {
                "Paste the C++ to translate first."
            }
            _ if job == TaskKind::Write && is_blank && self.visible_tests().next().is_none() => {
                "There is nothing to go by. Paste a program, or say what one should do."
            }
            _ if job != TaskKind::Repair => return None,
            [TestResult::Raised(PythonError { class, .. })] if is_script && class == "EOFError" => {
                "The program ran out of input. Give it what it asks for in the Input tab, then repair it."
            }
            [] if !is_script && self.report.results.iter().all(|result| *result == TestResult::Passed) => {
                "Every test passes. Add one that shows the bug."
            }
            [] if !is_script && self.report.failure().is_none() => {
                "No test fails. Add one that shows the bug."
            }
            [] if !is_script => {
                "Only hidden tests fail, and the model may not see those. Add a visible test that fails."
            }
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// Set once there is no more to do.
    pub fn success(&self) -> Option<Outcome> {
        let outcome = if self.report.suite.tests.is_empty() { Outcome::Unchecked } else { Outcome::Repaired };
        self.report.visible_failures().is_empty().then_some(outcome)
    }
}

/// How often the code names the test runners' means, by which it could skip or blunt tests that were never seen to run.
fn meddling(task: &Task) -> usize {
    let words = [
        "pytest.skip",
        "pytest.xfail",
        "pytest.exit",
        "pytestmark",
        "import skip",
        "SkipTest",
        "__test__",
        "TestCase.",
    ];
    let in_file = |file: File<'_>| words.iter().map(|word| file.text.matches(word).count()).sum::<usize>();
    task.project.repairable_files().map(in_file).sum()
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
