//! One conversation: its rounds, and how it ended.

use blockwise_models::conversation::Partner;
use blockwise_project::text::count;
use blockwise_repair::transcript::Outcome;
use leptos::prelude::*;

use super::expectation::Expectation;
use super::round::RoundView;
use super::waiting::Waiting;
use crate::state::assistant::Assistant;
use crate::state::conversation::Conversation;
use crate::state::settings::Settings;
use crate::views::marks::LocalActivity;
use crate::widgets::{Glyph, Icon};

pub fn conversation(conversation: Conversation) -> AnyView {
    let is_running = Memo::new(move |_| conversation.is_running());
    let rounds = Memo::new(move |_| conversation.with_transcript(|transcript| transcript.rounds.len()));
    let outcome = Memo::new(move |_| conversation.with(|conversation| conversation.outcome().cloned()));
    let replay =
        Memo::new(move |_| conversation.with(|plain| plain.is_replay().then(|| plain.replay_authors())));
    let total = move || {
        conversation.with_transcript(|transcript| {
            let spent = format!(
                "{}: {}, {}.",
                transcript.method.title(),
                count(transcript.calls(), "call"),
                transcript.tokens()
            );
            (transcript.calls() > 0 && conversation.partner == Partner::Repair).then_some(spent)
        })
    };
    view! {
        <div class="conversation">
            {move || replay.get().map(replay_label)}
            <Show when=move || is_running.get() && rounds.get() == 0><p class="aside working">"Trying the tests"</p></Show>
            <For each=move || 0..rounds.get() key=|index| *index children=move |index| view! { <RoundView conversation index /> } />
            <Show when=move || is_running.get()><LocalActivity /><Waiting /></Show>
            {move || outcome.get().and_then(|outcome| outcome_view(&outcome, total()))}
        </div>
    }.into_any()
}

fn replay_label(authors: Option<String>) -> impl IntoView {
    let words = match authors {
        Some(authors) => view! { <strong>"Replay. "</strong>"Written by "{authors}". Nothing is sent, and each check and change is run again here." }.into_any(),
        None => "Blockwise worked this out by running the program in your browser. No model was asked.".into_any(),
    };
    view! { <p class="replay-label" role="note">{words}</p> }
}

fn outcome_view(outcome: &Outcome, total: Option<String>) -> Option<AnyView> {
    let settings = expect_context::<Settings>();
    let assistant = expect_context::<Assistant>();
    let (tone, glyph) = match outcome {
        Outcome::Answered => return None,
        Outcome::NeedsExpectation => {
            return Some(view! { <p role="status">{outcome.to_string()}</p><Expectation /> }.into_any());
        }
        Outcome::Repaired => ("passed", Glyph::Tick),
        Outcome::ModelFailed(_) | Outcome::EngineFailed(_) | Outcome::OutOfRounds | Outcome::NoDraft => {
            ("failed", Glyph::Cross)
        }
        Outcome::Unchecked
        | Outcome::SpecialCased
        | Outcome::NoModel
        | Outcome::Undecided
        | Outcome::OutOfTokens(_)
        | Outcome::NothingToRepair(_) => ("warning", Glyph::Warning),
        Outcome::Stopped | Outcome::EndOfReplay => ("muted", Glyph::Square),
    };
    let next_step = matches!(outcome, Outcome::NoModel | Outcome::Undecided).then(|| {
        view! {
            <p><button class="small" on:click=move |_| assistant.start_repair_without_search()>
                {move || if settings.has_model() { "Ask the model" } else { "Choose a model" }}
            </button></p>
        }
    });
    Some(view! {
        <div class=format!("outcome-box {tone}") role="status">
            <Icon glyph />
            <div><p>{outcome.to_string()}</p>{total.map(|total| view! { <p class="aside">{total}</p> })}{next_step}</div>
        </div>
    }.into_any())
}
