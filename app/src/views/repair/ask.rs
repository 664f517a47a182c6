//! The foot of the pane: Explain, Hint, and the user's own question.

use blockwise_repair::methods::{Rung, Topic};
use blockwise_sharing::bundle::Help;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::State;
use crate::state::talk::browser_language;
use crate::widgets::Menu;

#[component]
pub fn AskBar() -> impl IntoView {
    let state = State::get();
    let (runs, question) = (state.runs, RwSignal::new(String::new()));
    let is_talking = Memo::new(move |_| state.talk.is_running());
    // An answer about a run that is out of date would be about code that the user no longer has.
    let has_run = move || {
        runs.shown
            .read()
            .as_ref()
            .is_some_and(|shown| runs.is_current.get() || shown.candidate_of_round.is_some())
    };
    let is_barred = Memo::new(move |_| state.repair.is_running() || is_talking.get() || !has_run());
    let hint = Memo::new(move |_| state.next_hint());
    let hint_title = move || match hint.get() {
        Some(Rung::Where) => "Hint",
        Some(Rung::Why) => "Hint 2: why",
        Some(Rung::What) => "Hint 3: what",
        None => "No more hints",
    };
    let is_free = move || state.workspace.help.get() == Help::All;
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let (words, step) = (question.get_untracked(), runs.cursor.get_untracked());
        if !is_barred.get_untracked()
            && !words.trim().is_empty()
            && state.ask(Topic::Question(step), words.trim().to_owned())
        {
            question.set(String::new());
        }
    };
    view! {
        <div class="ask-bar">
            <div class="inline">
                <Show when=is_free><Menu id="explain" title="Explain"><ExplainMenu is_barred /></Menu></Show>
                <button class="quiet" disabled=move || is_barred.get() || hint.get().is_none()
                    on:click=move |_| _ = hint.get_untracked().map(|rung| state.ask(Topic::Hint(rung), String::new()))
                >{hint_title}</button>
                <span class="spacer"></span>
                <Show when=move || is_talking.get()><button class="small" on:click=move |_| state.talk.stop()>"Stop"</button></Show>
            </div>
            <form class="inline" hidden=move || !is_free() on:submit=submit>
                <input aria-label="Ask about this step" bind:value=question
                    placeholder=move || if has_run() { "Ask about this step…" } else { "Run the program, then ask about it" } />
                <button disabled=move || is_barred.get() || question.read().trim().is_empty()>"Ask"</button>
            </form>
        </div>
    }
}

#[component]
fn ExplainMenu(is_barred: Memo<bool>) -> impl IntoView {
    let state = State::get();
    let (runs, saved) = (state.runs, state.settings.saved);
    let item = move |title: &'static str, topic: fn(usize) -> Topic| {
        let is_apt = move || {
            runs.shown.read().as_ref().is_some_and(|shown| match topic(0) {
                Topic::Error => !shown.result.is_ok(),
                Topic::Block(_) => !shown.recording.steps().is_empty(),
                _ => true,
            })
        };
        view! {
            <button disabled=move || is_barred.get() || !is_apt() on:click=move |_| _ = state.ask(topic(runs.cursor.get_untracked()), String::new())>{title}</button>
        }
    };
    let audience = move |(is_expert, name): (bool, &'static str)| {
        view! {
            <label class="choice">
                <input type="radio" name="audience" prop:checked=move || saved.read().reader.is_expert == is_expert on:change=move |_| saved.write().reader.is_expert = is_expert />
                {name}
            </label>
        }
    };
    view! {
        {item("The whole run", |_| Topic::Run)}
        {item("This block", Topic::Block)}
        {item("This error", |_| Topic::Error)}
        {item("Suggest more tests", |_| Topic::Tests)}
        <hr />
        <fieldset aria-label="Reader"><div class="choices-in-a-row">{[(false, "Beginner"), (true, "Expert")].map(audience)}</div></fieldset>
        <label class="way">
            "Language"
            <input class="language" maxlength="40" placeholder=browser_language() prop:value=move || saved.read().reader.language.clone()
                on:input=move |event| saved.write().reader.language = event_target_value(&event) />
        </label>
    }
}
