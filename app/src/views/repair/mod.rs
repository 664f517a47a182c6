//! The right pane: a repair, round by round, as it happens.

mod candidate;
mod exchange;
mod menu;
mod round;
mod waiting;

use blockwise_core::methods::Method;
use blockwise_core::task::TaskKind;
use blockwise_core::text::count;
use blockwise_core::transcript::{Outcome, Stage};
use leptos::html;
use leptos::prelude::*;

use crate::state::{Dialog, State};
use crate::widgets::{Glyph, Icon, scroll_to_end};

/// A reader this close to the end is following it, and is kept there.
const FOLLOWING_PIXELS: i32 = 80;

#[component]
pub fn RepairPane() -> impl IntoView {
    let state = State::get();
    let repair = state.repair;
    let is_running = Memo::new(move |_| repair.is_running());
    let rounds = Memo::new(move |_| repair.transcript.read().rounds.len());
    let outcome =
        Memo::new(move |_| repair.transcript.read().outcome.clone().filter(|_| repair.task.read().is_some()));
    // The Blocks view goes to the run that the model is judging, so that its verdicts land in sight.
    let first_repair = Memo::new(move |_| {
        repair.transcript.read().rounds.iter().position(|round| !matches!(round.stage, Stage::Draft(_)))
    });
    Effect::new(move || first_repair.get().into_iter().for_each(|round| state.inspect_round(round, None)));
    let method = move || match repair.is_running() {
        true => repair.transcript.read().method,
        false => state.settings.saved.read().repair.method,
    };
    let total = move || {
        let transcript = repair.transcript.read();
        let spent = format!(
            "{}: {}, {}.",
            transcript.method.title(),
            count(transcript.calls(), "call"),
            transcript.tokens()
        );
        (transcript.calls() > 0).then_some(spent)
    };
    let (scroller, is_following) = (NodeRef::<html::Div>::new(), StoredValue::new(true));
    Effect::new(move || {
        repair.transcript.track();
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
    view! {
        <div class="bar">
            <h2>"Model"</h2>
            <span class="spacer"></span>
            <menu::MethodMenu method=Signal::derive(method) />
            <button class="primary" on:click=move |_| if is_running.get_untracked() { repair.stop() } else { state.start_repair() }>
                {move || if is_running.get() { "Stop" } else { "Repair" }}
            </button>
        </div>
        <div class="scrolls rounds" node_ref=scroller on:scroll=note_position>
            <Show when=move || repair.task.read().is_none()><Introduction /></Show>
            <Show when=move || is_running.get() && rounds.get() == 0><p class="aside working">"Trying the tests"</p></Show>
            <For each=move || 0..rounds.get() key=|index| *index children=|index| view! { <round::RoundView index /> } />
            <waiting::Waiting />
            {move || outcome.get().map(|outcome| {
                let (tone, glyph) = match outcome {
                    Outcome::Repaired => ("passed", Glyph::Tick),
                    Outcome::ModelFailed(_) | Outcome::EngineFailed(_) | Outcome::OutOfRounds | Outcome::NoDraft => ("failed", Glyph::Cross),
                    Outcome::Unchecked | Outcome::OutOfTokens(_) | Outcome::NothingToRepair(_) => ("warning", Glyph::Warning),
                    Outcome::Stopped => ("muted", Glyph::Square),
                };
                view! { <div class=format!("outcome-box {tone}") role="status"><Icon glyph /><div><p>{outcome.to_string()}</p>{total().map(|total| view! { <p class="aside">{total}</p> })}</div></div> }
            })}
        </div>
    }
}

#[component]
fn Introduction() -> impl IntoView {
    let state = State::get();
    let job = Memo::new(move |_| state.workspace.task.read().kind);
    let lead = move || match job.get() {
        TaskKind::Repair => "A model of your choice can find the bug from this recording.",
        TaskKind::Write => "A model of your choice writes the program. If a test then fails:",
        TaskKind::Translate => "A model of your choice translates the C++. If a test then fails:",
    };
    let steps = move || match state.settings.saved.read().repair.method {
        Method::Ldb => [
            "It reads a failing run block by block, with the real values.",
            "It judges each block, and proposes a change.",
        ],
        Method::PyCapsule => [
            "It reads the error, cut down to what matters.",
            "It works out the cause, and writes the program again.",
        ],
        Method::Next => [
            "It reads the program with each line's values beside it.",
            "It explains the bug and proposes a change, as often as it takes.",
        ],
        Method::Plain => ["It reads a failing test and its result, with no trace.", "It proposes a change."],
    };
    view! {
        <div class="introduction">
            <p>{lead}</p>
            <ol>
                {move || steps().map(|step| view! { <li>{step}</li> })}
                <li>"The change is run against your tests. You decide whether to apply it."</li>
            </ol>
            <p class="aside">"Nothing is sent until you press Repair, and then only to the endpoint that you enter."</p>
            <Show when=move || !state.settings.has_model()>
                <button on:click=move |_| state.dialog.set(Some(Dialog::Model))>"Choose a model"</button>
            </Show>
        </div>
    }
}
