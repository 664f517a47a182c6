//! Choosing one test's run, and questioning it. `trace`, `ask`, `link` and `mcp` share this.

use anyhow::{Context, Result, anyhow, ensure};
use blockwise_project::text::{count, one_line};
use blockwise_recording::ending::Ending;
use blockwise_repair::methods::attempt::{Attempt, Failure};
use blockwise_running::runner::Report;
use blockwise_running::suite::is_marked_hidden;

use crate::engine::Python;

const MOST_TESTS_NAMED: usize = 20;

/// A docstring's id, or a parametrized test's, stands for the first of its cases that fails. An id may go
/// without its file, if no other ends the same way.
pub fn find_test(report: &Report, wanted: &str) -> Result<usize> {
    let tests = &report.suite.tests;
    let is_case_of = |node: &str| {
        node.split_once('[').is_some_and(|(test, _)| test == wanted || test.ends_with(&format!("::{wanted}")))
    };
    let named = (0..tests.len()).filter(|&index| {
        let test = &tests[index];
        test.id.node == wanted || test.name == wanted || is_case_of(&test.id.node)
    });
    let ending = Vec::from_iter(
        (0..tests.len()).filter(|&index| tests[index].id.node.ends_with(&format!("::{wanted}"))),
    );
    let index = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&index| index < tests.len()),
        Err(_) => named
            .min_by_key(|&index| report.results[index].is_ok())
            .or(ending.first().copied().filter(|_| ending.len() == 1)),
    };
    index.with_context(|| {
        let listed = report
            .visible()
            .filter_map(|index| Some(format!("\n{} {}", index + 1, tests.get(index)?.id.node)));
        let listed = String::from_iter(listed.take(MOST_TESTS_NAMED));
        format!("there is no test {wanted}: it has {}{listed}", count(tests.len(), "test"))
    })
}

pub fn chosen_or_failing(report: &Report, wanted: Option<&str>) -> Result<usize> {
    wanted.map_or(Ok(report.first_failure().unwrap_or(0)), |wanted| find_test(report, wanted))
}

pub async fn record(python: &Python, attempt: &Attempt, test: usize) -> Result<Failure> {
    Ok(match attempt.report.results[test].is_ok() {
        true => attempt.record_entry(python, attempt.report.entry(test)).await?,
        false => attempt.record(python, test).await?,
    })
}

pub async fn record_for_a_model(python: &Python, attempt: &Attempt, test: usize) -> Result<Failure> {
    ensure!(!attempt.report.is_hidden(test), "test {} is hidden from models", test + 1);
    check_hiding(attempt)?;
    record(python, attempt, test).await
}

/// Refuses a project in which a model would see a hidden test.
pub fn check_hiding(attempt: &Attempt) -> Result<()> {
    ensure!(
        !attempt.shows_hidden_test(),
        "a line that is marked as hidden is in no listed test, so it cannot be kept from a model"
    );
    Ok(())
}

pub fn has_hidden_tests(attempt: &Attempt) -> bool {
    attempt.report.suite.tests.iter().any(|test| test.hidden)
        || attempt.task.project.files().any(|file| file.text.lines().any(is_marked_hidden))
}

/// Which run it is, and how it went.
pub fn title(run: &Failure) -> String {
    let name = match (&run.test, run.entry.test()) {
        (Some(test), Some(index)) => format!("Test {}, {}", index + 1, one_line(&test.name)),
        _ => "The script".to_owned(),
    };
    let cut = match run.recording.ending() {
        Ending::Limit(limit) if run.is_ok => format!(" {}", limit.note_on_recording()),
        _ => String::new(),
    };
    format!("{name} ({}): {}{cut}", count(run.recording.steps().len(), "step"), run.summary)
}

/// With `is_open`, hidden tests are no secret.
pub async fn answer(python: &Python, run: &Failure, question: &str, is_open: bool) -> Result<String> {
    let witness = run.witness(python).await?;
    let witness = if is_open { witness.opened() } else { witness };
    witness.interview(python, question).await.map_err(|why| anyhow!("there is no answer: {why}"))
}
