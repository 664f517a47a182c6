//! The task being edited, and where it is kept: the user's draft, or a link that they opened.

use blockwise_core::link::{self, LinkError};
use blockwise_core::task::Task;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::notices::Notices;
use super::storage;

/// Edits to an opened link are kept apart, so that a link never overwrites the draft.
#[derive(Serialize, Deserialize)]
struct LinkEdits {
    fragment: String,
    task: Task,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    pub task: RwSignal<Task>,
    /// The fragment of the link on show, if the task came from one.
    pub link: RwSignal<Option<String>>,
    notices: Notices,
}

const EXAMPLE_FUNCTION: &str = "total";

fn first_visit() -> Task {
    Task {
        description: "Add up the scores above zero.".to_owned(),
        code: include_str!("../../../static/examples/total.py").to_owned(),
        tests: include_str!("../../../static/examples/total_tests.py").to_owned(),
        ..Task::default()
    }
}

/// Someone who pastes their own program over the example does not want it judged by the example's tests.
fn drop_what_is_left_of_the_example(task: &mut Task) {
    let example = first_visit();
    if task.tests == example.tests && task.kind == example.kind && !task.code.contains(EXAMPLE_FUNCTION) {
        task.tests.clear();
        if task.description == example.description {
            task.description.clear();
        }
    }
}

fn page_address() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

pub fn link_to(task: &Task) -> Result<String, LinkError> {
    Ok(format!("{}#{}", page_address(), link::encode(task)?))
}

impl Workspace {
    pub fn load(notices: Notices) -> Self {
        let workspace = Self { task: RwSignal::new(Task::default()), link: RwSignal::new(None), notices };
        if !workspace.follow_address() {
            workspace.open_draft();
        }
        workspace
    }

    /// Every change by the user comes through here, and is saved at once.
    pub fn edit(self, edit: impl FnOnce(&mut Task)) {
        let mut task = self.task.get_untracked();
        edit(&mut task);
        drop_what_is_left_of_the_example(&mut task);
        if task == *self.task.read_untracked() {
            return;
        }
        match self.link.get_untracked() {
            Some(fragment) => {
                storage::LINK_EDITS.save(&LinkEdits { fragment, task: task.clone() }, self.notices);
            }
            None => storage::DRAFT.save(&task, self.notices),
        }
        self.task.set(task);
    }

    /// Opens what the address names. Returns whether that is another task.
    pub fn follow_address(self) -> bool {
        let fragment = window().location().hash().unwrap_or_default();
        match link::decode(&fragment) {
            Some(Ok(task)) => {
                let edits = storage::LINK_EDITS
                    .load::<LinkEdits>(self.notices)
                    .filter(|edits| edits.fragment == fragment);
                self.task.set(edits.map_or(task, |edits| edits.task));
                self.link.set(Some(fragment));
                true
            }
            Some(Err(error)) => {
                self.notices.problem(format!("{error} Your draft is unchanged."));
                false
            }
            None if self.link.read_untracked().is_some() => {
                self.open_draft();
                true
            }
            None => false,
        }
    }

    fn open_draft(self) {
        self.link.set(None);
        self.task.set(storage::DRAFT.load(self.notices).unwrap_or_else(first_visit));
    }

    pub fn back_to_draft(self) {
        if let Ok(history) = window().history() {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(&page_address()));
        }
        self.open_draft();
    }

    pub fn keep_as_draft(self) {
        let task = self.task.get_untracked();
        self.back_to_draft();
        self.notices.undoable("The link's task is now your draft.", self.task.get_untracked());
        self.edit(|draft| *draft = task);
    }
}
