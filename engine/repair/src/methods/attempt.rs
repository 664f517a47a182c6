//! A version of the program with its test results, and what of it a model may be shown.

use blockwise_analysis::focus::Focus;
use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::clip_middle;
use blockwise_recording::Recording;
use blockwise_recording::ending::{ErrorFrame, PythonError};
use blockwise_recording::program::{Source, Span};
use blockwise_running::parser::Parser;
use blockwise_running::runner::{EngineError, Entry, Report, Runner};
use blockwise_running::suite::{TestCase, TestKind, TestResult, is_marked_hidden};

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
        let entry = self.report.entry(test);
        Ok(Failure {
            entry,
            test: self.report.suite.tests.get(test).cloned(),
            summary: self.summary(test),
            is_ok: false,
            recording: runner.run(&self.task, entry).await?,
        })
    }

    /// In code that does not parse no test is found, so none can be cut out.
    pub fn shows_hidden_test(&self) -> bool {
        let is_hidden_test = |line: &str| {
            is_marked_hidden(line)
                && ["assert", ">>>", "def test", "@"].iter().any(|start| line.trim_start().starts_with(start))
        };
        self.task.project.repairable_files().any(|file| self.visible_text(file).lines().any(is_hidden_test))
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
        Context { project, shown: self.shown_files(), suite, entry, broke_at: self.broke_at() }
    }

    /// See [`Context::broke_at`]. Only written tests would show that a statement is missed.
    fn broke_at(&self) -> Option<Span> {
        self.visible_tests().find(|test| matches!(test.kind, TestKind::Written(_)))?;
        let (TestResult::Raised(error) | TestResult::Unavailable(error)) =
            &self.report.results[self.first_failure()]
        else {
            return None;
        };
        let frame = error.frames.iter().rfind(|frame| frame.span.is_some())?;
        let is_top_level = frame.function.as_deref().is_none_or(|name| name == "<module>");
        frame.span.filter(|span| is_top_level && span.source == Source::Code)
    }

    /// Whether `next` still has the tests that stand in this code. One that does not parse has none,
    /// and may fail by its syntax error, unless a hidden test could then be seen.
    pub fn keeps_tests_in(&self, next: &Report) -> bool {
        let is_in_code =
            |test: &&TestCase| matches!(test.kind, TestKind::Written(span) if span.source != Source::Tests);
        let is_kept = |old: &&TestCase| {
            next.suite.tests.iter().any(|new| (&new.name, new.hidden) == (&old.name, old.hidden))
        };
        let is_broken =
            matches!(next.results.first(), Some(TestResult::Raised(error)) if error.is_syntax_error());
        let mut lost = self.report.suite.tests.iter().filter(is_in_code).filter(|old| !is_kept(old));
        lost.all(|test| is_broken && !test.hidden)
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
            [TestResult::Raised(error)] if is_unparsed_tests(error) => {
                "The tests have a syntax error, and the model may not change them. Mend it first."
            }
            _ if self.shows_hidden_test() => {
                "A hidden test in the code could not be kept from the model. Move it to the Tests tab, or mend the syntax error."
            }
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
            [] if is_script && self.task.description.trim().is_empty() && self.task.cpp.trim().is_empty() => {
                "The program runs without an error. Add a test that fails, or say above the code what is wrong."
            }
            [] if !is_script && self.report.results.iter().all(TestResult::is_ok) => {
                "Every test passes. Add one that shows the bug."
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

impl Failure {
    pub fn focus(&self) -> Focus<'_> {
        Focus::new(&self.recording, self.test.as_ref())
    }

    pub async fn witness<'a>(
        &'a self,
        parser: &impl Parser,
        task: &'a Task,
    ) -> Result<Witness<'a>, EngineError> {
        Witness::new(parser, task, self.entry, self.test.as_ref(), &self.recording).await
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
