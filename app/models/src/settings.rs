//! The model, the method and the limits. They belong to the browser, and never to a task or a link.

use blockwise_llm::{DEFAULT_STALL_SECONDS, Dialect, Endpoint, local, sign_in};
use blockwise_project::limits::Limits;
use blockwise_project::task::{Task, TaskKind};
use blockwise_repair::methods;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::redaction::redact;
use serde::{Deserialize, Serialize};

/// The provider that stands for the copy-and-paste model.
pub const PASTE: &str = "paste";

/// The settings that every tab shares, which is all but the keys and the second endpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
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

impl Default for Preferences {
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

impl Preferences {
    pub fn is_paste(&self) -> bool {
        self.provider == PASTE
    }

    /// As [`Endpoint::is_set`], without the copies and the parsing of a URL, since many views ask.
    pub fn has_model(&self) -> bool {
        let name = if self.provider == local::PROVIDER { &self.model } else { &self.url };
        self.is_paste() || !name.is_empty()
    }

    /// Whether a repair could begin. The search for small edits takes no model.
    pub fn can_repair(&self, task: &Task, settings: &methods::Settings) -> bool {
        self.has_model() || (settings.resolved().searches && task.first_job() == TaskKind::Repair)
    }

    /// What the header calls the model.
    pub fn model_title(&self) -> &str {
        match (&*self.url, &*self.model) {
            _ if self.is_paste() => "copy and paste",
            _ if !self.has_model() => "none",
            (url, "") => url,
            (_, model) => model,
        }
    }

    /// What a replay says wrote the replies.
    pub fn author(&self) -> &str {
        if self.is_paste() { "a chat, by copy and paste" } else { &self.model }
    }

    pub fn model_after_sign_in(&self) -> &str {
        let is_chosen = self.provider == sign_in::PROVIDER && !self.model.is_empty();
        if is_chosen { &self.model } else { sign_in::FIRST_MODEL }
    }

    /// With the key only if that was entered for the same origin.
    pub fn endpoint(&self, api_key: &ApiKey) -> Endpoint {
        let Self { url, model, provider, dialect, .. } = self.clone();
        let mut endpoint = Endpoint { url, model, provider, dialect, key: String::new() };
        if api_key.origin == endpoint.origin() {
            endpoint.key.clone_from(&api_key.key);
        }
        endpoint
    }

    pub fn set_endpoint(
        &mut self,
        Endpoint { url, model, provider, dialect, .. }: Endpoint,
        stall_seconds: u32,
    ) {
        *self = Self { url, model, provider, dialect, stall_seconds, ..self.clone() };
    }

    /// This, with each part that differs between `old` and `new` taken from `new`. So a tab saves only its
    /// change, and leaves what another tab has saved meanwhile.
    pub fn changed_as(self, old: &Self, new: &Self) -> Self {
        fn pick<T: PartialEq>([saved, old, new]: [T; 3]) -> T {
            if old == new { saved } else { new }
        }
        let versions = [&self, old, new];
        let (provider, url, model, dialect, stall_seconds) = pick(versions.map(|version| {
            let Self { provider, url, model, dialect, stall_seconds, .. } = version.clone();
            (provider, url, model, dialect, stall_seconds)
        }));
        Self {
            provider,
            url,
            model,
            dialect,
            stall_seconds,
            repair: pick(versions.map(|version| version.repair)),
            limits: pick(versions.map(|version| version.limits)),
            reader: pick(versions.map(|version| version.reader.clone())),
        }
    }
}

/// It is sent nowhere but to the origin that it was entered for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ApiKey {
    origin: Option<String>,
    key: String,
}

impl ApiKey {
    pub fn of(endpoint: &Endpoint) -> Self {
        Self { origin: endpoint.origin(), key: endpoint.key.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.key.is_empty()
    }
}

/// The Lab's other endpoint, as the tab's storage holds it.
#[derive(Serialize, Deserialize)]
pub struct SecondEndpoint {
    provider: String,
    url: String,
    model: String,
    dialect: Option<Dialect>,
    key: String,
}

impl From<Endpoint> for SecondEndpoint {
    fn from(Endpoint { provider, url, model, dialect, key }: Endpoint) -> Self {
        Self { provider, url, model, dialect, key }
    }
}

impl From<SecondEndpoint> for Endpoint {
    fn from(SecondEndpoint { provider, url, model, dialect, key }: SecondEndpoint) -> Self {
        Self { provider, url, model, dialect, key }
    }
}

/// The keys, to take out of whatever leaves the page.
pub struct Secrets([String; 2]);

impl Secrets {
    pub fn new(api_key: &ApiKey, second: &Endpoint) -> Self {
        Self([api_key.key.clone(), second.key.clone()])
    }

