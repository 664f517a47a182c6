//! The envelope around whatever the page saves in the browser: `{"version": 1, "data": ...}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EnvelopeError {
    #[error("was saved by a newer version of Blockwise")]
    Newer,
    #[error("is damaged")]
    Damaged,
}

pub fn encode(data: &impl Serialize) -> String {
    serde_json::json!(Envelope { version: VERSION, data }).to_string()
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, EnvelopeError> {
    let envelope: Envelope<serde_json::Value> =
        serde_json::from_str(text).map_err(|_| EnvelopeError::Damaged)?;
    if envelope.version > VERSION {
        return Err(EnvelopeError::Newer);
    }
    serde_json::from_value(envelope.data).map_err(|_| EnvelopeError::Damaged)
}
