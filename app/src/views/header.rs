use blockwise_core::task::Task;
use leptos::prelude::*;

use crate::state::files::Destination;
use crate::state::notices::Notice;
use crate::state::{Dialog, State};
use crate::widgets::{FileButton, Glyph, Icon, IconButton};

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
    let clear = move |_| {
        state.notices.undoable("Started a new task.", state.workspace.task.get_untracked());
        state.workspace.edit(|task| *task = Task::default());
        state.start_afresh();
    };
    view! {
        <header>
            <h1><img src="icon.svg" alt="" /><span>"Blockwise"</span></h1>
            <button class="quiet" on:click=clear>"New"</button>
            <FileButton label="Open" class="quiet" on_files=move |files| state.open_files(&files, Destination::ByName) />
            <span class="spacer"></span>
            <button class="quiet model-button" aria-label=move || format!("Model: {}", model()) on:click=open(Dialog::Model)>"Model"<span class="model-name">": " {model}</span></button>
            <IconButton glyph=Glyph::Sliders label="Limits" on:click=open(Dialog::Limits) />
            <IconButton glyph=Glyph::Question label="Keys" attr:data-wide-only="" on:click=open(Dialog::Keys) />
            <button on:click=open(Dialog::Share)>"Share"</button>
        </header>
    }
}

#[component]
pub fn Notices() -> impl IntoView {
    let state = State::get();
    let notice = move |notice: Notice| {
        let own = StoredValue::new(notice.clone());
        let dismiss = move || state.notices.dismiss(&own.get_value());
        let undo = notice.undo.map(|before| {
            let undo = move |_| {
                state.workspace.edit(|task| task.clone_from(&before));
                state.start_afresh();
                dismiss();
            };
            view! { <button class="small" on:click=undo>"Undo"</button> }
        });
        view! {
            <div class="notice" class:problem=notice.is_problem role=if notice.is_problem { "alert" } else { "status" }>
                {notice.is_problem.then(|| view! { <Icon glyph=Glyph::Warning /> })}
                <p>{notice.text}</p>
                {undo}
                <IconButton glyph=Glyph::Cross label="Dismiss" on:click=move |_| dismiss() />
            </div>
        }
    };
    let back = move |_| {
        state.workspace.back_to_draft();
        state.start_afresh();
    };
    view! {
        <Show when=move || state.workspace.link.read().is_some()>
            <div class="notice" role="status">
                <p>"This task came from a link. Your own draft is kept apart."</p>
                <button class="small" on:click=back>"Back to my draft"</button>
                <button class="small" on:click=move |_| state.workspace.keep_as_draft()>"Make this my draft"</button>
            </div>
        </Show>
        {move || state.notices.0.get().into_iter().map(notice).collect_view()}
    }
}
