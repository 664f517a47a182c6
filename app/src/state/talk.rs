//! Asking the model about the run on show.

use blockwise_project::task::Task;
use blockwise_repair::methods::{Reader, Rung, Topic};
use blockwise_sharing::replay::{Talk, Turn};
use js_sys::Intl::DisplayNames;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::runs::runs_alike;
use super::{Dialog, State};

/// The browser's language, by its name in English, which models follow best.
pub fn browser_language() -> String {
    let name = || {
        let options = js_sys::JSON::parse(r#"{"type": "language"}"#).ok()?;
        let tag = window().navigator().language()?;
        // The region changes little, and a malformed one would throw.
        let tag = tag.split(['-', '_']).next().filter(|own| (2..=3).contains(&own.len()))?;
        DisplayNames::new(&js_sys::Array::of1(&"en".into()), options.unchecked_ref()).of(tag)
    };
    name().map_or_else(|| "English".to_owned(), Into::into)
}

impl State {
    /// None once all three have been given for the program on show.
    pub fn next_hint(self) -> Option<Rung> {
        let (shown, task) = (self.runs.shown.read(), self.talk.task.read());
        let is_same =
            shown.as_ref().zip(task.as_ref()).is_some_and(|(shown, task)| runs_alike(&shown.task, task));
        if is_same { Rung::after(&self.talk.transcript.read().rounds) } else { Some(Rung::Where) }
    }

    /// Returns whether it could be asked.
    pub fn ask(self, topic: Topic, question: String) -> bool {
        let is_allowed = self.workspace.help.get_untracked().allows(Some(topic));
        let Some(shown) = self.runs.shown.get_untracked().filter(|_| is_allowed) else { return false };
        if !untrack(|| self.settings.has_model()) {
            self.dialog.set(Some(Dialog::Model));
            return false;
        }
        let saved = self.settings.saved.get_untracked();
        let language = Some(saved.reader.language).filter(|own| !own.trim().is_empty());
        let reader = Reader { language: language.unwrap_or_else(browser_language), ..saved.reader };
        let description = self.workspace.task.read_untracked().description.clone();
        self.take_turn(Turn {
            task: Some(Task { description, ..shown.task.clone() }.into()),
            settings: saved.repair,
            talk: Some(Talk { entry: shown.entry, topic, question, reader }),
            replies: Vec::new(),
        });
        true
    }
}
