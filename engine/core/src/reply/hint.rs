//! A hint with any code that the program does not already have taken out of it.

use super::claims;
use crate::literal::Literal;
use crate::tokens::{self, Kind};

const GAP: &str = "…";
/// Not `-` or `/`, which are punctuation too.
const OPERATORS: &str = "= += -= *= /= //= %= == != < <= > >= + * // % **";

/// `known` is the program and its visible tests.
pub fn without_new_code(reply: &str, known: &str) -> String {
    let known = tokens::words(known);
    let is_harmless = |code: &str| {
        let words = tokens::words(code);
        words.len() <= 1 || Literal::parse(code).is_some() || tokens::holds(&known, &words)
    };
    let line = |line: &str| {
        let part = |(at, part): (usize, &str)| match at % 2 {
            0 => without_formulas(part, is_harmless),
            _ if is_harmless(part) || is_citation(part) => format!("`{part}`"),
            _ => GAP.to_owned(),
        };
        let is_code = line.starts_with("    ") && super::looks_like_code(line) && !is_harmless(line);
        if is_code { GAP.to_owned() } else { line.split('`').enumerate().map(part).collect() }
    };
    super::prose(reply).lines().map(line).collect::<Vec<_>>().join("\n")
}

fn is_citation(text: &str) -> bool {
    text.starts_with("[step") && claims::find(text).iter().any(|claim| claim.is_cited)
}

/// Code that stands in a sentence with no backticks: an operator between two words, or a call.
fn without_formulas(prose: &str, is_harmless: impl Fn(&str) -> bool) -> String {
    let words: Vec<&str> = prose.split(' ').collect();
    let is_operator = |word: &str| OPERATORS.split(' ').any(|own| own == word);
    let bare = |text: &str| text.trim_end_matches(['.', ',', ':', ';', '?', '!']).to_owned();
    let mut is_cut = vec![false; words.len()];
    let mut cited_depth = 0;
    for (at, word) in words.iter().enumerate() {
        if cited_depth > 0 || word.to_lowercase().starts_with("[step") {
            cited_depth += word.matches('[').count() as i32 - word.matches(']').count() as i32;
            continue;
        }
        let is_joined = tokens::of(word)
            .windows(3)
            .any(|own| own[0].kind == Kind::Name && (own[1].text == "(" || is_operator(own[1].text)));
        let around = match is_operator(word) && at > 0 && at + 1 < words.len() && !words[at - 1].is_empty() {
            true => at - 1..at + 2,
            false if is_joined => at..at + 1,
            false => continue,
        };
        if !is_harmless(&bare(&words[around.clone()].join(" "))) {
            is_cut[around].fill(true);
        }
    }
    let mut kept: Vec<&str> =
        words.iter().zip(is_cut).map(|(word, is_cut)| if is_cut { GAP } else { word }).collect();
    kept.dedup_by(|a, b| *a == GAP && *b == GAP);
    kept.join(" ")
}
