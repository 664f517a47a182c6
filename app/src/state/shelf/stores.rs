//! IndexedDB: each bundle under an id, with its label apart so that a list reads no bundle.

use blockwise_core::bundle::Bundle;
use blockwise_core::saved::{Kind, Label};
use blockwise_core::stored::{self, StoredError};
use futures::StreamExt;
use idb::{DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use wasm_bindgen::JsValue;

const NAME: &str = "blockwise";
const VERSION: u32 = 1;
const STORES: [&str; 2] = ["labels", "bundles"];

#[derive(Clone, Debug, PartialEq)]
pub enum StoreError {
    Full,
    Blocked,
    Gone,
    Unreadable(StoredError),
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
            _ if text.contains("VersionError") => Self::Unreadable(StoredError::Newer),
            _ => Self::Blocked,
        }
    }
}

impl From<idb::Error> for StoreError {
    fn from(error: idb::Error) -> Self {
        Self::named(&error.to_string())
    }
}

pub struct Stores {
    labels: ObjectStore,
    bundles: ObjectStore,
}

pub async fn read<T>(work: impl AsyncFnOnce(&Stores) -> Result<T, StoreError>) -> Result<T, StoreError> {
    transact(TransactionMode::ReadOnly, work).await
}

/// All of it or none, and with no other tab's write in between. `work` may wait for the stores alone.
pub async fn write<T>(work: impl AsyncFnOnce(&Stores) -> Result<T, StoreError>) -> Result<T, StoreError> {
    transact(TransactionMode::ReadWrite, work).await
}

/// Each has a connection of its own, so none goes stale or holds up a later release's upgrade.
async fn transact<T>(
    mode: TransactionMode,
    work: impl AsyncFnOnce(&Stores) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let mut opening = Factory::new()?.open(NAME, Some(VERSION))?;
    opening.on_upgrade_needed(|event| {
        _ = event
            .database()
            .map(|own| STORES.map(|name| own.create_object_store(name, ObjectStoreParams::new())));
    });
    let database = opening.await?;
    let transaction = database.transaction(&STORES, mode);
    database.close();
    let mut transaction = transaction?;
    let stores = Stores {
        labels: transaction.object_store(STORES[0])?,
        bundles: transaction.object_store(STORES[1])?,
    };
    let (completed, mut ends) = futures::channel::mpsc::unbounded();
    let aborted = completed.clone();
    transaction.on_complete(move |_| _ = completed.unbounded_send(true));
    transaction.on_abort(move |_| _ = aborted.unbounded_send(false));
    let result = work(&stores).await;
    if result.is_err() {
        _ = stores.labels.transaction().abort();
    }
    match (ends.next().await, transaction.error()) {
        (Some(false), Some(error)) => Err(StoreError::named(&error.name())),
        (Some(false), None) => result.and(Err(StoreError::Blocked)),
        _ => result,
    }
}

impl Stores {
    pub async fn labels(&self) -> Result<Vec<Label>, StoreError> {
        let ids = self.labels.get_all_keys(None, None)?.await?;
        let labels = self.labels.get_all(None, None)?.await?;
        Ok(ids
            .iter()
            .zip(&labels)
            .map(|(id, text)| label_in(&id.as_string().unwrap_or_default(), text))
            .collect())
    }

    pub async fn label(&self, id: &str) -> Result<Option<Label>, StoreError> {
        Ok(self.labels.get(JsValue::from(id))?.await?.map(|text| label_in(id, &text)))
    }

    pub async fn bundle(&self, id: &str) -> Result<Bundle, StoreError> {
        let text = self.bundles.get(JsValue::from(id))?.await?.ok_or(StoreError::Gone)?;
        stored::decode(&text.as_string().unwrap_or_default()).map_err(StoreError::Unreadable)
    }

    pub fn put(&self, label: &Label, bundle: &Bundle) -> Result<(), StoreError> {
        let id = JsValue::from(&label.id);
        self.bundles.put(&stored::encode(bundle).into(), Some(&id))?;
        self.labels.put(&stored::encode(label).into(), Some(&id))?;
        Ok(())
    }

    pub fn delete(&self, id: &str) -> Result<(), StoreError> {
        self.bundles.delete(JsValue::from(id))?;
        self.labels.delete(JsValue::from(id))?;
        Ok(())
    }
}

/// One that cannot be read is listed as such, and is of a kind that is never opened or dropped unasked.
fn label_in(id: &str, text: &JsValue) -> Label {
    stored::decode(&text.as_string().unwrap_or_default()).unwrap_or_else(|error| Label {
        id: id.to_owned(),
        kind: Kind::Link,
        title: format!("Something that {error}"),
        ..Label::default()
    })
}
