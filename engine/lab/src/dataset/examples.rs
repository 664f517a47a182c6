//! HumanEval has no visible tests. LDB uses the examples in its docstrings, which people wrote in
//! many ways: as doctests, and as `f(1) == 2`, `f(1) -> 2` or `f(1) should return 2`.

use blockwise_project::prose::{self, Word, WordKind};
use blockwise_project::text::is_name_character;

const SEPARATORS: [&str; 10] =
    ["==>", "==", "=>", "->", "➞", "=", "should return", "returns", "return", "is"];

/// An assertion for each example whose arguments and result are literals.
pub fn assertions(prompt: &str, entry: &str) -> String {
    let mut found = Vec::new();
    for (at, _) in prompt.match_indices(&format!("{entry}(")) {
        let call = &prompt[at..];
        let Some((arguments, rest)) = prose::bracketed(&call[entry.len()..]) else { continue };
        let call = &call[..call.len() - rest.len()];
        let is_doctest = prompt[..at].trim_end_matches(' ').ends_with(">>>");
        let mut lines = rest.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
        let expected = match lines.next().unwrap_or_default() {
            "" if is_doctest => lines.next(),
            line => SEPARATORS.iter().find_map(|separator| line.strip_prefix(separator)),
        };
        let is_entry = !prompt[..at].ends_with(is_name_character);
        let expected = expected
            .and_then(literal)
            .filter(|_| is_entry && arguments.iter().all(|argument| literal(argument).is_some()));
        found.extend(expected.map(|expected| format!("assert {call} == {expected}\n")));
    }
    found.dedup();
    found.concat()
}

/// Without any comment or full stop after it.
fn literal(text: &str) -> Option<String> {
    let end = prose::words(text).last()?.range().end;
    let text = text[..end].trim().trim_end_matches(['.', ',']);
    let text = match text {
        "true" => "True",
        "false" => "False",
        other => other,
    };
    let words: Vec<Word<'_>> = prose::words(text).collect();
    let is_plain = |word: &Word<'_>| match word.kind {
        WordKind::Name | WordKind::Keyword => ["True", "False", "None"].contains(&word.text),
        WordKind::Quoted => word.text.starts_with(['"', '\'']),
        WordKind::Number | WordKind::Sign => word.text.is_ascii() && !word.text.contains(['=', '>']),
    };
    let is_whole = match text.chars().next()? {
        '[' | '(' | '{' => prose::bracketed(text).is_some_and(|(_, rest)| rest.is_empty()),
        quote @ ('"' | '\'') => {
            text.len() > 1 && text.ends_with(quote) && words.len() == 1 && !text.starts_with("\"\"\"")
        }
        _ => !text.contains([' ', ',']),
    };
    (is_whole && words.iter().all(is_plain)).then(|| text.to_owned())
}
