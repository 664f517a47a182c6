//! An endpoint as it is being entered, and what asking it has found.

use blockwise_llm::{Client, Endpoint, Provider};
use blockwise_project::text::count;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Someone is watching a test, so it waits less long than a repair does.
const TEST_SECONDS: u32 = 60;

#[derive(Clone, PartialEq)]
pub enum Finding {
    Working(&'static str),
    Good(String),
    Bad(String),
}

#[derive(Clone, Copy)]
pub struct Form {
    pub endpoint: RwSignal<Endpoint>,
    key_origin: StoredValue<Option<String>>,
    pub models: RwSignal<Vec<String>>,
    pub finding: RwSignal<Option<Finding>>,
}

impl Form {
    pub fn new(saved: Endpoint) -> Self {
        Self {
            key_origin: StoredValue::new(saved.origin()),
            endpoint: RwSignal::new(saved),
            models: RwSignal::default(),
            finding: RwSignal::new(None),
        }
    }

    pub fn edit(self, edit: impl FnOnce(&mut Endpoint)) {
        self.endpoint.update(|endpoint| {
            edit(endpoint);
            // A key that was entered for one server is never carried over to another.
            if self.key_origin.get_value().is_some_and(|origin| Some(origin) != endpoint.origin()) {
                endpoint.key.clear();
                self.key_origin.set_value(None);
            }
        });
        self.finding.set(None);
    }

    pub fn choose_provider(self, id: String) {
        self.models.set(Vec::new());
        self.edit(|endpoint| match Provider::named(&id) {
            Some(preset) if !preset.url.is_empty() => {
                *endpoint = Endpoint {
                    url: preset.url.to_owned(),
                    provider: id,
                    key: std::mem::take(&mut endpoint.key),
                    ..Endpoint::default()
                };
            }
            _ => endpoint.provider = id,
        });
    }

    pub fn enter_url(self, url: String) {
        self.edit(|endpoint| {
            endpoint.url = url;
            endpoint.provider = endpoint.provider().id.to_owned();
        });
    }

    pub fn enter_key(self, key: String) {
        self.key_origin.set_value(self.endpoint.read_untracked().origin());
        self.edit(|endpoint| endpoint.key = key);
    }

    /// An answer that comes after the form has changed, or has closed, is dropped.
    fn ask(self, activity: &'static str, question: impl AsyncFnOnce(&Client) -> Finding + 'static) {
        let client = Client::new(self.endpoint.get_untracked(), TEST_SECONDS);
        self.finding.set(Some(Finding::Working(activity)));
        spawn_local(async move {
            let finding = question(&client).await;
            if self.endpoint.try_get_untracked().is_some_and(|now| now == client.endpoint) {
                self.finding.set(Some(finding));
            }
        });
    }

    pub fn list_models(self) {
        self.ask("Asking for the list", async move |client| match client.models().await {
            Ok(models) => {
                let names: Vec<String> = models.into_iter().map(|model| model.id).collect();
                let text = match &names[..] {
                    [] => "The endpoint lists no model.".to_owned(),
                    _ => format!("The endpoint lists {}.", count(names.len(), "model")),
                };
                self.models.try_set(names);
                Finding::Good(text)
            }
            Err(error) => Finding::Bad(error.message),
        });
    }

    pub fn test(self) {
        self.ask("Making a tiny call", async |client| {
            client.test().await.map_or_else(|error| Finding::Bad(error.message), Finding::Good)
        });
    }
}
