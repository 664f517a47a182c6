//! Messages across the top of the page.

use blockwise_project::task::Task;
use leptos::prelude::*;

use super::draft::Draft;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub remedy: Option<Remedy>,
}

/// What a notice's button does.
#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// Puts the task back as it was before what the notice reports.
    Undo(Box<Task>),
    Reopen(Box<Draft>),
    Download,
    Update,
}

#[derive(Clone, Copy, Default)]
pub struct Notices(pub RwSignal<Vec<Notice>>);

impl Notices {
    pub fn problem(self, text: impl Into<String>) {
        self.add(Notice { text: text.into(), is_problem: true, remedy: None });
    }

    /// In place of the last thing that was only told.
    pub fn tell(self, text: impl Into<String>) {
        self.0.write().retain(|notice| notice.is_problem || notice.remedy.is_some());
        self.add(Notice { text: text.into(), is_problem: false, remedy: None });
    }

    pub fn undoable(self, text: impl Into<String>, before: Task) {
        self.offer(text, false, Remedy::Undo(Box::new(before)));
    }

    /// In place of any other with such a button.
    pub fn offer(self, text: impl Into<String>, is_problem: bool, remedy: Remedy) {
        self.withdraw(|other| other.title() == remedy.title());
        self.add(Notice { text: text.into(), is_problem, remedy: Some(remedy) });
    }

    pub fn withdraw(self, is_outdated: impl Fn(&Remedy) -> bool) {
        self.0.write().retain(|notice| !notice.remedy.as_ref().is_some_and(&is_outdated));
    }

    /// For when another task is opened, which they are not about.
    pub fn clear_told(self) {
        self.0.write().retain(|notice| notice.remedy.is_some());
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

impl Remedy {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Undo(_) | Self::Reopen(_) => "Undo",
            Self::Download => "Download",
            Self::Update => "Update now",
        }
    }
}
