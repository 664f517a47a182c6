use blockwise_sharing::bundle::{Bundle, Help};
use leptos::prelude::*;

use crate::state::files::Destination;
use crate::state::{Dialog, State};
use crate::widgets::{FileButton, Glyph, Icon, IconButton};

pub const PRESENT_BUTTON: &str = "present";

#[component]
pub fn Header() -> impl IntoView {
    let state = State::get();
    let open = move |dialog| move |_| state.dialog.set(Some(dialog));
    let model = move || match state.settings.saved.get() {
        saved if saved.is_paste() => "copy and paste".to_owned(),
        saved if saved.url.is_empty() => "none".to_owned(),
        saved if saved.model.is_empty() => saved.url,
        saved => saved.model,
    };
    view! {
        <header>
            <h1><img src="icon.svg" alt="" /><span>"Blockwise"</span></h1>
            <button class="quiet" on:click=open(Dialog::Examples)>{word_or_icon(Glyph::Book, "Examples")}</button>
            <button class="quiet" on:click=move |_| state.open_bundle(&Bundle::default(), "Started a new draft. Those before it are under Saved.")>{word_or_icon(Glyph::Plus, "New")}</button>
            <FileButton class="quiet" on_files=move |files| state.open_files(&files, Destination::ByName)>{word_or_icon(Glyph::Folder, "Open")}</FileButton>
            <button class="quiet" on:click=open(Dialog::Saved)>{word_or_icon(Glyph::Clock, "Saved")}</button>
            <span class="spacer"></span>
            <button class="quiet toggle" aria-pressed=move || state.lab.is_open.get().to_string() on:click=move |_| state.lab.is_open.set(!state.lab.is_open.get_untracked())>
                "Lab"<Show when=move || state.lab.is_busy() && !state.lab.is_open.get()><span class="working" title="A batch is running"></span></Show>
            </button>
            <button class="quiet model-button" hidden=move || state.workspace.help.get() == Help::None aria-label=move || format!("Model: {}", model()) on:click=open(Dialog::Model)>
                "Model"<span class="model-name">": " {model}</span>
            </button>
            <IconButton glyph=Glyph::Sliders label="Limits" on:click=open(Dialog::Limits) />
            <IconButton glyph=Glyph::Question label="Keys" attr:data-wide-only="" on:click=open(Dialog::Keys) />
            <button class="quiet" id=PRESENT_BUTTON on:click=move |_| state.present()>{word_or_icon(Glyph::Screen, "Present")}</button>
            <button on:click=open(Dialog::Share)>"Share"</button>
        </header>
    }
}

/// A phone has room for the icon only.
fn word_or_icon(glyph: Glyph, word: &'static str) -> impl IntoView {
    view! { <span class="word-or-icon"><Icon glyph /><span>{word}</span></span> }
}
