//! Repair methods. Each is a short function over a [`Session`], which holds what they share.

mod block_trace;
mod conversation;
pub mod ldb;
mod prompts;

use crate::ending::PythonError;
use crate::model::{Message, Model, ModelError, Progress, Prompt, Reply};
use crate::program::Source;
use crate::recording::Recording;
use crate::runner::{Entry, Report, Runner};
use crate::suite::{TestCase, TestKind, TestResult, is_marked_hidden};
use crate::task::Task;
use crate::transcript::{Candidate, Exchange, Journal, Outcome, Purpose, Tokens};

pub struct Session<'a, R, M, J> {
    pub runner: &'a R,
    pub model: &'a M,
    pub journal: &'a J,
}

/// A version of the program, with its test results.
struct Attempt {
    task: Task,
    report: Report,
}

/// One way in which an attempt is wrong, with the run that shows it.
struct Failure {
    entry: Entry,
    test: Option<TestCase>,
    /// What happened, for the model and the user alike.
    summary: String,
    recording: Recording,
}

impl Attempt {
    /// The code without the hidden tests that stand in it. Nothing else of the code may reach a model.
    fn visible_code(&self) -> String {
        let is_hidden = |line: usize| {
            self.report.suite.tests.iter().any(|test| match test.kind {
                TestKind::Written(span) if test.hidden && span.source == Source::Code => {
                    let first = span.line as usize;
                    (first..first + self.task.code[span.range()].lines().count()).contains(&line)
                }
                _ => false,
            })
        };
        let lines = self.task.code.lines().zip(1..).filter_map(|(text, line)| match is_hidden(line) {
            // A hidden doctest may share its line with the docstring's closing quotes.
            true => ["\"\"\"", "'''"]
                .into_iter()
                .find(|quotes| text.matches(quotes).count() == 1 && text.trim_end().ends_with(quotes)),
            false => Some(text),
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Why the model should not be called on this, the user's own program.
    fn nothing_to_repair(&self) -> Option<String> {
        let failures: Vec<_> =
            self.report.visible_failures().into_iter().map(|index| &self.report.results[index]).collect();
        let is_script = self.report.suite.tests.is_empty();
        if let Some(limit) = failures.iter().find(|result| matches!(result, TestResult::Unavailable(_))) {
            return Some(limit.summary());
        }
        // In code that does not parse no test is found, so none can be cut out.
        let is_hidden_test = |line: &str| {
            is_marked_hidden(line)
                && ["assert", ">>>", "def test", "@"].iter().any(|start| line.trim_start().starts_with(start))
        };
        let is_unparsed_tests = |error: &PythonError| {
            error.is_syntax_error() && error.span().is_some_and(|span| span.source == Source::Tests)
        };
        let reason = match failures[..] {
            [TestResult::Raised(error)] if is_unparsed_tests(error) => {
                "The tests have a syntax error, and the model may not change them. Mend it first."
            }
            _ if self.visible_code().lines().any(is_hidden_test) => {
                "A hidden test in the code could not be kept from the model. Move it to the Tests tab, or mend the syntax error."
            }
            [TestResult::Raised(PythonError { class, .. })] if is_script && class == "EOFError" => {
                "The program ran out of input. Give it what it asks for in the Input tab, then repair it."
            }
            [] if is_script && self.task.description.trim().is_empty() => {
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
    fn success(&self) -> Option<Outcome> {
        let outcome = if self.report.suite.tests.is_empty() { Outcome::Unchecked } else { Outcome::Repaired };
        self.report.visible_failures().is_empty().then_some(outcome)
    }
}

impl<R: Runner, M: Model, J: Journal> Session<'_, R, M, J> {
    async fn begin(&self, task: &Task) -> Result<Attempt, Outcome> {
        let attempt = Attempt { task: task.clone(), report: Report::of(self.runner, task).await? };
        attempt.nothing_to_repair().map_or(Ok(attempt), |reason| Err(Outcome::NothingToRepair(reason)))
    }

    /// One of the visible failures, at random, though the same for the same task and round.
    async fn pick_failure(&self, attempt: &Attempt, round: u32) -> Result<Failure, Outcome> {
        let failing = attempt.report.visible_failures();
        let mut random = fastrand::Rng::with_seed(u64::from(attempt.task.seed) << 32 | u64::from(round));
        // With none failing, it is a script that the user says is wrong.
        let index = failing.get(random.u32(..failing.len().max(1) as u32) as usize).copied().unwrap_or(0);
        let entry = attempt.report.entry(index);
        let summary = match &attempt.report.results[index] {
            TestResult::Raised(error) => match error
                .frames
                .iter()
                .rfind(|frame| frame.span.is_some_and(|span| span.source == Source::Code))
            {
                Some(frame) => format!(
                    "{} (at `{}`)",
                    TestResult::Raised(error.clone()).summary(),
                    frame.line_text.trim()
                ),
                None => TestResult::Raised(error.clone()).summary(),
            },
            TestResult::Unavailable(what) => {
                format!("{what} is not available, so the program must do without it.")
            }
            result if result.is_ok() => {
                "It runs without an error, and does not do what the description says.".to_owned()
            }
            result => result.summary(),
        };
        let test = attempt.report.suite.tests.get(index).cloned();
        Ok(Failure { entry, test, summary, recording: self.runner.run(&attempt.task, entry).await? })
    }

    /// One call, written to the current round as it arrives. `on_text` sees the reply so far.
    async fn ask(
        &self,
        purpose: Purpose,
        prompt: Prompt,
        on_text: impl Fn(&mut crate::transcript::Round),
    ) -> Result<Reply, ModelError> {
        let blank = Exchange {
            purpose,
            messages: prompt.messages.clone(),
            sent: String::new(),
            reasoning: String::new(),
            reply: String::new(),
            tokens: None,
            problem: None,
        };
        self.journal.edit_round(|round| round.exchanges.push(blank.clone()));
        let progress = |progress| {
            self.journal.edit_round(|round| {
                let Some(exchange) = round.exchanges.last_mut() else { return };
                match progress {
                    // A second try keeps what the first one got.
                    Progress::Sent(sent) if !exchange.sent.is_empty() => {
                        round.exchanges.push(Exchange { sent, ..blank.clone() });
                    }
                    Progress::Sent(sent) => exchange.sent = sent,
                    Progress::Reasoning(more) => exchange.reasoning += &more,
                    Progress::Text(more) => exchange.reply += &more,
                }
                on_text(round);
            });
        };
        let result = self.model.complete(&prompt, &progress).await;
        self.journal.edit_exchange(|exchange| match &result {
            Ok(reply) => {
                let estimate =
                    prompt.messages.iter().map(Message::tokens).sum::<usize>() + reply.text.len().div_ceil(3);
                exchange.tokens = Some(Tokens {
                    count: reply.tokens.unwrap_or(estimate),
                    is_estimate: reply.tokens.is_none(),
                });
                exchange.reply.clone_from(&reply.text);
            }
            Err(error) => exchange.problem = Some(error.message.clone()),
        });
        self.journal.edit_round(on_text);
        result
    }

    /// Runs a candidate against the tests. None if it no longer has the same tests to run.
    async fn try_candidate(&self, before: &Attempt, code: String) -> Result<Option<Attempt>, Outcome> {
        let task = before.task.with_code(code.clone());
        self.journal
            .edit_round(|round| round.candidate = Some(Candidate { code: code.clone(), report: None }));
        let report = Report::of(self.runner, &task).await?;
        let is_kept = |old: &TestCase| {
            report.suite.tests.iter().any(|new| (&new.name, new.hidden) == (&old.name, old.hidden))
        };
        // One that does not parse has no tests in it, and must fail by its syntax error.
        let is_broken =
            matches!(report.results.first(), Some(TestResult::Raised(error)) if error.is_syntax_error());
        let hides_tests = before.report.suite.tests.iter().any(|test| test.hidden && !is_kept(test));
        if (!is_broken || hides_tests) && !before.report.suite.tests.iter().all(is_kept) {
            self.journal.edit_round(|round| round.candidate = None);
            return Ok(None);
        }
        self.journal
            .edit_round(|round| round.candidate = Some(Candidate { code, report: Some(report.clone()) }));
        Ok(Some(Attempt { task, report }))
    }
}
