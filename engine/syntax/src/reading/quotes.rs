//! Finds the curly quotes that were meant to open or close a string.

use std::ops::Range;

use blockwise_project::text::straight_quote;
use blockwise_running::parser::{LogicalLine, Token, TokenKind};

use super::Lexed;

/// A round settles one string of each line. Any that are left are found once these have been mended.
const MOST_ROUNDS: usize = 32;

pub struct CurlyQuotes {
    /// Each run of quotes, and the straight ones for it, in order.
    mends: Vec<(Range<usize>, String)>,
    /// Of the text, lexed as if its quotes were straight.
    pub lines: Vec<LogicalLine>,
}

impl CurlyQuotes {
    pub fn find(text: &str) -> Self {
        // Padded inside each string, so that it keeps the text's offsets.
        let (mut padded, mut mends) = (text.to_owned(), Vec::new());
        let mut lines = Lexed::new(text).lines;
        for _ in 0..MOST_ROUNDS {
            let (found, mut settled) = (mends.len(), 0);
            for token in lines.iter().flat_map(|line| &line.tokens) {
                let Some((opening, closing)) =
                    (token.start >= settled).then(|| ends_of(token, &padded)).flatten()
                else {
                    continue;
                };
                let end = closing.as_ref().map_or(opening.end, |closing| closing.end);
                settled = padded[end..].find('\n').map_or(padded.len(), |length| end + length);
                for (range, opens) in [(opening, true)].into_iter().chain(closing.map(|range| (range, false)))
                {
                    let straight: String = padded[range.clone()].chars().filter_map(straight_quote).collect();
                    let padding = " ".repeat(range.len() - straight.len());
                    let parts = if opens { [&*straight, &padding] } else { [&*padding, &straight] };
                    padded.replace_range(range.clone(), &parts.concat());
                    mends.extend((!padding.is_empty()).then_some((range, straight)));
                }
            }
            if mends.len() == found {
                break;
            }
            lines = Lexed::new(&padded).lines;
        }
        mends.sort_by_key(|(range, _)| range.start);
        Self { mends, lines }
    }

    pub fn straighten(&self, text: &str) -> String {
        super::slips::replaced(text, self.mends.iter().cloned())
    }
}

/// The opening and closing quotes of a string that the lexer gave up on because one of them is curly.
fn ends_of(token: &Token, text: &str) -> Option<(Range<usize>, Option<Range<usize>>)> {
    let written = match token.kind {
        TokenKind::Unknown => &token.text,
        TokenKind::UnclosedString => token.text.trim_start_matches(char::is_alphabetic),
        _ => return None,
    };
    let (start, first) = (token.range().end - written.len(), written.chars().next()?);
    let quote = straight_quote(first)?;
    let run = |at: usize, count: usize| {
        let quotes = text[at..].chars().take(count).take_while(|&next| straight_quote(next) == Some(quote));
        let lengths: Vec<usize> = quotes.map(char::len_utf8).collect();
        (lengths.len() == count).then(|| at..at + lengths.iter().sum::<usize>())
    };
    let (opening, count) =
        run(start, 3).map(|triple| (triple, 3)).or(run(start, 1).map(|single| (single, 1)))?;
    let inside = &text[opening.end..];
    let inside = if count == 1 { inside.lines().next().unwrap_or_default() } else { inside };
    let closes = |range: &Range<usize>| {
        let is_apostrophe = &text[range.clone()] == "’" && text[range.end..].starts_with(char::is_alphabetic);
        !is_apostrophe && !text[..range.start].ends_with('\\')
    };
    let mut closings =
        inside.char_indices().filter_map(|(at, _)| run(opening.end + at, count)).filter(closes);
    // Opened straight, it may hold curly quotes of its own.
    let closing = if first.is_ascii() { Some(closings.next_back()?) } else { closings.next() };
    Some((opening, closing))
}
