//! The envelope around whatever the page saves in the browser: `{"version": N, "data": ...}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A kind of value that is saved, with its latest version.
#[derive(Clone, Copy)]
pub struct Format {
    pub version: u32,
    pub upgrade_version_1: fn(&mut Value),
}

/// Whatever has had one version only, such as the settings.
pub const PLAIN: Format = Format { version: 1, upgrade_version_1: |_| {} };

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

impl Format {
    pub fn encode(self, data: &impl Serialize) -> String {
        serde_json::json!(Envelope { version: self.version, data }).to_string()
    }

    pub fn decode<T: DeserializeOwned>(self, text: &str) -> Result<T, EnvelopeError> {
        let envelope: Envelope<Value> = serde_json::from_str(text).map_err(|_| EnvelopeError::Damaged)?;
        if envelope.version > self.version {
            return Err(EnvelopeError::Newer);
        }
        self.read(envelope.version, envelope.data).map_err(|_| EnvelopeError::Damaged)
    }

    /// `version` is not newer than the format's.
    pub fn read<T: DeserializeOwned>(self, version: u32, mut data: Value) -> serde_json::Result<T> {
        if version <= 1 {
            (self.upgrade_version_1)(&mut data);
        }
        serde_json::from_value(data)
    }
}
