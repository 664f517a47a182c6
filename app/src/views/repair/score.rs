//! How a proposed program does on the visible tests, and on the hidden ones.

use blockwise_project::task::Task;
use blockwise_running::runner::Report;
use blockwise_running::suite::TestResult;
use leptos::prelude::*;

use crate::views::marks;

pub fn score(report: &Report, task: &Task) -> impl IntoView + use<> {
    let line = |hidden: bool| {
        let (passed, all) = report.score(hidden);
        let mut tests = (0..report.results.len()).filter(|&test| report.is_hidden(test) == hidden);
        let first = |is_it: fn(&TestResult) -> bool| tests.clone().find(|&test| is_it(&report.results[test]));
        let test = first(|result| !result.is_ok()).or(first(TestResult::is_evidence)).or(tests.next())?;
        let telling = &report.results[test];
        let mut text = match (report.suite.tests.is_empty(), hidden) {
            (true, _) if telling.is_ok() => "It runs to its end".to_owned(),
            (true, _) => "It still fails".to_owned(),
            (false, true) => format!("{passed} of {all} hidden tests pass"),
            (false, false) => format!("{passed} of {all} tests pass"),
        };
        if let Some(failure) = report.shown_result(task, test).filter(|result| !result.is_ok()) {
            text += &format!(": {}", failure.summary());
        }
        Some(view! { <p class="score">{marks::result_status(Some(telling))}<span>{text}</span></p> })
    };
    (line(false), line(true))
}
