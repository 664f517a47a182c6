//! Above the editor: a tab for each file, and what can be done with the one that is open.

use blockwise_models::files;
use blockwise_project::paths;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::state::layout::{Dialog, Layout};
use crate::state::runs::Runs;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, Icon, IconButton, Menu, observe_size};

#[component]
pub fn FileTabs() -> impl IntoView {
    let layout = expect_context::<Layout>();
    let workspace = expect_context::<Workspace>();
    view! {
        <div class="file-tabs">
            <Tabs />
            <IconButton glyph=Glyph::Plus label="New file" on:click=move |_| layout.open_dialog(Dialog::NewFile) />
            <span class="spacer"></span>
            <IconButton glyph=Glyph::Undo label="Undo a change" attr:disabled=move || !workspace.history_reach.get()[0] on:click=move |_| workspace.step_through_history(false) />
            <IconButton glyph=Glyph::Redo label="Redo a change" attr:disabled=move || !workspace.history_reach.get()[1] on:click=move |_| workspace.step_through_history(true) />
            <Menu id="file-menu" title="File"><FileActions /></Menu>
        </div>
    }
}

/// On the stage, where there is room only for what is needed.
#[component]
pub fn StageTabs() -> impl IntoView {
    let task = expect_context::<Workspace>().task;
    view! { <Show when=move || task.read().project.other_files().next().is_some()><div class="file-tabs"><Tabs /></div></Show> }
}

#[component]
fn Tabs() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let (tabs, list) =
        (Memo::new(move |_| files::tabs(&workspace.task.read().project)), NodeRef::<html::Div>::new());
    let width = RwSignal::new(0.0);
    observe_size(list, width, RwSignal::new(0.0));
    let main = Memo::new(move |_| workspace.task.read().project.main_path().to_owned());
    let tab_element = move |index: usize| {
        list.get_untracked()?.children().item(index as u32)?.dyn_into::<web_sys::HtmlElement>().ok()
    };
    let open_index =
        move || tabs.read().iter().position(|path| *path == *workspace.open_file.read()).unwrap_or(0);
    Effect::new(move || {
        width.track();
        let index = open_index();
        // Not `scroll_into_view`, which would also scroll the page around an iframe.
        request_animation_frame(move || {
            if let Some((list, tab)) =
                list.try_get_untracked().flatten().and_then(|list| Some((list, tab_element(index)?)))
            {
                let rightmost = tab.offset_left() + tab.offset_width() - list.client_width();
                list.set_scroll_left(list.scroll_left().max(rightmost).min(tab.offset_left()));
            }
        });
    });
    let move_by_key = move |event: KeyboardEvent| {
        let all = tabs.get_untracked();
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => all.len() - 1,
            _ => return,
        };
        event.prevent_default();
        let index = (untrack(open_index) + step) % all.len();
        workspace.choose_file(&all[index]);
        tab_element(index).map(|tab| tab.focus());
    };
    let tab = move |path: String| {
        let path = StoredValue::new(path);
        let is_open = move || *workspace.open_file.read() == *path.read_value();
        let is_marked = move || tabs.read().len() > 1 && *main.read() == *path.read_value();
        let choose = move |event: MouseEvent| {
            workspace.choose_file(&path.get_value());
            // After a click the arrow keys should step through the run, not through the tabs.
            if event.detail() > 0 {
                document().active_element().map(|tab| tab.unchecked_into::<web_sys::HtmlElement>().blur());
            }
        };
        view! {
            <button role="tab" aria-selected=move || is_open().to_string() tabindex=move || if is_open() { 0 } else { -1 }
                aria-label=path.get_value() title=move || format!("{}{}", path.get_value(), if is_marked() { ", the entry point" } else { "" }) on:click=choose
            >
                <Show when=is_marked><Icon glyph=Glyph::Play /></Show>
                {move || files::short_name(&path.read_value(), &tabs.read()).to_owned()}
            </button>
        }
    };
    view! { <div role="tablist" aria-label="Project" node_ref=list on:keydown=move_by_key><For each=move || tabs.get() key=Clone::clone children=tab /></div> }
}

#[component]
fn FileActions() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let sharing = expect_context::<Sharing>();
    let path = workspace.open_file;
    let can_be_main =
        move || paths::is_python(&path.read()) && *path.read() != workspace.task.read().project.main_path();
    let make_main = move |_| {
        let path = path.get_untracked();
        runs.edit_and_run(|task| _ = task.project.set_main(&path));
    };
    let delete = move |_| {
        let path = path.get_untracked();
        workspace.edit_undoably(format!("Deleted {path}."), |project| project.remove(&path));
    };
    view! {
        <p class="menu-title mono">{path}</p>
        <button disabled=move || !can_be_main() on:click=make_main>"Make it the entry point"</button>
        <button on:click=move |_| layout.open_dialog(Dialog::RenameFile)>"Rename"</button>
        <button on:click=delete>"Delete"</button>
        <hr />
        <button on:click=move |_| sharing.download_zip()>"Download the project as a zip"</button>
    }
}
