//! Each bundle under an id, with its label apart so that a list reads no bundle.

use blockwise_sharing::bundle::{self, Bundle};
use blockwise_sharing::envelope;
use blockwise_sharing::label::{Kind, Label};
use idb::{ObjectStore, TransactionMode};
use wasm_bindgen::JsValue;

use crate::state::database::{Database, StoreError, decode};

const DATABASE: Database = Database("blockwise", &["labels", "bundles"]);

pub struct Stores<'a> {
    labels: &'a ObjectStore,
    bundles: &'a ObjectStore,
}

pub async fn read<T>(work: impl AsyncFnOnce(&Stores<'_>) -> Result<T, StoreError>) -> Result<T, StoreError> {
    DATABASE
        .transact(TransactionMode::ReadOnly, async |all| {
            work(&Stores { labels: &all[0], bundles: &all[1] }).await
        })
        .await
}

pub async fn write<T>(work: impl AsyncFnOnce(&Stores<'_>) -> Result<T, StoreError>) -> Result<T, StoreError> {
    DATABASE
        .transact(TransactionMode::ReadWrite, async |all| {
            work(&Stores { labels: &all[0], bundles: &all[1] }).await
        })
        .await
}

impl Stores<'_> {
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
        decode(bundle::STORED, &text)
    }

    pub fn put(&self, label: &Label, bundle: &Bundle) -> Result<(), StoreError> {
        let id = JsValue::from(&label.id);
        self.bundles.put(&bundle::STORED.encode(bundle).into(), Some(&id))?;
        self.labels.put(&envelope::PLAIN.encode(label).into(), Some(&id))?;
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
    envelope::PLAIN.decode(&text.as_string().unwrap_or_default()).unwrap_or_else(|error| Label {
        id: id.to_owned(),
        kind: Kind::Link,
        title: format!("Something that {error}"),
        ..Label::default()
    })
}
