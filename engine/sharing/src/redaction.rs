//! Taking a key out of whatever leaves the page or the command.

use std::borrow::Cow;

use serde_json::Value;

pub const KEY_REMOVED: &str = "[key removed]";
/// Local servers take any word as a key, and such a word may well stand in a program.
const SHORTEST_SECRET: usize = 12;

/// How providers' keys start, and the least length of each. No name in a program looks so.
const PROVIDER_KEYS: [(&str, usize); 17] = [
    ("AIza", 39),
    ("AKIA", 20),
    ("GOCSPX-", 35),
    ("gho_", 40),
    ("ghp_", 40),
    ("ghs_", 40),
    ("github_pat_", 60),
    ("glpat-", 26),
    ("gsk_", 40),
    ("hf_", 37),
    ("npm_", 40),
    ("pypi-", 60),
    ("sk-", 30),
    ("sk_live_", 30),
    ("xai-", 60),
    ("xoxb-", 30),
    ("xoxp-", 30),
];
const PRIVATE_KEY_TITLE: &str = "PRIVATE KEY-----";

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

/// For what goes to other people. It knows a key by its shape, whoever it belongs to.
pub fn without_provider_keys(text: &str) -> String {
    let is_in_key = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    let is_key = |word: &str| {
        PROVIDER_KEYS.iter().any(|&(start, shortest)| word.len() >= shortest && word.starts_with(start))
            && word.contains(|letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase())
    };
    let mut clean = String::new();
    for piece in without_private_keys(text).split_inclusive(|letter| !is_in_key(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_key(letter));
        // The end of an escape, as in `\n` or `%20`, is no part of the word.
        let escaped = if clean.ends_with('%') { 2 } else { usize::from(clean.ends_with('\\')) };
        let start = [0, escaped].into_iter().find(|&start| word.get(start..).is_some_and(is_key));
        clean += &start.map_or(word.into(), |start| Cow::from([&word[..start], KEY_REMOVED].concat()));
        clean += &piece[word.len()..];
    }
    clean
}

/// Such a key stands between a `BEGIN` line and an `END` line, which may be escaped in a string.
fn without_private_keys(text: &str) -> String {
    let is_key = |body: &str| {
        let words = body.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/".contains(letter));
        words.map(str::len).max() >= Some(60)
    };
    let cleaned = |(place, piece): (usize, &str)| match piece.split_once("-----END") {
        Some((body, rest)) if place > 0 && is_key(body) => format!("{KEY_REMOVED}-----END{rest}"),
        _ => piece.to_owned(),
    };
    text.split_inclusive(PRIVATE_KEY_TITLE).enumerate().map(cleaned).collect()
}

pub(crate) fn redact_all(value: &mut Value, clean: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) if text.len() >= SHORTEST_SECRET => *text = clean(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact_all(item, clean)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact_all(field, clean)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_known_by_their_shape_and_names_are_not_taken_for_them() {
        for (start, shortest) in PROVIDER_KEYS {
            let key = format!("{start}{}", &"aB3".repeat(20)[..shortest - start.len()]);
            assert_eq!(
                without_provider_keys(&format!("é='{key}'\n{key}")),
                "é='[key removed]'\n[key removed]"
            );
        }
        let escaped = |key: &str| format!(r"a\n{key} b%20{key}");
        assert_eq!(
            without_provider_keys(&escaped(&format!("sk-{}", "aB3".repeat(12)))),
            escaped(KEY_REMOVED)
        );
        let block =
            |body: &str| format!("k = '-----BEGIN PRIVATE KEY-----{body}-----END PRIVATE KEY-----\\n'");
        assert_eq!(
            without_provider_keys(&block(&format!("\\n{}\\n", "MIIE+v".repeat(11)))),
            block(KEY_REMOVED)
        );
        let names = "hf_model_v2 = task-the_number_of_the_first_of_2_items\nhf_name_of_the_model_that_is_loaded_first = 1\n";
        for text in [names, &block("' + body + '")] {
            assert_eq!(without_provider_keys(text), text);
        }
    }
}
