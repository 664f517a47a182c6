//! The right pane: a repair, round by round, as it happens.

mod candidate;
mod exchange;
mod round;

use blockwise_core::transcript::Outcome;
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
    Effect::new(move || {
        if rounds.get() == 1 {
            state.inspect_round(0, None);
        }
    });
    let (scroller, is_following) = (NodeRef::<html::Div>::new(), StoredValue::new(true));
    Effect::new(move || {
        repair.transcript.track();
        repair.failed_call.track();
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
            <h2>"Model"<span class="aside">"LDB"</span></h2>
            <span class="spacer"></span>
            <button class="primary" on:click=move |_| if is_running.get_untracked() { repair.stop() } else { state.start_repair() }>
                {move || if is_running.get() { "Stop" } else { "Repair" }}
            </button>
        </div>
        <div class="scrolls rounds" node_ref=scroller on:scroll=note_position>
            <Show when=move || repair.task.read().is_none()><Introduction /></Show>
            <Show when=move || is_running.get() && rounds.get() == 0><p class="aside working">"Trying the tests"</p></Show>
            <For each=move || 0..rounds.get() key=|index| *index children=|index| view! { <round::RoundView index /> } />
            {move || repair.failed_call.get().map(|error| view! {
                <div class="outcome-box failed" role="alert">
                    <Icon glyph=Glyph::Warning />
                    <div>
                        <p>{error.message}</p>
                        <p class="inline">
                            <button class="small" on:click=move |_| repair.try_again()>"Try again"</button>
                            <button class="small" on:click=move |_| state.dialog.set(Some(Dialog::Model))>"Change the model"</button>
                        </p>
                    </div>
                </div>
            })}
            {move || outcome.get().map(|outcome| {
                let (tone, glyph) = match outcome {
                    Outcome::Repaired => ("passed", Glyph::Tick),
                    Outcome::ModelFailed(_) | Outcome::EngineFailed(_) | Outcome::OutOfRounds => ("failed", Glyph::Cross),
                    Outcome::Unchecked | Outcome::NothingToRepair(_) => ("warning", Glyph::Warning),
                    Outcome::Stopped => ("muted", Glyph::Square),
                };
                view! { <div class=format!("outcome-box {tone}") role="status"><Icon glyph /><p>{outcome.to_string()}</p></div> }
            })}
        </div>
    }
}

#[component]
fn Introduction() -> impl IntoView {
    let state = State::get();
    view! {
        <div class="introduction">
            <p>"A model of your choice can find the bug from this recording."</p>
            <ol>
                <li>"It reads a failing run block by block, with the real values."</li>
                <li>"It judges each block, and proposes a change."</li>
                <li>"The change is run against your tests. You decide whether to apply it."</li>
            </ol>
            <p class="aside">"Nothing is sent until you press Repair, and then only to the endpoint that you enter."</p>
            <Show when=move || !state.settings.has_model()>
                <button on:click=move |_| state.dialog.set(Some(Dialog::Model))>"Choose a model"</button>
            </Show>
        </div>
    }
}
