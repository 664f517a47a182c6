//! Messages across the top of the page.

use blockwise_models::notices::{self as plain, Notice, Remedy};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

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

    /// Says nothing of one that worked, which the browser shows itself.
    pub fn report_download(self, saved: Result<(), JsValue>) {
        if saved.is_err() {
            self.problem("The browser would not save the file.");
        }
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
