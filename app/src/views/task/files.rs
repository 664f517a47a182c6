//! The files beside the program: data to open and modules to import.

use blockwise_models::files::Destination;
use blockwise_project::task::File;
use leptos::prelude::*;

use super::TextField;
use crate::state::files::open_files;
use crate::state::notices::Notices;
use crate::state::opening::Opener;
use crate::state::workspace::Workspace;
use crate::widgets::{FileButton, Glyph, IconButton};

#[component]
pub fn Files() -> impl IntoView {
    let notices = expect_context::<Notices>();
    let workspace = expect_context::<Workspace>();
    let opener = expect_context::<Opener>();

    let file = move |index: usize| {
        let name = Memo::new(move |_| {
            workspace.task.read().files.get(index).map(|file| file.name.clone()).unwrap_or_default()
        });
        let remove = move |_| {
            notices.undoable(format!("Removed {}.", name.get_untracked()), workspace.task.get_untracked());
            workspace.edit(|task| _ = task.files.remove(index));
        };
        view! {
            <div class="file">
                <div class="inline">
                    <input aria-label="File name" spellcheck="false" prop:value=name on:input=move |event| workspace.edit(|task| task.files[index].name = event_target_value(&event)) />
                    <IconButton glyph=Glyph::Cross label="Remove this file" on:click=remove />
                </div>
                <TextField
                    read=move |task| Some(&task.files.get(index)?.text)
                    write=move |task| Some(&mut task.files.get_mut(index)?.text)
                    attr:aria-label=move || format!("Text of {}", name.get())
                />
            </div>
        }
    };
    let add_blank = move |_| {
        workspace.edit(|task| {
            task.files.push(File { name: format!("data{}.txt", task.files.len() + 1), text: String::new() });
        });
    };
    view! {
        <div class="scrolls form">
            <p class="aside">"The program can open these files, and import those that end in .py. They stay in this page."</p>
            <For each=move || 0..workspace.task.read().files.len() key=|index| *index children=file />
            <p class="inline">
                <FileButton class="small" on_files=move |files| open_files(opener, &files, Destination::BesideProgram)>"Add files"</FileButton>
                <button class="small" on:click=add_blank>"Write a new one"</button>
            </p>
        </div>
    }
}
