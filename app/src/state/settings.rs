//! The model and the limits. They belong to the browser, and never to a task or a link.

use blockwise_core::limits::Limits;
use blockwise_core::methods::ldb;
use blockwise_llm::Endpoint;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::notices::Notices;
use super::storage;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    pub url: String,
    pub model: String,
    pub rounds: u32,
    pub limits: Limits,
}

impl Default for Saved {
    fn default() -> Self {
        Self {
            url: String::new(),
            model: String::new(),
            rounds: ldb::DEFAULT_ROUNDS,
            limits: Limits::default(),
        }
    }
}

/// Kept for this tab only, and sent nowhere but to the origin that it was entered for.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Key {
    origin: Option<String>,
    key: String,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub saved: RwSignal<Saved>,
    key: StoredValue<Key>,
    notices: Notices,
}

impl Settings {
    pub fn load(notices: Notices) -> Self {
        let saved = RwSignal::new(storage::SETTINGS.load(notices).unwrap_or_default());
        Effect::watch(move || saved.get(), move |saved, _, _| storage::SETTINGS.save(saved, notices), false);
        Self { saved, key: StoredValue::new(storage::KEY.load(notices).unwrap_or_default()), notices }
    }

    pub fn has_model(self) -> bool {
        !self.saved.read().url.is_empty()
    }

    pub fn endpoint(self) -> Endpoint {
        let Saved { url, model, .. } = self.saved.get_untracked();
        let mut endpoint = Endpoint { url, model, key: String::new() };
        let Key { origin, key } = self.key.get_value();
        if origin == endpoint.origin() {
            endpoint.key = key;
        }
        endpoint
    }

    pub fn set_model(self, endpoint: Endpoint, rounds: u32) {
        let key = Key { origin: endpoint.origin(), key: endpoint.key };
        storage::KEY.save(&key, self.notices);
        self.key.set_value(key);
        self.saved
            .update(|saved| (saved.url, saved.model, saved.rounds) = (endpoint.url, endpoint.model, rounds));
    }
}
