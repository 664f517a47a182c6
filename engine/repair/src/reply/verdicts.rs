//! The model's judgement of each block, in any of the shapes that models give it.

use std::collections::BTreeMap;

use blockwise_project::text::leading_name;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// None if the model did not say.
    pub correct: Option<bool>,
    pub explanation: String,
}

/// By block number; a later verdict on a block replaces an earlier one. It also reads a reply
/// that is still arriving. No JSON parser is used, because what models write is so often not JSON:
/// single quotes, Python's `True`, quotes unescaped inside the explanation, or plain prose.
pub fn parse(reply: &str) -> BTreeMap<usize, Verdict> {
    let reply = super::without_reasoning(reply);
    let objects: BTreeMap<_, _> =
        object_starts(reply).windows(2).filter_map(|ends| of_object(&reply[ends[0]..ends[1]])).collect();
    if objects.is_empty() { of_prose(reply) } else { objects }
}

/// Where each `{` that is followed by one of our keys stands, and last the reply's end.
fn object_starts(reply: &str) -> Vec<usize> {
    let opens_verdict = |&at: &usize| {
        let key = reply[at + 1..].trim_start().trim_start_matches(['"', '\'']);
        ["block", "correct", "explanation"].iter().any(|name| leading_name(key).eq_ignore_ascii_case(name))
    };
    reply.match_indices('{').map(|(at, _)| at).filter(opens_verdict).chain([reply.len()]).collect()
}

/// What follows `key:`, to the end of the object.
fn after_key<'a>(object: &'a str, key: &str) -> Option<&'a str> {
    object.to_ascii_lowercase().match_indices(key).find_map(|(at, _)| {
        let follows_separator = object[..at].trim_end_matches(['"', '\'']).trim_end().ends_with(['{', ',']);
        let value =
            object[at + key.len()..].trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?;
        follows_separator.then(|| value.trim_start())
    })
}

fn of_object(object: &str) -> Option<(usize, Verdict)> {
    let block = first_number(after_key(object, "block")?.split(',').next()?)?;
    let correct = after_key(object, "correct").and_then(|value| truth(value.trim_start_matches(['"', '\''])));
    Some((
        block,
        Verdict {
            correct,
            explanation: after_key(object, "explanation").map(string_value).unwrap_or_default(),
        },
    ))
}

fn string_value(value: &str) -> String {
    let Some(quote) = value.chars().next().filter(|quote| matches!(quote, '"' | '\'')) else {
        return value.split(['}', '\n']).next().unwrap_or_default().trim().to_owned();
    };
    let inner = &value[1..];
    let closes = |&at: &usize| {
        let after = inner[at + 1..].trim_start();
        let next_key = after.strip_prefix(',').map(|rest| rest.trim_start().trim_start_matches(['"', '\'']));
        let is_key =
            |key: &str| key[leading_name(key).len()..].trim_start_matches(['"', '\'']).starts_with(':');
        !inner[..at].ends_with('\\')
            && (after.is_empty()
                || after.starts_with('}')
                || next_key.is_some_and(|key| is_key(key) || key.starts_with('}')))
    };
    let text = &inner[..inner.match_indices(quote).map(|(at, _)| at).find(closes).unwrap_or(inner.len())];
    serde_json::from_str(&format!("\"{text}\""))
        .unwrap_or_else(|_| text.replace("\\\"", "\"").replace("\\'", "'"))
}

/// `[BLOCK-4] INCORRECT: it should add`, on one line or several.
fn of_prose(reply: &str) -> BTreeMap<usize, Verdict> {
    let mut verdicts = BTreeMap::new();
    let mut current = None;
    for line in reply.lines() {
        let mut text = line.trim_start_matches(|c: char| !c.is_alphabetic());
        if let Some(rest) = text
            .get(..5)
            .filter(|word| word.eq_ignore_ascii_case("block"))
            .map(|_| text[5..].trim_start_matches([' ', '-', '_', '#']))
            && rest.starts_with(|c: char| c.is_ascii_digit())
        {
            current = first_number(rest);
            text = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        }
        let first_words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(3);
        let words: Vec<String> = first_words.map(str::to_lowercase).collect();
        let has = |word: &str| words.iter().any(|other| other == word);
        let correct = (has("correct") || has("incorrect") || has("wrong"))
            .then(|| has("correct") && !has("not") && !has("false"));
        if let (Some(block), Some(_)) = (current, correct) {
            verdicts.insert(block, Verdict { correct, explanation: text.trim().to_owned() });
            current = None;
        }
    }
    verdicts
}

fn first_number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn truth(value: &str) -> Option<bool> {
    match leading_name(value).to_lowercase().as_str() {
        "true" | "yes" | "correct" | "right" | "1" => Some(true),
        "false" | "no" | "incorrect" | "wrong" | "0" => Some(false),
        _ => None,
    }
}
