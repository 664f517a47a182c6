//! Taking a key out of whatever leaves the page or the command.

use serde_json::Value;

pub const KEY_REMOVED: &str = "[key removed]";
/// Local servers take any word as a key, and such a word may well stand in a program.
const SHORTEST_SECRET: usize = 12;

/// Any long stretch of the key counts, since a value or a title may have been clipped in the middle of it.
pub fn redact(text: &str, key: &str) -> String {
    let key = key.trim();
    let pieces = (SHORTEST_SECRET..=key.len()).filter_map(|end| key.get(end - SHORTEST_SECRET..end));
    let mut found: Vec<usize> =
        pieces.flat_map(|piece| text.match_indices(piece)).map(|(at, _)| at).collect();
    found.sort_unstable();
    let (mut clean, mut done) = (String::new(), 0);
    for at in found {
        if at >= done {
            clean += &text[done..at];
            clean += KEY_REMOVED;
        }
        done = at + SHORTEST_SECRET;
    }
    clean + &text[done..]
}

pub(crate) fn redact_all(value: &mut Value, key: &str) {
    match value {
        Value::String(text) if text.len() >= SHORTEST_SECRET => *text = redact(text, key),
        Value::Array(items) => items.iter_mut().for_each(|item| redact_all(item, key)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact_all(field, key)),
        _ => {}
    }
}
