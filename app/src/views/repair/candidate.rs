//! A proposed program: its diff, its test results, and Apply.

use blockwise_core::diff::{self, Line, Mark};
use blockwise_core::runner::Report;
use leptos::prelude::*;

use super::round::part;
use crate::state::State;
use crate::views::marks;

#[component]
pub fn CandidateView(round: usize) -> impl IntoView {
    let state = State::get();
    let repair = state.repair;
    let candidate = part(repair.transcript, round, |own| own.candidate.clone());
    move || {
        let (candidate, original) = (candidate.get()?, repair.task.read().as_ref()?.code.clone());
        let hunks = diff::hunks(&original, &candidate.code);
        if hunks.is_empty() {
            return Some(
                view! { <p class="exchange-problem">"The model gave your program back unchanged."</p> }
                    .into_any(),
            );
        }
        let hunks = hunks
            .into_iter()
            .map(|hunk| view! { <div class="hunk">{hunk.into_iter().map(diff_line).collect_view()}</div> });
        let passes = candidate.report.as_ref().is_some_and(|report| report.visible_failures().is_empty());
        let score = match &candidate.report {
            Some(report) => score(report).into_any(),
            None => view! { <p class="aside" class:working=move || repair.is_running()>"Not tested yet"</p> }
                .into_any(),
        };
        let code = StoredValue::new(candidate.code);
        let editor_has = move |text: &str| state.workspace.task.read().code == text;
        let is_applied = move || editor_has(&code.read_value());
        let has_runs = !original.trim().is_empty();
        let is_edited = move || {
            !is_applied()
                && !editor_has(&original)
                && repair.applied.read().as_ref().is_none_or(|applied| !editor_has(&applied.after))
        };
        let action = move || {
            match is_applied() {
            true => view! {
                <span class="aside">"This is now your code."</span>
                <Show when=move || repair.applied.read().is_some()><button on:click=move |_| state.undo_apply()>"Undo"</button></Show>
            }.into_any(),
            false => view! { <button class:primary=passes on:click=move |_| state.apply(code.get_value())>"Apply"</button> }.into_any(),
        }
        };
        Some(view! {
            <div class="diff" role="group" aria-label="Proposed change" tabindex="0">{hunks.collect_view()}</div>
            {score}
            <p class="inline">{action}{has_runs.then(|| view! { <button on:click=move |_| state.compare_with_candidate(round)>"Compare runs"</button> })}</p>
            <Show when=is_edited><p class="aside">"You have edited the code since. This would replace your edits, and Undo brings them back."</p></Show>
        }.into_any())
    }
}

fn diff_line(line: Line) -> impl IntoView {
    let number = view! { <span class="number">{line.number}</span> };
    match line.mark {
        Mark::Kept => view! { <div>{number}"  "{line.text}</div> }.into_any(),
        Mark::Removed => view! { <del>{number}"- "{line.text}</del> }.into_any(),
        Mark::Added => view! { <ins>{number}"+ "{line.text}</ins> }.into_any(),
    }
}

fn score(report: &Report) -> impl IntoView + use<> {
    let line = |hidden: bool| {
        let (passed, all) = report.score(hidden);
        let mut own = report
            .results
            .iter()
            .enumerate()
            .filter(|(index, _)| report.is_hidden(*index) == hidden)
            .map(|(_, result)| result);
        let telling = own.clone().find(|result| !result.is_ok()).or(own.next())?;
        let mut text = match (report.suite.tests.is_empty(), hidden) {
            (true, _) if telling.is_ok() => "It runs to its end".to_owned(),
            (true, _) => "It still fails".to_owned(),
            (false, true) => format!("{passed} of {all} hidden tests pass"),
            (false, false) => format!("{passed} of {all} tests pass"),
        };
        if !telling.is_ok() {
            text += &format!(": {}", telling.summary());
        }
        Some(view! { <p class="score">{marks::result_status(Some(telling))}<span>{text}</span></p> })
    };
    (line(false), line(true))
}
