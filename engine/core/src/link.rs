//! A task in a URL's fragment: `v1=` and the task's JSON, zlib-compressed, in URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde_json::Value;

use crate::task::Task;

const VERSION: u32 = 1;
const MAX_UNPACKED_BYTES: usize = 5_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("This link is damaged: it is cut off. Ask for the whole link.")]
    CutOff,
    #[error("This link is damaged: some of it has been changed. Ask for it again.")]
    Changed,
    #[error("This link was made by a newer version of Blockwise. Reload the page to update it.")]
    Newer,
    #[error("The task is over the limit of {} MB for a link.", MAX_UNPACKED_BYTES / 1_000_000)]
    TooLarge,
}

/// The fragment, without its `#`.
pub fn encode(task: &Task) -> Result<String, LinkError> {
    let [mut fields, defaults] = [task, &Task::default()].map(|task| serde_json::json!(task));
    if let Value::Object(fields) = &mut fields {
        fields.retain(|name, value| *value != defaults[name]);
    }
    let json = fields.to_string();
    if json.len() > MAX_UNPACKED_BYTES {
        return Err(LinkError::TooLarge);
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 10);
    Ok(format!("v{VERSION}={}", URL_SAFE_NO_PAD.encode(packed)))
}

/// None if the fragment is not a link at all.
pub fn decode(fragment: &str) -> Option<Result<Task, LinkError>> {
    // Mail and chat wrap long lines, escape what they do not know, and run punctuation into a link.
    let unescaped = ["%20", "%0A", "%0D", "%0a", "%0d"]
        .iter()
        .fold(fragment.replace("%3D", "="), |text, blank| text.replace(blank, ""));
    let compact: String = unescaped.split_whitespace().collect();
    let versioned = compact.trim_start_matches('#').strip_prefix('v')?;
    let (version, packed) = versioned.split_once('=').unwrap_or((versioned, ""));
    Some(match version.parse::<u32>().ok()? {
        VERSION => unpack(packed.trim_end_matches(['.', ',', ')', '>', '='])),
        0 => Err(LinkError::Changed),
        _ => Err(LinkError::Newer),
    })
}

fn unpack(packed: &str) -> Result<Task, LinkError> {
    // A cut rarely falls between groups of four, and what is left must still be recognised as cut.
    let whole_groups =
        || packed.get(..packed.len() / 4 * 4).and_then(|whole| URL_SAFE_NO_PAD.decode(whole).ok());
    let bytes = URL_SAFE_NO_PAD.decode(packed).ok().or_else(whole_groups).ok_or(LinkError::Changed)?;
    let json = decompress_to_vec_zlib_with_limit(&bytes, MAX_UNPACKED_BYTES).map_err(|error| match error
        .status
    {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutOff,
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Changed,
    })?;
    serde_json::from_slice(&json).map_err(|_| LinkError::Changed)
}
