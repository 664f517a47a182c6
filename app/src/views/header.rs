use blockwise_models::files::Destination;
use blockwise_project::task::Task;
use blockwise_sharing::bundle::Help;
use leptos::prelude::*;

use crate::state::files::open_files;
use crate::state::lab::Lab;
use crate::state::layout::{Dialog, Layout};
use crate::state::notices::Notices;
use crate::state::opening::Opener;
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::state::{fresh, picked};
use crate::widgets::{FileButton, FileInput, Glyph, Icon, IconButton};

pub const PRESENT_BUTTON: &str = "present";

#[component]
pub fn Header() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let lab = expect_context::<Lab>();
    let open = move |dialog| move |_| layout.open_dialog(dialog);
    let model = move || settings.preferences.read().model_title().to_owned();
    let folder_input = NodeRef::<leptos::html::Input>::new();
    let present = move |_| {
        lab.is_open.set(false);
        layout.present();
    };
    let notices = expect_context::<Notices>();
    let toggle_lab = move |_| {
        notices.withdraw_news();
        lab.is_open.set(!lab.is_open.get_untracked());
    };
    view! {
        <header>
            <h1><span>"Blockwise"</span></h1>
            <button class="quiet" on:click=open(Dialog::Examples)>{word_or_icon(Glyph::Book, "Examples")}</button>
            <button class="quiet" on:click=move |_| opener.open_bundle(&fresh::bundle(Task::default()), "Started a new draft. Those before it are under Saved.")>{word_or_icon(Glyph::Plus, "New")}</button>
            <FileButton class="quiet" on_files=move |files| open_files(opener, picked::chosen(&files), Destination::ByName)>{word_or_icon(Glyph::File, "Open")}</FileButton>
            <button class="quiet" data-wide-only="" on:click=move |_| folder_input.get_untracked().into_iter().for_each(|input| input.click())>{word_or_icon(Glyph::Folder, "Open folder")}</button>
            <button class="quiet" on:click=open(Dialog::Saved)>{word_or_icon(Glyph::Clock, "Saved")}</button>
            <span class="spacer"></span>
            <button class="quiet toggle" aria-pressed=move || lab.is_open.get().to_string() on:click=toggle_lab>
                "Lab"<Show when=move || lab.is_busy() && !lab.is_open.get()><span class="working" title="A batch is running"></span></Show>
            </button>
            <button class="quiet model-button" hidden=move || workspace.help.get() == Help::None aria-label=move || format!("Model: {}", model()) on:click=open(Dialog::Model)>
                "Model"<span class="model-name">": " {model}</span>
            </button>
            <IconButton glyph=Glyph::Sliders label="Limits" on:click=open(Dialog::Limits) />
            <IconButton glyph=Glyph::Question label="Keys" attr:data-wide-only="" on:click=open(Dialog::Keys) />
            <button class="quiet" id=PRESENT_BUTTON on:click=present>{word_or_icon(Glyph::Screen, "Present")}</button>
            <button on:click=open(Dialog::Share)>"Share"</button>
        </header>
        <FileInput input=folder_input takes_folder=true on_files=move |files| open_files(opener, picked::chosen(&files), Destination::ByName) />
    }
}

/// A phone has room for the icon only.
fn word_or_icon(glyph: Glyph, word: &'static str) -> impl IntoView {
    view! { <span class="word-or-icon"><Icon glyph /><span>{word}</span></span> }
}
