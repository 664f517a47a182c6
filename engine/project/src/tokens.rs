//! Python's tokens, from any text. See [`crate::scan`] for why this is no parser's lexer.

use std::ops::Range;

use crate::scan::{self, Region};

const LONG_OPERATORS: [&str; 23] = [
    "**=", "//=", ">>=", "<<=", "...", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "**", "//", "<<", ">>", "->", ":=",
];
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    String,
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether an operator after it has a left operand.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Number | Kind::String)
            || matches!(self.text, ")" | "]" | "}" | "True" | "False" | "None")
    }
}

/// Without comments and white space.
pub fn of(source: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    for (region, range) in scan::regions(source) {
        match region {
            Region::Code => push_code(&mut tokens, source, range),
            Region::String => {
                let is_prefix =
                    |last: &mut Token<'_>| last.kind == Kind::Name && last.range().end == range.start;
                let start = tokens.pop_if(is_prefix).map_or(range.start, |prefix| prefix.start);
                tokens.push(Token { kind: Kind::String, text: &source[start..range.end], start });
            }
            Region::Comment => {}
        }
    }
    tokens
}

/// Each token's text with its quotes made alike, so that layout makes no difference.
pub fn words(source: &str) -> Vec<String> {
    of(source).iter().map(|token| token.text.replace('"', "'")).collect()
}

/// Whether `part` stands in `whole`, token for token.
pub fn holds(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|window| window == part)
}

fn push_code<'a>(tokens: &mut Vec<Token<'a>>, source: &'a str, range: Range<usize>) {
    let mut start = range.start;
    while let Some(first) = source[start..range.end].chars().next() {
        let rest = &source[start..range.end];
        let (kind, text) = if first.is_ascii_digit() {
            (Kind::Number, leading_number(rest))
        } else if scan::is_name_character(first) {
            let name = scan::leading_name(rest);
            (if KEYWORDS.split(' ').any(|word| word == name) { Kind::Keyword } else { Kind::Name }, name)
        } else {
            let long = LONG_OPERATORS.into_iter().find(|operator| rest.starts_with(operator));
            (Kind::Operator, &rest[..long.map_or(first.len_utf8(), str::len)])
        };
        if !first.is_whitespace() && first != '\\' {
            tokens.push(Token { kind, text, start });
        }
        start += text.len();
    }
}

/// A full stop with no digit after it is left, since in prose it ends the sentence.
pub fn leading_number(text: &str) -> &str {
    let mut end = scan::leading_name(text).len();
    let goes_on = |end: usize, signs: &[char]| {
        text[end..].strip_prefix(signs).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if goes_on(end, &['.']) {
        end += 1 + scan::leading_name(&text[end + 1..]).len();
    }
    if text[..end].ends_with(['e', 'E']) && !text.starts_with("0x") && goes_on(end, &['-', '+']) {
        end += 1 + scan::leading_name(&text[end + 1..]).len();
    }
    &text[..end]
}
