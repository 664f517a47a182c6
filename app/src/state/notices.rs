//! Messages across the top of the page.

use blockwise_core::task::Task;
use leptos::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    /// The task as it was before what the notice reports.
    pub undo: Option<Task>,
}

#[derive(Clone, Copy, Default)]
pub struct Notices(pub RwSignal<Vec<Notice>>);

impl Notices {
    pub fn problem(self, text: impl Into<String>) {
        self.add(Notice { text: text.into(), is_problem: true, undo: None });
    }

    pub fn undoable(self, text: impl Into<String>, before: Task) {
        self.0.write().retain(|notice| notice.undo.is_none());
        self.add(Notice { text: text.into(), is_problem: false, undo: Some(before) });
    }

    pub fn dismiss(self, notice: &Notice) {
        self.0.write().retain(|other| other != notice);
    }

    fn add(self, notice: Notice) {
        if !self.0.read_untracked().contains(&notice) {
            self.0.write().push(notice);
        }
    }
}
