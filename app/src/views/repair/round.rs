use blockwise_core::text::count;
use blockwise_core::transcript::{Evidence, Round, ShownBlock, Stage, Transcript};
use leptos::prelude::*;

use super::candidate::CandidateView;
use super::exchange::ExchangeView;
use crate::state::{Pane, State};
use crate::views::marks;
use crate::widgets::CopyButton;

/// One part of a round, as a signal that wakes its readers only when that part changes.
pub fn part<T: Default + PartialEq + Send + Sync + 'static>(
    transcript: RwSignal<Transcript>,
    round: usize,
    pick: impl Fn(&Round) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |_| transcript.read().rounds.get(round).map(&pick).unwrap_or_default())
}

#[component]
pub fn RoundView(index: usize) -> impl IntoView {
    let state = State::get();
    let transcript = state.repair.transcript;
    let failure = part(transcript, index, |round| round.failure.clone());
    let blocks = part(transcript, index, |round| round.blocks.clone());
    let exchanges = part(transcript, index, |round| round.exchanges.len());
    let tokens = part(transcript, index, |round| {
        Some(round.tokens()).filter(|own| own.count > 0).map(|own| own.to_string())
    });
    let stage = part(transcript, index, |round| Some(round.stage));
    let title = move || stage.get().map(|stage| stage.to_string());
    // Every sample of a round is about the same failure.
    let has_own_failure =
        move || matches!(stage.get(), Some(Stage::Repair(_) | Stage::Sample { number: 1, .. }));
    let evidence = part(transcript, index, |round| round.evidence.clone());
    let rationale = part(transcript, index, Round::rationale);
    let show = move |step| {
        state.inspect_round(index, step);
        state.pane.set(Pane::Trace);
    };
    let judged = move |wanted: fn(Option<bool>) -> bool| {
        let is_wanted =
            move |block: &ShownBlock| block.verdict.as_ref().is_some_and(|verdict| wanted(verdict.correct));
        let item = move |block: ShownBlock| {
            view! {
                <li>
                    <button class="judged" title="Go to this block" on:click=move |_| show(Some(block.step))>
                        <span class="judged-code"><span class="number">{block.line}</span><code>{block.code}</code></span>
                    </button>
                    {block.verdict.as_ref().map(marks::verdict_view)}
                </li>
            }
        };
        blocks.get().into_iter().filter(is_wanted).map(item).collect::<Vec<_>>()
    };
    let is_other: fn(Option<bool>) -> bool = |correct| correct != Some(false);
    let others = Memo::new(move |_| {
        blocks
            .read()
            .iter()
            .filter_map(|block| block.verdict.as_ref())
            .filter(|verdict| is_other(verdict.correct))
            .count()
    });
    let is_unread = part(transcript, index, |round| {
        !round.blocks.is_empty()
            && round.blocks.iter().all(|block| block.verdict.is_none())
            && round.exchanges.iter().any(|exchange| exchange.tokens.is_some())
    });
    view! {
        <article class="round" aria-label=title>
            <h3>{title}<span class="aside">{tokens}</span></h3>
            <Show when=has_own_failure>
                <p class="round-failure">{failure}" "<button class="link" on:click=move |_| show(None)>"Show its blocks"</button></p>
            </Show>
            {move || evidence.get().map(evidence_view)}
            <ul class="verdicts">{move || judged(|correct| correct == Some(false))}</ul>
            <Show when=move || { others.get() > 0 }>
                <details>
                    <summary>{move || format!("{} not judged wrong", count(others.get(), "block"))}</summary>
                    <ul class="verdicts">{move || judged(is_other)}</ul>
                </details>
            </Show>
            <Show when=move || is_unread.get()><p class="aside">"The model's reply has no verdict that could be read."</p></Show>
            <Show when=move || !rationale.read().is_empty()><p class="rationale" tabindex="0">{rationale}</p></Show>
            <For each=move || 0..exchanges.get() key=|exchange| *exchange children=move |exchange| view! { <ExchangeView round=index exchange /> } />
            <CandidateView round=index />
        </article>
    }
}

fn evidence_view(evidence: Evidence) -> AnyView {
    match evidence {
        Evidence::Feedback(text) => {
            let lines: Vec<&str> =
                text.lines().filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
            view! { <details open><summary>"Feedback to the model"</summary><pre tabindex="0">{lines.join("\n")}</pre></details> }.into_any()
        }
        Evidence::InlineTraces(text) => view! {
            <details>
                <summary>"The traces that the model reads"</summary>
                <pre class="unwrapped" tabindex="0">{text.clone()}</pre>
                <CopyButton label="Copy" text small=true />
            </details>
        }
        .into_any(),
    }
}
