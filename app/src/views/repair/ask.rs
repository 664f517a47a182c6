//! The foot of the pane: Explain, Hint, and the user's own question.

use blockwise_repair::methods::{Rung, Topic};
use blockwise_sharing::bundle::Help;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::assistant::{Assistant, browser_language};
use crate::state::conversations::Conversations;
use crate::state::cursor::Cursor;
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::widgets::Menu;

#[component]
pub fn AskBar() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let conversations = expect_context::<Conversations>();
    let assistant = expect_context::<Assistant>();
    let question = RwSignal::new(String::new());
    let is_answering = Memo::new(move |_| conversations.tutor.is_running());
    // An answer about a run that is out of date would be about code that the user no longer has.
    let has_run = move || {
        cursor
            .run
            .read()
            .as_ref()
            .is_some_and(|run| cursor.is_current.get() || run.candidate_of_round.is_some())
    };
    let is_barred = Memo::new(move |_| conversations.repair.is_running() || is_answering.get() || !has_run());
    let hint = Memo::new(move |_| assistant.next_hint());
    let hint_title = move || match hint.get() {
        Some(Rung::Where) => "Hint",
        Some(Rung::Why) => "Hint 2: why",
        Some(Rung::What) => "Hint 3: what",
        None => "No more hints",
    };
    let is_free = move || workspace.help.get() == Help::All;
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let (words, step) = (question.get_untracked(), untrack(|| cursor.ordinary_step()));
        if !is_barred.get_untracked()
            && !words.trim().is_empty()
            && assistant.ask(Topic::Question(step), words.trim().to_owned())
        {
            question.set(String::new());
        }
    };
    view! {
        <div class="ask-bar">
            <div class="inline">
                <Show when=is_free><Menu id="explain" title="Explain"><ExplainMenu is_barred /></Menu></Show>
                <button class="quiet" disabled=move || is_barred.get() || hint.get().is_none()
                    on:click=move |_| _ = hint.get_untracked().map(|rung| assistant.ask(Topic::Hint(rung), String::new()))
                >{hint_title}</button>
                <span class="spacer"></span>
                <Show when=move || is_answering.get()><button class="small" on:click=move |_| conversations.tutor.stop()>"Stop"</button></Show>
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
    let settings = expect_context::<Settings>();
    let cursor = expect_context::<Cursor>();
    let assistant = expect_context::<Assistant>();
    let preferences = settings.preferences;
    let item = move |title: &'static str, topic: fn(usize) -> Topic| {
        let is_apt = move || {
            cursor.run.read().as_ref().is_some_and(|run| match topic(0) {
                Topic::Error => !run.result.is_ok(),
                Topic::Block(_) => !run.recording.steps().is_empty(),
                _ => true,
            })
        };
        view! {
            <button disabled=move || is_barred.get() || !is_apt() on:click=move |_| _ = assistant.ask(topic(untrack(|| cursor.ordinary_step())), String::new())>{title}</button>
        }
    };
    let audience = move |(is_expert, name): (bool, &'static str)| {
        view! {
            <label class="choice">
                <input type="radio" name="audience" prop:checked=move || preferences.read().reader.is_expert == is_expert on:change=move |_| preferences.write().reader.is_expert = is_expert />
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
            <input class="language" maxlength="40" placeholder=browser_language() prop:value=move || preferences.read().reader.language.clone()
                on:input=move |event| preferences.write().reader.language = event_target_value(&event) />
        </label>
    }
}
