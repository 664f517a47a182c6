//! Browser storage. A failure is always told to the user.

use blockwise_core::stored;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::notices::Notices;

#[derive(Clone, Copy)]
pub struct Slot {
    key: &'static str,
    /// As in "Your draft could not be saved".
    what: &'static str,
    lasts_beyond_tab: bool,
}

pub const DRAFT: Slot = Slot { key: "blockwise.draft", what: "Your draft", lasts_beyond_tab: true };
pub const SETTINGS: Slot =
    Slot { key: "blockwise.settings", what: "Your choice of settings", lasts_beyond_tab: true };
pub const LINK_EDITS: Slot =
    Slot { key: "blockwise.link-edits", what: "Your edit of this link", lasts_beyond_tab: false };
pub const KEY: Slot = Slot { key: "blockwise.key", what: "Your key", lasts_beyond_tab: false };
pub const KEPT_KEY: Slot = Slot { key: "blockwise.kept-key", what: "Your key", lasts_beyond_tab: true };

impl Slot {
    fn storage(self) -> Option<web_sys::Storage> {
        if self.lasts_beyond_tab { window().local_storage() } else { window().session_storage() }.ok()?
    }

    pub fn load<T: DeserializeOwned>(self, notices: Notices) -> Option<T> {
        let storage = self.storage()?;
        let text = storage.get_item(self.key).ok()??;
        let set_aside = |error: &stored::StoredError| {
            // The next save would overwrite it.
            let aside = format!("{}.unreadable", self.key);
            let kept = if storage.set_item(&aside, &text).is_ok() {
                format!(" It is kept in this browser's storage as {aside}.")
            } else {
                String::new()
            };
            notices.problem(format!("{} {error}, and could not be opened.{kept}", self.what));
        };
        stored::decode(&text).inspect_err(set_aside).ok()
    }

    pub fn clear(self) {
        self.storage().map(|storage| storage.remove_item(self.key));
    }

    pub fn save(self, data: &impl Serialize, notices: Notices) {
        if self.storage().is_none_or(|storage| storage.set_item(self.key, &stored::encode(data)).is_err()) {
            notices.problem(format!(
                "{} could not be saved: this browser's storage is full or blocked. A link keeps your work safe.",
                self.what
            ));
        }
    }
}
