//! How a proposed program does on the visible tests, and on the hidden ones.

use blockwise_running::runner::Report;
use leptos::prelude::*;

use crate::state::workspace::Workspace;
use crate::views::marks;

pub fn score(report: &Report) -> impl IntoView + use<> {
    let has_veiled = expect_context::<Workspace>()
        .task
        .with_untracked(|task| report.suite.tests.iter().any(|test| test.is_veiled(task)));
    let line = |hidden: bool| {
        let (passed, all) = report.score(hidden);
        let mut results = report
            .results
            .iter()
            .enumerate()
            .filter(|(index, _)| report.is_hidden(*index) == hidden)
            .map(|(_, result)| result);
        let telling = results
            .clone()
            .find(|result| !result.is_ok())
            .or(results.clone().find(|result| result.is_evidence()))
            .or(results.next())?;
        let mut text = match (report.suite.tests.is_empty(), hidden) {
            (true, _) if telling.is_ok() => "It runs to its end".to_owned(),
            (true, _) => "It still fails".to_owned(),
            (false, true) => format!("{passed} of {all} hidden tests pass"),
            (false, false) => format!("{passed} of {all} tests pass"),
        };
        if !(telling.is_ok() || hidden && has_veiled) {
            text += &format!(": {}", telling.summary());
        }
        Some(view! { <p class="score">{marks::result_status(Some(telling))}<span>{text}</span></p> })
    };
    (line(false), line(true))
}
