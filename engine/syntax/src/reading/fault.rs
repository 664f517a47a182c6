//! The statement that a syntax error is in. RustPython words an error by searching the whole text for likely causes,
//! and often blames a sound line, so it is shown that statement alone.

use blockwise_running::parser::{LogicalLine, Token, TokenKind};
use ruff_python_ast::token::TokenKind as RuffKind;
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType};
use ruff_text_size::TextRange;

use super::Lexed;

const FORGOTTEN_COMMA: &str = "invalid syntax. Perhaps you forgot a comma?";

/// The first error, and the text with all blanked out that does not help to word it. None if a string or bracket is
/// left open, or was never opened, which CPython looks for in the whole text too.
pub fn isolated(text: &str) -> Option<(ParseError, String)> {
    let mut error = ruff_python_parser::parse_module(text).err()?;
    let Lexed { mut lines, unclosed, .. } = Lexed::new(text);
    lines.retain(|line| !line.tokens.is_empty());
    let is_mispaired = is_mispaired(&lines, unclosed.len());
    lines.truncate(1 + lines.iter().rposition(|line| line.range.start <= error.location.start().into())?);
    let (own, above) = lines.split_last()?;
    let shown = match error.error {
        ParseErrorType::UnexpectedIndentation
        | ParseErrorType::Lexical(LexicalErrorType::IndentationError) => Vec::new(),
        _ if is_mispaired || unclosed.iter().any(|&at| at < own.range.end) => return None,
        ParseErrorType::ExpectedToken { expected: RuffKind::Colon, found }
            if found == RuffKind::Newline || starts_with(own, "else") =>
        {
            error.error = ParseErrorType::OtherError("expected ':'".to_owned());
            Vec::new()
        }
        ParseErrorType::ExpectedToken { expected: RuffKind::Comma, .. }
            if let Some(left) = value_before(&error, own) =>
        {
            let range = TextRange::new(left.try_into().ok()?, error.location.end());
            error =
                ParseError { error: ParseErrorType::OtherError(FORGOTTEN_COMMA.to_owned()), location: range };
            Vec::new()
        }
        _ if error.error.to_string().starts_with("Expected `except`") => Vec::new(),
        _ if error.error.to_string().starts_with("Expected an indented block") => {
            above.last().into_iter().chain([own]).collect()
        }
        // It may be refused for following an `else`.
        _ if starts_with(own, "elif") => {
            let margin = |line: &LogicalLine| line.tokens[0].start - line.range.start;
            let previous = above.iter().rfind(|line| margin(line) <= margin(own));
            previous.filter(|line| starts_with(line, "else")).into_iter().chain([own]).collect()
        }
        _ => vec![own],
    };
    Some((error, with_only(&shown, text)))
}

/// Where the token before the error starts, if the error is at a value that stands beside another in an expression.
fn value_before(error: &ParseError, line: &LogicalLine) -> Option<usize> {
    let is_value =
        |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::String);
    let pair = line.tokens.windows(2).find(|pair| pair[1].start == error.location.start().to_usize())?;
    let ends_value = is_value(&pair[0]) || [")", "]", "}"].contains(&&*pair[0].text);
    let is_between_strings = pair[0].kind == TokenKind::String
        && line
            .tokens
            .windows(2)
            .any(|next| next[0].start == pair[1].start && next[1].kind == TokenKind::String);
    (ends_value && is_value(&pair[1]) && !is_between_strings).then_some(pair[0].start)
}

fn starts_with(line: &LogicalLine, word: &str) -> bool {
    line.tokens[0].text == word
}

/// Whether a string is not closed, or a bracket not opened.
fn is_mispaired(lines: &[LogicalLine], unclosed: usize) -> bool {
    let tokens = || lines.iter().flat_map(|line| &line.tokens);
    let count = |signs: [&str; 3]| tokens().filter(|token| signs.contains(&&*token.text)).count();
    count(["(", "[", "{"]) != count([")", "]", "}"]) + unclosed
        || tokens().any(|token| token.kind == TokenKind::UnclosedString)
}

/// Each byte stays in its place.
fn with_only(lines: &[&LogicalLine], text: &str) -> String {
    let mut blanked = String::from_iter(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    let mut show = |start: usize, part: &str| blanked.replace_range(start..start + part.len(), part);
    for line in lines {
        show(line.range.start, &text[line.range.clone()]);
        line.comments.iter().for_each(|comment| show(comment.start, &" ".repeat(comment.len())));
        // RustPython takes every lone star among parameters for the last of them.
        for three in line.tokens.windows(3) {
            if three[0].text == "*" && three[1].text == "," && three[2].kind == TokenKind::Name {
                three[..2].iter().for_each(|token| show(token.start, " "));
            }
        }
    }
    blanked
}
