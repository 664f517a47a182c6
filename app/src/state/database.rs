//! IndexedDB, one transaction at a time.

use blockwise_sharing::envelope::{EnvelopeError, Format};
use futures::StreamExt;
use idb::{DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub enum StoreError {
    Full,
    Blocked,
    Gone,
    Unreadable(EnvelopeError),
}

impl std::fmt::Display for StoreError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Full => write!(out, "this browser's storage is full"),
            Self::Blocked => write!(out, "this browser's storage is blocked"),
            Self::Gone => write!(out, "it has been deleted"),
            Self::Unreadable(error) => write!(out, "it {error}"),
        }
    }
}

impl StoreError {
    fn named(text: &str) -> Self {
        match text {
            _ if text.contains("Quota") => Self::Full,
            _ if text.contains("VersionError") => Self::Unreadable(EnvelopeError::Newer),
            _ => Self::Blocked,
        }
    }
}

impl From<idb::Error> for StoreError {
    fn from(error: idb::Error) -> Self {
        Self::named(&error.to_string())
    }
}

/// Its name, and those of its stores.
pub struct Database(pub &'static str, pub &'static [&'static str]);

impl Database {
    /// All of it or none, and with no other tab's write in between. `work` may wait for the stores alone.
    /// Each has a connection of its own, so none goes stale or holds up a later release's upgrade.
    pub async fn transact<T>(
        &self,
        mode: TransactionMode,
        work: impl AsyncFnOnce(&[ObjectStore]) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let Self(name, names) = *self;
        let mut opening = Factory::new()?.open(name, Some(VERSION))?;
        opening.on_upgrade_needed(move |event| {
            for name in names {
                _ = event
                    .database()
                    .map(|database| database.create_object_store(name, ObjectStoreParams::new()));
            }
        });
        let database = opening.await?;
        let transaction = database.transaction(names, mode);
        database.close();
        let mut transaction = transaction?;
        let stores =
            names.iter().map(|name| transaction.object_store(name)).collect::<Result<Vec<_>, _>>()?;
        let (completed, mut ends) = futures::channel::mpsc::unbounded();
        let aborted = completed.clone();
        transaction.on_complete(move |_| _ = completed.unbounded_send(true));
        transaction.on_abort(move |_| _ = aborted.unbounded_send(false));
        let result = work(&stores).await;
        if result.is_err() {
            _ = stores[0].transaction().abort();
        }
        match (ends.next().await, transaction.error()) {
            (Some(false), Some(error)) => Err(StoreError::named(&error.name())),
            (Some(false), None) => result.and(Err(StoreError::Blocked)),
            _ => result,
        }
    }
}

pub fn decode<T: DeserializeOwned>(format: Format, text: &JsValue) -> Result<T, StoreError> {
    format.decode(&text.as_string().unwrap_or_default()).map_err(StoreError::Unreadable)
}
