//! A text as ruff's tokens and tree, with the two faults contained that would swallow all below them:
//! a bracket and an f-string that are never closed.

use std::ops::Range;

use blockwise_running::parser::{LogicalLine, Token, TokenKind};
use ruff_python_ast::token::{Token as RuffToken, TokenKind as RuffKind};
use ruff_python_ast::{ModModule, PySourceType, StringFlags};
use ruff_python_parser::{Parsed, parse_unchecked_source};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

pub struct Lexed<'a> {
    pub text: &'a str,
    pub lines: Vec<LogicalLine>,
    /// Where each bracket stands that is never closed, in order.
    pub unclosed: Vec<usize>,
    parsed: Parsed<ModModule>,
}

enum Piece {
    Token(TokenKind),
    Opener,
    Closer,
    Comment,
    /// Whether the parser took it to end a statement.
    LineEnd(bool),
}

impl<'a> Lexed<'a> {
    pub fn new(text: &'a str) -> Self {
        let parsed = parse_unchecked_source(text, PySourceType::Python);
        let pieces = pieces(text, parsed.tokens());
        let unclosed = unclosed(&pieces);
        Self { text, lines: lines(text, pieces, &unclosed), unclosed, parsed }
    }

    /// The tree of the text without its unclosed brackets, at the same offsets.
    pub fn into_tree(self) -> (Vec<LogicalLine>, Parsed<ModModule>) {
        if self.unclosed.is_empty() {
            return (self.lines, self.parsed);
        }
        let mut text = self.text.to_owned();
        self.unclosed.iter().for_each(|&at| text.replace_range(at..=at, " "));
        (self.lines, parse_unchecked_source(&text, PySourceType::Python))
    }
}

/// In order, and none overlaps another.
fn pieces(text: &str, tokens: &[RuffToken]) -> Vec<(Piece, Range<usize>)> {
    let (string_ends, mut pieces, mut done) = (interpolated_string_ends(tokens), Vec::new(), 0);
    for token in tokens {
        let mut range = token.range().to_std_range();
        let Some(written) = text.get(range.clone()).filter(|_| range.start >= done && !range.is_empty())
        else {
            continue;
        };
        let piece = match token.kind() {
            RuffKind::Newline => Piece::LineEnd(true),
            RuffKind::NonLogicalNewline => Piece::LineEnd(false),
            _ if written.trim().is_empty() => continue,
            RuffKind::Indent | RuffKind::Dedent | RuffKind::EndOfFile => continue,
            RuffKind::Comment => Piece::Comment,
            RuffKind::Lpar | RuffKind::Lsqb | RuffKind::Lbrace => Piece::Opener,
            RuffKind::Rpar | RuffKind::Rsqb | RuffKind::Rbrace => Piece::Closer,
            RuffKind::FStringStart | RuffKind::TStringStart => {
                let end = string_ends.get(&range.start).copied();
                let line_end = || text[range.start..].find(['\r', '\n']).map(|length| range.start + length);
                let cut = || if token.is_triple_quoted_string() { None } else { line_end() };
                range.end = end.or_else(cut).unwrap_or(text.len());
                Piece::Token(if end.is_some() { TokenKind::String } else { TokenKind::UnclosedString })
            }
            RuffKind::String if token.unwrap_string_flags().is_unclosed() => {
                Piece::Token(TokenKind::UnclosedString)
            }
            RuffKind::String => Piece::Token(TokenKind::String),
            RuffKind::Name => Piece::Token(TokenKind::Name),
            RuffKind::Int | RuffKind::Float | RuffKind::Complex => Piece::Token(TokenKind::Number),
            kind if kind.is_keyword() => Piece::Token(TokenKind::Keyword),
            kind if kind.is_operator() => Piece::Token(TokenKind::Operator),
            _ => Piece::Token(TokenKind::Unknown),
        };
        done = range.end;
        pieces.push((piece, range));
    }
    pieces
}

/// By where each starts. One that is never closed has none.
fn interpolated_string_ends(tokens: &[RuffToken]) -> FxHashMap<usize, usize> {
    let (mut open, mut ends) = (Vec::new(), FxHashMap::default());
    for token in tokens {
        match token.kind() {
            RuffKind::FStringStart | RuffKind::TStringStart => open.push(token.start().to_usize()),
            RuffKind::FStringEnd | RuffKind::TStringEnd => {
                ends.extend(open.pop().map(|start| (start, token.end().to_usize())));
            }
            RuffKind::Newline => open.clear(),
            _ => {}
        }
    }
    ends
}

fn unclosed(pieces: &[(Piece, Range<usize>)]) -> Vec<usize> {
    let (mut open, mut unclosed) = (Vec::new(), Vec::new());
    for (piece, range) in pieces {
        match piece {
            Piece::Opener => open.push(range.start),
            Piece::Closer => _ = open.pop(),
            Piece::LineEnd(true) => unclosed.append(&mut open),
            _ => {}
        }
    }
    [unclosed, open].concat()
}

fn lines(text: &str, pieces: Vec<(Piece, Range<usize>)>, unclosed: &[usize]) -> Vec<LogicalLine> {
    let (mut lines, mut line, mut depth) = (Vec::new(), LogicalLine::default(), 0usize);
    for (piece, range) in pieces {
        let kind = match piece {
            Piece::Token(kind) => kind,
            Piece::Opener => {
                depth += usize::from(unclosed.binary_search(&range.start).is_err());
                TokenKind::Operator
            }
            Piece::Closer => {
                depth = depth.saturating_sub(1);
                TokenKind::Operator
            }
            Piece::Comment => {
                line.comments.push(range);
                continue;
            }
            Piece::LineEnd(_) => {
                if depth == 0 {
                    line.range.end = range.end;
                    lines.push(std::mem::take(&mut line));
                    line.range.start = range.end;
                }
                continue;
            }
        };
        line.tokens.push(Token { kind, start: range.start, text: text[range].to_owned() });
    }
    line.range.end = text.len();
    lines.extend(Some(line).filter(|line| !line.range.is_empty()));
    lines
}
