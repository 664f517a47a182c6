//! The settings and the keys, kept in step with the browser's storage.

use blockwise_llm::Endpoint;
use blockwise_models::settings::{ApiKey, Preferences, SecondEndpoint, Secrets};
use leptos::prelude::*;

use super::notices::Notices;
use super::storage;
use crate::local_model::LocalModel;

#[derive(Clone, Copy)]
pub struct Settings {
    pub preferences: RwSignal<Preferences>,
    /// The Lab's other endpoint, which lasts for the tab.
    pub second: RwSignal<Endpoint>,
    pub local_model: LocalModel,
    api_key: StoredValue<ApiKey>,
    notices: Notices,
}

impl Settings {
    pub fn load(notices: Notices) -> Self {
        let preferences = RwSignal::new(storage::SETTINGS.load(notices).unwrap_or_default());
        let save = move |new: &Preferences, old: Option<&Preferences>, _| {
            let saved = storage::SETTINGS.load::<Preferences>(notices);
            let merged = saved.zip(old).map(|(saved, old)| saved.changed_as(old, new));
            storage::SETTINGS.save(merged.as_ref().unwrap_or(new), notices);
        };
        Effect::watch(move || preferences.get(), save, false);
        let api_key = storage::KEY.load(notices).or_else(|| storage::KEPT_KEY.load(notices));
        let second = storage::SECOND_ENDPOINT.load::<SecondEndpoint>(notices).map(Endpoint::from);
        Self {
            preferences,
            second: RwSignal::new(second.unwrap_or_default()),
            local_model: LocalModel::new(),
            api_key: StoredValue::new(api_key.unwrap_or_default()),
            notices,
        }
    }

    pub fn has_model(self) -> bool {
        self.preferences.read().has_model()
    }

    pub fn endpoint(self) -> Endpoint {
        self.preferences.read_untracked().endpoint(&self.api_key.read_value())
    }

    pub fn secrets(self) -> Secrets {
        Secrets::new(&self.api_key.read_value(), &self.second.read_untracked())
    }

    /// For whatever text leaves the page.
    pub fn redact(self, text: &str) -> String {
        self.secrets().redact(text)
    }

    /// Whether a key outlasts the tab.
    pub fn keeps_key(self) -> bool {
        storage::KEPT_KEY.load::<ApiKey>(self.notices).is_some()
    }

    pub fn set_model(self, endpoint: Endpoint, keeps_key: bool, stall_seconds: u32) {
        let api_key = ApiKey::of(&endpoint);
        storage::KEY.save(&api_key, self.notices);
        match keeps_key && !api_key.is_empty() {
            true => storage::KEPT_KEY.save(&api_key, self.notices),
            false => storage::KEPT_KEY.clear(),
        }
        self.api_key.set_value(api_key);
        self.preferences.write().set_endpoint(endpoint, stall_seconds);
        self.free_unused_model();
    }

    pub fn set_second(self, endpoint: Endpoint) {
        storage::SECOND_ENDPOINT.save(&SecondEndpoint::from(endpoint.clone()), self.notices);
        self.second.set(endpoint);
        self.free_unused_model();
    }

    /// With no model chosen, hints and repairs go on without one.
    pub fn forget_local_model(self, name: &str) {
        let chosen = untrack(|| self.endpoint());
        if chosen.is_in_browser() && chosen.model == name {
            self.preferences.write().model.clear();
        }
    }

    /// A loaded model holds gigabytes.
    fn free_unused_model(self) {
        let chosen = [self.endpoint(), self.second.get_untracked()];
        self.local_model.unload_if(|name| {
            !chosen.iter().any(|endpoint| endpoint.is_in_browser() && endpoint.model == name)
        });
    }
}