    pub fn redact(&self, text: &str) -> String {
        redact(&redact(text, &self.0[0]), &self.0[1])
    }

    pub fn redact_bundle(&self, bundle: &Bundle) -> Bundle {
        bundle.without(&self.0[0]).without(&self.0[1])
    }
}

#[cfg(test)]
mod tests {
    use blockwise_repair::methods::Method;
    use blockwise_sharing::envelope;

    use super::*;

    fn endpoint(url: &str, key: &str) -> Endpoint {
        Endpoint { url: url.into(), key: key.into(), ..Endpoint::default() }
    }

    #[test]
    fn settings_of_version_1_open_whole() {
        let stored = include_str!("../../../engine/sharing/tests/fixtures/settings-v1-grounded.json");
        let read: Preferences = envelope::PLAIN.decode(stored).unwrap();
        assert_eq!(
            (read.model_title(), read.dialect, read.stall_seconds),
            ("local", Some(Dialect::Messages), 45)
        );
        assert_eq!((read.repair.rounds, &*read.reader.language, read.limits.seconds), (Some(2), "Welsh", 20));
        assert_eq!(envelope::PLAIN.decode(&envelope::PLAIN.encode(&read)), Ok(read));
    }

    #[test]
    fn a_key_goes_to_its_origin_only() {
        let api_key = ApiKey::of(&endpoint("https://one.example/v1", "secret"));
        let key_for =
            |url: &str| Preferences { url: url.into(), ..Preferences::default() }.endpoint(&api_key).key;
        assert_eq!(key_for("https://one.example/v2"), "secret");
        for other in ["https://two.example/v1", "http://one.example/v1", "https://one.example:444/v1", ""] {
            assert_eq!(key_for(other), "", "{other}");
        }
    }

    #[test]
    fn there_is_a_model_whenever_the_endpoint_is_set() {
        for provider in ["", local::PROVIDER] {
            for (url, model) in [("", ""), ("https://one.example", ""), ("", "small")] {
                let (provider, url, model) = (provider.into(), url.into(), model.into());
                let chosen = Preferences { provider, url, model, ..Preferences::default() };
                assert_eq!(chosen.has_model(), chosen.endpoint(&ApiKey::default()).is_set(), "{chosen:?}");
            }
        }
    }

    #[test]
    fn a_tab_saves_only_the_part_that_it_changed() {
        let old = Preferences::default();
        let (mut other_tab, mut this_tab) = (old.clone(), old.clone());
        other_tab.limits.seconds = 21;
        other_tab.set_endpoint(endpoint("https://one.example", ""), 5);
        this_tab.repair.method = Method::Ldb;
        this_tab.model = "mine".into();
        let merged = other_tab.clone().changed_as(&old, &this_tab);
        assert_eq!(merged, Preferences { limits: other_tab.limits, ..this_tab });
    }

    #[test]
    fn with_no_model_only_a_search_of_a_program_can_begin() {
        let (none, program) = (Preferences::default(), Task::default().with_code("a = 1"));
        let no_search = methods::Settings { skips_search: true, ..none.repair };
        assert!(none.can_repair(&program, &none.repair));
        assert!(!none.can_repair(&program, &no_search));
        assert!(!none.can_repair(&Task::default(), &none.repair));
        assert!(Preferences { provider: PASTE.into(), ..none }.can_repair(&Task::default(), &no_search));
    }

    #[test]
    fn both_keys_are_taken_out_of_what_leaves() {
        let (first, second) = ("sk-aaaabbbbccccdddd", "sk-1111222233334444");
        let secrets = Secrets::new(&ApiKey::of(&endpoint("", first)), &endpoint("", second));
        let (text, clean) = (format!("{first} {second}"), "[key removed] [key removed]");
        assert_eq!(secrets.redact(&text), clean);
        assert_eq!(secrets.redact_bundle(&Task::default().with_code(text).into()).task.code(), clean);
    }
}
