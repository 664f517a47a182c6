//! Each dialog's title and contents.

mod examples;
mod file_name;
mod keys;
mod limits;
mod method;
mod model;
mod model_shelf;
mod notes;
mod saved;
mod share;

use leptos::prelude::*;

use crate::state::layout::{Dialog, Layout};
use crate::widgets::Modal;

pub fn dialog(dialog: Dialog) -> AnyView {
    let layout = expect_context::<Layout>();
    let (title, body): (_, fn() -> AnyView) = match dialog {
        Dialog::Model => ("Model", || view! { <model::ModelForm /> }.into_any()),
        Dialog::SecondModel => ("Second model", || view! { <model::ModelForm is_second=true /> }.into_any()),
        Dialog::Method => ("Settings of the method", || view! { <method::MethodForm /> }.into_any()),
        Dialog::Share => ("Share this task", || view! { <share::ShareForm /> }.into_any()),
        Dialog::Examples => ("Examples", || view! { <examples::ExampleList /> }.into_any()),
        Dialog::Saved => ("Saved in this browser", || view! { <saved::SavedList /> }.into_any()),
        Dialog::Notes => ("Notes", || view! { <notes::NoteForm /> }.into_any()),
        Dialog::NewFile => ("New file", || view! { <file_name::FileNameForm is_new=true /> }.into_any()),
        Dialog::RenameFile => {
            ("Rename this file", || view! { <file_name::FileNameForm is_new=false /> }.into_any())
        }
        Dialog::Limits => ("Limits", || view! { <limits::LimitsForm /> }.into_any()),
        Dialog::Keys => ("Keys", || view! { <keys::KeyList /> }.into_any()),
    };
    let is_wide = matches!(dialog, Dialog::Share | Dialog::Examples | Dialog::Saved);
    view! { <Modal title is_wide on_close=move |()| layout.close_dialog()>{body()}</Modal> }.into_any()
}
