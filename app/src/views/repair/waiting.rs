//! A call that waits for the user: one that failed, or one that they carry to a chat themselves.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::chosen_model::Wait;
use crate::state::conversations::Conversations;
use crate::state::layout::{Dialog, Layout};
use crate::widgets::{CopyButton, Glyph, Icon};

#[component]
pub fn Waiting() -> impl IntoView {
    let layout = expect_context::<Layout>();
    let conversations = expect_context::<Conversations>();
    let model = conversations.model;
    move || {
        Some(match model.wait.get()? {
            Wait::Paste(prompt) => view! { <PasteBox prompt /> }.into_any(),
            Wait::Retry(error) => view! {
                <div class="outcome-box failed" role="alert">
                    <Icon glyph=Glyph::Warning />
                    <div>
                        <p>{error.message}</p>
                        <p class="inline">
                            <button class="small" on:click=move |_| model.resume(None)>"Try again"</button>
                            <button class="small" on:click=move |_| layout.open_dialog(Dialog::Model)>"Change the model"</button>
                        </p>
                    </div>
                </div>
            }.into_any(),
        })
    }
}

#[component]
fn PasteBox(prompt: String) -> impl IntoView {
    let (model, reply) = (expect_context::<Conversations>().model, RwSignal::new(String::new()));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        model.resume(Some(reply.get_untracked()));
    };
    view! {
        <form class="form paste-box" on:submit=submit>
            <label>"1. Copy this prompt into a new chat"<textarea readonly prop:value=prompt.clone()></textarea></label>
            <CopyButton label="Copy the prompt" text=prompt.clone() />
            <label>"2. Paste the reply"<textarea spellcheck="false" placeholder="Use the chat's own copy button, which keeps the code's indentation." bind:value=reply></textarea></label>
            <button class="primary" disabled=move || reply.read().trim().is_empty()>"Use this reply"</button>
        </form>
    }
}
