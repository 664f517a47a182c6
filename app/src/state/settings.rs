//! The model, the method and the limits. They belong to the browser, and never to a task or a link.

use blockwise_llm::{DEFAULT_STALL_SECONDS, Dialect, Endpoint};
use blockwise_project::limits::Limits;
use blockwise_repair::methods;
use blockwise_sharing::bundle::{Bundle, redact};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::notices::Notices;
use super::storage;

/// The provider that stands for the copy-and-paste model.
pub const PASTE: &str = "paste";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    pub provider: String,
    pub url: String,
    pub model: String,
    pub dialect: Option<Dialect>,
    pub stall_seconds: u32,
    #[serde(flatten)]
    pub repair: methods::Settings,
    #[serde(skip_serializing_if = "methods::Reader::is_default")]
    pub reader: methods::Reader,
    pub limits: Limits,
}

impl Default for Saved {
    fn default() -> Self {
        Self {
            provider: String::new(),
            url: String::new(),
            model: String::new(),
            dialect: None,
            stall_seconds: DEFAULT_STALL_SECONDS,
            repair: methods::Settings::default(),
            reader: methods::Reader::default(),
            limits: Limits::default(),
        }
    }
}

impl Saved {
    pub fn is_paste(&self) -> bool {
        self.provider == PASTE
    }

    /// This, with each part that differs between `old` and `new` taken from `new`. So a tab saves its own
    /// change, and leaves what another tab has saved meanwhile.
    fn changed_as(self, old: &Self, new: &Self) -> Self {
        fn pick<T: PartialEq>([stored, old, new]: [T; 3]) -> T {
            if old == new { stored } else { new }
        }
        let all = [&self, old, new];
        let (provider, url, model, dialect, stall_seconds) = pick(all.map(|own| {
            (own.provider.clone(), own.url.clone(), own.model.clone(), own.dialect, own.stall_seconds)
        }));
        let (repair, limits) = (pick(all.map(|own| own.repair)), pick(all.map(|own| own.limits)));
        Self {
            provider,
            url,
            model,
            dialect,
            stall_seconds,
            repair,
            limits,
            reader: pick(all.map(|own| own.reader.clone())),
        }
    }
}

/// It is sent nowhere but to the origin that it was entered for.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Key {
    origin: Option<String>,
    key: String,
}

/// The Lab's other endpoint, which lasts for the tab.
#[derive(Serialize, Deserialize)]
struct Second {
    provider: String,
    url: String,
    model: String,
    dialect: Option<Dialect>,
    key: String,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub saved: RwSignal<Saved>,
    pub second: RwSignal<Endpoint>,
    key: StoredValue<Key>,
    notices: Notices,
}

impl Settings {
    pub fn load(notices: Notices) -> Self {
        let saved = RwSignal::new(storage::SETTINGS.load(notices).unwrap_or_default());
        let save = move |new: &Saved, old: Option<&Saved>, _| {
            let merged = storage::SETTINGS
                .load::<Saved>(notices)
                .zip(old)
                .map(|(stored, old)| stored.changed_as(old, new));
            storage::SETTINGS.save(merged.as_ref().unwrap_or(new), notices);
        };
        Effect::watch(move || saved.get(), save, false);
        let key = storage::KEY.load(notices).or_else(|| storage::KEPT_KEY.load(notices));
        let second =
            storage::SECOND_ENDPOINT.load(notices).map(|Second { provider, url, model, dialect, key }| {
                Endpoint { provider, url, model, dialect, key }
            });
        Self {
            saved,
            second: RwSignal::new(second.unwrap_or_default()),
            key: StoredValue::new(key.unwrap_or_default()),
            notices,
        }
    }

    pub fn has_model(self) -> bool {
        self.saved.with(|saved| saved.is_paste() || !saved.url.is_empty())
    }

    pub fn endpoint(self) -> Endpoint {
        let Saved { url, model, provider, dialect, .. } = self.saved.get_untracked();
        let mut endpoint = Endpoint { url, model, provider, dialect, key: String::new() };
        let Key { origin, key } = self.key.get_value();
        if origin == endpoint.origin() {
            endpoint.key = key;
        }
        endpoint
    }

    pub fn set_second(self, endpoint: Endpoint) {
        let Endpoint { provider, url, model, dialect, key } = endpoint.clone();
        storage::SECOND_ENDPOINT.save(&Second { provider, url, model, dialect, key }, self.notices);
        self.second.set(endpoint);
    }

    /// For whatever leaves the page.
    pub fn without_keys(self, bundle: &Bundle) -> Bundle {
        bundle.without(&self.key.read_value().key).without(&self.second.read_untracked().key)
    }

    pub fn redact(self, text: &str) -> String {
        redact(&redact(text, &self.key.read_value().key), &self.second.read_untracked().key)
    }

    /// What a replay says wrote the replies.
    pub fn author(self) -> String {
        let saved = self.saved.read_untracked();
        if saved.is_paste() { "a chat, by copy and paste".to_owned() } else { saved.model.clone() }
    }

    /// Whether a key outlasts the tab.
    pub fn keeps_key(self) -> bool {
        storage::KEPT_KEY.load::<Key>(self.notices).is_some()
    }

    pub fn set_model(self, endpoint: Endpoint, keeps_key: bool, stall_seconds: u32) {
        let key = Key { origin: endpoint.origin(), key: endpoint.key };
        storage::KEY.save(&key, self.notices);
        match keeps_key && !key.key.is_empty() {
            true => storage::KEPT_KEY.save(&key, self.notices),
            false => storage::KEPT_KEY.clear(),
        }
        self.key.set_value(key);
        let Endpoint { url, model, provider, dialect, .. } = endpoint;
        self.saved
            .update(|saved| *saved = Saved { url, model, provider, dialect, stall_seconds, ..saved.clone() });
    }
}
