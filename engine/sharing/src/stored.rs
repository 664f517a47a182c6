//! The envelope of whatever the page keeps in browser storage: `{"version": 1, "data": ...}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StoredError {
    #[error("was saved by a newer version of Blockwise")]
    Newer,
    #[error("is damaged")]
    Damaged,
}

pub fn encode(data: &impl Serialize) -> String {
    serde_json::json!(Envelope { version: VERSION, data }).to_string()
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, StoredError> {
    let envelope: Envelope<serde_json::Value> =
        serde_json::from_str(text).map_err(|_| StoredError::Damaged)?;
    if envelope.version > VERSION {
        return Err(StoredError::Newer);
    }
    serde_json::from_value(envelope.data).map_err(|_| StoredError::Damaged)
}
