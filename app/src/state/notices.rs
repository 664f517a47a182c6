//! Messages across the top of the page.

use blockwise_models::notices::{self as plain, Notice, Remedy};
use leptos::prelude::*;

use super::observed::Observed;

#[derive(Clone, Copy)]
pub struct Notices {
    plain: Observed<plain::Notices>,
    pub all: ReadSignal<Vec<Notice>>,
}

impl Notices {
    pub fn new() -> Self {
        let plain = Observed::new(plain::Notices::default());
        Self { plain, all: plain.field(plain::Notices::all) }
    }

    pub fn problem(self, text: impl Into<String>) {
        self.plain.update(|notices| notices.problem(text.into()));
    }

    pub fn tell(self, text: impl Into<String>) {
        self.plain.update(|notices| notices.tell(text.into()));
    }

    pub fn offer(self, text: impl Into<String>, is_problem: bool, remedy: Remedy) {
        self.plain.update(|notices| notices.offer(text.into(), is_problem, remedy));
    }

    pub fn withdraw(self, is_outdated: fn(&Remedy) -> bool) {
        self.plain.update(|notices| notices.withdraw(is_outdated));
    }

    pub fn withdraw_news(self) {
        self.plain.update(plain::Notices::withdraw_news);
    }

    pub fn clear_told(self) {
        self.plain.update(plain::Notices::clear_told);
    }

    pub fn dismiss(self, notice: &Notice) {
        self.plain.update(|notices| notices.dismiss(notice));
    }
}
