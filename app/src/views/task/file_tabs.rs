//! Above the editor: a tab for each file, and what can be done with the one that is open.

use blockwise_models::files;
use blockwise_project::paths;
use leptos::prelude::*;

use crate::state::layout::{Dialog, Layout};
use crate::state::runs::Runs;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, Icon, IconButton, Menu, Tab, TabRow};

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
    let tabs = Memo::new(move |_| files::tabs(&workspace.task.read().project));
    let main = Memo::new(move |_| workspace.task.read().project.main_path().to_owned());
    let selected =
        Signal::derive(move || tabs.read().iter().position(|path| *path == *workspace.open_file.read()));
    let tab = move |path: String| {
        let path = StoredValue::new(path);
        let is_selected = Signal::derive(move || *workspace.open_file.read() == *path.read_value());
        let is_marked = move || tabs.read().len() > 1 && *main.read() == *path.read_value();
        let title = move || path.get_value() + if is_marked() { ", the entry point" } else { "" };
        view! {
            <Tab is_selected on_choose=move || workspace.choose_file(&path.get_value()) attr:aria-label=path.get_value() attr:title=title>
                <Show when=is_marked><Icon glyph=Glyph::Play /></Show>
                {move || files::short_name(&path.read_value(), &tabs.read()).to_owned()}
            </Tab>
        }
    };
    view! { <TabRow label="Project" selected><For each=move || tabs.get() key=Clone::clone children=tab /></TabRow> }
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
