//! Every run, by task and method. Each opens in the playground.

use std::sync::Arc;

use blockwise_lab::batch_run::Score;
use blockwise_lab::filter::{Filter, runs_of};
use blockwise_project::text::{count, thousands};
use leptos::prelude::*;

use crate::state::lab::{Lab, StoredBatch};
use crate::state::opening::Opener;
use crate::views::marks::Status;
use crate::widgets::{Choice, Glyph, IconButton};

/// A page has about so many runs.
const RUNS_A_PAGE: usize = 200;
const MOST_ROWS: usize = 25;

const FILTERS: [(Filter, &str); 7] = [
    (Filter::All, "All tasks"),
    (Filter::Failed, "With a failure"),
    (Filter::Repaired, "With a repair"),
    (Filter::Mixed, "With results that differ"),
    (Filter::Hidden, "Failed only hidden tests"),
    (Filter::Contradicted, "With a contradicted claim"),
    (Filter::Endpoint, "With an endpoint failure"),
];

pub fn result_of(score: &Score) -> (&'static str, Glyph, &'static str) {
    match score {
        Score { endpoint_failure: Some(_), .. } => ("warning", Glyph::Warning, "the endpoint failed"),
        Score { not_run: Some(_), .. } => ("muted", Glyph::Dash, "not run"),
        Score { passed: true, first_passed: true, .. } => ("passed", Glyph::Tick, "passed at once"),
        Score { passed: true, .. } => ("passed", Glyph::Tick, "repaired"),
        Score { failed_only_hidden: true, .. } => ("failed", Glyph::EyeShut, "failed only hidden tests"),
        _ => ("failed", Glyph::Cross, "failed"),
    }
}

#[component]
pub fn Grid(stored: Arc<StoredBatch>) -> impl IntoView {
    let lab = expect_context::<Lab>();
    let opener = expect_context::<Opener>();
    let (filter, query, page) =
        (RwSignal::new(Filter::All), RwSignal::new(String::new()), RwSignal::new(0_usize));
    let (arms, samples) = (stored.batch.arms.len(), stored.batch.samples as usize);
    let rows_a_page = (RUNS_A_PAGE / (arms * samples).max(1)).clamp(1, MOST_ROWS);
    let header =
        stored.batch.arms.iter().map(|arm| view! { <th scope="col">{arm.name.clone()}</th> }).collect_view();
    let stored = StoredValue::new(stored);
    let tasks = Memo::new(move |_| filter.get().tasks(&lab.scores.read(), &query.read()));
    let last_page = move || tasks.read().len().saturating_sub(1) / rows_a_page;
    let first_row = move || page.get().min(last_page()) * rows_a_page;
    let cell = move |score: &Score| {
        let ((tone, glyph, word), position) = (result_of(score), score.position);
        let told = if score.rounds > 0 && score.passed {
            format!("{word} in round {}", score.rounds)
        } else {
            word.to_owned()
        };
        let label = format!(
            "{}, {}, sample {}: {told}, {}",
            score.task_id,
            score.arm,
            position.sample + 1,
            count(score.calls, "call")
        );
        view! {
            <button class="quiet small" aria-label=label.clone() title=label.clone() on:click=move |_| lab.open_batch_run(position, opener)>
                <span aria-hidden="true"><Status tone glyph word /></span>{(samples == 1).then_some(told)}
            </button>
        }
    };
    let row = move |task: usize| {
        let runs = Memo::new(move |_| runs_of(&lab.scores.read(), task).cloned().collect::<Vec<_>>());
        let of_arm = move |arm| view! { <td>{move || runs.read().iter().filter(|run| run.position.arm == arm).map(cell).collect_view()}</td> };
        view! { <tr><th scope="row">{stored.read_value().batch.tasks[task].clone()}</th>{(0..arms).map(of_arm).collect_view()}</tr> }
    };
    let on_page =
        move || tasks.read().iter().skip(first_row()).take(rows_a_page).copied().collect::<Vec<_>>();
    let position = move || match tasks.read().len() {
        0 => "No task yet".to_owned(),
        all => format!(
            "{} to {} of {}",
            thousands(first_row() + 1),
            thousands(all.min(first_row() + rows_a_page)),
            thousands(all)
        ),
    };
    view! {
        <div class="lab-table runs">
            <h3>"Every run"<span class="aside">"Each opens in the playground, as a replay."</span></h3>
            <div class="grid-tools form">
                <Choice label="Show" options=&FILTERS value=filter />
                <label>"Id or bug type"<input type="search" bind:value=query /></label>
                <span class="spacer"></span>
                <span class="aside">{position}</span>
                <IconButton glyph=Glyph::Back label="Previous tasks" attr:disabled=move || first_row() == 0 on:click=move |_| page.set(untrack(first_row) / rows_a_page - 1) />
                <IconButton glyph=Glyph::Forward label="Next tasks" attr:disabled=move || { page.get() >= last_page() } on:click=move |_| *page.write() += 1 />
            </div>
            <div tabindex="0">
                <table aria-label="Every run">
                    <thead><tr><th scope="col">"Task"</th>{header}</tr></thead>
                    <tbody><For each=on_page key=|task| *task children=row /></tbody>
                </table>
            </div>
        </div>
    }
}
