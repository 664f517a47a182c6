//! A batch of one task: its methods side by side.

use std::sync::Arc;

use blockwise_lab::batch::RunPosition;
use blockwise_lab::batch_run::BatchRun;
use blockwise_lab::progress::Phase;
use blockwise_project::text::thousands;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::grid::result_of;
use crate::state::lab::{Lab, StoredBatch};
use crate::state::opening::Opener;
use crate::views::marks::Status;
use crate::views::repair::diff_view;

#[component]
pub fn Race(stored: Arc<StoredBatch>) -> impl IntoView {
    let lanes = stored
        .batch
        .arms
        .iter()
        .enumerate()
        .map(|(arm, setup)| view! { <Lane name=setup.name.clone() position=RunPosition { arm, ..RunPosition::default() } /> });
    view! { <div class="lanes">{lanes.collect_view()}</div> }
}

#[component]
fn Lane(name: String, position: RunPosition) -> impl IntoView {
    let lab = expect_context::<Lab>();
    let opener = expect_context::<Opener>();
    let (score, run) =
        (Memo::new(move |_| lab.scores.read().get(&position).cloned()), RwSignal::new(None::<BatchRun>));
    Effect::new(move || {
        if score.read().is_some() {
            spawn_local(async move { _ = run.try_set(lab.batch_run(position).await.ok()) });
        }
    });
    let body = move || {
        let Some(run) = run.get() else {
            let is_running = lab.phase.get() == Phase::Running;
            return view! { <p class="aside" class:working=is_running>{if is_running { "At work" } else { "Not finished" }}</p> }.into_any();
        };
        let (score, given) = (&run.score, run.problem().task.project);
        let (tone, glyph, word) = result_of(score);
        let figures = [
            ("Rounds", score.rounds.to_string()),
            ("Calls", thousands(score.calls)),
            ("Tokens", thousands(score.tokens)),
            ("Seconds", format!("{:.1}", score.seconds)),
        ];
        view! {
            <p class="score"><span aria-hidden="true"><Status tone glyph word /></span><strong class="result-word">{word}</strong></p>
            <dl class="figures">{figures.map(|(name, figure)| view! { <div><dt>{name}</dt><dd>{figure}</dd></div> })}</dl>
            {score.endpoint_failure.clone().or(run.failure.clone()).map(|why| view! { <p class="aside">{why}</p> })}
            {if given == run.last_program() { view! { <p class="aside">"The program is unchanged."</p> }.into_any() } else { diff_view(&given, &run.last_program(), "Its change").into_any() }}
            <p><button class="small" on:click=move |_| lab.open_batch_run(position, opener)>"Open in the playground"</button></p>
        }.into_any()
    };
    view! { <article class="lane" aria-label=name.clone()><h3>{name.clone()}</h3>{body}</article> }
}
