use blockwise_core::limits::{Limits, MAX_MEMORY_BYTES, MAX_SOURCE_BYTES};
use blockwise_core::text::thousands;
use blockwise_llm::Endpoint;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::workspace::link_to;
use crate::state::{Dialog, State};
use crate::widgets::{CopyButton, Modal};

const MOST_ROUNDS: u32 = 50;

#[component]
pub fn Dialogs() -> impl IntoView {
    let dialog = State::get().dialog;
    move || {
        let (title, body): (_, fn() -> AnyView) = match dialog.get()? {
            Dialog::Model => ("Model", || view! { <ModelForm /> }.into_any()),
            Dialog::Share => ("Link to this task", || view! { <ShareForm /> }.into_any()),
            Dialog::Limits => ("Limits", || view! { <LimitsForm /> }.into_any()),
            Dialog::Keys => ("Keys", || view! { <KeyList /> }.into_any()),
        };
        Some(view! { <Modal title on_close=move |()| dialog.set(None)>{body()}</Modal> })
    }
}

#[component]
fn NumberField(label: &'static str, value: RwSignal<u32>, most: u32) -> impl IntoView {
    let read = move |event| {
        value.set(event_target_value(&event).parse::<f64>().map_or(1, |number| number as u32).clamp(1, most));
    };
    view! { <label>{label}<input type="number" required min="1" max=most value=value.get_untracked() on:input=read /></label> }
}

#[component]
fn ModelForm() -> impl IntoView {
    let state = State::get();
    let saved = state.settings.endpoint();
    let key_origin = StoredValue::new(saved.origin());
    let [url, model, key] = [saved.url, saved.model, saved.key].map(RwSignal::new);
    let (rounds, problem) =
        (RwSignal::new(state.settings.saved.read_untracked().rounds), RwSignal::new(None::<String>));
    let endpoint = move || Endpoint {
        url: url.get_untracked().trim().to_owned(),
        model: model.get_untracked().trim().to_owned(),
        key: key.get_untracked(),
    };
    // A key that was entered for one server is never carried over to another.
    let change_url = move |event| {
        url.set(event_target_value(&event));
        if key_origin.get_value().is_some_and(|origin| Some(origin) != endpoint().origin()) {
            key.set(String::new());
            key_origin.set_value(None);
        }
    };
    let change_key = move |event| {
        key.set(event_target_value(&event));
        key_origin.set_value(endpoint().origin());
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let endpoint = endpoint();
        let checked = endpoint.chat_url().and_then(|_| endpoint.key().map(drop));
        match checked {
            Err(error) if !endpoint.url.is_empty() => problem.set(Some(error.message)),
            _ => {
                state.settings.set_model(endpoint, rounds.get_untracked());
                state.dialog.set(None);
            }
        }
    };
    view! {
        <form class="form" on:submit=save>
            <p class="aside">"Any server that speaks Chat Completions: llama.cpp, Ollama, LM Studio, vLLM, OpenAI, OpenRouter and others. Your browser calls it directly."</p>
            <label>"URL"<input inputmode="url" spellcheck="false" placeholder="http://localhost:8080/v1" prop:value=url on:input=change_url /></label>
            <label>"Model name"<input spellcheck="false" placeholder="as the server knows it" bind:value=model /></label>
            <label>"API key, if it needs one"<input type="password" autocomplete="off" prop:value=key on:input=change_key /></label>
            <p class="aside">"The key is kept for this tab only, goes to this server alone, and is never put in a link."</p>
            <NumberField label="Most rounds" value=rounds most=MOST_ROUNDS />
            {move || problem.get().map(|problem| view! { <p class="exchange-problem" role="alert">{problem}</p> })}
            <p class="actions"><button class="primary">"Save"</button></p>
        </form>
    }
}

#[component]
fn ShareForm() -> impl IntoView {
    let State { workspace, runs, .. } = State::get();
    let has_hidden = runs.tested.read_untracked().suite.tests.iter().any(|test| test.hidden);
    let select_all =
        |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    match link_to(&workspace.task.read_untracked()) {
        Ok(link) => view! {
            <div class="form">
                <p class="aside">
                    "The description, code, tests, input and files are all in the link itself, and nothing is uploaded. Your model and key are not in it."
                    {has_hidden.then_some(" Hidden tests are in it: they are hidden from models, not from people.")}
                </p>
                <label>"Link"<input readonly value=link.clone() on:focus=select_all /></label>
                <p class="actions"><span class="aside">{format!("{} characters", thousands(link.len()))}</span><CopyButton label="Copy link" text=link.clone() primary=true /></p>
            </div>
        }.into_any(),
        Err(error) => view! { <p class="exchange-problem" role="alert">{error.to_string()}" Remove some of its files."</p> }.into_any(),
    }
}

#[component]
fn LimitsForm() -> impl IntoView {
    let state = State::get();
    let now = state.settings.saved.read_untracked().limits;
    let [steps, seconds, output_bytes] = [now.steps, now.seconds, now.output_bytes].map(RwSignal::new);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        state.settings.saved.write().limits = Limits {
            steps: steps.get_untracked(),
            seconds: seconds.get_untracked(),
            output_bytes: output_bytes.get_untracked(),
        };
        state.dialog.set(None);
        state.run();
    };
    view! {
        <form class="form" on:submit=save>
            <p class="aside">"A run that reaches a limit stops there, and keeps its trace so far."</p>
            <NumberField label="Recorded steps" value=steps most=Limits::CEILING.steps />
            <NumberField label="Seconds" value=seconds most=Limits::CEILING.seconds />
            <NumberField label="Bytes of output" value=output_bytes most=Limits::CEILING.output_bytes />
            <p class="aside">{format!("Memory is fixed at {} GB, and source at {} KB.", MAX_MEMORY_BYTES >> 30, MAX_SOURCE_BYTES / 1000)}</p>
            <p class="actions"><button class="primary">"Save"</button></p>
        </form>
    }
}

#[component]
fn KeyList() -> impl IntoView {
    let keys = super::keys::KEYS.map(|(keys, action)| view! { <dt><kbd>{keys}</kbd></dt><dd>{action}</dd> });
    view! { <dl class="keys">{keys}</dl><p class="aside">"The stepping keys work anywhere outside an editor or text field."</p> }
}
