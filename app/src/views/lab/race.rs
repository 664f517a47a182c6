//! A batch of one task: its methods side by side.

use std::sync::Arc;

use blockwise_lab::batch::Key;
use blockwise_lab::trial::Trial;
use blockwise_project::text::thousands;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::grid::result_of;
use crate::state::State;
use crate::state::lab::Stored;
use crate::state::lab::running::Phase;
use crate::views::marks::Status;
use crate::views::repair::diff_view;

#[component]
pub fn Race(stored: Arc<Stored>) -> impl IntoView {
    let lanes = stored
        .batch
        .arms
        .iter()
        .enumerate()
        .map(|(arm, own)| view! { <Lane name=own.name.clone() key=Key { arm, ..Key::default() } /> });
    view! { <div class="lanes">{lanes.collect_view()}</div> }
}

#[component]
fn Lane(name: String, key: Key) -> impl IntoView {
    let state @ State { lab, .. } = State::get();
    let (score, trial) =
        (Memo::new(move |_| lab.scores.read().get(&key).cloned()), RwSignal::new(None::<Trial>));
    Effect::new(move || {
        if score.read().is_some() {
            spawn_local(async move { _ = trial.try_set(lab.trial(key).await.ok()) });
        }
    });
    let body = move || {
        let Some(trial) = trial.get() else {
            let is_running = lab.phase.get() == Phase::Running;
            return view! { <p class="aside" class:working=is_running>{if is_running { "At work" } else { "Not finished" }}</p> }.into_any();
        };
        let (score, given) = (&trial.score, trial.problem().task.code);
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
            {score.endpoint_failure.clone().or(trial.failure.clone()).map(|why| view! { <p class="aside">{why}</p> })}
            {if given == trial.code { view! { <p class="aside">"The program is unchanged."</p> }.into_any() } else { diff_view(&given, &trial.code, "Its change").into_any() }}
            <p><button class="small" on:click=move |_| state.open_trial(key)>"Open in the playground"</button></p>
        }.into_any()
    };
    view! { <article class="lane" aria-label=name.clone()><h3>{name.clone()}</h3>{body}</article> }
}
