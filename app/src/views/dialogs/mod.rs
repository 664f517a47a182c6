mod method;
mod model;

use blockwise_core::limits::{Limits, MAX_MEMORY_BYTES, MAX_SOURCE_BYTES};
use blockwise_core::text::thousands;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::workspace::link_to;
use crate::state::{Dialog, State};
use crate::widgets::{CopyButton, Modal, NumberField};

#[component]
pub fn Dialogs() -> impl IntoView {
    let dialog = State::get().dialog;
    move || {
        let (title, body): (_, fn() -> AnyView) = match dialog.get()? {
            Dialog::Model => ("Model", || view! { <model::ModelForm /> }.into_any()),
            Dialog::Method => ("Settings of the method", || view! { <method::MethodForm /> }.into_any()),
            Dialog::Share => ("Link to this task", || view! { <ShareForm /> }.into_any()),
            Dialog::Limits => ("Limits", || view! { <LimitsForm /> }.into_any()),
            Dialog::Keys => ("Keys", || view! { <KeyList /> }.into_any()),
        };
        Some(view! { <Modal title on_close=move |()| dialog.set(None)>{body()}</Modal> })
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
