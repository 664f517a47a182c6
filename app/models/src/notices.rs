//! Messages across the top of the page.

use crate::draft::Draft;
use crate::undo::Undo;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub remedy: Option<Remedy>,
}

/// What a notice's button does.
#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// Takes back what the notice reports.
    Undo(Box<Undo>),
    Reopen(Box<Draft>),
    Download,
    Update,
}

impl Remedy {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Undo(_) | Self::Reopen(_) => "Undo",
            Self::Download => "Download",
            Self::Update => "Update now",
        }
    }

    pub fn is_undo(&self) -> bool {
        matches!(self, Self::Undo(_) | Self::Reopen(_))
    }
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn all(&self) -> &Vec<Notice> {
        &self.0
    }

    pub fn problem(&mut self, text: String) {
        self.add(Notice { text, is_problem: true, remedy: None });
    }

    /// In place of the last thing that was only told.
    pub fn tell(&mut self, text: String) {
        self.0.retain(|notice| notice.is_problem || notice.remedy.is_some());
        self.add(Notice { text, is_problem: false, remedy: None });
    }

    /// For when the user has moved on. The draft that an opening replaced is still among the saved ones.
    pub fn withdraw_news(&mut self) {
        if !self.0.iter().any(|notice| notice.is_problem) {
            self.0.retain(|notice| !matches!(notice.remedy, None | Some(Remedy::Reopen(_))));
        }
    }

    /// In place of any other with such a button.
    pub fn offer(&mut self, text: String, is_problem: bool, remedy: Remedy) {
        self.withdraw(|other| other.title() == remedy.title());
        self.add(Notice { text, is_problem, remedy: Some(remedy) });
    }

    pub fn withdraw(&mut self, is_outdated: impl Fn(&Remedy) -> bool) {
        self.0.retain(|notice| !notice.remedy.as_ref().is_some_and(&is_outdated));
    }

    /// Drops those with no button, for when another task is opened, which they are not about.
    pub fn clear_told(&mut self) {
        self.0.retain(|notice| notice.remedy.is_some());
    }

    pub fn dismiss(&mut self, notice: &Notice) {
        self.0.retain(|other| other != notice);
    }

    fn add(&mut self, notice: Notice) {
        if !self.0.contains(&notice) {
            self.0.push(notice);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(notices: &Notices) -> Vec<&str> {
        notices.all().iter().map(|notice| &*notice.text).collect()
    }

    #[test]
    fn news_replaces_news_and_a_problem_stays_once() {
        let mut notices = Notices::default();
        notices.tell("first".into());
        notices.problem("broken".into());
        notices.problem("broken".into());
        notices.tell("second".into());
        assert_eq!(texts(&notices), ["broken", "second"]);
    }

    #[test]
    fn there_is_one_undo_and_buttons_outlast_an_opening() {
        let mut notices = Notices::default();
        notices.offer("full".into(), true, Remedy::Download);
        notices.offer("removed".into(), false, Remedy::Undo(Box::default()));
        notices.offer("opened".into(), false, Remedy::Reopen(Box::default()));
        notices.problem("broken".into());
        notices.clear_told();
        assert_eq!(texts(&notices), ["full", "opened"]);
        notices.withdraw(Remedy::is_undo);
        assert_eq!(texts(&notices), ["full"]);
    }
}
