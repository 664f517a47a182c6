//! All of the project's files in a list, and those that the run wrote.

use blockwise_models::files::{self, Destination};
use blockwise_models::layout::TaskTab;
use blockwise_project::project::{File, FileKind, Project};
use leptos::prelude::*;

use super::written::WrittenFiles;
use crate::state::files::open_files;
use crate::state::layout::Layout;
use crate::state::opening::Opener;
use crate::state::picked;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::FileButton;

#[component]
pub fn Files() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let sharing = expect_context::<Sharing>();

    let listed = Memo::new(move |_| {
        let project = &workspace.task.read().project;
        Vec::from_iter(
            files::in_order(project).into_iter().map(|file| (file.path.to_owned(), role_of(project, file))),
        )
    });
    let row = move |(path, role): (String, &'static str)| {
        let path = StoredValue::new(path);
        let open = move |_| {
            let path = path.get_value();
            let is_appended = workspace.task.read_untracked().project.tests_path() == Some(&path);
            if is_appended { layout.task_tab.set(TaskTab::Tests) } else { workspace.choose_file(&path) }
        };
        view! {
            <li class:selected=move || *workspace.open_file.read() == *path.read_value()>
                <button on:click=open><span class="mono">{path.get_value()}</span><span class="aside">{role}</span></button>
            </li>
        }
    };
    view! {
        <div class="scrolls">
            <p class="inline file-actions">
                <FileButton class="small" on_files=move |files| open_files(opener, picked::chosen(&files), Destination::ThisProject)>"Add files"</FileButton>
                <button class="small" on:click=move |_| sharing.download_zip()>"Download as a zip"</button>
            </p>
            <ul class="file-list" aria-label="The project's files"><For each=move || listed.get() key=Clone::clone children=row /></ul>
            <WrittenFiles />
        </div>
    }
}

fn role_of(project: &Project, file: File<'_>) -> &'static str {
    match file.kind {
        FileKind::Code if file.path == project.main_path() => "entry point",
        FileKind::Code => "module",
        FileKind::Tests => "tests",
        FileKind::Data => "data",
    }
}
