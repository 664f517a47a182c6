//! A researcher's own wording of some prompts, which holds for one repair.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::rc::Rc;

use blockwise_project::text::{is_name_character, plain_lines};
use serde::{Deserialize, Serialize};

use super::{Method, prompts};

thread_local! {
    /// Those of the repair that is being polled. Repairs take turns on one thread. They are no argument, since
    /// prompts are also filled by `Attempt`, `Failure` and `Study`, which are used outside any repair.
    static IN_FORCE: RefCell<Rc<EditedPrompts>> = RefCell::default();
}

/// By each prompt's name. Links and exports hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EditedPrompts(BTreeMap<String, String>);

impl EditedPrompts {
    /// The names and the texts of those that a repair may send.
    pub fn originals() -> impl Iterator<Item = (&'static str, &'static str)> {
        prompts::ALL
            .iter()
            .copied()
            .filter(|(name, _)| !name.starts_with("tutor/") && !name.starts_with("passed-"))
    }

    pub fn is_of(name: &str, method: Method) -> bool {
        match name.split_once('/') {
            Some((folder, _)) => folder == <&str>::from(method),
            None if ["system", "task", "fix"].contains(&name) => {
                !matches!(method, Method::Next | Method::PyCapsule)
            }
            None => true,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The original text is no edit.
    pub fn set(&mut self, name: &str, text: &str) {
        let text = plain_lines(text);
        match Self::originals().any(|(own, original)| own == name && original.trim_end() == text.trim_end()) {
            true => drop(self.0.remove(name)),
            false => drop(self.0.insert(name.to_owned(), text)),
        }
    }

    pub fn keep_those_of(&mut self, method: Method) {
        self.0.retain(|name, _| Self::is_of(name, method));
    }

    /// A blank that the original lacks would be sent as it stands.
    pub fn flaw(&self) -> Option<String> {
        Self::originals().find_map(|(name, original)| {
            let mut blanks =
                self.get(name)?.split("<<").skip(1).filter_map(|part| Some(part.split_once(">>")?.0));
            let stranger = blanks.find(|blank| {
                blank.chars().all(is_name_character) && !original.contains(&format!("<<{blank}>>"))
            })?;
            Some(format!("The prompt {name} has <<{stranger}>>, which is not one of its blanks."))
        })
    }

    /// Whether a text has all the words around the blanks of this prompt. None if that is not edited.
    pub fn is_wording_of(&self, name: &str, text: &str) -> Option<bool> {
        let parts = self.get(name)?.trim_end().split("<<");
        Some(
            parts
                .map(|part| part.split_once(">>").map_or(part, |(_, rest)| rest))
                .all(|words| text.contains(words)),
        )
    }

    /// Does the work with these in place of the originals.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let (own, mut work) = (Rc::new(self.clone()), pin!(work));
        std::future::poll_fn(|context| {
            let outer = IN_FORCE.replace(Rc::clone(&own));
            let poll = work.as_mut().poll(context);
            IN_FORCE.set(outer);
            poll
        })
        .await
    }
}

pub(super) fn current(original: &str) -> String {
    IN_FORCE.with_borrow(|edited| {
        let mut names = EditedPrompts::originals().filter(|(_, text)| *text == original);
        names.find_map(|(name, _)| edited.get(name)).unwrap_or(original).to_owned()
    })
}
