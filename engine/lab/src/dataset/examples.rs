//! HumanEval has no visible tests. LDB uses the examples in its docstrings, which people wrote in
//! many ways: as doctests, and as `f(1) == 2`, `f(1) -> 2` or `f(1) should return 2`.

use blockwise_project::scan;

const SEPARATORS: [&str; 10] =
    ["==>", "==", "=>", "->", "➞", "=", "should return", "returns", "return", "is"];

/// An assertion for each example whose arguments and result are literals.
pub fn assertions(prompt: &str, entry: &str) -> String {
    let mut found = Vec::new();
    for (at, _) in prompt.match_indices(&format!("{entry}(")) {
        let call = &prompt[at..];
        let Some((arguments, rest)) = scan::bracketed(&call[entry.len()..]) else { continue };
        let call = &call[..call.len() - rest.len()];
        let is_doctest = prompt[..at].trim_end_matches(' ').ends_with(">>>");
        let mut lines = rest.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
        let expected = match lines.next().unwrap_or_default() {
            "" if is_doctest => lines.next(),
            line => SEPARATORS.iter().find_map(|separator| line.strip_prefix(separator)),
        };
        let is_own_call = !prompt[..at].ends_with(scan::is_name_character) && !call.contains('\n');
        let expected = expected
            .and_then(literal)
            .filter(|_| is_own_call && arguments.iter().all(|argument| literal(argument).is_some()));
        found.extend(expected.map(|expected| format!("assert {call} == {expected}\n")));
    }
    found.dedup();
    found.concat()
}

/// Without any comment or full stop after it.
fn literal(text: &str) -> Option<String> {
    let regions = scan::regions(text);
    let end = regions
        .iter()
        .find(|(region, _)| *region == scan::Region::Comment)
        .map_or(text.len(), |(_, range)| range.start);
    let text = text[..end].trim().trim_end_matches(['.', ',']);
    let text = match text {
        "true" => "True",
        "false" => "False",
        other => other,
    };
    let is_constant = |name: &str| {
        ["True", "False", "None"].contains(&name) || name.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_whole = match text.chars().next()? {
        '[' | '(' | '{' => scan::bracketed(text).is_some_and(|(_, rest)| rest.is_empty()),
        quote @ ('"' | '\'') => {
            text.len() > 1
                && text.ends_with(quote)
                && scan::regions(text).len() == 1
                && !text.starts_with("\"\"\"")
        }
        _ => !text.contains([' ', ',']),
    };
    let is_plain = scan::code_only(text).is_ascii() && !scan::code_only(text).contains(['=', '>']);
    (is_whole && is_plain && scan::names(text).all(is_constant)).then(|| text.to_owned())
}
