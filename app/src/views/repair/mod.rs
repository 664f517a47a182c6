//! The right pane: a repair round by round, and the talk about a run, as they happen.

mod ask;
mod candidate;
mod doubts;
mod exchange;
mod introduction;
mod menu;
mod remark;
mod round;
mod waiting;

use blockwise_project::text::count;
use blockwise_repair::transcript::Outcome;
use blockwise_sharing::bundle::Help;
use blockwise_sharing::replay::{self, Turn};
pub use candidate::diff_view;
use leptos::html;
use leptos::prelude::*;

use crate::state::State;
use crate::state::thread::Thread;
use crate::widgets::{Glyph, Icon, scroll_to_end};

/// A reader this close to the end is following it, and is kept there.
const FOLLOWING_PIXELS: i32 = 80;

#[component]
pub fn RepairPane() -> impl IntoView {
    let state = State::get();
    let (repair, talk) = (state.repair, state.talk);
    let is_running = Memo::new(move |_| repair.is_running());
    let help = state.workspace.help;
    let method = move || match repair.is_running() {
        true => repair.transcript.read().method,
        false => state.settings.saved.read().repair.method,
    };
    let (scroller, is_following) = (NodeRef::<html::Div>::new(), StoredValue::new(true));
    Effect::new(move || {
        if repair.task.read().is_some() | talk.task.read().is_some() {
            is_following.set_value(true);
        }
    });
    Effect::new(move || {
        repair.transcript.track();
        talk.transcript.track();
        state.model.wait.track();
        if is_following.get_value() {
            scroll_to_end(scroller);
        }
    });
    let note_position = move |_| {
        let left = scroller
            .get_untracked()
            .map_or(0, |own| own.scroll_height() - own.client_height() - own.scroll_top());
        is_following.set_value(left < FOLLOWING_PIXELS);
    };
    let order = move || if state.is_talk_latest.get() { [false, true] } else { [true, false] };
    view! {
        <div class="bar">
            <h2>"Model"</h2>
            <span class="spacer"></span>
            <Show when=move || help.get() == Help::All>
                <menu::MethodMenu method=Signal::derive(method) />
                <button class="primary" on:click=move |_| if is_running.get_untracked() { repair.stop() } else { state.start_repair() }>
                    {move || if is_running.get() { "Stop" } else { "Repair" }}
                </button>
            </Show>
        </div>
        <div class="scrolls rounds" tabindex="0" node_ref=scroller on:scroll=note_position>
            <Show when=move || repair.task.read().is_none() && talk.task.read().is_none()><introduction::Introduction /></Show>
            <For each=order key=|is_talk| *is_talk children=move |is_talk| view! { <ThreadView thread=if is_talk { talk } else { repair } /> } />
        </div>
        <Show when=move || help.get() != Help::None><ask::AskBar /></Show>
    }
}

#[component]
fn ThreadView(thread: Thread) -> impl IntoView {
    let is_running = Memo::new(move |_| thread.is_running());
    let rounds = Memo::new(move |_| thread.transcript.read().rounds.len());
    let outcome =
        Memo::new(move |_| thread.transcript.read().outcome.clone().filter(|_| thread.task.read().is_some()));
    let total = move || {
        let transcript = thread.transcript.read();
        let spent = format!(
            "{}: {}, {}.",
            transcript.method.title(),
            count(transcript.calls(), "call"),
            transcript.tokens()
        );
        (transcript.calls() > 0 && !thread.is_talk).then_some(spent)
    };
    view! {
        <div class="thread">
            {move || replay_label(&thread.replayed.read())}
            <Show when=move || is_running.get() && rounds.get() == 0><p class="aside working">"Trying the tests"</p></Show>
            <For each=move || 0..rounds.get() key=|index| *index children=move |index| view! { <round::RoundView thread index /> } />
            <Show when=move || is_running.get()><waiting::Waiting /></Show>
            {move || outcome.get().and_then(|outcome| outcome_view(&outcome, total()))}
        </div>
    }
}

fn replay_label(turns: &[Turn]) -> Option<impl IntoView + use<>> {
    let source =
        replay::authors(turns).map_or("No model took part".to_owned(), |own| format!("Written by {own}"));
    (!turns.is_empty()).then(|| view! {
        <p class="replay-label" role="note"><strong>"Replay. "</strong>{source}". Nothing is sent, and each check and change is run again here."</p>
    })
}

fn outcome_view(outcome: &Outcome, total: Option<String>) -> Option<impl IntoView + use<>> {
    let state = State::get();
    let (tone, glyph) = match outcome {
        Outcome::Answered => return None,
        Outcome::Repaired => ("passed", Glyph::Tick),
        Outcome::ModelFailed(_) | Outcome::EngineFailed(_) | Outcome::OutOfRounds | Outcome::NoDraft => {
            ("failed", Glyph::Cross)
        }
        Outcome::Unchecked
        | Outcome::SpecialCased
        | Outcome::NoModel
        | Outcome::OutOfTokens(_)
        | Outcome::NothingToRepair(_) => ("warning", Glyph::Warning),
        Outcome::Stopped | Outcome::EndOfReplay => ("muted", Glyph::Square),
    };
    let next_step = (*outcome == Outcome::NoModel).then(|| {
        view! {
            <p><button class="small" on:click=move |_| state.start_repair_without_search()>
                {move || if state.settings.has_model() { "Ask the model" } else { "Choose a model" }}
            </button></p>
        }
    });
    Some(view! {
        <div class=format!("outcome-box {tone}") role="status">
            <Icon glyph />
            <div><p>{outcome.to_string()}</p>{total.map(|total| view! { <p class="aside">{total}</p> })}{next_step}</div>
        </div>
    })
}
