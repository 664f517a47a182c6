//! The scraps of Python that stand in sentences: `t += x`, `f([1, 2]) returns 3`. They are no programs,
//! and are read while a reply is still arriving, so they do not go to the parser.

use std::ops::Range;

use crate::text::{is_name_character, leading_name, straight_quote};

const LONG_SIGNS: [&str; 23] = [
    "**=", "//=", ">>=", "<<=", "...", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "**", "//", "<<", ">>", "->", ":=",
];
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Name,
    Keyword,
    Number,
    /// From a quote, and any name that touches it, to its partner or else to the end of the line.
    Quoted,
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub kind: WordKind,
    pub text: &'a str,
    pub start: usize,
}

impl Word<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether a sign after it has a left operand.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, WordKind::Name | WordKind::Number | WordKind::Quoted)
            || matches!(self.text, ")" | "]" | "}" | "True" | "False" | "None")
    }
}

/// The words of one line, up to any `#`.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = line.lines().next().unwrap_or_default();
    let end = rest.len();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| character.is_whitespace() || character == '\\');
        let first = rest.chars().next().filter(|&first| first != '#')?;
        let name = leading_name(rest);
        let (kind, length) = if first.is_ascii_digit() {
            (WordKind::Number, leading_number(rest).len())
        } else if let Some(length) = quoted_length(&rest[name.len()..]) {
            match is_keyword(name) {
                true => (WordKind::Keyword, name.len()),
                false => (WordKind::Quoted, name.len() + length),
            }
        } else if is_name_character(first) {
            (if is_keyword(name) { WordKind::Keyword } else { WordKind::Name }, name.len())
        } else {
            let long = LONG_SIGNS.into_iter().find(|sign| rest.starts_with(sign));
            (WordKind::Sign, long.map_or(first.len_utf8(), str::len))
        };
        let word = Word { kind, text: &rest[..length], start: end - rest.len() };
        rest = &rest[length..];
        Some(word)
    })
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// None if the text does not start with a quote.
fn quoted_length(text: &str) -> Option<usize> {
    let opening = text.chars().next()?;
    let quote = straight_quote(opening)?;
    if let Some(triple) = ["\"\"\"", "'''"].into_iter().find(|triple| text.starts_with(triple)) {
        return Some(text[3..].find(triple).map_or(text.len(), |at| at + 6));
    }
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        let end = at + character.len_utf8();
        let is_apostrophe = character == '’' && text[end..].starts_with(char::is_alphabetic);
        match character {
            '\\' => _ = characters.next(),
            _ if opening.is_ascii() && character != opening => {}
            _ if straight_quote(character) == Some(quote) && !is_apostrophe => return Some(end),
            _ => {}
        }
    }
    Some(text.len())
}

/// A full stop with no digit after it is left, since it ends the sentence.
pub fn leading_number(text: &str) -> &str {
    let mut end = leading_name(text).len();
    let goes_on = |end: usize, signs: &[char]| {
        text[end..].strip_prefix(signs).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if goes_on(end, &['.']) {
        end += 1 + leading_name(&text[end + 1..]).len();
    }
    if text[..end].ends_with(['e', 'E']) && !text.starts_with("0x") && goes_on(end, &['-', '+']) {
        end += 1 + leading_name(&text[end + 1..]).len();
    }
    &text[..end]
}

/// A word or token as it is compared: which quotes it has makes no difference.
pub fn spelling(word: &str) -> String {
    word.replace('"', "'")
}

pub fn spellings(text: &str) -> Vec<String> {
    text.lines().flat_map(words).map(|word| spelling(word.text)).collect()
}

/// Whether `part` stands in `whole`, spelling for spelling.
pub fn holds(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|window| window == part)
}

/// The items inside the bracket that opens `text`, and what follows its close. None if its line has none.
pub fn bracketed(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0usize);
    for word in words(text.starts_with(['(', '[', '{']).then_some(text)?) {
        match word.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 || (depth == 1 && word.text == ",") {
            items.extend(Some(text[start..word.start].trim()).filter(|item| !item.is_empty()));
            start = word.start + 1;
        }
        if depth == 0 {
            return Some((items, &text[start..]));
        }
    }
    None
}

/// Whether a line of a reply or a paste is where the sentences stop. Many a sentence would parse.
pub fn looks_like_code(line: &str) -> bool {
    let (mut unquoted, mut end) = (String::new(), 0);
    for word in words(line) {
        unquoted += &line[end..word.start];
        unquoted += if word.kind == WordKind::Quoted { "''" } else { word.text };
        end = word.range().end;
    }
    let line = unquoted.trim();
    let line = line.strip_prefix("async ").unwrap_or(line);
    let first = leading_name(line);
    let rest = line[first.len()..].trim_start();
    let assigns = |(target, _): (&str, &str)| !target.replace(", ", ",").contains(' ');
    let opens_block = line.ends_with(':') && first.starts_with(char::is_lowercase);
    match first {
        "def" => line.contains('('),
        "class" => line.ends_with(':'),
        "import" | "from" => line.starts_with("import ") || line.contains(" import "),
        "assert" | "return" => true,
        "if" | "for" | "while" | "try" | "with" => opens_block || rest.starts_with("__name__"),
        _ => {
            let callee = rest.split('(').next().unwrap_or_default();
            opens_block
                || line.starts_with('@')
                || line.split_once(" = ").is_some_and(assigns)
                || (rest.starts_with('=') && !rest.starts_with("=="))
                || (rest.starts_with(':') && rest.contains('='))
                || (!first.is_empty() && rest.ends_with(')') && !callee.contains(['=', ' ']))
        }
    }
}
